"""One point's readings beside its frozen model. This is the part of a check that needs no other point."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, Ints, Mask
from crestline.evaluation.drift import drift_of
from crestline.evaluation.fitness import obstacle
from crestline.evaluation.results import Drift
from crestline.i18n import Message, msg
from crestline.monitoring import frozen
from crestline.monitoring.periods import Period, replacement, usual_start
from crestline.monitoring.results import FrozenModel
from crestline.monitoring.signs import signs_of
from crestline.site import Role
from crestline.statistics.factors import NEARLY_A_YEAR
from crestline.statistics.record import Record

FEWEST_REFERENCE = 20  # readings


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays run over the readings that could be judged: those of the reference period, and then the later ones."""

    model: FrozenModel
    rows: Ints  # of the record
    days: Floats
    residuals: Floats
    sd: Floats  # a row for each sign
    z: Floats  # likewise: the signs in standard deviations

    @property
    def n_reference(self) -> int:
        return len(self.model.days)


@dataclass(frozen=True, eq=False)
class Compared:
    scores: Scores | None = None
    obstacle: Message | None = None  # why there are none
    is_short: bool = False  # that is the reason
    replaced: float | None = None  # the day on which the gauge seems to have been replaced
    drift: Drift | None = None
    lesser: Scores | None = None  # by a model that does without a load that is missing at the latest reading


def compare(point_id: str, record: Record, stuck: Mask, period: Period, known: Mapping[str, FrozenModel]) -> Compared:
    """`known` holds the point's frozen models by fingerprint. One is fitted only if none of them fits."""
    if not len(record):
        return Compared(obstacle=msg("There is no reading."))
    if not record.has_needed_loads:
        return Compared(obstacle=obstacle(record, len(record)))
    covered = record.covered()
    start = usual_start(record, period.end) if period.start is None else period.start
    usable = covered & ~stuck & (record.days >= start)
    in_period = record.days < period.end
    replaced = replacement(record[usable & in_period]) if period.start is None else None
    if replaced is not None:
        usable &= record.days >= replaced
    reference = record[usable & in_period]
    if len(reference) < FEWEST_REFERENCE or np.ptp(reference.days) < NEARLY_A_YEAR:
        reason = msg("No model: the reference period needs a year and {n} readings.", n=FEWEST_REFERENCE)
        return Compared(obstacle=reason, is_short=True, replaced=replaced)
    if in_period.all():
        return Compared(obstacle=msg("There is no reading after the reference period."))
    if unfit := obstacle(reference, len(reference)):
        return Compared(obstacle=unfit)

    scores = _scores(point_id, record, usable, period.end, known)
    lesser = None
    missing = record.missing_loads()
    if missing and Role.LEVEL not in missing:
        without = replace(record, loads={role: load for role, load in record.loads.items() if role not in missing})
        usable = without.covered() & ~stuck & (record.days >= reference.days[0])
        lesser = _scores(point_id, without, usable, period.end, known)
    return Compared(scores, replaced=replaced, drift=drift_of(record[covered]), lesser=lesser)


def _scores(point_id: str, record: Record, usable: Mask, end: float, known: Mapping[str, FrozenModel]) -> Scores:
    reference = record[usable & (record.days < end)]
    later = record[usable & (record.days >= end)]
    model = known.get(frozen.fingerprint_of(reference)) or frozen.freeze(point_id, reference)
    days = record.days[usable]
    residuals = np.r_[model.residuals, later.values - frozen.expected_after(model, later)]
    signs = signs_of(days, residuals, model.baseline)
    signs[:, : len(reference)] = signs_of(model.days, model.scatter, model.baseline)  # as the usual sizes were measured
    sd = frozen.standard_deviations(model, days)
    return Scores(model, np.flatnonzero(usable), days, residuals, sd, signs / sd)
