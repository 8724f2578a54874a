"""The named parts of the structural model, each a small set of columns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crestline.arrays import YEAR, Floats
from crestline.models.structural.likelihood import Structure
from crestline.site import Kind, Role
from crestline.statistics.factors import Scaler
from crestline.statistics.record import Record

HALF_LIVES = {Role.LEVEL: (3, 10, 30, 90), Role.TEMPERATURE: (1, 3, 7, 15, 30, 60, 120), Role.RAINFALL: (1, 3, 10, 30)}
DRIFT_LIFE = 2 * YEAR
DRIFT_SHARE = 30.0  # the slow drift's usual variance, against that of the noise
RECENT_RATES = 12
MOST_CANDIDATES = 1500  # readings among which a smooth term's centres are chosen

Inputs = dict[str, Floats]


def load_inputs(record: Record) -> Inputs:
    """Everything that a dam's parts are made from, unscaled."""
    days, level, season = record.days, record.level[:, None], 2 * np.pi * record.days / YEAR
    age = (days - record.origin)[:, None]
    past = record.loads[Role.LEVEL].lagged(days, HALF_LIVES[Role.LEVEL])
    found = {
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
            found[name] = np.c_[record.loads[role].at(days), record.loads[role].lagged(days, HALF_LIVES[role])]
    return found


@dataclass(frozen=True, eq=False)
class Smooth:
    """A finite basis for a squared-exponential covariance, from a pivoted Cholesky factorisation."""

    centres: Floats
    mixing: Floats

    @classmethod
    def of(cls, x: Floats, size: int) -> "Smooth":
        x = x[:: -(-len(x) // MOST_CANDIDATES)]
        left, factor, chosen = np.ones(len(x)), np.zeros((size, len(x))), []
        half = 0.5 * np.sum(x**2, 1)
        for k in range(size):
            pivot = int(left.argmax()) if k else int(half.argmin())
            if left[pivot] < 1e-3:
                break
            factor[k] = (np.exp(x @ x[pivot] - half - half[pivot]) - factor[:k, pivot] @ factor[:k]) / np.sqrt(
                left[pivot]
            )
            left -= factor[k] ** 2
            chosen.append(pivot)
        return cls(x[chosen], np.asarray(np.linalg.inv(factor[: len(chosen), chosen]), float))

    def __call__(self, x: Floats) -> Floats:
        closeness = x @ self.centres.T - 0.5 * np.sum(x**2, 1)[:, None] - 0.5 * np.sum(self.centres**2, 1)
        return np.asarray(np.exp(closeness) @ self.mixing)


def _product(a: Floats, b: Floats) -> Floats:
    return (a[:, :, None] * b[:, None]).reshape(len(a), -1)


@dataclass(frozen=True)
class Term:
    name: str
    part: str
    columns: Callable[[Inputs], Floats]  # from scaled inputs
    needs: tuple[str, ...] = ()
    usual: float = 0.005  # variance, as a share of the readings'
    length: float = 0.0  # of a smooth term, in standard deviations of its inputs
    size: int = 0  # of its basis
    times: Callable[[Inputs], Floats] | None = None  # what the basis multiplies


def _hinges(h: Floats) -> Floats:
    return np.asarray(np.logaddexp(0, 4 * (h - np.array([-1.5, 0, 1.5]))) / 4)


def _reservoir(z: Inputs) -> Floats:
    """The level, counted twice, and its past."""
    return np.hstack([z["level"], z["level"], z["past"][:, 1:]])


# A term that mixes two parts is a product with a factor whose mean is zero, so that it takes nothing from the other.
TERMS = (
    Term("level", "water", lambda z: z["level"], usual=0.15),
    Term("cubic", "water", lambda z: np.c_[z["level"] ** 2, z["level"] ** 3] / 2),
    Term("smooth level", "water", lambda z: z["level"], length=1.0, size=8),
    Term("past level", "water", lambda z: z["past"], usual=0.015),
    Term("lag by level", "water", lambda z: _product(_hinges(z["level"]), z["change"])),
    Term("smooth past", "water", lambda z: np.c_[z["level"], z["past"]], length=1.5, size=20),
    Term("fine past", "water", _reservoir, usual=0.0025, length=0.9, size=24),
    Term("level by age", "water", lambda z: z["level"] * z["log-age"]),
    Term("level, drifting", "water", lambda z: z["age"], length=0.6, size=10, times=lambda z: z["level"]),
    Term("year", "temperature", lambda z: z["year"], ("season",), 0.015),
    Term("half-year", "temperature", lambda z: z["half-year"], ("season",), 0.0005),
    Term("year by level", "temperature", _reservoir, ("season",), 0.0025, 1.2, 10, lambda z: z["year"]),
    Term("year, drifting", "temperature", lambda z: z["age"], ("season",), 0.0005, 0.6, 8, lambda z: z["year"]),
    Term("heat", "temperature", lambda z: z["heat"], ("heat",), 0.015),
    Term("heat by level", "temperature", _reservoir, ("heat",), 0.0025, 1.2, 7, lambda z: z["heat"][:, 1::2]),
    Term("rain", "rainfall", lambda z: z["rain"], ("rain",)),
    Term("rain by level", "rainfall", lambda z: z["level"], ("rain",), 0.0025, 1.2, 4, lambda z: z["rain"][:, 1:]),
    Term("θ", "ageing", lambda z: z["age"]),
    Term("ln θ", "ageing", lambda z: z["log-age"]),
)


class Design:
    """The columns that a training record supports, scaled and centred on it. The first is the constant."""

    def __init__(self, record: Record) -> None:
        self.terms: list[int] = []
        self._smooth: dict[int, Smooth] = {}
        self._centre: Floats = np.zeros(1)
        self._scalers: dict[str, Scaler] = {}
        blocks = []
        if record.kind == Kind.DAM:
            raw = load_inputs(record)
            self._scalers = {name: Scaler.of(x) for name, x in raw.items()}
            for name in ("year", "half-year"):
                self._scalers[name] = Scaler(np.zeros(2), np.full(2, np.sqrt(0.5)))
            z = self.scaled(raw)
            have = {*raw, *(["season"] if np.ptp(record.days) > 0.5 * YEAR else [])}
            self.terms = [k for k, term in enumerate(TERMS) if have.issuperset(term.needs)]
            self._smooth = {k: Smooth.of(_spaced(TERMS[k], z), TERMS[k].size) for k in self.terms if TERMS[k].size}
            blocks = self._blocks(z, self.terms)
            self._centre = np.concatenate([[0.0], *(block.mean(0) for block in blocks)])
        self.groups = np.repeat(np.arange(len(blocks) + 1), [1, *(block.shape[1] for block in blocks)])
        self.parts = np.array(["ageing", *(TERMS[k].part for k in self.terms)])[self.groups]

    def scaled(self, raw: Inputs) -> Inputs:
        return {name: scaler(raw[name]) for name, scaler in self._scalers.items()}

    def columns(self, z: Inputs) -> Floats:
        return np.asarray(np.hstack([np.ones_like(z["level"]), *self._blocks(z, self.terms)]) - self._centre)

    def __call__(self, record: Record) -> Floats:
        return self.columns(self.scaled(load_inputs(record))) if self.terms else np.ones((len(record), 1))

    def ageing(self, record: Record) -> Floats:
        """The ageing part's columns alone, which cost far less than all."""
        terms = [k for k in self.terms if TERMS[k].part == "ageing"]
        blocks = self._blocks(self.scaled(load_inputs(record)), terms) if terms else []
        return np.asarray(np.hstack([np.ones((len(record), 1)), *blocks]) - self._centre[self.parts == "ageing"])

    def _blocks(self, z: Inputs, terms: list[int]) -> list[Floats]:
        blocks = []
        for k in terms:
            term = TERMS[k]
            block = self._smooth[k](_spaced(term, z)) if term.size else _evened(term.columns(z))
            blocks.append(_product(block, _evened(term.times(z))) if term.times else block)
        return blocks


def _evened(x: Floats) -> Floats:
    return np.asarray(x / np.sqrt(x.shape[1]))


def _spaced(term: Term, z: Inputs) -> Floats:
    return _evened(term.columns(z)) / term.length


def structure_of(record: Record, design: Design) -> Structure:
    usual = np.array([100.0, *(TERMS[k].usual for k in design.terms)])
    firmness = np.array([1e6, *(0.05 if TERMS[k].part == "ageing" else 0.1 for k in design.terms)])
    if record.kind == Kind.DAM:
        lives = np.array([DRIFT_LIFE, 55.0, 11.0, *([1.0] if record.interval < 1 else [])])
        return Structure(
            design.groups, usual, firmness, lives, np.eye(len(lives)), np.r_[DRIFT_SHARE, np.ones(len(lives))]
        )
    # A pit: a random walk, a rate that fades, and survey errors that outlast a reading.
    step = record.interval
    walk, fading, lasting = 2000 * step, 40 * step, 2 * step
    shapes = np.array([[walk / step / 2, 0, 0], [walk / fading / 2, -0.5, 0], [0, 0, 1]])
    shapes[1] *= fading**2 / step**2 * 2
    residuals = np.array([1.5, max(0.005, _steadiness(record[-RECENT_RATES - 1 :])), 0.5, 1])
    return Structure(design.groups, usual * 100, firmness, np.array([walk, fading, lasting]), shapes, residuals)


def _steadiness(recent: Record) -> float:
    """The squared mean rate against the rates' variance, less what chance gives."""
    rates = np.diff(recent.values) / np.diff(recent.days)
    return float(rates.mean() ** 2 / (rates.var() + 1e-3 * rates.mean() ** 2 + 1e-300) - 2 / len(rates))
