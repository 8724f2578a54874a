"""The columns x of equation (1). Each term is a few columns, and belongs to one named part of the movement."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from operator import itemgetter

import numpy as np

from crestline.arrays import YEAR, Floats
from crestline.models.structural.smooth import SmoothBasis
from crestline.site import Role
from crestline.statistics.factors import Scaler
from crestline.statistics.record import Record

# In days. A dam answers to its loads with a lag, so each is also smoothed over these.
HALF_LIVES = {Role.LEVEL: (3, 10, 30, 90), Role.TEMPERATURE: (1, 3, 7, 15, 30, 60, 120), Role.RAINFALL: (1, 3, 10, 30)}
SHORTEST_SEASONAL = 0.5 * YEAR  # of a record that can show a season
HINGE_LEVELS = np.array([-1.5, 0, 1.5])  # in standard deviations of the level
HINGE_SHARPNESS = 4
WAVE_SD = np.sqrt(0.5)  # of a sine over whole periods
AGE_INPUTS = ("age", "log-age")

Inputs = dict[str, Floats]  # by name, with a row for each reading


def load_inputs(record: Record) -> Inputs:
    """Everything that the terms are made from, unscaled."""
    days = record.days
    level = record.level[:, None]
    past = record.loads[Role.LEVEL].lagged(days, HALF_LIVES[Role.LEVEL])
    season = 2 * np.pi * days / YEAR
    age = (days - record.origin)[:, None]
    inputs = {
        "level": level,
        "past": past,
        "change": past - level,
        "year": np.c_[np.sin(season), np.cos(season)],
        "half-year": np.c_[np.sin(2 * season), np.cos(2 * season)],
        "age": age,
        "log-age": np.log(age),
    }
    for role, name in ((Role.TEMPERATURE, "heat"), (Role.RAINFALL, "rain")):
        if role in record.loads:
            inputs[name] = np.c_[record.loads[role].at(days), record.loads[role].lagged(days, HALF_LIVES[role])]
    return inputs


@dataclass(frozen=True)
class Term:
    """Linear in its inputs or, if it has a basis, any smooth function of them."""

    name: str
    part: str
    inputs: Callable[[Inputs], Floats]  # from the scaled inputs z
    _: KW_ONLY
    needs: str = "level"  # an input, or "season"
    prior_variance: float = 0.005  # g₀, as a share of the readings' variance
    length_scale: float = 0.0  # in standard deviations of its inputs
    basis_size: int = 0
    times: Callable[[Inputs], Floats] | None = None  # what the basis multiplies


def _products(a: Floats, b: Floats) -> Floats:
    """Each column of one with each of the other."""
    return (a[:, :, None] * b[:, None]).reshape(len(a), -1)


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
    Term("level by age", "water", lambda z: z["level"] * z["log-age"]),
    Term("level, drifting", "water", _age, length_scale=0.6, basis_size=10, times=_level),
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
    ),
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
)
TERMS = {term.name: term for term in _TERMS}


class Design:
    """The columns that a training record supports, scaled and centred on it. The first is the constant."""

    def __init__(self, record: Record) -> None:
        self._chosen: list[str] = []  # by name, since a term's functions cannot be sent to another process
        self._bases: dict[str, SmoothBasis] = {}
        self._scalers: dict[str, Scaler] = {}
        blocks = []
        declared = (*record.specification.terms, *record.specification.ageing)
        if declared:
            raw = load_inputs(record)
            self._scalers = {name: Scaler.of(values) for name, values in raw.items()}
            for name in ("year", "half-year"):  # scaled as over whole years, however short the record is
                self._scalers[name] = Scaler(np.zeros(2), np.full(2, WAVE_SD))
            z = self.scaled(raw)
            available = {*raw, *(["season"] if np.ptp(record.days) > SHORTEST_SEASONAL else [])}
            self._chosen = [name for name in declared if TERMS[name].needs in available]
            for term in self.terms:
                if term.basis_size:
                    self._bases[term.name] = SmoothBasis.of(_in_length_scales(term, z), term.basis_size)
            blocks = [self._block(term, z) for term in self.terms]
        self._centre = np.concatenate([[0.0], *(block.mean(0) for block in blocks)])
        widths = [1, *(block.shape[1] for block in blocks)]
        self.groups = np.repeat(np.arange(len(widths)), widths)  # the term of each column, the constant being 0
        self.parts = np.array(["ageing", *(term.part for term in self.terms)])[self.groups]

    @property
    def terms(self) -> list[Term]:
        return [TERMS[name] for name in self._chosen]

    def scaled(self, raw: Inputs) -> Inputs:
        return {name: scaler(raw[name]) for name, scaler in self._scalers.items()}

    def columns(self, z: Inputs) -> Floats:
        blocks = [self._block(term, z) for term in self.terms]
        return np.asarray(np.hstack([np.ones_like(z["level"]), *blocks]) - self._centre)

    def __call__(self, record: Record) -> Floats:
        return self.columns(self.scaled(load_inputs(record))) if self.terms else np.ones((len(record), 1))

    def ageing(self, record: Record) -> Floats:
        """The ageing part's columns alone, which cost far less than all."""
        terms = [term for term in self.terms if term.part == "ageing"]
        z = self.scaled(load_inputs(record)) if terms else {}
        blocks = [self._block(term, z) for term in terms]
        return np.asarray(np.hstack([np.ones((len(record), 1)), *blocks]) - self._centre[self.parts == "ageing"])

    def _block(self, term: Term, z: Inputs) -> Floats:
        block = self._bases[term.name](_in_length_scales(term, z)) if term.basis_size else _evened(term.inputs(z))
        return _products(block, _evened(term.times(z))) if term.times else block


def _evened(columns: Floats) -> Floats:
    """So that a term's variance does not grow with its number of columns."""
    return np.asarray(columns / np.sqrt(columns.shape[1]))


def _in_length_scales(term: Term, z: Inputs) -> Floats:
    return _evened(term.inputs(z)) / term.length_scale
