"""A site's network over one flat vector of weights."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from crestline.arrays import Singles
from crestline.models.neural.descent import CHUNK, GATES, last_memory, one_thread
from crestline.models.neural.shared.network import Plan

LONGEST_MEMORY = 3.0  # the forget gates' thresholds start between 0 and this, so that some units remember for long
SHARPNESS = 2  # of the softplus. Unlike tanh it does not level off, so a new high level still has an effect.


class Layers:
    def __init__(self, plan: Plan, channels: int, n_present: int) -> None:
        gates = GATES * plan.memory
        self.memory = plan.memory
        self.recurrent = [(gates, channels), (gates, plan.memory), (gates,), (gates,)] if plan.memory else []
        self.dense = list(pairwise((plan.memory + n_present, *plan.layers)))
        self.sizes = [int(np.prod(shape)) for shape in self.recurrent]
        fans = [plan.memory] * len(self.recurrent)
        for before, after in self.dense:
            self.sizes += [before * after, after]
            fans += [before, before]
        self.bounds = np.repeat(np.array(fans, np.float32) ** -0.5, self.sizes)  # as PyTorch starts them

    def start(self, rng: np.random.Generator) -> Singles:
        weights = rng.uniform(-self.bounds, self.bounds).astype(np.float32)
        if self.memory:
            forget_gates = sum(self.sizes[:2]) + self.memory + np.arange(self.memory)
            weights[forget_gates] = np.linspace(0, LONGEST_MEMORY, self.memory)
        return weights

    def __call__(self, weights: Tensor, steps: Tensor, present: Tensor, kept: Tensor | None = None) -> Tensor:
        """The features, for each row. `kept` scales the memory, for dropout.

        With no LSTM, `weights` may have a row for each particle of a swarm.
        """
        parts = torch.split(weights, self.sizes, -1)
        signal = present
        if self.memory:
            layer = [part.view(shape) for part, shape in zip(parts, self.recurrent, strict=False)]
            memory = last_memory(steps, [layer])
            signal = torch.cat([memory if kept is None else memory * kept, present], 1)
        dense = parts[len(self.recurrent) :]
        for shape, matrix, thresholds in zip(self.dense, dense[::2], dense[1::2], strict=True):
            signal = signal @ matrix.reshape(*matrix.shape[:-1], *shape) + thresholds.unsqueeze(-2)
            signal = torch.nn.functional.softplus(signal, beta=SHARPNESS)
        return signal


def features_of(plan: Plan, weights: Singles, steps: Singles, present: Singles) -> Singles:
    one_thread()
    layers = Layers(plan, steps.shape[2], present.shape[1])
    with torch.inference_mode():
        chunks = zip(*(torch.split(torch.from_numpy(inputs), CHUNK) for inputs in (steps, present)), strict=True)
        return torch.cat([layers(torch.from_numpy(weights), *chunk) for chunk in chunks]).numpy()
