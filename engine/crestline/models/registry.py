"""The table of models. The settings, the command line and the window all take their list from it."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from crestline.errors import CrestlineError
from crestline.i18n import N_, msg
from crestline.site import Role

if TYPE_CHECKING:
    from crestline.models.part import Trainer

FEWEST_FOR_NETWORKS = 20  # training readings


@dataclass(frozen=True, kw_only=True)
class Model:
    label: str
    tip: str
    trainer: str  # module:function in this package. It is imported on first use, since PyTorch takes seconds to load.
    needs: tuple[Role, ...] = ()  # it is left out for an instrument that does not follow these loads
    settings: tuple[str, ...] = ()  # the parts of a recipe that only some models read
    blend_weight: float = 0.3  # in `auto`, before its validation errors are seen
    is_network: bool = False  # it is shared by a site's points; its trainer is for the published recipe


MODELS = {
    "auto": Model(
        label=N_("Automatic blend"),
        tip=N_("The fast models and, on a dam, a network, weighted by their validation errors."),
        trainer="",  # it is blended from the others' predictions
    ),
    "ssa-lstm": Model(
        label="SSA-LSTM",
        tip=N_("An LSTM over the recent history, whose five hyperparameters are found by sparrow search."),
        trainer="neural.published.lstm:train",
        settings=("flock", "ranges"),
        is_network=True,
    ),
    "lstm": Model(
        label="LSTM",
        tip=N_("The same LSTM with fixed hyperparameters, to show what the search adds."),
        trainer="neural.published.lstm:train",
        settings=("lstm",),
        blend_weight=1.2,
        is_network=True,
    ),
    "mpso-bp": Model(
        label="MPSO-BP",
        tip=N_("A BP network whose starting weights are found by the modified particle swarm."),
        trainer="neural.published.bp:train_from_mpso",
        settings=("swarm", "bp"),
        is_network=True,
    ),
    "pso-bp": Model(
        label="PSO-BP",
        tip=N_("The same BP network, started by the standard particle swarm."),
        trainer="neural.published.bp:train_from_pso",
        settings=("swarm", "bp"),
        is_network=True,
    ),
    "bp": Model(
        label="BP",
        tip=N_("The same BP network from random weights, to show what the swarm adds."),
        trainer="neural.published.bp:train",
        settings=("bp",),
        is_network=True,
    ),
    "structural": Model(
        label=N_("Structural"),
        tip=N_("A sum of water, temperature and ageing parts; on a pit, a fading trend under survey noise."),
        trainer="part:train_structural",
        blend_weight=1.0,
    ),
    "trees": Model(
        label=N_("Boosted trees"),
        tip=N_("Boosted regression trees on the recent history, as a comparison."),
        trainer="trees:train",
    ),
    "hst": Model(
        label=N_("HST regression"),
        tip=N_("The profession's regression on level, season and time. Always scored for a dam."),
        trainer="baselines.hst:train",
        needs=(Role.LEVEL,),
        blend_weight=0.2,
    ),
    "last-value": Model(
        label=N_("Last value"),
        tip=N_("Repeats the last known reading. Always scored."),
        trainer="baselines.last_value:train",
        blend_weight=0.5,
    ),
}
TREND = "trend"  # what `auto` forecasts with where no loads predict a point. It is not trained, so it is not in MODELS.
LABELS = {name: model.label for name, model in MODELS.items()} | {TREND: N_("Trend blend")}
MODEL_NAMES = tuple(MODELS)
NETWORKS = tuple(name for name, model in MODELS.items() if model.is_network)


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise CrestlineError(msg("There is no model {name}.", name=name))
    return MODELS[name]


def trainer_of(name: str) -> "Trainer":
    trainer: Trainer = resolve_name(f"{__package__}.{model_named(name).trainer}")
    return trainer


def suits(name: str, loads: tuple[Role, ...]) -> bool:
    """Whether a model can be fitted to an instrument that follows these loads."""
    return set(model_named(name).needs) <= set(loads)
