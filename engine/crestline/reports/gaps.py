"""Stretches of a period in which an instrument went unread for unusually long."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from statistics import median

import numpy as np

from crestline.arrays import Floats, Times, to_days, to_times
from crestline.i18n import tr
from crestline.presentation.formats import listed
from crestline.presentation.scope import Scope
from crestline.presentation.table import Row, Table, columns
from crestline.settings.checks import Checks
from crestline.site import Series

_Gap = tuple[date | None, date | None]  # the readings before and after it
_MISSED_FROM = 1.75  # usual intervals; a round that is only late leaves a shorter wait
_NEIGHBOURS = 9  # intervals on each side of a wait that give the usual one


def _usual_interval(waits: Floats, index: int) -> float:
    """The slower rhythm of the two sides, so that a change from daily to weekly rounds is no gap."""
    ended = waits[:-1]  # the last wait is cut short by the end of the period
    before = ended[max(index - _NEIGHBOURS, 0) : index].tolist()
    after = ended[index + 1 : index + 1 + _NEIGHBOURS].tolist()
    return float(max((median(side) for side in (before, after) if side), default=np.inf))


def gaps(times: Times, start: date, end: date, intervals: float) -> Iterator[_Gap]:
    """The readings before and after each gap that reaches into the period; None where there is none by its end."""
    first, last = to_days(np.array([start, end], "datetime64[D]")).tolist()
    days = to_days(times)
    days = days[days < last + 1]
    dates = to_times(days).astype("datetime64[D]")
    if len(days) == 0:
        yield None, None
        return
    if len(days) == 1:
        if days[0] < first:
            yield dates[0].item(), None
        return
    waits = np.diff(days, append=max(last, days[-1]))  # days after each reading
    reaches_period = days + waits >= first
    for index in np.flatnonzero(reaches_period & (waits > 1)).tolist():
        if waits[index] > intervals * _usual_interval(waits, index):
            read_again = dates[index + 1].item() if index + 1 < len(dates) else None
            yield dates[index].item(), read_again


def missed_readings(times: Times, start: date, end: date) -> int:
    """An estimate: the rounds that would have fitted into the period's long waits, at the usual interval."""
    first, last = to_days(np.array([start, end], "datetime64[D]")).tolist()
    days = np.unique(np.floor(to_days(times)))
    waits = np.diff(days, append=max([last, *days[-1:]]))
    missed = 0
    for index in np.flatnonzero((days + waits >= first) & (waits > 1)).tolist():
        usual = _usual_interval(waits, index)
        if waits[index] > _MISSED_FROM * usual:
            is_open = index == len(days) - 1  # so that no reading ends the wait
            due = days[index] + usual * np.arange(
                1, waits[index] // usual + 1 if is_open else round(waits[index] / usual)
            )
            missed += int((due >= first).sum())
    return missed


def gap_table(scope: Scope, most_names: int) -> Table:
    """Longest first. Series that share a gap share a row."""
    start, end = scope.period
    checks = scope.overview.checks if scope.overview else Checks()
    unread: dict[_Gap, list[Series]] = defaultdict(list)
    for series in (*scope.loads, *scope.points.values()):
        for gap in gaps(scope.site.accepted(series).times, start, end, checks.stale_after):
            unread[gap].append(series)

    def days_long(gap: _Gap) -> int:
        last_read, read_again = gap
        return ((read_again or end) - (last_read or start)).days

    rows: list[Row] = []
    for gap in sorted(unread, key=days_long, reverse=True):
        last_read, read_again = gap
        names = listed(scope.names(unread[gap]), most_names)
        rows.append((names, last_read, read_again or tr("Still unread"), days_long(gap)))
    heads = columns(series=tr("Series"), before=tr("Last read"), after=tr("Read again"), days=tr("Days"))
    return Table(tr("Data gaps"), heads, rows)
