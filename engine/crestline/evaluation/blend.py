"""`auto`: a blend of other entries, weighted on the validation stretches."""

import numpy as np
from scipy.optimize import nnls

from crestline.arrays import Floats
from crestline.evaluation.entries import Arena, Entry
from crestline.evaluation.results import Mode
from crestline.statistics.evidence import P

USUAL = {"structural": 1.0, "trees": P("BT", 0.15), "hst": P("BH", 0.05), "last-value": P("BL", 0.7)}
USUAL_FOR_NETWORKS = 0.3
FIRMNESS = P("BF", 0.3)


def blend(arena: Arena, members: dict[str, Entry]) -> Entry:
    """Each stretch is itself predicted with weights from the others, so that the blend's validation is not flattered."""
    usual = np.array([USUAL.get(name, USUAL_FOR_NETWORKS) for name in members])
    held_out, final, weights = {}, {}, {}
    for mode in Mode:
        stretches = [
            np.nan_to_num(np.column_stack(p)) for p in zip(*(e.held_out[mode] for e in members.values()), strict=True)
        ]
        scales = members["structural"].held_out_sd[mode]
        errors = [(p - y[:, None]) / sd[:, None] for p, y, sd in zip(stretches, arena.observed, scales, strict=True)]
        held_out[mode] = [p @ _weights(errors[:k] + errors[k + 1 :], usual) for k, p in enumerate(stretches)]
        found = _weights(errors, usual)
        final[mode] = np.column_stack([entry.final[mode] for entry in members.values()]) @ found
        weights[mode] = dict(zip(members, found.tolist(), strict=True))
    return Entry(held_out, final, weights=weights)


def _weights(errors: list[Floats], usual: Floats) -> Floats:
    """Non-negative least squares summing to 1, drawn towards the usual weights because a few stretches prove little."""
    usual = usual / usual.sum()
    if not errors:
        return usual
    x = np.vstack(errors)
    x = x / (np.linalg.norm(x, axis=0).min() + 1e-12)
    pull, heavy = np.sqrt(FIRMNESS) * np.eye(len(usual)), 1e3
    found = nnls(
        np.vstack([np.linalg.qr(x, "r"), pull, np.full(len(usual), heavy)]),
        np.r_[np.zeros(min(x.shape)), pull @ usual, heavy],
    )[0]
    return np.asarray(found / found.sum())
