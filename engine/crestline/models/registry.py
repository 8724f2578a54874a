"""The models by name. `auto` is not among them: it is blended from their predictions."""

from collections.abc import Callable

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.models import trees
from crestline.models.baselines import hst, last_value
from crestline.models.contract import Study, Trained
from crestline.models.structural.model import Structural
from crestline.optimizers.swarm import Optimizer, mpso, pso
from crestline.settings.recipe import Lstm
from crestline.site import Kind

FEWEST_FOR_NETWORKS = 20  # training readings
BASELINES = {Kind.DAM: ("hst", "last-value"), Kind.PIT: ("last-value",)}
FAST = {Kind.DAM: ("structural", "trees", "hst"), Kind.PIT: ("structural", "last-value")}

Base = tuple[Structural, ...]  # the structural model's fit to each stage
Trainer = Callable[[Study, Base, Lstm | None], Trained]  # the last is what the sparrow search chose


# The networks are imported on first use, since PyTorch takes seconds to load.
def _lstm(study: Study, base: Base, settings: Lstm | None) -> Trained:
    from crestline.models.neural import lstm

    return lstm.train(study, base, settings)


def _bp(study: Study, base: Base, optimizer: Optimizer | None) -> Trained:
    from crestline.models.neural import bp

    return bp.train(study, base, optimizer)


TRAINERS: dict[str, Trainer] = {
    "hst": lambda study, base, tuned: hst.train(study),
    "last-value": lambda study, base, tuned: last_value.train(study),
    "structural": lambda study, base, tuned: Trained(base),
    "trees": lambda study, base, tuned: trees.train(study, base),
    "lstm": lambda study, base, tuned: _lstm(study, base, None),
    "ssa-lstm": lambda study, base, tuned: _lstm(study, base, tuned),
    "bp": lambda study, base, tuned: _bp(study, base, None),
    "pso-bp": lambda study, base, tuned: _bp(study, base, pso),
    "mpso-bp": lambda study, base, tuned: _bp(study, base, mpso),
}


def train(name: str, study: Study, base: Base, tuned: Lstm | None = None) -> Trained:
    if name not in TRAINERS:
        raise CrestlineError(msg("There is no model {name}.", name=name))
    return TRAINERS[name](study, base, tuned)
