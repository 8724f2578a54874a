"""Whether a record can carry a model at all, and what the user should know before trusting one."""

import numpy as np

from crestline.arrays import YEAR
from crestline.cleaning.shifts import find_steps
from crestline.i18n import Message, msg
from crestline.models.structural.model import Structural
from crestline.statistics.record import Record

FEWEST = 8  # training readings
FEW = 30


def obstacle(record: Record, n_train: int) -> Message | None:
    """Why no model is fitted."""
    if len(record) and not record.has_needed_loads:
        return msg("No model: a dam needs a reservoir level, and none was found.")
    training = record[:n_train].with_known_loads()
    if n_train < FEWEST:
        return msg("No model: it needs {fewest} readings to learn from, and there are {n}.", fewest=FEWEST, n=n_train)
    if len(training) < FEWEST:
        return msg("No model: the loads are known for only {n} of the readings to learn from.", n=len(training))
    if np.ptp(training.values) == 0:
        return msg("No model: the readings to learn from never change. Check that the instrument works.")
    return None


def cautions(record: Record, fit: Structural) -> tuple[Message, ...]:
    notes = []
    seen = fit.fold.cleaned
    uncovered = int(np.sum(~record.covered()))
    if uncovered:
        notes.append(msg("Readings with no prediction, because a load is missing: {n}.", n=uncovered))
    if fit.fold.n_fit < FEW:
        notes.append(msg("Only {n} readings to learn from: scores and bands are rough.", n=fit.fold.n_fit))
    if record.specification.cyclic and np.ptp(seen.days) < YEAR:
        notes.append(msg("The training part is shorter than a year, so season and ageing cannot be told apart."))
    for row, _ in find_steps(seen)[:1]:
        day = seen.readings.times[row].item().date()
        notes.append(msg("The readings step on {date}. If the instrument caused it, record a reset.", date=day))
    return tuple(notes)
