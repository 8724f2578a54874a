"""The worst day of each forecast, beside the point's record and its limit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from crestline.monitoring.limits import applied_limits
from crestline.monitoring.results import Forecast, PointLimits
from crestline.settings.checks import Checks
from crestline.site import Site


@dataclass(frozen=True)
class Peak:
    direction: int  # 1 for a highest value, −1 for a lowest
    time: datetime
    value: float
    lower: float  # of the 95 % band on that day
    upper: float
    record: float  # the furthest reading so far in that direction
    limit: float | None

    def passes(self, bound: float | None) -> bool:
        return bound is not None and self.direction * (self.value - bound) > 0

    def may_pass(self, bound: float | None) -> bool:
        return replace(self, value=self.upper if self.direction > 0 else self.lower).passes(bound)


def peaks_of(site: Site, checks: Checks, forecasts: Sequence[Forecast]) -> dict[Forecast, Peak | None]:
    """None for a point that could not be forecast."""
    limits = limits_by_id(site, checks)
    return {forecast: _peak(forecast, limits.get(forecast.point_id) or PointLimits()) for forecast in forecasts}


def limits_by_id(site: Site, checks: Checks) -> dict[str, PointLimits | None]:
    """A borehole has those of the depth that has moved most."""
    limits = {key: own.limits for key, own in applied_limits(site, checks).items()} if checks.limits else {}
    for name, depths in site.boreholes.items() if limits else ():
        largest = max(depths, key=lambda point: abs(site.accepted(point).values[-1:]).sum())
        limits.setdefault(name, limits[largest.id])
    return limits


def _peak(forecast: Forecast, limits: PointLimits) -> Peak | None:
    """Of the highest and the lowest day: the one that passes a limit, or else comes nearer to its own record."""
    history = forecast.history.values
    if not (len(history) and np.isfinite(forecast.predicted).any()):
        return None
    datum = float(history[0]) if limits.from_first else 0.0
    bounds = {direction: datum + bound for direction, bound in limits.bounds}
    peaks = []
    for direction in (1, -1):
        row = int(np.nanargmax(direction * forecast.predicted))
        value, lower, upper = (float(values[row]) for values in (forecast.predicted, forecast.lower, forecast.upper))
        record = float(direction * np.max(direction * history))
        peaks.append(Peak(direction, forecast.times[row].item(), value, lower, upper, record, bounds.get(direction)))
    return max(
        peaks,
        key=lambda peak: (
            peak.passes(peak.limit),
            peak.may_pass(peak.limit),
            peak.direction * (peak.value - peak.record),
        ),
    )
