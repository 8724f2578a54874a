"""A site's network as plain values. Torch loads only once one is trained or run, which is on the workers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from crestline.arrays import Floats, Singles
from crestline.models.neural.shared.samples import Inputs, Samples, Scalers
from crestline.settings.recipe import Bp, Lstm, Swarm


@dataclass(frozen=True, kw_only=True)
class Plan:
    """An LSTM's memory, if it has one, joins the present inputs. Dense layers follow, and the last is the features."""

    memory: int = 0  # units of the LSTM
    layers: tuple[int, ...]
    rate: float
    epochs: int
    batch: int
    start: Literal["random", "pso", "mpso"] = "random"  # where the weights come from that descent begins with
    swarm: Swarm | None = None

    @classmethod
    def of_lstm(cls, lstm: Lstm) -> "Plan":
        return cls(memory=lstm.units1, layers=(lstm.units2,), rate=lstm.rate, epochs=lstm.epochs, batch=lstm.batch)

    @classmethod
    def of_bp(cls, bp: Bp) -> "Plan":
        return cls(layers=bp.layers, rate=bp.rate, epochs=bp.epochs, batch=bp.batch)


@dataclass(frozen=True, eq=False)
class Member:
    """The network from one seed."""

    weights: Singles
    head: Singles  # from the features to the first output
    swarm_errors: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Network:
    plan: Plan
    members: tuple[Member, ...]
    scalers: Scalers
    longest_lead: float

    @classmethod
    def of(cls, plan: Plan, members: tuple[Member, ...], samples: Samples) -> "Network":
        return cls(plan, members, samples.scalers, samples.longest_lead)

    def features(self, inputs: Inputs) -> Floats:
        """The members' last layers, side by side."""
        from crestline.models.neural.shared.layers import features_of

        steps, present = self.scalers(inputs)
        return np.hstack(
            [features_of(self.plan, member.weights, steps, present) for member in self.members], dtype=float
        )

    def output(self, inputs: Inputs) -> Floats:
        """The members' mean."""
        heads = np.concatenate([member.head for member in self.members])
        return np.asarray(self.features(inputs) @ heads / len(self.members))

    def parameters(self) -> dict[str, Floats]:
        return {
            "weights": np.array([member.weights for member in self.members]),
            "heads": np.array([member.head for member in self.members]),
            "step scale": np.array([self.scalers.steps.centre, self.scalers.steps.spread]),
            "input scale": np.array([self.scalers.present.centre, self.scalers.present.spread]),
        }


def trained_member(plan: Plan, samples: Samples, seed: tuple[int, ...]) -> Member:
    from crestline.models.neural.shared.learning import learn

    return learn(plan, samples, np.random.default_rng(seed))
