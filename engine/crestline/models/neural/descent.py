"""The published networks, each over one flat vector of weights, and the LSTM layer and Adam that all networks use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam

from crestline.arrays import Floats, Singles

CHUNK = 2048  # readings predicted at a time
GATES = 4  # of an LSTM unit: input, forget, cell and output
HIDDEN_THRESHOLD_BOUND = 1.0
OUTPUT_THRESHOLD_BOUND = 0.3


class Net(Protocol):
    sizes: list[int]  # of the blocks of weights, the input weights first
    bounds: Floats  # each weight starts within ± its bound

    def __call__(self, weights: Tensor, x: Tensor) -> Tensor:
        """Networks × weights and readings × steps × inputs give networks × readings."""


def last_memory(x: Tensor, layers: Sequence[Sequence[Tensor]]) -> Tensor:
    """Of stacked LSTM layers, after the last of x's steps. A layer is two matrices and their thresholds."""
    x = x.transpose(0, 1)  # steps first
    for layer in layers:
        at_rest = x.new_zeros(1, x.shape[1], layer[1].shape[1])
        x = torch.lstm(
            x,
            (at_rest, at_rest),
            list(layer),
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=torch.is_grad_enabled(),
            bidirectional=False,
            batch_first=False,
        )[0]
    return x[-1]


class LstmNet:
    """Two stacked LSTM layers and a linear output."""

    def __init__(self, inputs: int, units1: int, units2: int) -> None:
        self.shapes: list[tuple[int, ...]] = []
        for before, units in pairwise((inputs, units1, units2)):
            gates = GATES * units
            self.shapes += [(gates, before), (gates, units), (gates,), (gates,)]  # two matrices and their thresholds
        self.shapes += [(units2,), (1,)]
        self.sizes = [int(np.prod(shape)) for shape in self.shapes]
        self.bounds = np.repeat(np.array([units1] * 4 + [units2] * 6) ** -0.5, self.sizes)  # as PyTorch starts them

    def __call__(self, weights: Tensor, x: Tensor) -> Tensor:
        return torch.stack([self._one(row, x) for row in weights.unbind()])

    def _one(self, weights: Tensor, x: Tensor) -> Tensor:
        parts = [part.view(shape) for part, shape in zip(torch.split(weights, self.sizes), self.shapes, strict=True)]
        *recurrent, output_weights, output_threshold = parts
        return torch.add(last_memory(x, (recurrent[:4], recurrent[4:])) @ output_weights, output_threshold)


class BpNet:
    """Hidden tanh layers and a linear output. A whole swarm of them is one batched product."""

    def __init__(self, inputs: int, layers: tuple[int, ...]) -> None:
        self.layers = list(pairwise((inputs, *layers, 1)))
        self.sizes = [size for before, after in self.layers for size in (before * after, after)]
        bounds = []
        for before, after in self.layers:
            bounds += [before**-0.5, HIDDEN_THRESHOLD_BOUND if after > 1 else OUTPUT_THRESHOLD_BOUND]
        self.bounds = np.repeat(bounds, self.sizes)

    def __call__(self, weights: Tensor, x: Tensor) -> Tensor:
        parts = torch.split(weights, self.sizes, 1)
        signal = x.flatten(1).T
        for k, (before, after) in enumerate(self.layers):
            matrices = parts[2 * k].reshape(-1, after, before)
            thresholds = parts[2 * k + 1][..., None]
            # tanh(a) is 2·sigmoid(2a) − 1, which torch works out several times faster.
            gain = 1 if k == len(self.layers) - 1 else 2
            if k:
                offsets = thresholds - matrices.sum(2, keepdim=True)
                signal = torch.baddbmm(offsets, matrices, signal.sigmoid_(), beta=gain, alpha=2 * gain)
            else:  # all the networks share their inputs, so their first layers are one matrix
                signal = torch.addmm(thresholds.flatten(0, 1), matrices.flatten(0, 1), signal, beta=gain, alpha=gain)
                signal = signal.view(len(weights), after, -1)
        return signal[:, 0]


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """Networks part of the way through training, from which it can go on."""

    weights: Singles
    moments: Singles  # Adam's two
    epochs: int = 0
    steps: int = 0
    errors: tuple[Singles, ...] = ()  # each network's mean square error over each epoch

    @classmethod
    def at(cls, weights: Floats) -> "Checkpoint":
        return cls(weights.astype(np.float32), np.zeros((2, *weights.shape), np.float32))


def one_thread() -> None:
    torch.set_num_threads(1)


@contextmanager
def without_denormals() -> Iterator[None]:
    """Singles that decay towards zero would otherwise slow every step severalfold."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


class Adam:
    """Torch's fused step, without its optimizer classes, which take a second to import."""

    def __init__(self, weights: Tensor, decay: float = 0.0) -> None:
        self.weights = weights
        self.decay = decay
        self.moments = torch.zeros(2, *weights.shape)
        self.steps = torch.tensor(0.0)

    def step(self, gradient: Tensor, rate: float) -> None:
        first, second = self.moments.unbind()
        with torch.no_grad():
            adam(
                [self.weights], [gradient.contiguous()], [first], [second], [], [self.steps], fused=True,
                amsgrad=False, beta1=0.9, beta2=0.999, lr=rate, eps=1e-8, maximize=False,
                weight_decay=self.decay, decoupled_weight_decay=True,
            )  # fmt: skip


def descend(
    net: Net, checkpoint: Checkpoint, x: Singles, y: Singles, *, rate: float, batch: int, until: int, seed: int
) -> Checkpoint:
    """Train up to epoch `until`. Stopping and going on gives the same weights as not stopping."""
    one_thread()
    weights = torch.tensor(checkpoint.weights, requires_grad=True)
    optimizer = Adam(weights)
    optimizer.moments = torch.tensor(checkpoint.moments)
    optimizer.steps += checkpoint.steps
    inputs = torch.from_numpy(x)
    targets = torch.from_numpy(y)
    errors = list(checkpoint.errors)
    with without_denormals():
        for epoch in range(checkpoint.epochs, until):
            order = torch.from_numpy(np.random.default_rng([seed, epoch]).permutation(len(y)))
            batches = torch.split(inputs[order], batch), torch.split(targets[order], batch)
            misses = []
            for batch_x, batch_y in zip(*batches, strict=True):
                output = net(weights, batch_x)
                misses.append(output.detach() - batch_y)
                loss_slope = misses[-1] * (2 / len(batch_y))  # of the mean squared error
                optimizer.step(torch.autograd.grad(output, weights, loss_slope)[0], rate)
            errors.append(torch.cat(misses, 1).square().mean(1).numpy())
    return Checkpoint(weights.detach().numpy(), optimizer.moments.numpy(), until, int(optimizer.steps), tuple(errors))


def outputs(net: Net, weights: Singles | Floats, x: Singles) -> Singles:
    one_thread()
    with torch.inference_mode():
        flat = torch.from_numpy(weights.astype(np.float32, copy=False))
        return np.concatenate(
            [net(flat, torch.from_numpy(x[k : k + CHUNK])).numpy() for k in range(0, len(x), CHUNK)], 1
        )
