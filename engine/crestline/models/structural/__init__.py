"""The structural model: a Gaussian process that sums named parts, at a cost linear in the readings.

With the readings y scaled to mean 0 and variance 1, and the time t in days:

    (1)  yᵢ = xᵢᵀβ + Σₖ rₖ(tᵢ) + εᵢ
    (2)  βⱼ ~ N(0, gⱼ)                                   the columns of one term share one variance g
    (3)  cov(rₖ(t), rₖ(t′)) = aₖ exp(−|t − t′| / τₖ)     residuals that persist, with amplitude a and lifetime τ
    (4)  εᵢ ~ N(0, σ² + eᵢ)                              noise; e is 0 except at an outlier

`terms` makes the columns x, and `priors` says what is assumed of g, a, τ and σ². `kalman` removes the persistence
from x and y, `likelihood` estimates the variances, and `model` and `rolling` predict. docs/models.md numbers the
equations in the same way.
"""
