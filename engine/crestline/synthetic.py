"""Seeded synthetic sites whose true components are known. `python -m crestline.synthetic` writes the demos."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import lfilter

from crestline.arrays import YEAR, Floats, Ints, Times, to_days, to_times
from crestline.files import replacing
from crestline.site import Kind, Load, Point, Readings, Role, Site
from crestline_resources import DEMOS

DAM_START = date(2017, 1, 1)
PIT_START = date(2024, 3, 1)
_LOADS_BEYOND = 180  # days
# Group, name prefix, elevation, and the water, thermal and creep movement of a mid-valley point in millimetres.
_DAM_GROUPS = (
    ("Crest", "EX", 153.0, 9.0, -3.2, 3.0),
    ("Gallery", "PL", 118.0, 4.5, -1.1, 1.8),
    ("Settlement", "LD", 153.0, 1.0, -1.6, 4.0),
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
    keep = np.exp(-1 / days)
    return np.asarray(lfilter([1 - keep], [1, -keep], daily))


def _wander(random: np.random.Generator, n: int, memory: float) -> Floats:
    """Correlated noise with a standard deviation of one."""
    keep = np.exp(-1 / memory)
    return _lagged(random.standard_normal(n), memory) * float(np.sqrt((1 + keep) / (1 - keep)))


def _point(name: str, times: Times, values: Floats, **details: Any) -> Point:
    return Point(id=name, name=name, label=name, unit="mm", readings=Readings(times, values), **details)


def _weather(random: np.random.Generator, days: Floats) -> tuple[Load, ...]:
    n, season = len(days), 2 * np.pi * days / YEAR
    wet = 0.5 + 0.5 * np.sin(season - 1.4)
    rain = (random.random(n) < 0.1 + 0.3 * wet) * random.gamma(0.8, 5 + 14 * wet)
    air = 16 - 10 * np.cos(season - 0.3) + 2.2 * _wander(random, n, 6)
    storage = 0.7 * np.sin(season - 3.3) + 0.4 * _lagged(_wander(random, n, 70), 8) + 0.12 * (_lagged(rain, 15) - 3)
    return tuple(
        Load(id=name, name=name, label=name, role=role, unit=unit, readings=Readings(to_times(days), values))
        for name, role, unit, values in (
            ("Reservoir level", Role.LEVEL, "m", np.round(138 + 13 * np.tanh(storage), 2)),
            ("Air temperature", Role.TEMPERATURE, "°C", np.round(air, 1)),
            ("Rainfall", Role.RAINFALL, "mm", np.round(rain, 1)),
        )
    )


def _rounds(random: np.random.Generator, span: float, every: float) -> Floats:
    """The days of the reading rounds: each a little early or late, and none during one long gap."""
    days = np.arange(every, span - every / 3, every)
    days = days + random.uniform(-0.3, 0.3, len(days)) * every
    days = np.unique(np.round(days) if every >= 1 else np.round(days * 1440) / 1440)
    return days[(days < 0.37 * span) | (days > 0.39 * span)]


def dam(seed: int = 0, points: int = 12, years: float = 8, every: float = 7, faults: bool = False) -> Dam:
    """A gravity dam read about every `every` days. `faults` makes one point drift and one step in the last year."""
    random = np.random.default_rng(seed)
    start, span = to_days(np.datetime64(DAM_START)), years * YEAR
    days = start + np.arange(round(span) + _LOADS_BEYOND)
    loads = _weather(random, days)
    read = start + _rounds(random, span, every)
    times, n = to_times(read), len(read)
    head = (np.interp(read, days, loads[0].readings.values) - 110) / 40
    left = read[-1] - read
    planted = {1: 3.5 * np.clip(1 - left / 240, 0, None), points // 2: 2.0 * (left < 60)} if faults else {}
    made: list[Point] = []
    truth = {}
    for (group, prefix, elevation, by_water, by_heat, by_age), members in zip(
        _DAM_GROUPS, np.array_split(np.arange(points), len(_DAM_GROUPS)), strict=True
    ):
        for number, index in enumerate(members, 1):
            across = number / (len(members) + 1)
            size = (0.35 + 0.65 * np.sin(np.pi * across)) * random.uniform(0.9, 1.1, 3)
            warmth = _lagged(loads[1].readings.values - 16, random.uniform(15, 50)) / 10
            creep = Creep(float(by_age * size[2] / 3), random.uniform(100, 250))
            spread = random.uniform(0.08, 0.13)
            spikes = np.zeros(n)
            spiked = random.permutation(np.flatnonzero(left > YEAR)[5:])[:3]
            spikes[spiked] = random.choice([-1, 1], len(spiked)) * random.uniform(18, 28, len(spiked)) * spread
            water = by_water * size[0] * (0.3 * head + 0.7 * head**3)
            thermal = by_heat * size[1] * np.interp(read, days, warmth)
            fault = planted.get(int(index), np.zeros(n))
            exact = water + thermal + creep.at(times) + spikes + fault
            noise = 0.7 * np.interp(read, days, _wander(random, len(days), 20)) + 0.7 * random.standard_normal(n)
            values = np.round(exact + spread * noise, 2)
            name = f"{prefix}-{number}"
            made.append(_point(name, times, values, group=group, chainage=round(300 * across, 2), elevation=elevation))
            truth[name] = DamTruth(water, thermal, creep.at(times), values - exact, spikes, fault, creep)
    site = Site(name="Synthetic dam", kind=Kind.DAM, points=tuple(made), loads=loads, start=DAM_START)
    return Dam(site, truth, *(made[index].id for index in planted if index < points))


def pit(seed: int = 0, days: int = 120, every: int = 1, boreholes: int = 2, depths: int = 12) -> Pit:
    """A braced pit, dug 16 m deep in four stages, whose boreholes are read at `depths` depths down to 24 m."""
    random = np.random.default_rng(seed)
    elapsed = np.arange(0.0, days, every)
    elapsed = elapsed[(random.random(len(elapsed)) > 0.08) | (elapsed == 0)]
    start = to_days(np.datetime64(PIT_START))
    times, stages = to_times(start + elapsed), np.round(days * np.array([0.04, 0.28, 0.54, 0.82]))
    since = np.clip(elapsed[:, None] - stages, 0, None) / (0.07 * days)
    progress = 1 - (1 + since) * np.exp(-since)  # of each stage's movement
    floors = np.array([4.0, 8.0, 12.0, 16.0])
    made: list[Point] = []
    truth = {}

    def add(name: str, by_stage: Floats, spread: float, **details: Any) -> None:
        movement = progress @ by_stage
        values = np.round(movement + spread * random.standard_normal(len(times)) * (elapsed > 0), 2)
        made.append(_point(name, times, values, **details))
        truth[name] = PitTruth(movement, values - movement)

    for group, prefix, count, total in (("Surface settlement", "DB", 6, -24.0), ("Base heave", "LQ", 3, 18.0)):
        for number in range(1, count + 1):
            size = total * np.sin(np.pi * number / (count + 1)) * random.uniform(0.8, 1.2, len(floors))
            add(f"{prefix}-{number}", size * floors / floors.sum(), 0.15, group=group, chainage=15.0 * number)
    for number in range(1, boreholes + 1):
        bulge = random.uniform(0.75, 1.25) * (4 + 0.6 * floors)
        for depth in np.round(np.arange(1, depths + 1) * 24 / depths, 2).tolist():
            shape = np.exp(-(((depth - floors) / 6.5) ** 2))
            add(f"CX-{number}-{depth:g}m", bulge * shape, 0.12, group=f"CX-{number}", depth=depth)
    site = Site(name="Synthetic pit", kind=Kind.PIT, points=tuple(made), start=PIT_START)
    return Pit(site, truth, to_times(start + stages))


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


def write_workbook(site: Site, path: Path) -> None:
    """A generated site as its engineer might keep it: a sheet per group or borehole, and one for the loads."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    book.remove(book.active)

    def add(name: str, header: list[list[object]], columns: list[Readings]) -> None:
        sheet = book.create_sheet(name)
        for row in [[f"{site.name}: {name} (synthetic data, not measured)"], *header]:
            sheet.append(row)
            for cell in sheet[sheet.max_row]:
                cell.font, cell.alignment = Font(bold=True), Alignment(horizontal="center")
                sheet.column_dimensions[cell.column_letter].width = 22 if len(columns) < 4 else 14
        sheet.merge_cells(start_row=1, start_column=1, end_row=1, end_column=len(columns) + 1)
        sheet.freeze_panes = f"B{len(header) + 2}"
        times = columns[0].times
        days = times.astype("datetime64[D]")
        for values in zip(
            (days if (days == times).all() else times).tolist(), *(c.values for c in columns), strict=True
        ):
            sheet.append(values)

    for group in dict.fromkeys(point.group for point in site.points):
        members = [point for point in site.points if point.group == group]
        add(group, _header(members), [point.readings for point in members])
    if site.loads:
        names = [f"{load.name} ({load.unit})" for load in site.loads]
        add("Loads", [["Date", *names]], [load.readings for load in site.loads])
    book.properties.creator = "Crestline"
    with replacing(path) as draft:
        book.save(draft)


def demo(kind: Kind) -> Site:
    """What the demo workbook of this kind holds."""
    return dam(faults=True).site if kind == Kind.DAM else pit().site


if __name__ == "__main__":
    for kind in Kind:
        write_workbook(demo(kind), DEMOS[kind])
