"""The models by name. `auto` is not among them: it is blended from their predictions."""

from crestline.models import hst, last_value, trees
from crestline.models.contract import Study, Trained
from crestline.models.structural import Structural
from crestline.optimizers.swarm import mpso, pso
from crestline.settings.recipe import NETWORKS, Lstm
from crestline.site import Kind

FEWEST_FOR_NETWORKS = 20  # training readings
BASELINES = {Kind.DAM: ("hst", "last-value"), Kind.PIT: ("last-value",)}
FAST = {Kind.DAM: ("structural", "trees", "hst"), Kind.PIT: ("structural", "last-value")}


def train(name: str, study: Study, base: tuple[Structural, ...], tuned: Lstm | None = None) -> Trained:
    """`base` is the structural model's fits, and `tuned` what the sparrow search chose."""
    if name in ("hst", "last-value"):
        return hst.train(study) if name == "hst" else last_value.train(study)
    if name not in NETWORKS:
        return trees.train(study, base) if name == "trees" else Trained(base)
    from crestline.models import bp, lstm

    if name in ("lstm", "ssa-lstm"):
        return lstm.train(study, base, tuned if name == "ssa-lstm" else None)
    return bp.train(study, base, {"bp": None, "pso-bp": pso, "mpso-bp": mpso}[name])
