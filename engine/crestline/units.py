"""Units of measurement: what each measures, and the factor from one to another."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

# The size of each unit, by its name in lower case.
_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400, "day": 86400}
_LITRES = {"ml": 0.001, "l": 1, "m3": 1000}
_MILLIMETRES = {"mm": 1, "μm": 0.001, "cm": 10, "m": 1000, "km": 1e6, "in": 25.4, "inch": 25.4, "ft": 304.8}
_KILOPASCALS = {"kpa": 1, "pa": 0.001, "mpa": 1000, "bar": 100, "psi": 6.894757, "mh2o": 9.80665, "fth2o": 2.989067}
_KILONEWTONS = {"kn": 1, "n": 0.001}
_LITRES_PER_SECOND = {f"{volume}/{time}": _LITRES[volume] / _SECONDS[time] for volume in _LITRES for time in _SECONDS}
_SIZES = (_MILLIMETRES, _KILOPASCALS, _KILONEWTONS, _LITRES_PER_SECOND)
_SPELLINGS = {"毫米": "mm", "厘米": "cm", "米": "m", "um": "μm"}


@dataclass(frozen=True)
class Amount:
    """A number with its unit, as a sentence gives it. With no `decimals`: two, or three significant digits below 1."""

    value: float
    unit: str = ""
    decimals: int | None = None

    def __str__(self) -> str:
        if self.decimals is not None:
            return f"{self.value:z.{self.decimals}f} {self.unit}".strip()
        number = f"{round(self.value, 2):.12g}" if abs(self.value) >= 1 else f"{round(self.value, 6):.3g}"
        return f"{number} {self.unit}".strip()


def _key(unit: str) -> str:
    key = unicodedata.normalize("NFKC", unit).casefold().replace(" ", "")
    return _SPELLINGS.get(key, key)


@lru_cache(maxsize=1024)
def is_length(unit: str) -> bool:
    return _key(unit) in _MILLIMETRES


def factor(unit: str, into: str) -> float | None:
    """What a value in `unit` is multiplied by to give it in `into`. None if the two do not measure the same thing."""
    old = _key(unit)
    new = _key(into)
    if old == new:
        return 1.0
    return next((sizes[old] / sizes[new] for sizes in _SIZES if old in sizes and new in sizes), None)


def scaled(values: NDArray[np.float64], by: float) -> NDArray[np.float64]:
    """Converted, without the noise in the last digits that would make 0.045 m into 45.00000000000001 mm."""
    exact = np.asarray(values * by)
    return exact if by == 1 else np.array([float(f"{value:.12g}") for value in exact.flat]).reshape(exact.shape)
