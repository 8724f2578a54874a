"""Entering a model in the contest: its predictions on each validation stretch, and its final ones."""

from dataclasses import dataclass, field, replace

from crestline.arrays import Floats
from crestline.cleaning.pipeline import clean
from crestline.evaluation.results import Mode
from crestline.jobs import Search
from crestline.models import registry
from crestline.models.contract import Fitted, Prediction, Stage, Study
from crestline.models.structural import model as structural
from crestline.models.structural.model import Structural
from crestline.settings.recipe import Lstm, Recipe
from crestline.statistics.record import Record
from crestline.statistics.splits import validation_stretches


@dataclass(frozen=True, eq=False)
class Arena:
    """A study, with the structural fits that networks build on and that give every band its shape."""

    study: Study
    base: tuple[Structural, ...]

    def held_out(self, by_stage: list[Floats]) -> list[Floats]:
        """The validation rows of arrays that run over each stage's readings."""
        return [v[stage.n_fit : stage.n_end] for v, stage in zip(by_stage, self.study.stages[:-1], strict=False)]

    @property
    def observed(self) -> list[Floats]:
        return self.held_out([self.study.record.values] * len(self.study.stages))


@dataclass(frozen=True, eq=False)
class Entry:
    held_out: dict[Mode, list[Floats]]  # predictions per validation stretch
    final: dict[Mode, Floats]
    held_out_sd: dict[Mode, list[Floats]] = field(default_factory=dict)  # the structural model alone has these two
    final_sd: dict[Mode, Floats] = field(default_factory=dict)
    parameters: dict[str, Floats] = field(default_factory=dict)
    chosen: dict[str, float] = field(default_factory=dict)
    search: Search | None = None
    network_share: float | None = None
    weights: dict[Mode, dict[str, float]] = field(default_factory=dict)
    fitted: Fitted | None = None  # kept only when asked for


def prepare(training: Record, recipe: Recipe) -> Arena:
    """Nothing from here on is fitted to anything but `training`."""
    n = len(training)
    stages = tuple(Stage(a, b, *clean(training[:a], recipe.cleaning)) for a, b in [*validation_stretches(n), (n, n)])
    return Arena(Study(training, recipe, stages), structural.fit_stages(stages))


def by_mode(prediction: Prediction) -> dict[Mode, Floats]:
    return {Mode.LONG_RANGE: prediction.long_range, Mode.ROLLING: prediction.rolling}


def enter(name: str, arena: Arena, record: Record, tuned: Lstm | None = None, keep: bool = False) -> Entry:
    study = arena.study
    trained = registry.train(name, study, arena.base, tuned)
    records = [*(study.record[: stage.n_end] for stage in study.stages[:-1]), record]
    predictions = [fit.predict(some, study.recipe.ahead) for fit, some in zip(trained.fits, records, strict=True)]
    entry = Entry(
        {mode: arena.held_out([by_mode(p)[mode] for p in predictions]) for mode in Mode},
        by_mode(predictions[-1]),
        parameters=trained.fits[-1].parameters(),
        chosen=trained.chosen,
        search=trained.search,
        network_share=trained.network_share,
        fitted=trained.fits[-1] if keep else None,
    )
    spreads = [
        by_mode(Prediction(p.long_range_sd, p.rolling_sd)) for p in predictions if isinstance(p, structural.Spread)
    ]
    if not spreads:
        return entry
    return replace(
        entry, held_out_sd={mode: arena.held_out([s[mode] for s in spreads]) for mode in Mode}, final_sd=spreads[-1]
    )
