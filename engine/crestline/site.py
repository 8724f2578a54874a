"""What was measured at a dam or a pit, and the engineer's own corrections to it."""

import re
from bisect import insort
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

import numpy as np

from crestline import frames
from crestline.arrays import Bytes, Floats, Ints, Mask, Times
from crestline.errors import CrestlineError
from crestline.i18n import N_, Message, msg

MOST_QUOTED = 40  # characters of a cell
FEW_DEPTHS = 3  # points with no more depths between them are not a borehole's profile


class Kind(StrEnum):
    DAM = "dam"
    PIT = "pit"


class Role(StrEnum):
    POINT = "point"
    LEVEL = "level"
    TAILWATER = "tailwater"
    TEMPERATURE = "temperature"
    RAINFALL = "rainfall"
    DEPTH = "depth-dug"
    FACE = "face-distance"  # from a tunnel's section to its face
    OTHER = "other"


class Quantity(StrEnum):
    DISPLACEMENT = "displacement"
    PRESSURE = "pressure"
    FLOW = "flow"
    OTHER = "other"


class Service(StrEnum):
    IN_SERVICE = "in-service"
    REPLACED = "replaced"  # and in service since
    BLOCKED = "blocked"
    DESTROYED = "destroyed"


SERVICE_LABELS = {
    Service.IN_SERVICE: N_("In service"),
    Service.REPLACED: N_("Replaced"),
    Service.BLOCKED: N_("Blocked"),
    Service.DESTROYED: N_("Destroyed"),
}
WORKS = (Role.DEPTH, Role.FACE)  # the loads that say how far the works have come
KIND_LABELS = {Kind.DAM: N_("Dam"), Kind.PIT: N_("Foundation pit")}
ROLE_LABELS = {
    Role.POINT: N_("Point"),
    Role.LEVEL: N_("Reservoir level"),
    Role.TAILWATER: N_("Tailwater level"),
    Role.TEMPERATURE: N_("Temperature"),
    Role.RAINFALL: N_("Rainfall"),
    Role.DEPTH: N_("Depth dug"),
    Role.FACE: N_("Distance to the face"),
    Role.OTHER: N_("Other"),
}
QUANTITY_LABELS = {
    Quantity.DISPLACEMENT: N_("Displacement"),
    Quantity.PRESSURE: N_("Pressure"),
    Quantity.FLOW: N_("Flow"),
    Quantity.OTHER: N_("Reading"),
}


Member = TypeVar("Member", bound=StrEnum)


def _member(choices: type[Member], text: str) -> Member:
    if text not in list(choices):
        raise CrestlineError(msg("{text} is not one of the choices.", text=text))
    return choices(text)


@dataclass(frozen=True, eq=False)
class Readings:
    """Finite values at strictly increasing times."""

    times: Times
    values: Floats

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, rows: slice | Mask | Ints) -> "Readings":
        return Readings(self.times[rows], self.values[rows])

    def to_frame(self) -> frames.Frame:
        return frames.of_blocks({"time": frames.TIME, "value": frames.NUMBER}, [(self.times, self.values)])


@dataclass(frozen=True)
class Source:
    """A file's name and its sheet (none in a text file). Typed readings have no file."""

    file: str
    sheet: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.sheet}" if self.sheet else self.file


@dataclass(frozen=True, eq=False)
class Origins:
    """The cell behind each reading: an index into `sources`, and a row and a column counted from 0."""

    sources: tuple[Source, ...]
    source: Ints
    row: Ints
    column: Ints

    def __getitem__(self, rows: slice | Mask | Ints) -> "Origins":
        return Origins(self.sources, self.source[rows], self.row[rows], self.column[rows])

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        """Constant arrays, made by `np.broadcast_to`, cross between processes as one number."""
        arrays = (array[:1] if array.strides == (0,) else array for array in (self.source, self.row, self.column))
        return _restored, (self.sources, len(self.row), *arrays)


def _restored(sources: tuple[Source, ...], count: int, *arrays: Ints) -> Origins:
    return Origins(sources, *(array if len(array) == count else np.broadcast_to(array, count) for array in arrays))


@dataclass(frozen=True)
class Remark:
    """What was written in the cell of a reading or of its date, beside the number."""

    time: datetime
    text: str


@dataclass(frozen=True)
class Unread:
    """An entry that gave no reading. While it is a point's newest, the point cannot be called normal."""

    time: datetime  # with no sound date of its own, a second after the latest reading written before it
    source: Source
    cell: str  # such as B41; none for a derived point
    text: str
    reason: Message
    at_least: float | None = None  # what an entry off the scale, such as >50, still says
    at_most: float | None = None

    @property
    def message(self) -> Message:
        if self.text == "/" and not self.cell:
            return msg("It was marked as not read on {date}.", date=self.time.date())
        if not self.cell:
            return msg("Its newest value could not be worked out: {reason}.", reason=self.reason)
        return msg(
            "Its newest entry, {text} in {source} cell {cell}, was not judged: {reason}.",
            text=f"“{self.text[:MOST_QUOTED]}”",
            source=self.source,
            cell=self.cell,
            reason=self.reason,
        )


@dataclass(frozen=True)
class UnreadColumns:
    """Columns of numbers on one sheet that belong to no series."""

    source: Source
    letters: tuple[str, ...]


@dataclass(frozen=True)
class ServiceChange:
    since: date
    state: Service


@dataclass(frozen=True)
class Formula:
    expression: str  # with [0], [1], … for its sources
    sources: tuple[str, ...]  # series ids


@dataclass(frozen=True, eq=False, kw_only=True)
class Series:
    """A load has a point's details too, so that they survive a change of role."""

    id: str  # stays the same from one month's workbook to the next
    name: str  # as the workbook spells it
    label: str  # the name, made unique only where names collide
    readings: Readings  # raw; none if no entry could be read
    unit: str = ""
    origins: Origins | None = None
    remarks: tuple[Remark, ...] = ()
    unread: tuple[Unread, ...] = ()  # in time order
    headings: tuple[str, ...] = ()  # what the sheet says of it: its column's headings, then its table's title
    quantity: Quantity = Quantity.DISPLACEMENT
    positive: str = ""  # the direction that counts as positive, in the user's words
    group: str = ""  # the instrument group; for an inclinometer, its borehole
    location: str = ""  # the part of the structure, such as the crest
    block: str = ""
    chainage: float | None = None
    elevation: float | None = None
    depth: float | None = None
    instrument: str = ""  # the name of its specification; if empty, what it measures decides
    gauge: str = ""  # what it is read with
    calibrated: date | None = None  # when that was last done
    datum: float | None = None  # the elevation, in metres, at which it reads zero
    service: tuple[ServiceChange, ...] = ()  # oldest first
    formula: Formula | None = None  # of a derived point, whose readings `project.derived` keeps up to date

    @property
    def newest_unread(self) -> Unread | None:
        """Its newest entry, if that gave no reading."""
        if self.unread and not (self.readings.times[-1:] > np.datetime64(self.unread[-1].time)).any():
            return self.unread[-1]
        return None

    def in_role(self, role: Role) -> "Point | Load":
        details = {name: getattr(self, name) for name in Series.__dataclass_fields__}
        return Point(**details) if role == Role.POINT else Load(**details, role=role)


@dataclass(frozen=True, eq=False, kw_only=True)
class Point(Series):
    """A series that is modelled and checked."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Load(Series):
    """Any series that is not a point. Several may share a role."""

    role: Role


def suggested_kind(loads: Iterable[Load]) -> Kind | None:
    return Kind.DAM if any(load.role == Role.LEVEL for load in loads) else None


@dataclass(frozen=True)
class Exclusion:
    """Readings that the engineer rules out, from `start` to `end` inclusive."""

    series_id: str
    start: datetime
    end: datetime
    reason: str


@dataclass(frozen=True)
class Reset:
    """From `time` on the instrument reads `offset` too high."""

    series_id: str
    time: datetime
    offset: float
    reason: str


@dataclass(frozen=True)
class Correction:
    """A wrong reading, put right. It lapses if a later workbook changes that reading itself."""

    series_id: str
    time: datetime
    raw: float
    value: float
    reason: str


class Topic(StrEnum):
    EVENT = "event"  # marked on plots
    INSPECTION = "inspection"
    WEATHER = "weather"
    WORKS = "works"


TOPIC_LABELS = {
    Topic.EVENT: N_("Site event"),
    Topic.INSPECTION: N_("Inspection"),
    Topic.WEATHER: N_("Weather"),
    Topic.WORKS: N_("State of the works"),
}


@dataclass(frozen=True)
class DiaryEntry:
    day: date
    text: str
    series_ids: tuple[str, ...] = ()  # none for the whole site
    topic: Topic = Topic.EVENT


@dataclass(frozen=True)
class Stage:
    """A step of the works."""

    day: date
    depth: float | None = None  # in metres, that the pit is then dug to
    note: str = ""  # such as the struts that are set or removed
    zone: str = ""  # a location, block or group of points; none for the whole site
    is_planned: bool = False


def with_stages(known: Iterable[Stage], read: Iterable[Stage]) -> tuple[Stage, ...]:
    """With those that a workbook gives, wherever they say something other than the last of their zone."""
    stages = sorted(known, key=lambda stage: stage.day)
    for new in sorted(read, key=lambda stage: stage.day):
        before = [
            old for old in stages if old.zone == new.zone and old.note and old.day <= new.day and not old.is_planned
        ]
        if not any(old.note == new.note for old in before if old.day == before[-1].day):
            insort(stages, new, key=lambda stage: stage.day)
    return tuple(stages)


@dataclass(frozen=True, eq=False)
class Drawing:
    """The user's own picture of the site."""

    picture: Bytes  # a PNG file
    places: dict[str, tuple[float, float]]  # by point id: from 0 to 1, rightwards and upwards


@dataclass(frozen=True)
class LogEntry:
    time: datetime
    text: Message


@dataclass(frozen=True, eq=False, kw_only=True)
class Site:
    name: str
    kind: Kind | None  # None until the user chooses; a reservoir level suggests a dam
    points: tuple[Point, ...]
    loads: tuple[Load, ...] = ()
    start: date | None = None  # when observation began, for θ; None counts from each point's first reading
    dated: bool = True  # False where the file gave elapsed days or survey numbers, so that the dates are nominal
    exclusions: tuple[Exclusion, ...] = ()
    resets: tuple[Reset, ...] = ()
    corrections: tuple[Correction, ...] = ()
    diary: tuple[DiaryEntry, ...] = ()  # oldest first
    stages: tuple[Stage, ...] = ()  # likewise
    drawing: Drawing | None = None
    movements: tuple[tuple[str, datetime], ...] = ()  # steps that the engineer judged real: a point id and a time
    log: tuple[LogEntry, ...] = ()
    unread_columns: tuple[UnreadColumns, ...] = ()

    @classmethod
    def from_frame(
        cls,
        frame: frames.Frame,
        *,
        points: frames.Names,
        level: frames.Names = (),
        tailwater: frames.Names = (),
        temperature: frames.Names = (),
        rainfall: frames.Names = (),
        other: frames.Names = (),
        time: str | None = None,
        units: str | Mapping[str, str] = "",
        quantities: Mapping[str, Quantity | str] | None = None,
        name: str = "Site",
        kind: Kind | str | None = None,
    ) -> "Site":
        """A site from a pandas frame with a column per series. Every column must be given its role.

        The times are the index, or else the column `time`. `units` is that of all points, or a unit by column.
        A point is a displacement unless `quantities` says otherwise.
        """
        measured = {str(heading): _member(Quantity, text) for heading, text in (quantities or {}).items()}
        given = {
            Role.POINT: frames.listed(points),
            Role.LEVEL: frames.listed(level),
            Role.TAILWATER: frames.listed(tailwater),
            Role.TEMPERATURE: frames.listed(temperature),
            Role.RAINFALL: frames.listed(rainfall),
            Role.OTHER: frames.listed(other),
        }
        columns = frames.read_columns(frame, [heading for headings in given.values() for heading in headings], time)
        if isinstance(units, str):
            units = dict.fromkeys(given[Role.POINT], units)
        units = {str(heading): unit for heading, unit in units.items()}
        frames.check_known({*units, *measured}, list(columns))
        series = []
        for role, headings in given.items():
            for heading in headings:
                readings = Readings(*columns[heading])
                if role != Role.POINT and not len(readings):  # an empty point stays, to be called not assessed
                    raise CrestlineError(msg("Column {name} has no readings.", name=heading))
                one = Series(id=heading, name=heading, label=heading, readings=readings, unit=units.get(heading, ""))
                series.append(replace(one, quantity=measured.get(heading, one.quantity)).in_role(role))
        loads = tuple(one for one in series if isinstance(one, Load))
        return cls(
            name=name,
            kind=_member(Kind, kind) if kind else suggested_kind(loads),
            points=tuple(one for one in series if isinstance(one, Point)),
            loads=loads,
        )

    @cached_property
    def _points_by_key(self) -> dict[str, Point]:
        return {p.label: p for p in self.points} | {p.id: p for p in self.points}

    def point(self, key: str) -> Point:
        """By id or label, or the only one with this name. A borehole stands for its largest movement."""
        if key in self._points_by_key:
            return self._points_by_key[key]
        if key in self.boreholes:
            return self.largest_movement(key)[0]
        named = [p for p in self.points if key.casefold() in (p.name.casefold(), p.label.casefold())]
        if len(named) == 1:
            return named[0]
        choices = ", ".join(p.label for p in (named or self.points)[:12])
        if named:
            raise CrestlineError(msg("Several points are named {name}: {choices}.", name=key, choices=choices))
        raise CrestlineError(msg("There is no point {name}. The points include {choices}.", name=key, choices=choices))

    @cached_property
    def series(self) -> dict[str, Point | Load]:
        """The points and loads by id."""
        return {p.id: p for p in self.points} | {load.id: load for load in self.loads}

    @cached_property
    def boreholes(self) -> dict[str, list[Point]]:
        """The depths of each group that has several, from the top down."""
        groups: dict[str, list[Point]] = {}
        for point in self.points:
            if point.group and point.depth is not None and point.quantity == Quantity.DISPLACEMENT:
                groups.setdefault(point.group, []).append(point)
        ordered = {name: sorted(depths, key=lambda point: abs(point.depth or 0)) for name, depths in groups.items()}
        return {name: depths for name, depths in ordered.items() if len({point.depth for point in depths}) > FEW_DEPTHS}

    @cached_property
    def borehole_of(self) -> dict[str, str]:
        """By the id of each of its depths."""
        return {point.id: name for name, depths in self.boreholes.items() for point in depths}

    def briefly_named(self, labels: Iterable[str]) -> list[str]:
        """A borehole's name stands for its depths, if more than half of them are there."""
        given = dict.fromkeys(labels)
        names: dict[str, str] = {}
        for name, depths in self.boreholes.items():
            if 2 * sum(point.label in given for point in depths) > len(depths):
                names |= {point.label: name for point in depths}
        return list(dict.fromkeys(names.get(label, label) for label in given))

    def largest_movement(self, borehole: str) -> tuple[Point, Readings]:
        """At each survey, the reading that is furthest from zero, as a point; and the depth at which it lies."""
        if borehole not in self._largest_movements:
            self._largest_movements[borehole] = self._largest_movement(borehole)
        return self._largest_movements[borehole]

    @cached_property
    def _largest_movements(self) -> dict[str, tuple[Point, Readings]]:
        return {}

    def _largest_movement(self, borehole: str) -> tuple[Point, Readings]:
        depths = self.boreholes[borehole]
        read = [self.accepted(point) for point in depths]
        times, surveys = np.unique(np.concatenate([one.times for one in read]), return_inverse=True)
        values = np.concatenate([one.values for one in read])
        at = np.repeat([point.depth or 0.0 for point in depths], [len(one) for one in read])
        order = np.lexsort((abs(values), surveys))
        largest = order[np.diff(surveys[order], append=len(times)) > 0]
        readings = Readings(times, values[largest])
        point = replace(depths[0], id=borehole, name=borehole, label=borehole, readings=readings, depth=None)
        return replace(point, origins=None, unread=(), remarks=(), service=()), Readings(times, at[largest])

    def named(self, key: str) -> Point | Load:
        """A load by its id or label, or else a point."""
        return next((load for load in self.loads if key in (load.id, load.label)), None) or self.point(key)

    def formula_text(self, series: Series) -> str:
        """As it is typed, with its sources' labels."""
        if series.formula is None:
            return ""
        labels = [self.series[key].label for key in series.formula.sources]
        expression = series.formula.expression.replace("**", "^")
        return re.sub(r"\[(\d+)\]", lambda source: f"[{labels[int(source[1])]}]", expression)

    def loads_of(self, role: Role) -> list[Load]:
        """The loads with this role, the one with most readings first."""
        return sorted((load for load in self.loads if load.role == role), key=lambda load: -len(load.readings))

    def excluded(self, series: Series) -> Mask:
        times = series.readings.times
        mask = np.zeros(len(times), bool)
        for exclusion in self.exclusions:
            if exclusion.series_id == series.id:
                mask |= (times >= np.datetime64(exclusion.start)) & (times <= np.datetime64(exclusion.end))
        return mask

    def corrections_of(self, series: Series) -> list[Correction]:
        """Those in force."""
        raw = series.readings
        return [
            correction
            for correction in self.corrections
            if correction.series_id == series.id
            and correction.raw in raw.values[raw.times == np.datetime64(correction.time)]
        ]

    def corrected(self, series: Series) -> Readings:
        """The raw readings, with the wrong ones put right."""
        times = series.readings.times
        values = series.readings.values
        for correction in self.corrections_of(series):
            values = np.where(times == np.datetime64(correction.time), correction.value, values)
        return Readings(times, values)

    @cached_property
    def _edited(self) -> set[str]:
        edits: tuple[Correction | Exclusion | Reset, ...] = (*self.corrections, *self.exclusions, *self.resets)
        return {edit.series_id for edit in edits}

    def accepted(self, series: Series) -> Readings:
        """The raw readings, with the engineer's corrections, exclusions and resets applied and nothing else."""
        if series.id not in self._edited:
            return series.readings
        readings = self.corrected(series)[~self.excluded(series)]
        values = readings.values
        for reset in self.resets:
            if reset.series_id == series.id:
                values = values - reset.offset * (readings.times >= np.datetime64(reset.time))
        return Readings(readings.times, values)

    def unread(self, series: Series) -> list[Unread]:
        """Its entries that gave no reading, with the same exclusions and resets applied as to its readings."""
        periods = [(e.start, e.end) for e in self.exclusions if e.series_id == series.id]
        entries = []
        for entry in series.unread:
            if not any(start <= entry.time <= end for start, end in periods):
                offset = sum(r.offset for r in self.resets if r.series_id == series.id and r.time <= entry.time)
                at_least = None if entry.at_least is None else entry.at_least - offset
                at_most = None if entry.at_most is None else entry.at_most - offset
                entries.append(replace(entry, at_least=at_least, at_most=at_most) if offset else entry)
        return entries

    def chosen_kind(self) -> Kind:
        if self.kind is None:
            raise CrestlineError(msg("No reservoir level was found. Say whether this is a dam or a pit (--kind)."))
        return self.kind
