"""The columns x of equation (1). Each term is a few columns, and belongs to one named part of the movement."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from crestline.arrays import Floats, Ints
from crestline.models.structural.smooth import SmoothBasis
from crestline.statistics.factors import Scaler
from crestline.statistics.inputs import SHORTEST_SEASONAL, Inputs, load_inputs
from crestline.statistics.record import Record

HINGE_LEVELS = np.array([-1.5, 0, 1.5])  # in standard deviations of the level
HINGE_SHARPNESS = 4
WAVE_SD = np.sqrt(0.5)  # of a sine over whole periods
LONGEST_FOR_CYCLE = 0.26  # days between readings that can show a daily cycle: four to a day


@dataclass(frozen=True)
class Term:
    """Linear in its inputs or, if it has a basis, any smooth function of them."""

    name: str
    part: str
    inputs: Callable[[Inputs], Floats]  # from the scaled inputs z
    _: KW_ONLY
    needs: str = "level"  # an input, "season" or "logger"
    prior_variance: float = 0.005  # g₀, as a share of the readings' variance
    length_scale: float = 0.0  # in standard deviations of its inputs
    basis_size: int = 0
    times: Callable[[Inputs], Floats] | None = None  # what the basis multiplies
    changes_with_age: bool = False


def _products(a: Floats, b: Floats) -> Floats:
    """Each column of one with each of the other."""
    return (a[:, :, None] * b[:, None]).reshape(len(a), a.shape[1] * b.shape[1])


def _powers_of_level(z: Inputs) -> Floats:
    return np.asarray(np.c_[z["level"] ** 2, z["level"] ** 3] / 2)


def _lag_by_level(z: Inputs) -> Floats:
    """The level's recent change, weighted by how far the level is above a low, a middle and a high one."""
    hinges = np.logaddexp(0, HINGE_SHARPNESS * (z["level"] - HINGE_LEVELS)) / HINGE_SHARPNESS
    return _products(hinges, z["change"])


def _reservoir(z: Inputs) -> Floats:
    """The level, counted twice, and its past."""
    return np.hstack([z["level"], z["level"], z["past"][:, 1:]])


_level = itemgetter("level")
_age = itemgetter("age")
_year = itemgetter("year")

# A term that mixes two parts is a product with a factor whose mean is zero, so that it takes nothing from the other.
_TERMS = (
    Term("level", "water", _level, prior_variance=0.15),
    Term("cubic", "water", _powers_of_level),
    Term("smooth level", "water", _level, length_scale=1.0, basis_size=8),
    Term("past level", "water", itemgetter("past"), prior_variance=0.015),
    Term("lag by level", "water", _lag_by_level),
    Term("smooth past", "water", lambda z: np.c_[z["level"], z["past"]], length_scale=1.5, basis_size=20),
    Term("fine past", "water", _reservoir, prior_variance=0.0025, length_scale=0.9, basis_size=24),
    Term("level by age", "water", lambda z: z["level"] * z["log-age"], changes_with_age=True),
    Term("level, drifting", "water", _age, length_scale=0.6, basis_size=10, times=_level, changes_with_age=True),
    Term("tailwater", "water", itemgetter("tail"), needs="tail", prior_variance=0.015),
    Term("year", "temperature", _year, needs="season", prior_variance=0.015),
    Term("half-year", "temperature", itemgetter("half-year"), needs="season", prior_variance=0.0005),
    Term(
        "year by level",
        "temperature",
        _reservoir,
        needs="season",
        prior_variance=0.0025,
        length_scale=1.2,
        basis_size=10,
        times=_year,
    ),
    Term(
        "year, drifting",
        "temperature",
        _age,
        needs="season",
        prior_variance=0.0005,
        length_scale=0.6,
        basis_size=8,
        times=_year,
        changes_with_age=True,
    ),
    Term("day", "temperature", itemgetter("day"), needs="logger"),
    Term("heat", "temperature", itemgetter("heat"), needs="heat", prior_variance=0.015),
    Term(
        "heat by level",
        "temperature",
        _reservoir,
        needs="heat",
        prior_variance=0.0025,
        length_scale=1.2,
        basis_size=7,
        times=lambda z: z["heat"][:, 1::2],
    ),
    Term("rain", "rainfall", itemgetter("rain"), needs="rain"),
    Term(
        "rain by level",
        "rainfall",
        _level,
        needs="rain",
        prior_variance=0.0025,
        length_scale=1.2,
        basis_size=4,
        times=lambda z: z["rain"][:, 1:],
    ),
    Term("θ", "ageing", _age),
    Term("ln θ", "ageing", itemgetter("log-age")),
    # Each has a variance of its own. Under one, they would explain a brief early change by cancelling one another.
    Term("settling in weeks", "ageing", lambda z: z["unsettled"][:, 0:1]),
    Term("settling in months", "ageing", lambda z: z["unsettled"][:, 1:2]),
    Term("settling in years", "ageing", lambda z: z["unsettled"][:, 2:3]),
)
TERMS = {term.name: term for term in _TERMS}


@dataclass(frozen=True, eq=False)
class Design:
    """The columns that a training record supports, scaled and centred on it. The first is the constant."""

    scalers: dict[str, Scaler]  # by input
    bases: dict[str, SmoothBasis]  # by term
    centres: dict[str, Floats]  # of each term's columns. Terms go by name, since their functions cannot be stored.

    @classmethod
    def of(cls, record: Record) -> "Design":
        design = cls({}, {}, {})
        declared = [TERMS[name] for name in (*record.specification.terms, *record.specification.ageing)]
        if not declared:
            return design
        raw = load_inputs(record)
        design.scalers.update({name: Scaler.of(values) for name, values in raw.items()})
        for name in ("year", "half-year"):  # scaled as over whole years, however short the record is
            design.scalers[name] = Scaler(np.zeros(2), np.full(2, WAVE_SD))
        z = design.scaled(raw)
        available = {*raw, *(["season"] if np.ptp(record.days) > SHORTEST_SEASONAL else [])}
        available |= {"logger"} if record.interval < LONGEST_FOR_CYCLE else set()
        for term in (*declared, TERMS["day"]):
            if term.needs in available:
                if term.basis_size:
                    design.bases[term.name] = SmoothBasis.of(_in_length_scales(term, z), term.basis_size)
                design.centres[term.name] = design._block(term, z).mean(0)
        return design

    def parameters(self) -> dict[str, Floats]:
        """Plain arrays, from which `restored` makes the same design."""
        return {
            **{f"scale:{name}": np.array([scaler.centre, scaler.spread]) for name, scaler in self.scalers.items()},
            **{f"basis:{name}": np.hstack([basis.mixing, basis.centres]) for name, basis in self.bases.items()},
            **{f"centre:{name}": centre for name, centre in self.centres.items()},
        }

    @classmethod
    def restored(cls, parameters: dict[str, Floats]) -> "Design":
        def named(prefix: str) -> dict[str, Floats]:
            return {key.removeprefix(prefix): array for key, array in parameters.items() if key.startswith(prefix)}

        return cls(
            scalers={name: Scaler(*array) for name, array in named("scale:").items()},
            bases={
                name: SmoothBasis(array[:, len(array) :], array[:, : len(array)])
                for name, array in named("basis:").items()
            },
            centres=named("centre:"),
        )

    @property
    def terms(self) -> list[Term]:
        return [TERMS[name] for name in self.centres]

    @cached_property
    def groups(self) -> Ints:
        """The term of each column, the constant being 0."""
        widths = [1, *map(len, self.centres.values())]
        return np.repeat(np.arange(len(widths)), widths)

    @cached_property
    def parts(self) -> NDArray[np.str_]:
        """The part of each column."""
        return np.array(["ageing", *(term.part for term in self.terms)])[self.groups]

    def scaled(self, raw: Inputs) -> Inputs:
        hours = 2 * np.pi * raw["age"] * [1, 2]  # in radians, of the day's first two harmonics
        day = np.c_[np.sin(hours), np.cos(hours)] / WAVE_SD
        return {name: scaler(raw[name]) for name, scaler in self.scalers.items()} | {"day": day}

    def columns(self, z: Inputs, terms: list[Term] | None = None) -> Floats:
        blocks = [self._block(term, z) - self.centres[term.name] for term in (self.terms if terms is None else terms)]
        return np.hstack([np.ones_like(z["level"]), *blocks])

    def __call__(self, record: Record) -> Floats:
        return self.columns(self.scaled(load_inputs(record))) if self.terms else np.ones((len(record), 1))

    def ageing(self, record: Record) -> Floats:
        """The ageing part's columns alone, which cost far less than all."""
        terms = [term for term in self.terms if term.part == "ageing"]
        return self.columns(self.scaled(load_inputs(record)), terms) if terms else np.ones((len(record), 1))

    def _block(self, term: Term, z: Inputs) -> Floats:
        block = self.bases[term.name](_in_length_scales(term, z)) if term.basis_size else _evened(term.inputs(z))
        return _products(block, _evened(term.times(z))) if term.times else block


def _evened(columns: Floats) -> Floats:
    """So that a term's variance does not grow with its number of columns."""
    return np.asarray(columns / np.sqrt(columns.shape[1]))


def _in_length_scales(term: Term, z: Inputs) -> Floats:
    return _evened(term.inputs(z)) / term.length_scale
