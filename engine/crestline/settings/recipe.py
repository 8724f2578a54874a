"""The recipe of a run: models, split, cleaning and searches."""

from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from pydantic import AfterValidator, Field

from crestline.i18n import N_
from crestline.models.registry import MODEL_NAMES, MODELS, NETWORKS
from crestline.settings.base import Settings

if TYPE_CHECKING:
    ModelName = str
else:
    ModelName = Literal[MODEL_NAMES]

Bound = TypeVar("Bound", int, float)


def _ordered(span: tuple[Bound, Bound]) -> tuple[Bound, Bound]:
    if span[0] > span[1]:
        raise ValueError(N_("the lower end is above the upper end"))
    return span


Rate = Annotated[float, Field(ge=0.00001, le=1)]
Epochs = Annotated[int, Field(ge=1, le=5000)]
Batch = Annotated[int, Field(ge=1, le=4096)]
Units = Annotated[int, Field(ge=1, le=1024)]
Ordered = AfterValidator(_ordered)

_RATE = N_("The size of each Adam step.")
_EPOCHS = N_("Passes over the training readings.")
_BATCH = N_("Readings per training step. Small batches are slow.")
_UNITS = N_("The width of this layer.")
_ITERATIONS = N_("Moves after the first, random placing.")


class Cleaning(Settings):
    """The steps, in the order in which they run. They change what models learn from, never what is scored."""

    outliers: bool = Field(
        True,
        title=N_("Flag outliers"),
        description=N_("Leave isolated spikes out of training. A sustained step is kept."),
    )
    threshold: float = Field(
        5.0,
        ge=2,
        le=20,
        title=N_("Outlier threshold"),
        description=N_("How many robust standard deviations a reading must stand from its neighbours on both sides."),
    )
    interpolate: bool = Field(
        False,
        title=N_("Interpolate gaps"),
        description=N_("Fill flagged and missed readings on a straight line between their neighbours."),
    )
    longest_gap: int = Field(
        4, ge=1, le=50, title=N_("Longest gap"), description=N_("The most missed readings in a row that are filled.")
    )
    gaussian: bool = Field(
        False, title=N_("Gaussian filter"), description=N_("Average each reading with those near it in time.")
    )
    sigma: float = Field(
        1.0,
        ge=0.2,
        le=20,
        title=N_("Filter width"),
        description=N_("The filter's standard deviation, in usual intervals between readings."),
    )
    wavelet: bool = Field(
        False, title=N_("Wavelet denoising"), description=N_("Remove small Symlet wavelet details as noise.")
    )
    symlet: int = Field(4, ge=2, le=20, title=N_("Symlet order"), description=N_("Higher orders are smoother."))
    levels: int = Field(
        2, ge=1, le=8, title=N_("Wavelet levels"), description=N_("More levels also remove slower wiggles.")
    )
    normalise: bool = Field(
        True,
        title=N_("Normalise"),
        description=N_("Scale the published networks' inputs and targets. A shared network always does."),
    )
    spare_loads: bool = Field(
        True,
        title=N_("Keep what the loads explain"),
        description=N_("On a dam, clean only what level and season leave unexplained, so that real jumps survive."),
    )


class Lstm(Settings):
    rate: Rate = Field(0.02, title=N_("Learning rate"), description=_RATE)
    epochs: Epochs = Field(150, title=N_("Epochs"), description=_EPOCHS)
    batch: Batch = Field(600, title=N_("Batch size"), description=_BATCH)
    units1: Units = Field(6, title=N_("First-layer units"), description=_UNITS)
    units2: Units = Field(24, title=N_("Second-layer units"), description=_UNITS)


class Ranges(Settings):
    rate: Annotated[tuple[Rate, Rate], Ordered] = Field((0.005, 0.05), title=N_("Learning rate"), description=_RATE)
    epochs: Annotated[tuple[Epochs, Epochs], Ordered] = Field((50, 200), title=N_("Epochs"), description=_EPOCHS)
    batch: Annotated[tuple[Batch, Batch], Ordered] = Field((150, 600), title=N_("Batch size"), description=_BATCH)
    units1: Annotated[tuple[Units, Units], Ordered] = Field((4, 12), title=N_("First-layer units"), description=_UNITS)
    units2: Annotated[tuple[Units, Units], Ordered] = Field(
        (16, 32), title=N_("Second-layer units"), description=_UNITS
    )


class Flock(Settings):
    size: int = Field(10, ge=3, le=200, title=N_("Sparrows"), description=N_("Candidates tried in each iteration."))
    iterations: int = Field(5, ge=1, le=200, title=N_("Iterations"), description=_ITERATIONS)
    producers: float = Field(
        0.2, ge=0.05, le=0.5, title=N_("Producers"), description=N_("The share of the flock that leads the search.")
    )
    scouts: float = Field(
        0.1, ge=0, le=0.5, title=N_("Scouts"), description=N_("The share of the flock that makes an escape move.")
    )
    safety: float = Field(
        0.8,
        ge=0.5,
        le=1,
        title=N_("Safety threshold"),
        description=N_("The chance that producers search nearby instead of scattering."),
    )
    centred: bool = Field(
        True,
        title=N_("Move around the best sparrow"),
        description=N_("Off gives the moves as published, which pull towards zero and do no better than chance."),
    )
    search_points: int = Field(
        0,
        ge=0,
        le=100,
        title=N_("Search on this many points"),
        description=N_(
            "As published only: search on a few points, and train all with the mean optimum. 0 searches on each."
        ),
    )


class Swarm(Settings):
    size: int = Field(40, ge=3, le=500, title=N_("Particles"), description=N_("Sets of weights tried at a time."))
    iterations: int = Field(100, ge=1, le=2000, title=N_("Iterations"), description=_ITERATIONS)
    inertia: Annotated[tuple[Annotated[float, Field(ge=0, le=2)], Annotated[float, Field(ge=0, le=2)]], Ordered] = (
        Field((0.4, 0.9), title=N_("Inertia"), description=N_("Falls from the upper to the lower value."))
    )
    learning: Annotated[tuple[Annotated[float, Field(ge=0, le=4)], Annotated[float, Field(ge=0, le=4)]], Ordered] = (
        Field(
            (0.5, 2.5),
            title=N_("Learning factors"),
            description=N_("In MPSO the pull of a particle's own best falls over this range while the swarm's rises."),
        )
    )


class Bp(Settings):
    layers: tuple[Annotated[int, Field(ge=1, le=256)], ...] = Field(
        (24,),
        min_length=1,
        max_length=4,
        title=N_("Hidden layers"),
        description=N_("The units of each hidden layer, such as 10, 20."),
    )
    rate: Rate = Field(0.02, title=N_("Learning rate"), description=_RATE)
    epochs: Epochs = Field(150, title=N_("Epochs"), description=_EPOCHS)
    batch: Batch = Field(600, title=N_("Batch size"), description=_BATCH)


class Recipe(Settings):
    models: tuple[ModelName, ...] = Field(
        ("auto",), title=N_("Models"), description=N_("Last value and, for a dam, HST are always scored as well.")
    )
    train_fraction: float = Field(
        0.8,
        ge=0.3,
        le=0.95,
        title=N_("Training share"),
        description=N_("The earliest readings, which models learn from. The rest only test them."),
    )
    ahead: int = Field(
        1,
        ge=1,
        le=100,
        title=N_("Readings ahead"),
        description=N_("How many readings ahead the rolling prediction looks."),
    )
    seed: int = Field(0, ge=0, le=2**31 - 1, title=N_("Seed"), description=N_("The same seed gives the same result."))
    as_published: bool = Field(
        False,
        title=N_("Networks as published"),
        description=N_("A network for each point, as in the papers. Off, the site's points share one."),
    )
    repeats: int = Field(
        1,
        ge=1,
        le=20,
        title=N_("Repeated runs"),
        description=N_("As published only: average so many sparrow searches, and show how BP convergence varies."),
    )
    cleaning: Cleaning = Field(default_factory=Cleaning, title=N_("Cleaning"))
    flock: Flock = Field(default_factory=Flock, title=N_("Sparrow search"))
    ranges: Ranges = Field(default_factory=Ranges, title=N_("Search ranges"))
    lstm: Lstm = Field(default_factory=Lstm, title=N_("LSTM without search"))
    swarm: Swarm = Field(default_factory=Swarm, title=N_("Particle swarm"))
    bp: Bp = Field(default_factory=Bp, title=N_("BP network"))


# The parts of a recipe that only some models read, and the models that do.
USED_BY = {
    section: users
    for section in Recipe.model_fields
    if (users := {name for name, model in MODELS.items() if section in model.settings})
}

_PAPER: dict[str, object] = {
    "as_published": True,
    "lstm": {"rate": 0.005, "epochs": 20, "batch": 10, "units1": 100, "units2": 200},
    "ranges": {"rate": (0.001, 0.01), "epochs": (50, 200), "batch": (1, 80), "units1": (20, 200), "units2": (20, 200)},
    "bp": {"layers": (10,), "rate": 0.005, "epochs": 300, "batch": 20},
    "flock.size": 20,
    "flock.iterations": 10,
    "flock.centred": False,
    "cleaning.interpolate": True,
    "cleaning.gaussian": True,
    "cleaning.wavelet": True,
    "cleaning.spare_loads": False,
}
_TABLE_1 = {"lstm": {"rate": 0.001, "epochs": 106, "batch": 15, "units1": 169, "units2": 250}}
_COMPARISON = {"models": NETWORKS, "repeats": 3}

# Each preset is a set of changes to the default recipe: `Recipe().changed(PRESETS[name])`.
PRESETS: dict[str, dict[str, object]] = {
    "default": {},
    "paper": _PAPER,
    "paper-table-1": _PAPER | _TABLE_1,
    "comparison": _PAPER | _COMPARISON,
}
_KEPT_BY_PRESETS = ("models", "train_fraction", "ahead", "seed")
WINDOW_MODELS = ("auto", *NETWORKS)  # what Train runs until other models are ticked
PRESET_LABELS = {
    "default": N_("Recommended"),
    "paper": N_("As in the papers"),
    "paper-table-1": N_("As in the papers, with the published LSTM optimum"),
}


def with_preset(recipe: Recipe, name: str) -> Recipe:
    """The preset, with the recipe's own models, split and seed wherever the preset names none."""
    return Recipe().changed({key: getattr(recipe, key) for key in _KEPT_BY_PRESETS} | PRESETS[name])
