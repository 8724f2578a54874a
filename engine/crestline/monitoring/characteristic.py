"""Characteristic values: extremes with their dates, mean and range, beside those of earlier years."""

from dataclasses import dataclass
from datetime import date, datetime

import numpy as np

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.site import Readings


@dataclass(frozen=True)
class Characteristic:
    n: int
    maximum: float
    maximum_time: datetime
    minimum: float
    minimum_time: datetime
    mean: float

    @property
    def range(self) -> float:
        return self.maximum - self.minimum


@dataclass(frozen=True)
class Comparison:
    period: Characteristic | None
    earlier: Characteristic | None  # of all the readings before the period

    @property
    def new_maximum(self) -> bool:
        return bool(self.period and self.earlier and self.period.maximum > self.earlier.maximum)

    @property
    def new_minimum(self) -> bool:
        return bool(self.period and self.earlier and self.period.minimum < self.earlier.minimum)


def characteristic(readings: Readings) -> Characteristic | None:
    if not len(readings):
        return None
    times = readings.times
    values = readings.values
    high = values.argmax()
    low = values.argmin()
    return Characteristic(
        len(values),
        float(values[high]),
        times[high].item(),
        float(values[low]),
        times[low].item(),
        float(values.mean()),
    )


def compare(readings: Readings, start: date, end: date) -> Comparison:
    """The period from `start` to `end`, both days included."""
    if start > end:
        raise CrestlineError(msg("The period ends before it starts."))
    first, last = np.searchsorted(readings.times, np.array([start, end], "datetime64[D]") + np.array([0, 1]))
    return Comparison(characteristic(readings[first:last]), characteristic(readings[:first]))


def by_year(readings: Readings) -> dict[int, Characteristic]:
    years = readings.times.astype("datetime64[Y]").astype(int) + 1970
    return {int(year): extremes for year in np.unique(years) if (extremes := characteristic(readings[years == year]))}
