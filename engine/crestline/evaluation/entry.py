"""One model's predictions for one point, before they are scored."""

from dataclasses import dataclass, field

from crestline.arrays import Floats
from crestline.evaluation.results import Mode
from crestline.jobs import Search
from crestline.models.contract import Fitted
from crestline.models.part import TrainingPart


@dataclass(frozen=True, eq=False)
class Spreads:
    """The standard deviations that a model expects of its own errors. Only the structural model gives any."""

    held_out: dict[Mode, list[Floats]] = field(default_factory=dict)
    final: dict[Mode, Floats] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Entry:
    held_out: dict[Mode, list[Floats]]  # on each validation stretch
    final: dict[Mode, Floats]  # on the whole record, from the whole training part
    spreads: Spreads = field(default_factory=Spreads)
    parameters: dict[str, Floats] = field(default_factory=dict)
    chosen: dict[str, float] = field(default_factory=dict)
    search: Search | None = None
    convergence: Floats | None = None
    weights: dict[Mode, dict[str, float]] = field(default_factory=dict)  # of the members of a blend
    fitted: Fitted | None = None  # kept only when asked for

    def errors(self, part: TrainingPart, mode: Mode) -> list[Floats]:
        """Observed less predicted, on each validation stretch."""
        observed = part.held_out(part.record.values)
        return [y - predicted for y, predicted in zip(observed, self.held_out[mode], strict=True)]
