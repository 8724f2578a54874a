"""`auto`: a blend of other entries, weighted on the validation stretches."""

import numpy as np

from crestline.arrays import Floats
from crestline.evaluation.entries import Arena, Entry
from crestline.evaluation.results import Mode

USUAL = {"structural": 1.0, "trees": 0.45, "hst": 0.2, "last-value": 0.5}
USUAL_FOR_NETWORKS = 0.3


def blend(arena: Arena, members: dict[str, Entry]) -> Entry:
    """Each stretch is predicted with weights from the others, so that the blend's validation is not flattered."""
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
    """The usual weights over each member's mean square error: a few stretches are too little to solve for them."""
    if errors:
        squares = np.mean(np.vstack(errors) ** 2, 0) + 1e-12
        usual = usual * squares.min() / squares
    return np.asarray(usual / usual.sum())
