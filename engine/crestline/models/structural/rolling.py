"""Predictions in which each reading, once known, also updates the coefficients."""

import numpy as np
from scipy.linalg import solve_triangular

from crestline.arrays import Floats
from crestline.models.structural.kalman import BLOCK, Filtered
from crestline.models.structural.likelihood import posterior


def rolling_errors(filtered: Filtered, mean: Floats, g: Floats, n_fit: int, ahead: int) -> Floats:
    """Each reading less its prediction from `ahead` rows before. The readings are the last column that was filtered.

    Fitted readings are predicted with the fitted `mean` of β. For later ones, equation (5) is carried on by recursive
    least squares, a block of whitened rows x̃, ỹ at a time: with x̃Vx̃ᵀ + I = LLᵀ, G = L⁻¹x̃V and u = L⁻¹(ỹ − x̃μ),
    each row adds its Gᵀu to μ, and the block takes GᵀG off V.
    """
    errors = filtered.errors[:, -1] - filtered.errors[:, :-1] @ mean
    n_known = max(n_fit - ahead, 0)  # the first later reading is predicted from the rows up to this one
    n_used = len(errors) - ahead  # the last rows predict nothing
    known = filtered.whitened[:n_known]
    mean, root = posterior(known.T @ known, g)
    covariance = root.T @ root
    for start in range(n_known, n_used, BLOCK):
        white = filtered.whitened[start : min(start + BLOCK, n_used)]
        x = white[:, :-1]
        y = white[:, -1]
        cross = x @ covariance
        lower = np.linalg.cholesky(cross @ x.T + np.eye(len(white)))
        solved = solve_triangular(lower, np.c_[cross, y - x @ mean], lower=True, check_finite=False)
        gain = solved[:, :-1]  # G
        surprises = solved[:, -1:]  # u
        means = mean + np.cumsum(gain * surprises, 0)  # μ after each row

        predicted = slice(start + ahead, start + ahead + len(white))
        errors[predicted] = filtered.errors[predicted, -1] - np.sum(filtered.errors[predicted, :-1] * means, 1)
        mean = means[-1]
        covariance = covariance - gain.T @ gain
    return np.asarray(errors)
