"""`auto`: a blend of other entries, weighted on the validation stretches."""

import numpy as np

from crestline.arrays import Floats
from crestline.evaluation.entry import Entry
from crestline.evaluation.results import Mode
from crestline.models.part import TrainingPart
from crestline.models.registry import MODELS

TRUST = {Mode.LONG_RANGE: 1, Mode.ROLLING: 2}  # rolling errors are many and nearly independent, so they prove more
TINY = 1e-12


def blend(part: TrainingPart, members: dict[str, Entry]) -> Entry:
    """Each stretch is predicted with weights from the others, so that the blend's validation is not flattered."""
    usual = np.array([MODELS[name].blend_weight for name in members])
    observed = part.held_out(part.record.values)
    held_out = {}
    final = {}
    weights = {}
    for mode in Mode:
        by_stretch = zip(*(entry.held_out[mode] for entry in members.values()), strict=True)
        stretches = [np.nan_to_num(np.column_stack(predictions)) for predictions in by_stretch]  # a column a member
        scales = members["structural"].spreads.held_out[mode]
        errors = [
            (predicted - y[:, None]) / sd[:, None] for predicted, y, sd in zip(stretches, observed, scales, strict=True)
        ]
        held_out[mode] = [
            predicted @ _weights(errors[:k] + errors[k + 1 :], usual, mode) for k, predicted in enumerate(stretches)
        ]
        from_all = _weights(errors, usual, mode)
        final[mode] = np.column_stack([entry.final[mode] for entry in members.values()]) @ from_all
        weights[mode] = dict(zip(members, from_all.tolist(), strict=True))
    return Entry(held_out, final, weights=weights)


def _weights(errors: list[Floats], usual: Floats, mode: Mode) -> Floats:
    """The usual weights over each member's mean square error: a few stretches are too little to solve for them."""
    if errors:
        squares = np.mean(np.vstack(errors) ** 2, 0) + TINY
        usual = usual * (squares.min() / squares) ** TRUST[mode]
    return np.asarray(usual / usual.sum())
