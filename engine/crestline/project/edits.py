"""The engineer's corrections. Each gives a new site with a line in its log; raw readings stay as they are."""

from dataclasses import replace
from datetime import date, datetime
from typing import Any

import numpy as np

from crestline.errors import CrestlineError
from crestline.i18n import Message, msg
from crestline.site import KIND_LABELS, ROLE_LABELS, Exclusion, Kind, Load, LogEntry, Point, Reset, Role, Site


def logged(site: Site, text: Message, **changes: Any) -> Site:
    return replace(site, log=(*site.log, LogEntry(datetime.now().replace(microsecond=0), text)), **changes)


def _reason(text: str) -> str:
    if not text.strip():
        raise CrestlineError(msg("Give a reason: it is printed in the reports."))
    return text.strip()


def _period(start: datetime, end: datetime) -> Message:
    if start > end:
        raise CrestlineError(msg("The period ends before it starts."))
    return msg("{date}", date=start) if start == end else msg("{start} to {end}", start=start, end=end)


def exclude(site: Site, series_id: str, start: datetime, end: datetime, reason: str) -> Site:
    exclusion = Exclusion(series_id, start, end, _reason(reason))
    label = site.series[series_id].label
    text = msg(
        "{series}: excluded {period}. {reason}", series=label, period=_period(start, end), reason=exclusion.reason
    )
    return logged(site, text, exclusions=(*site.exclusions, exclusion))


def restore(site: Site, series_id: str, start: datetime, end: datetime, reason: str = "") -> Site:
    """Take a period out of whatever exclusions cover it; their readings before and after it stay excluded."""
    series = site.series[series_id]
    times = series.readings.times
    kept = []
    for old in site.exclusions:
        if old.series_id != series_id or old.end < start or old.start > end:
            kept.append(old)
            continue
        covered = times[(times >= np.datetime64(old.start)) & (times <= np.datetime64(old.end))]
        before = covered[covered < np.datetime64(start)]
        after = covered[covered > np.datetime64(end)]
        if len(before):
            kept.append(replace(old, end=before[-1].item()))
        if len(after):
            kept.append(replace(old, start=after[0].item()))
    text = msg("{series}: restored {period}. {reason}", series=series.label, period=_period(start, end), reason=reason)
    return logged(site, text, exclusions=tuple(kept))


def record_reset(site: Site, series_id: str, time: datetime, offset: float, reason: str) -> Site:
    if not np.isfinite(offset):
        raise CrestlineError(msg("The offset must be a number."))
    reset = Reset(series_id, time, float(offset), _reason(reason))
    label = site.series[series_id].label
    text = msg(
        "{series}: reset of {offset} on {date}. {reason}",
        series=label,
        offset=f"{offset:+g}",
        date=time,
        reason=reset.reason,
    )
    return logged(site, text, resets=(*site.resets, reset))


def remove_reset(site: Site, reset: Reset) -> Site:
    text = msg(
        "{series}: the reset on {date} was withdrawn.",
        series=site.series[reset.series_id].label,
        date=reset.time,
    )
    place = site.resets.index(reset)
    return logged(site, text, resets=site.resets[:place] + site.resets[place + 1 :])


def confirm_movement(site: Site, point_id: str, time: datetime) -> Site:
    text = msg(
        "{series}: the step on {date} was judged a real movement.",
        series=site.series[point_id].label,
        date=time,
    )
    return logged(site, text, movements=(*site.movements, (point_id, time)))


def set_kind(site: Site, kind: Kind) -> Site:
    return logged(site, msg("Kind of site: {kind}.", kind=msg(KIND_LABELS[kind])), kind=kind)


def set_start(site: Site, start: date | None) -> Site:
    if start:
        text = msg("Observation began on {date}.", date=start)
    else:
        text = msg("Observation counts from each point's first reading.")
    return logged(site, text, start=start)


def describe(site: Site, series_id: str, **details: Any) -> Site:
    """Set a point's unit, quantity, positive direction, group or position, or a load's unit."""
    old = site.series[series_id]
    text = msg(
        "{series}: details changed to {details}.", series=old.label, details=", ".join(map(str, details.values()))
    )
    return _replaced(site, text, replace(old, **details))


def set_role(site: Site, series_id: str, role: Role) -> Site:
    old = site.series[series_id]
    text = msg("{series}: role set to {role}.", series=old.label, role=msg(ROLE_LABELS[role]))
    return _replaced(site, text, old.in_role(role))


def _replaced(site: Site, text: Message, new: Point | Load) -> Site:
    return with_series(logged(site, text), {new.id: new})


def with_series(site: Site, changed: dict[str, Point | Load]) -> Site:
    all_series = (site.series | changed).values()
    points = tuple(series for series in all_series if isinstance(series, Point))
    loads = tuple(series for series in all_series if isinstance(series, Load))
    return replace(site, points=points, loads=loads)
