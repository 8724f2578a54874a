"""A round of readings typed by hand."""

from datetime import datetime, timedelta

import numpy as np

from crestline.errors import CrestlineError
from crestline.i18n import Message, msg
from crestline.project.edits import logged, with_series
from crestline.project.merging import merged
from crestline.project.plausibility import queries
from crestline.project.update import Change, changed_text
from crestline.site import Readings, Series, Site


def previous(series: Series, time: datetime) -> tuple[datetime, float] | None:
    """The raw reading before `time`, as the instrument showed it."""
    row = int(np.searchsorted(series.readings.times, np.datetime64(time, "s"))) - 1
    return (series.readings.times[row].item(), float(series.readings.values[row])) if row >= 0 else None


def _replaced_value(series: Series, time: datetime, value: float) -> float | None:
    """The reading of that time, if there is one and `value` would change it."""
    existing = series.readings.values[series.readings.times == np.datetime64(time, "s")]
    return float(existing[0]) if len(existing) and existing[0] != value else None


def query(site: Site, series_id: str, time: datetime, value: float) -> Message | None:
    """Why this entry should be read again before it is accepted."""
    series = site.series[series_id]
    old = _replaced_value(series, time, value)
    if old is not None:
        return msg("This replaces the reading {old} of the same time.", old=old)
    before = series.readings[~site.excluded(series) & (series.readings.times < np.datetime64(time))]
    return queries(before, _single_reading(time, value)).get(0)


def _single_reading(time: datetime, value: float) -> Readings:
    return Readings(np.array([time], "datetime64[s]"), np.array([value], float))


def enter(site: Site, time: datetime, values: dict[str, float]) -> Site:
    """Add readings by series id."""
    if site.dated and time > datetime.now() + timedelta(days=1):
        raise CrestlineError(msg("{date} is in the future.", date=time))
    if not all(map(np.isfinite, values.values())):
        raise CrestlineError(msg("Every reading must be a number."))
    changed = {}
    for key, value in values.items():
        series = site.series[key]
        old = _replaced_value(series, time, value)
        if old is not None:
            site = logged(site, changed_text(Change(series.label, time, old, value)))
        typed = Series(id=key, name="", label="", readings=_single_reading(time, value))
        changed[key] = merged(series, typed, overwrite=True)
    return logged(with_series(site, changed), msg("Readings typed for {date}: {n}.", date=time, n=len(values)))
