"""Stretches of a period in which an instrument went unread for unusually long."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from statistics import median

import numpy as np

from crestline.arrays import Times, to_days, to_times
from crestline.i18n import tr
from crestline.presentation.formats import listed
from crestline.presentation.scope import Scope
from crestline.presentation.table import Row, Table, columns
from crestline.settings.checks import Checks
from crestline.site import Role, Series


def gaps(times: Times, start: date, end: date, intervals: float) -> Iterator[tuple[date | None, date | None]]:
    """The readings before and after each gap that reaches into the period; None where there is none by its end."""
    first, last = to_days(np.array([start, end], "datetime64[D]")).tolist()
    days = to_days(times)
    days = days[days < last + 1]
    if len(days) < 2:
        if not len(days) or days[0] < first:
            yield (to_times(days)[0].item().date() if len(days) else None), None
        return
    steps = np.diff(np.append(days, max(last, days[-1])))
    dates = to_times(days).astype("datetime64[D]")
    for i in np.flatnonzero((days + steps >= first) & (steps > 1)):
        # Judged by the rhythm on both sides, so that a change from daily to weekly rounds is no gap.
        sides = (steps[max(i - 9, 0) : i].tolist(), steps[i + 1 : min(i + 10, len(steps) - 1)].tolist())
        usual = max((median(side) for side in sides if side), default=np.inf)
        if steps[i] > intervals * usual:
            yield dates[i].item(), (dates[i + 1].item() if i + 1 < len(dates) else None)


def gap_table(scope: Scope, most_names: int = 1000) -> Table:
    """Longest first. Series that share a gap share a row."""
    overview, (start, end) = scope.overview, scope.period
    intervals = (overview.checks if overview else Checks()).stale_after
    found: dict[tuple[date | None, date | None], list[Series]] = defaultdict(list)
    for series in (*(load for load in scope.site.loads if load.role != Role.OTHER), *scope.points.values()):
        for gap in gaps(scope.site.accepted(series).times, start, end, intervals):
            found[gap].append(series)
    lengths = {gap: ((gap[1] or end) - (gap[0] or start)).days for gap in found}
    rows: list[Row] = [
        (listed(scope.names(found[gap]), most_names), gap[0], gap[1] or tr("Still unread"), lengths[gap])
        for gap in sorted(found, key=lambda gap: -lengths[gap])
    ]
    heads = columns(series=tr("Series"), before=tr("Last read"), after=tr("Read again"), days=tr("Days"))
    return Table(tr("Data gaps"), heads, rows)
