"""A round of readings typed by hand."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from crestline import units
from crestline.errors import CrestlineError
from crestline.i18n import Message, msg
from crestline.project.edits import logged, with_series
from crestline.project.merging import merged
from crestline.project.plausibility import queries
from crestline.project.update import Change, changed_text
from crestline.site import Load, Point, Readings, Remark, Series, Service, ServiceChange, Site, Source, Unread

_OUTAGES = {
    Service.BLOCKED: ("blocked", "遮挡", "被遮挡", "堵塞", "被压"),
    Service.DESTROYED: ("destroyed", "破坏", "损坏", "已损坏", "损毁"),
}
_DOWNWARDS = re.compile(r"下|沉|down|settle", re.IGNORECASE)
_DECIMALS = 6  # which leaves out the error of subtracting two elevations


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


def outage_in(text: str) -> Service | None:
    """For an entry that begins with a slash: `/` is not read this round, and `/blocked` or `/destroyed` lasts."""
    text = unicodedata.normalize("NFKC", text).strip()
    if not text.startswith("/"):
        return None
    word = text[1:].strip().casefold()
    for state, words in _OUTAGES.items():
        if not word or any(known.startswith(word) for known in words):
            return state if word else Service.IN_SERVICE
    raise CrestlineError(msg("After the slash, write nothing, blocked or destroyed."))


def from_elevation(series: Series, elevation: float) -> float:
    """The reading that an elevation in metres stands for. Upwards is positive, unless the register says downwards."""
    factor = units.factor("m", series.unit)
    if series.datum is None or factor is None:
        raise CrestlineError(msg("Give {name} a datum and a unit of length in the register first.", name=series.label))
    sign = -1 if _DOWNWARDS.search(series.positive) else 1
    return round(sign * (elevation - series.datum) * factor, _DECIMALS)


def _not_read(series: Point | Load, time: datetime, state: Service) -> Point | Load:
    entry = Unread(time, Source(""), "", "/", msg("it was marked as not read"))
    service = series.service
    if state != Service.IN_SERVICE:
        service = (*(old for old in service if old.since < time.date()), ServiceChange(time.date(), state))
    return replace(series, unread=tuple(sorted((*series.unread, entry), key=lambda one: one.time)), service=service)


def enter(
    site: Site,
    time: datetime,
    values: dict[str, float],
    outages: Mapping[str, Service] | None = None,
    elevations: Mapping[str, float] | None = None,
) -> Site:
    """Add readings by series id. `outages` are as `outage_in` gives them, and `elevations` are kept as remarks."""
    if site.dated and time > datetime.now() + timedelta(days=1):
        raise CrestlineError(msg("{date} is in the future.", date=time))
    if not all(map(np.isfinite, values.values())):
        raise CrestlineError(msg("Every reading must be a number."))
    changed = {key: _not_read(site.series[key], time, state) for key, state in (outages or {}).items()}
    for key, value in values.items():
        series = site.series[key]
        old = _replaced_value(series, time, value)
        if old is not None:
            site = logged(site, changed_text(Change(series.label, time, old, value)))
        raw = (Remark(time, f"{elevations[key]:.10g} m"),) if elevations and key in elevations else ()
        typed = Series(id=key, name="", label="", readings=_single_reading(time, value), remarks=raw)
        if series.service and series.service[-1].state == Service.BLOCKED and series.service[-1].since <= time.date():
            earlier = (change for change in series.service if change.since < time.date())
            series = replace(series, service=(*earlier, ServiceChange(time.date(), Service.IN_SERVICE)))  # read again
        changed[key] = merged(series, typed, overwrite=True)
    return logged(with_series(site, changed), msg("Readings typed for {date}: {n}.", date=time, n=len(values)))
