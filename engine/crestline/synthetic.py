"""Seeded synthetic sites whose true components are known. `python -m crestline.synthetic` writes the demos.

A dam's point reads, in millimetres,

    y = a · (0.3 h + 0.7 h³) + b · T + c · ln(1 + t / τ) + noise + spikes + fault

where h is the head as a share of the full head, T the lagged air temperature less its mean, in units of its yearly
swing, and t the days since the start. A pit's point moves by a share of each stage of excavation, of which the part
1 − (1 + s) · exp(−s) has happened at s response times after the stage began.

The order of the random draws is part of what a seed gives.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import lfilter

from crestline.arrays import YEAR, Floats, Ints, Times, to_days, to_times
from crestline.files import replacing
from crestline.site import Kind, Load, Point, Readings, Role, Site, Stage
from crestline_resources import DEMOS

DAM_START = date(2017, 1, 1)
PIT_START = date(2024, 3, 1)

_LOADS_BEYOND = 180  # days after the last reading, for forecasts
_CREST_LENGTH = 300  # m
_MEAN_LEVEL = 138  # m
_LEVEL_SWING = 13  # m either way, at most
_ZERO_HEAD_LEVEL = 110  # m
_FULL_HEAD = 40  # m
_MEAN_AIR = 16  # °C
_AIR_SWING = 10  # °C either way, over a year
_MEAN_RAIN = 3  # mm a day
_GAP_START = 0.37  # shares of the record between which nothing is read
_GAP_END = 0.39
_MINUTES_PER_DAY = 1440
_SPIKES = 3  # of each point
_UNSPIKED = 5  # first readings
_DRIFT = 3.5  # mm that the drifting point gains
_DRIFT_DAYS = 240  # before the end
_STEP = 2.0  # mm
_STEP_DAYS = 60  # before the end

_FLOORS = np.array([4.0, 8.0, 12.0, 16.0])  # m, the pit's depth after each stage
_STAGE_STARTS = np.array([0.04, 0.28, 0.54, 0.82])  # shares of the record
_RESPONSE_TIME = 0.07  # share of the record
_MISSED_ROUNDS = 0.08  # share
_POINT_SPACING = 15.0  # m
_BOREHOLE_DEPTH = 24  # m
_BULGE_REACH = 6.5  # m above and below a floor at which the wall's bulge has fallen to 1/e


@dataclass(frozen=True)
class _DamGroup:
    """With the movements of a mid-valley point, in millimetres."""

    name: str
    prefix: str
    elevation: float
    water: float  # at full head
    thermal: float  # for a full swing of the air
    creep: float  # after some years, when ln(1 + t / τ) has reached 3


@dataclass(frozen=True)
class _PitGroup:
    name: str
    prefix: str
    count: int
    movement: float  # mm, in the middle of the line when all is dug


_DAM_GROUPS = (
    _DamGroup("Crest", "EX", elevation=153.0, water=9.0, thermal=-3.2, creep=3.0),
    _DamGroup("Gallery", "PL", elevation=118.0, water=4.5, thermal=-1.1, creep=1.8),
    _DamGroup("Settlement", "LD", elevation=153.0, water=1.0, thermal=-1.6, creep=4.0),
)
_PIT_GROUPS = (
    _PitGroup("Surface settlement", "DB", count=6, movement=-24.0),
    _PitGroup("Base heave", "LQ", count=3, movement=18.0),
)


@dataclass(frozen=True)
class Creep:
    """Irreversible movement that settles: size · ln(1 + t / settling), with t in days since the start."""

    size: float
    settling: float

    def at(self, times: Times | np.datetime64) -> Floats:
        return self.size * np.log1p((to_days(times) - to_days(np.datetime64(DAM_START))) / self.settling)


@dataclass(frozen=True, eq=False)
class DamTruth:
    """The arrays run over the point's readings and sum to them."""

    water: Floats
    temperature: Floats
    ageing: Floats
    noise: Floats
    spikes: Floats
    fault: Floats
    creep: Creep

    @property
    def outliers(self) -> Ints:
        return np.flatnonzero(self.spikes)

    def drift(self, until: np.datetime64) -> float:
        """The ageing over the year that ends then. A planted fault is not part of it."""
        return float(self.creep.at(until) - self.creep.at(to_times(to_days(until) - YEAR)))


@dataclass(frozen=True, eq=False)
class Dam:
    site: Site
    truth: dict[str, DamTruth]  # by point id
    drifting: str = ""  # the ids of the points with a planted fault
    stepped: str = ""


@dataclass(frozen=True, eq=False)
class PitTruth:
    movement: Floats
    noise: Floats


@dataclass(frozen=True, eq=False)
class Pit:
    site: Site
    truth: dict[str, PitTruth]
    stages: Times  # when each stage of excavation began


def _lagged(daily: Floats, days: float) -> Floats:
    """A first-order lag: y[t] = k · y[t − 1] + (1 − k) · x[t], with k = exp(−1 / days)."""
    keep = np.exp(-1 / days)
    return np.asarray(lfilter([1 - keep], [1, -keep], daily))


def _wander(random: np.random.Generator, n: int, memory: float) -> Floats:
    """Correlated noise with a standard deviation of one."""
    keep = np.exp(-1 / memory)
    return _lagged(random.standard_normal(n), memory) * float(np.sqrt((1 + keep) / (1 - keep)))


def _point(name: str, times: Times, values: Floats, **details: Any) -> Point:
    return Point(id=name, name=name, label=name, unit="mm", readings=Readings(times, values), **details)


def _load(name: str, role: Role, unit: str, times: Times, values: Floats) -> Load:
    return Load(id=name, name=name, label=name, role=role, unit=unit, readings=Readings(times, values))


def _weather(random: np.random.Generator, days: Floats) -> tuple[Load, Load, Load]:
    """Level, air temperature and rainfall: it is wettest and warmest in summer, and the reservoir fullest in autumn."""
    n = len(days)
    season = 2 * np.pi * days / YEAR  # radians from the new year, as are the phases
    wetness = 0.5 + 0.5 * np.sin(season - 1.4)
    is_rainy = random.random(n) < 0.1 + 0.3 * wetness
    rain: Floats = np.where(is_rainy, random.gamma(shape=0.8, scale=5 + 14 * wetness), 0.0)
    air: Floats = _MEAN_AIR - _AIR_SWING * np.cos(season - 0.3) + 2.2 * _wander(random, n, memory=6)
    operation = _lagged(_wander(random, n, memory=70), days=8)
    inflow = _lagged(rain, days=15) - _MEAN_RAIN
    storage = 0.7 * np.sin(season - 3.3) + 0.4 * operation + 0.12 * inflow
    level = _MEAN_LEVEL + _LEVEL_SWING * np.tanh(storage)
    times = to_times(days)
    return (
        _load("Reservoir level", Role.LEVEL, "m", times, np.round(level, 2)),
        _load("Air temperature", Role.TEMPERATURE, "°C", times, np.round(air, 1)),
        _load("Rainfall", Role.RAINFALL, "mm", times, np.round(rain, 1)),
    )


def _rounds(random: np.random.Generator, span: float, every: float) -> Floats:
    """The days of the reading rounds: each a little early or late, and none during one long gap."""
    days = np.arange(every, span - every / 3, every)
    days = days + random.uniform(-0.3, 0.3, len(days)) * every
    days = np.unique(np.round(days) if every >= 1 else np.round(days * _MINUTES_PER_DAY) / _MINUTES_PER_DAY)
    return days[(days < _GAP_START * span) | (days > _GAP_END * span)]


def _spikes(random: np.random.Generator, days_left: Floats, noise_sd: float) -> Floats:
    """A few gross errors, none of them in the last year."""
    candidates = np.flatnonzero(days_left > YEAR)[_UNSPIKED:]
    spiked = random.permutation(candidates)[:_SPIKES]
    signs = random.choice([-1, 1], len(spiked))
    deviations = random.uniform(18, 28, len(spiked))
    spikes = np.zeros(len(days_left))
    spikes[spiked] = signs * deviations * noise_sd
    return spikes


def _noise(random: np.random.Generator, read: Floats, days: Floats) -> Floats:
    """Half of it slow and half independent, with a standard deviation near one: 0.7² + 0.7² ≈ 1."""
    slow = np.interp(read, days, _wander(random, len(days), memory=20))
    return 0.7 * slow + 0.7 * random.standard_normal(len(read))


def dam(seed: int = 0, points: int = 12, years: float = 8, every: float = 7, faults: bool = False) -> Dam:
    """A gravity dam read about every `every` days. `faults` makes one point drift and one step in the last year."""
    random = np.random.default_rng(seed)
    start = to_days(np.datetime64(DAM_START))
    span = years * YEAR
    days = start + np.arange(round(span) + _LOADS_BEYOND)
    level, air, rain = _weather(random, days)
    read = start + _rounds(random, span, every)
    times = to_times(read)
    head = (np.interp(read, days, level.readings.values) - _ZERO_HEAD_LEVEL) / _FULL_HEAD
    days_left = read[-1] - read
    planted = {}  # by the point's place in the site
    if faults:
        planted[1] = _DRIFT * np.clip(1 - days_left / _DRIFT_DAYS, 0, None)
        planted[points // 2] = np.where(days_left < _STEP_DAYS, _STEP, 0.0)
    made: list[Point] = []
    truth = {}
    for group, members in zip(_DAM_GROUPS, np.array_split(np.arange(points), len(_DAM_GROUPS)), strict=True):
        for number, index in enumerate(members, start=1):
            across = number / (len(members) + 1)  # the valley, from 0 to 1
            valley_shape = 0.35 + 0.65 * np.sin(np.pi * across)  # the abutments move about a third as much
            water_scale, thermal_scale, creep_scale = valley_shape * random.uniform(0.9, 1.1, size=3)
            warmth = _lagged(air.readings.values - _MEAN_AIR, days=random.uniform(15, 50)) / _AIR_SWING
            creep = Creep(size=float(group.creep * creep_scale / 3), settling=random.uniform(100, 250))
            noise_sd = random.uniform(0.08, 0.13)
            spikes = _spikes(random, days_left, noise_sd)
            water = group.water * water_scale * (0.3 * head + 0.7 * head**3)
            thermal = group.thermal * thermal_scale * np.interp(read, days, warmth)
            ageing = creep.at(times)
            fault = planted.get(int(index), np.zeros(len(read)))
            exact = water + thermal + ageing + spikes + fault
            values = np.round(exact + noise_sd * _noise(random, read, days), 2)
            name = f"{group.prefix}-{number}"
            chainage = round(_CREST_LENGTH * across, 2)
            made.append(_point(name, times, values, group=group.name, chainage=chainage, elevation=group.elevation))
            truth[name] = DamTruth(
                water, thermal, ageing, noise=values - exact, spikes=spikes, fault=fault, creep=creep
            )
    site = Site(name="Synthetic dam", kind=Kind.DAM, points=tuple(made), loads=(level, air, rain), start=DAM_START)
    faulty_ids = [made[index].id for index in planted if index < points]
    return Dam(site, truth, *faulty_ids)


def pit(seed: int = 0, days: int = 120, every: int = 1, boreholes: int = 2, depths: int = 12) -> Pit:
    """A braced pit, dug 16 m deep in four stages, whose boreholes are read at `depths` depths down to 24 m."""
    random = np.random.default_rng(seed)
    planned = np.arange(0.0, days, every)
    is_read = (random.random(len(planned)) > _MISSED_ROUNDS) | (planned == 0)
    elapsed = planned[is_read]
    start = to_days(np.datetime64(PIT_START))
    times = to_times(start + elapsed)
    stages = np.round(days * _STAGE_STARTS)
    since = np.clip(elapsed[:, None] - stages, 0, None) / (_RESPONSE_TIME * days)  # readings × stages
    progress = 1 - (1 + since) * np.exp(-since)  # of each stage's movement
    made: list[Point] = []
    truth = {}

    def add(name: str, by_stage: Floats, noise_sd: float, **details: Any) -> None:
        movement = progress @ by_stage
        noise = noise_sd * random.standard_normal(len(times))
        noise[elapsed == 0] = 0  # the first survey is the datum
        values = np.round(movement + noise, 2)
        made.append(_point(name, times, values, **details))
        truth[name] = PitTruth(movement, noise=values - movement)

    for group in _PIT_GROUPS:
        for number in range(1, group.count + 1):
            trough = group.movement * np.sin(np.pi * number / (group.count + 1))
            by_stage = trough * random.uniform(0.8, 1.2, len(_FLOORS)) * _FLOORS / _FLOORS.sum()
            add(f"{group.prefix}-{number}", by_stage, noise_sd=0.15, group=group.name, chainage=_POINT_SPACING * number)
    read_depths = np.round(np.arange(1, depths + 1) * _BOREHOLE_DEPTH / depths, 2).tolist()
    for number in range(1, boreholes + 1):
        bulge = random.uniform(0.75, 1.25) * (4 + 0.6 * _FLOORS)  # mm, at the floor of each stage
        for depth in read_depths:
            shape = np.exp(-(((depth - _FLOORS) / _BULGE_REACH) ** 2))
            add(f"CX-{number}-{depth:g}m", bulge * shape, noise_sd=0.12, group=f"CX-{number}", depth=depth)
    dug = zip(to_times(start + stages).astype("datetime64[D]").tolist(), _FLOORS.tolist(), strict=True)
    works = tuple(Stage(day, depth, note=f"Stage {number}") for number, (day, depth) in enumerate(dug, start=1))
    site = Site(name="Synthetic pit", kind=Kind.PIT, points=tuple(made), start=PIT_START, stages=works)
    return Pit(site, truth, stages=to_times(start + stages))


def _header(series: Sequence[Point]) -> list[list[object]]:
    if series[0].depth is not None:
        return [["Depth (m)", *(point.depth for point in series)], ["Unit", *(point.unit for point in series)]]
    rows: list[list[object]] = [
        ["Point", *(point.name for point in series)],
        ["Chainage (m)", *(point.chainage for point in series)],
        ["Elevation (m)", *(point.elevation for point in series)],
        ["Unit", *(point.unit for point in series)],
    ]
    return [row for row in rows if row[1] is not None]


def _depths(site: Site) -> Readings:
    times = np.array([stage.day for stage in site.stages], "datetime64[s]")
    return Readings(times, np.array([stage.depth for stage in site.stages], float))


def write_workbook(site: Site, path: Path) -> None:
    """A generated site as its engineer might keep it: a sheet per group or borehole, and one for the loads."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    book.remove(book.active)

    def add(name: str, header: list[list[object]], columns: list[Readings]) -> None:
        sheet = book.create_sheet(name)
        title = f"{site.name}: {name} (synthetic data, not measured)"
        width = 22 if len(columns) < 4 else 14  # letters; few columns must still span the title
        for row in [[title], *header]:
            sheet.append(row)
            for cell in sheet[sheet.max_row]:
                cell.font = Font(bold=True)
                cell.alignment = Alignment(horizontal="center")
                sheet.column_dimensions[cell.column_letter].width = width
        sheet.merge_cells(start_row=1, start_column=1, end_row=1, end_column=len(columns) + 1)
        sheet.freeze_panes = f"B{len(header) + 2}"
        times = columns[0].times
        days = times.astype("datetime64[D]")
        stamps = days if (days == times).all() else times
        for values in zip(stamps.tolist(), *(column.values for column in columns), strict=True):
            sheet.append(values)

    for group in dict.fromkeys(point.group for point in site.points):
        members = [point for point in site.points if point.group == group]
        add(group, _header(members), [point.readings for point in members])
    if site.loads:
        names = [f"{load.name} ({load.unit})" for load in site.loads]
        add("Loads", [["Date", *names]], [load.readings for load in site.loads])
    if site.stages:
        add("Works", [["Date", "Excavation depth (m)", "Stage"]], [_depths(site)])
        for row, stage in enumerate(site.stages, start=3):
            book["Works"].cell(row, 3, stage.note)
    book.properties.creator = "Crestline"
    with replacing(path) as draft:
        book.save(draft)


def demo(kind: Kind) -> Site:
    """What the demo workbook of this kind holds."""
    return dam(faults=True).site if kind == Kind.DAM else pit().site


if __name__ == "__main__":
    for kind in Kind:
        write_workbook(demo(kind), DEMOS[kind])
