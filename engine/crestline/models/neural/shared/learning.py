"""Training a site's network: a swarm's search for its starting weights, and then Adam.

    output of point j = [features, direct columns, 1] · headⱼ        loss = meanⱼ ln(errorⱼ + floor)

The logarithm gives each point the same say, whether the loads explain nearly all of it or hardly any.
"""

import numpy as np
import torch
from torch import Tensor

from crestline.arrays import Floats, Singles, stride_for
from crestline.models.neural.descent import Adam, one_thread, without_denormals
from crestline.models.neural.shared.layers import Layers
from crestline.models.neural.shared.network import Member, Plan
from crestline.models.neural.shared.samples import Samples
from crestline.optimizers.base import Problem
from crestline.optimizers.swarm import mpso, pso

ERROR_FLOOR = 1e-3  # of a target's variance
OUTLYING = 2.0  # an error beyond this counts in proportion to its size, not its square
WEIGHT_DECAY = 0.05
INPUT_NOISE = 0.1  # standard deviations
DROPOUT = 0.2  # of the memory
LONGEST_GRADIENT = 1.0

BOX = 3.0  # the swarm's bounds, in those of a random start
MOST_SWARMED = 200  # rows that a particle is judged on
RIDGE = 0.01  # for each row, on the heads that are solved for


class _Problem:
    """The samples as tensors."""

    def __init__(self, plan: Plan, samples: Samples) -> None:
        sides = [samples.scalers(inputs) for inputs in (samples.inputs, samples.mirrored) if inputs]
        self.steps = torch.tensor(np.array([steps for steps, _ in sides]))  # the rows, and then their mirror images
        self.present = torch.tensor(np.array([present for _, present in sides]))
        self.is_mirrored = len(sides) > 1
        constant = np.full((len(samples.direct), 1), not self.is_mirrored)
        self.direct = torch.tensor(np.hstack([samples.direct, constant]), dtype=torch.float32)
        self.targets = torch.tensor(np.nan_to_num(samples.targets), dtype=torch.float32)
        self.is_read = torch.tensor(np.isfinite(samples.targets), dtype=torch.float32)
        self.layers = Layers(plan, self.steps.shape[-1], self.present.shape[-1])

    def columns(self, weights: Tensor, rows: Tensor, noise: torch.Generator | None = None) -> Tensor:
        """What the heads take. With `noise`, the inputs are shaken and part of the memory is dropped."""
        steps = self.steps[:, rows].flatten(0, 1) if self.layers.memory else self.steps[0, :0]
        present = self.present[:, rows].flatten(0, 1)
        kept = None
        if noise:
            steps = steps + INPUT_NOISE * torch.randn(steps.shape, generator=noise)
            present = present + INPUT_NOISE * torch.randn(present.shape, generator=noise)
            kept = (torch.rand(len(present), self.layers.memory, generator=noise) > DROPOUT) / (1 - DROPOUT)
        features = self.layers(weights, steps, present, kept)
        if self.is_mirrored:
            upright, upside_down = features.chunk(2, -2)
            features = (upright - upside_down) / 2
        return torch.cat([features, self.direct[rows].expand(*features.shape[:-1], -1)], -1)

    def loss(self, outputs: Tensor, rows: Tensor) -> Tensor:
        is_read = self.is_read[rows]
        squares = 2 * torch.nn.functional.huber_loss(outputs, self.targets[rows], reduction="none", delta=OUTLYING)
        errors = (squares * is_read).sum(0) / is_read.sum(0).clamp(min=1)
        return (errors + ERROR_FLOOR).log().mean()


def learn(plan: Plan, samples: Samples, rng: np.random.Generator) -> Member:
    one_thread()
    problem = _Problem(plan, samples)
    width = plan.layers[-1] + problem.direct.shape[1]
    swarm_errors: tuple[float, ...] = ()
    if plan.start == "random":
        body = problem.layers.start(rng)
        heads = rng.uniform(-1, 1, (width, problem.targets.shape[1])) / np.sqrt(width)
    else:
        body, heads, swarm_errors = _swarmed(plan, problem, samples.targets, rng)

    weights = torch.tensor(np.r_[body, heads.ravel()], dtype=torch.float32, requires_grad=True)
    adam = Adam(weights, decay=WEIGHT_DECAY)
    noise = torch.Generator().manual_seed(int(rng.integers(2**31)))
    n_rows = len(problem.targets)
    with without_denormals():
        for epoch in range(plan.epochs):
            rate = plan.rate * (1 + np.cos(np.pi * epoch / plan.epochs)) / 2
            for rows in torch.randperm(n_rows, generator=noise).tensor_split(-(-n_rows // plan.batch)):
                of_body, of_heads = torch.split(weights, [len(body), heads.size])
                outputs = problem.columns(of_body, rows, noise) @ of_heads.view(heads.shape)
                (gradient,) = torch.autograd.grad(problem.loss(outputs, rows), weights)
                adam.step(gradient / (gradient.norm() / LONGEST_GRADIENT).clamp(min=1), rate)
    trained, trained_heads = np.split(weights.detach().numpy(), [len(body)])
    return Member(trained, trained_heads.reshape(heads.shape)[: plan.layers[-1], 0].copy(), swarm_errors)


def _swarmed(
    plan: Plan, problem: _Problem, targets: Floats, rng: np.random.Generator
) -> tuple[Singles, Floats, tuple[float, ...]]:
    """The best particle, its heads, and the best error after each iteration.

    A particle is the hidden layers' weights and thresholds. Its heads are linear, so they are solved for, not searched.
    """
    assert plan.swarm
    rows = torch.arange(len(targets))[:: stride_for(len(targets), MOST_SWARMED)]
    y = torch.tensor(_filled(targets), dtype=torch.float32)[rows]

    def solved(particles: Floats | Singles) -> tuple[Tensor, Tensor]:
        x = problem.columns(torch.tensor(particles, dtype=torch.float32), rows)
        gram = x.mT @ x + RIDGE * len(rows) * torch.eye(x.shape[-1])
        heads = torch.linalg.solve(gram, x.mT @ y)
        return heads, ((x @ heads - y).square().mean(-2) + ERROR_FLOOR).log().mean(-1).div(2).exp()

    high: Floats = BOX * problem.layers.bounds
    search = Problem(lambda particles: solved(particles)[1].numpy().astype(float), -high, high)
    history = list({"pso": pso, "mpso": mpso}[plan.start](search, plan.swarm, rng))
    best = history[-1].position
    return best.astype(np.float32), solved(best)[0].numpy(), tuple(step.error for step in history)


def _filled(targets: Floats) -> Floats:
    """With a line through each gap, so that one solution serves all the points."""
    rows = np.arange(len(targets))
    known = np.isfinite(targets)
    filled = [np.interp(rows, rows[at], column[at]) for column, at in zip(targets.T, known.T, strict=True) if at.any()]
    whole = np.zeros(targets.shape)
    whole[:, known.any(0)] = np.transpose(filled)
    return whole
