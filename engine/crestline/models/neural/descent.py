"""The two network shapes, each over one flat vector of weights, and Adam on it. The only module that loads torch."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.optim.adam import adam

from crestline.arrays import Floats

Weights = NDArray[np.float32]
CHUNK = 2048  # readings predicted at a time
GATES = 4  # of an LSTM unit: input, forget, cell and output
HIDDEN_THRESHOLD_BOUND = 1.0
OUTPUT_THRESHOLD_BOUND = 0.3


class Net(Protocol):
    sizes: list[int]  # of the blocks of weights, the input weights first
    bounds: Floats  # each weight starts within ± its bound

    def __call__(self, weights: Tensor, x: Tensor) -> Tensor:
        """Networks × weights and readings × steps × inputs give networks × readings."""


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
        x = x.transpose(0, 1)  # steps first
        for layer in (recurrent[:4], recurrent[4:]):
            at_rest = x.new_zeros(1, x.shape[1], layer[1].shape[1])
            x = torch.lstm(
                x,
                (at_rest, at_rest),
                layer,
                has_biases=True,
                num_layers=1,
                dropout=0.0,
                train=torch.is_grad_enabled(),
                bidirectional=False,
                batch_first=False,
            )[0]
        return torch.add(x[-1] @ output_weights, output_threshold)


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

    weights: Weights
    moments: Weights  # Adam's two
    epochs: int = 0
    steps: int = 0

    @classmethod
    def at(cls, weights: Floats) -> "Checkpoint":
        return cls(weights.astype(np.float32), np.zeros((2, *weights.shape), np.float32))


def _one_thread() -> None:
    torch.set_num_threads(1)


def descend(
    net: Net,
    checkpoint: Checkpoint,
    x: Weights,
    y: Weights,
    *,
    rate: float,
    batch: int,
    until: int,
    seed: int,
    sparsity: float = 0.0,
) -> Checkpoint:
    """Train up to epoch `until`. Stopping and going on gives the same weights as not stopping.

    `sparsity` shrinks the input weights towards zero by this share of a step, so that idle inputs drop out.
    """
    _one_thread()
    weights = torch.tensor(checkpoint.weights, requires_grad=True)
    moments = torch.tensor(checkpoint.moments)
    first, second = moments.unbind()
    steps = torch.tensor(float(checkpoint.steps))
    inputs = torch.from_numpy(x)
    targets = torch.from_numpy(y)
    steps_per_epoch = -(-len(y) // batch)
    torch.set_flush_denormal(True)
    try:
        for epoch in range(checkpoint.epochs, until):
            order = torch.from_numpy(np.random.default_rng([seed, epoch]).permutation(len(y)))
            batches = torch.split(inputs[order], batch), torch.split(targets[order], batch)
            for batch_x, batch_y in zip(*batches, strict=True):
                output = net(weights, batch_x)
                loss_slope = (output.detach() - batch_y) * (2 / len(batch_y))  # of the mean squared error
                gradient = torch.autograd.grad(output, weights, loss_slope)
                with torch.no_grad():
                    adam(
                        [weights], [gradient[0].contiguous()], [first], [second], [], [steps], fused=True,
                        amsgrad=False, beta1=0.9, beta2=0.999, lr=rate, weight_decay=0.0, eps=1e-8, maximize=False,
                    )  # fmt: skip
            if sparsity:
                input_weights = weights.detach()[:, : net.sizes[0]]
                input_weights.copy_(torch.nn.functional.softshrink(input_weights, sparsity * rate * steps_per_epoch))
    finally:
        torch.set_flush_denormal(False)
    return Checkpoint(weights.detach().numpy(), moments.numpy(), until, int(steps))


def outputs(net: Net, weights: Weights | Floats, x: Weights) -> Weights:
    _one_thread()
    with torch.inference_mode():
        flat = torch.from_numpy(weights.astype(np.float32, copy=False))
        return np.concatenate(
            [net(flat, torch.from_numpy(x[k : k + CHUNK])).numpy() for k in range(0, len(x), CHUNK)], 1
        )
