"""A point's statistical model, by stepwise regression on the factors that the engineer allows."""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import numpy as np

from crestline.arrays import YEAR, Floats, Times, time_of, to_days, to_times
from crestline.errors import CrestlineError
from crestline.evaluation.results import Equation
from crestline.i18n import msg
from crestline.settings.regression import Regression
from crestline.site import Role
from crestline.statistics.factors import FACTORS, least_squares, nine_factors
from crestline.statistics.record import Record
from crestline.statistics.stepwise import stepwise

FEWEST = 12  # readings
WINDOW_EDGES = (61, 31, 16, 8, 3, 1, 0)  # days back, as the customary means over days 31–60, … 1–2 and the day itself
_PAST = {  # the load, its symbol and its component
    "past-level": (Role.LEVEL, "h", "water"),
    "temperature": (Role.TEMPERATURE, "T", "temperature"),
    "rainfall": (Role.RAINFALL, "P", "rainfall"),
}


@dataclass(frozen=True, eq=False)
class _Factor:
    name: str
    part: str
    values: Floats


@dataclass(frozen=True, eq=False)
class StatisticalModel:
    """A fit to the readings of a period. Nothing was held out, so R and S say nothing of how well it predicts."""

    equation: Equation
    times: Times
    observed: Floats
    fitted: Floats
    parts: dict[str, Floats]  # keyed as PART_LABELS; with the constant, they sum to `fitted`
    ranges: dict[str, float]  # of each part, over the period's last year
    year: tuple[datetime, datetime]

    @property
    def shares(self) -> dict[str, float]:
        """Of the parts' summed ranges."""
        total = sum(self.ranges.values()) or 1
        return {part: size / total for part, size in self.ranges.items()}


def _candidates(record: Record, settings: Regression, centre: float) -> list[_Factor]:
    nine = dict(zip(FACTORS, nine_factors(record, centre).T, strict=True))
    nine["h⁴"] = nine["h²"] ** 2
    named = {
        "level": ("water", ("h", "h²", "h³", "h⁴")),
        "season": ("temperature", FACTORS[3:7]),
        "ageing": ("ageing", FACTORS[7:]),
    }
    factors = []
    for group in dict.fromkeys(settings.factors):
        if group in named:
            part, names = named[group]
            factors += [_Factor(name, part, nine[name]) for name in names]
        elif group == "tailwater" and Role.TAILWATER in record.loads:
            factors.append(_Factor("Hd", "water", record.loads[Role.TAILWATER].at(record.days)))
        elif group in _PAST and _PAST[group][0] in record.loads:
            role, symbol, part = _PAST[group]
            means = record.loads[role].means(record.days, WINDOW_EDGES) - (centre if role == Role.LEVEL else 0)
            for (far, near), values in zip(pairwise(WINDOW_EDGES), means.T, strict=True):
                if near or role != Role.LEVEL:
                    factors.append(_Factor(f"{symbol}({near}–{far - 1})" if near else f"{symbol}(0)", part, values))
    return factors


def statistical_model(record: Record, settings: Regression) -> StatisticalModel:
    if Role.LEVEL not in record.loads:
        raise CrestlineError(msg("A regression needs a reservoir level."))
    first = to_days(np.datetime64(settings.start)) if settings.start else -np.inf
    last = to_days(np.datetime64(settings.end)) + 1 if settings.end else np.inf
    record = record[record.covered() & (record.days >= first) & (record.days < last)]
    if len(record) < FEWEST:
        raise CrestlineError(
            msg("A regression needs {fewest} readings, and the period has {n}.", fewest=FEWEST, n=len(record))
        )
    centre = round(float(record.level.mean()), 2)
    candidates = _candidates(record, settings, centre)
    x = np.reshape([factor.values for factor in candidates], (len(candidates), len(record))).T
    chosen = stepwise(x, record.values, settings.significance)
    coefficients = least_squares(x[:, chosen], record.values)
    fitted = coefficients[0] + x[:, chosen] @ coefficients[1:]

    parts: dict[str, Floats] = {}
    for place, coefficient in zip(chosen, coefficients[1:], strict=True):
        part = candidates[place].part
        parts[part] = parts.get(part, 0) + coefficient * x[:, place]
    squares = float(np.sum((record.values - fitted) ** 2))
    r = np.sqrt(max(1 - squares / (len(record) * record.values.var()), 0)) if chosen else 0.0
    s = np.sqrt(squares / (len(record) - len(coefficients)))
    terms = ("1", *(candidates[place].name for place in chosen))
    origin = time_of(np.array([record.origin]), 0)
    last_year = record.days > record.days[-1] - YEAR
    return StatisticalModel(
        equation=Equation(terms, tuple(coefficients.tolist()), centre, origin, float(r), float(s)),
        times=to_times(record.days),
        observed=record.values,
        fitted=fitted,
        parts=parts,
        ranges={part: float(np.ptp(values[last_year])) for part, values in parts.items()},
        year=(time_of(record.days[last_year], 0), time_of(record.days, -1)),
    )
