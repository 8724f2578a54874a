"""The engineer's corrections. Each gives a new site with a line in its log; raw readings stay as they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

import numpy as np

from crestline.arrays import Bytes
from crestline.errors import CrestlineError
from crestline.i18n import Message, msg, tr
from crestline.project import derived, formulas
from crestline.site import (
    KIND_LABELS,
    Correction,
    DiaryEntry,
    Drawing,
    Exclusion,
    Formula,
    Kind,
    Load,
    LogEntry,
    Point,
    Quantity,
    Reset,
    Site,
    Stage,
    Topic,
)
from crestline.statistics.works import zones_of

DEEPEST_PIT = 200  # metres


def logged(site: Site, text: Message, **changes: Any) -> Site:
    site = replace(site, log=(*site.log, LogEntry(datetime.now().replace(microsecond=0), text)), **changes)
    return derived.refreshed(site) if changes else site


def _reason(text: str) -> str:
    if not text.strip():
        raise CrestlineError(msg("Give a reason: it is printed in the reports."))
    return text.strip()


def _period(start: datetime, end: datetime) -> Message:
    if start > end:
        raise CrestlineError(msg("The period ends before it starts."))
    return msg("{date}", date=start) if start == end else msg("{start} to {end}", start=start, end=end)


def exclude(site: Site, series_id: str, start: datetime, end: datetime, reason: str) -> Site:
    exclusion = Exclusion(series_id, start, end, _reason(reason))
    label = site.series[series_id].label
    text = msg(
        "{series}: excluded {period}. {reason}", series=label, period=_period(start, end), reason=exclusion.reason
    )
    return logged(site, text, exclusions=(*site.exclusions, exclusion))


def restore(site: Site, series_id: str, start: datetime, end: datetime, reason: str = "") -> Site:
    """Take a period out of whatever exclusions cover it; their readings before and after it stay excluded."""
    series = site.series[series_id]
    times = series.readings.times
    kept = []
    for old in site.exclusions:
        if old.series_id != series_id or old.end < start or old.start > end:
            kept.append(old)
            continue
        covered = times[(times >= np.datetime64(old.start)) & (times <= np.datetime64(old.end))]
        before = covered[covered < np.datetime64(start)]
        after = covered[covered > np.datetime64(end)]
        if len(before):
            kept.append(replace(old, end=before[-1].item()))
        if len(after):
            kept.append(replace(old, start=after[0].item()))
    text = msg("{series}: restored {period}. {reason}", series=series.label, period=_period(start, end), reason=reason)
    return logged(site, text, exclusions=tuple(kept))


def record_reset(site: Site, series_id: str, time: datetime, offset: float, reason: str) -> Site:
    if not np.isfinite(offset):
        raise CrestlineError(msg("The offset must be a number."))
    reset = Reset(series_id, time, float(offset), _reason(reason))
    label = site.series[series_id].label
    text = msg(
        "{series}: reset of {offset} on {date}. {reason}",
        series=label,
        offset=f"{offset:+g}",
        date=time,
        reason=reset.reason,
    )
    return logged(site, text, resets=(*site.resets, reset))


def remove_reset(site: Site, reset: Reset) -> Site:
    text = msg(
        "{series}: the reset on {date} was withdrawn.",
        series=site.series[reset.series_id].label,
        date=reset.time,
    )
    place = site.resets.index(reset)
    return logged(site, text, resets=site.resets[:place] + site.resets[place + 1 :])


def correct(site: Site, series_id: str, time: datetime, value: float, reason: str) -> Site:
    """Put one reading right. Its raw value withdraws the correction."""
    series = site.series[series_id]
    raw = series.readings.values[series.readings.times == np.datetime64(time)]
    if series.formula:
        raise CrestlineError(msg("{series} is derived. Correct the reading that it comes from.", series=series.label))
    if not len(raw) or not np.isfinite(value):
        raise CrestlineError(
            msg("{series} needs a reading on {date}, and a number to put there.", series=series.label, date=time)
        )
    correction = Correction(series_id, time, float(raw[0]), float(value), _reason(reason))
    kept = tuple(old for old in site.corrections if (old.series_id, old.time) != (series_id, time))
    values = {"series": series.label, "date": time, "old": correction.raw, "new": correction.value}
    text = msg("{series}, {date}: {old} corrected to {new}. {reason}", **values, reason=correction.reason)
    return logged(site, text, corrections=kept if value == correction.raw else (*kept, correction))


def withdraw_correction(site: Site, correction: Correction) -> Site:
    label = site.series[correction.series_id].label
    text = msg("{series}: the correction on {date} was withdrawn.", series=label, date=correction.time)
    return logged(site, text, corrections=tuple(old for old in site.corrections if old != correction))


def confirm_movement(site: Site, point_id: str, time: datetime) -> Site:
    text = msg(
        "{series}: the step on {date} was judged a real movement.",
        series=site.series[point_id].label,
        date=time,
    )
    return logged(site, text, movements=(*site.movements, (point_id, time)))


def set_kind(site: Site, kind: Kind) -> Site:
    return logged(site, msg("Kind of site: {kind}.", kind=msg(KIND_LABELS[kind])), kind=kind)


def set_start(site: Site, start: date | None) -> Site:
    if start:
        text = msg("Observation began on {date}.", date=start)
    else:
        text = msg("Observation counts from each point's first reading.")
    return logged(site, text, start=start)


def note_in_diary(site: Site, day: date, text: str, series_ids: Sequence[str] = (), topic: Topic = Topic.EVENT) -> Site:
    if not text.strip():
        raise CrestlineError(msg("Say what happened."))
    entry = DiaryEntry(day, text.strip(), tuple(series_ids), topic)
    diary = tuple(sorted((*site.diary, entry), key=lambda entry: entry.day))
    return logged(site, msg("Diary, {date}: {text}", date=day, text=entry.text), diary=diary)


def strike_from_diary(site: Site, entry: DiaryEntry) -> Site:
    text = msg("Struck from the diary, {date}: {text}", date=entry.day, text=entry.text)
    return logged(site, text, diary=tuple(old for old in site.diary if old != entry))


def add_stage(site: Site, stage: Stage) -> Site:
    """In place of any that its zone has on that day."""
    if stage.depth is None and not stage.note.strip():
        raise CrestlineError(msg("Give the depth that is dug to, or say what was done."))
    if stage.depth is not None and not 0 <= stage.depth <= DEEPEST_PIT:
        raise CrestlineError(msg("The depth dug is in metres below the ground, from 0 to {most}.", most=DEEPEST_PIT))
    if stage.zone and not any(stage.zone in zones_of(point) for point in site.points):
        raise CrestlineError(msg("No point has {zone} as its location, block or group.", zone=stage.zone))
    others = [old for old in site.stages if (old.day, old.zone) != (stage.day, stage.zone)]
    stages = tuple(sorted([*others, stage], key=lambda one: one.day))
    return logged(site, msg("A stage of the works was entered for {date}.", date=stage.day), stages=stages)


def remove_stage(site: Site, stage: Stage) -> Site:
    text = msg("The stage of the works of {date} was removed.", date=stage.day)
    return logged(site, text, stages=tuple(old for old in site.stages if old != stage))


def with_day_notes(site: Site, day: date, texts: Mapping[Topic, str]) -> Site:
    """The day's weather, works and inspection, in place of any that the whole site has for it."""
    kept = [old for old in site.diary if old.series_ids or old.day != day or old.topic not in texts]
    new = [DiaryEntry(day, text.strip(), topic=topic) for topic, text in texts.items() if text.strip()]
    diary = tuple(sorted([*kept, *new], key=lambda entry: entry.day))
    return site if set(diary) == set(site.diary) else replace(site, diary=diary)


def set_drawing(site: Site, picture: Bytes | None) -> Site:
    """A new picture keeps the places of the one before."""
    return replace(
        site, drawing=None if picture is None else Drawing(picture, site.drawing.places if site.drawing else {})
    )


def place(site: Site, point_id: str, x: float, y: float) -> Site:
    """On the drawing. A point that is dropped beside it has no place."""
    assert site.drawing
    places = {key: at for key, at in site.drawing.places.items() if key != point_id}
    places |= {point_id: (x, y)} if 0 <= x <= 1 and 0 <= y <= 1 else {}
    return replace(site, drawing=replace(site.drawing, places=places))


def formula_for(site: Site, point_id: str, text: str) -> Formula:
    """It may rest on measured series, and on the derived points that were defined before this one."""
    formula = formulas.parsed(site, text)
    order = [point.id for point in site.points if point.formula]
    if point_id in order and not set(formula.sources).isdisjoint(order[order.index(point_id) :]):
        raise CrestlineError(msg("A formula cannot use its own point, or one that was derived after it."))
    return formula


def derive(site: Site, name: str, text: str, unit: str | None = None, group: str = "") -> Site:
    """Add a derived point. By default it has the unit, quantity and place of the first series in its formula."""
    name = name.strip()
    if not name or any(name in (series.id, series.label) for series in site.series.values()):
        raise CrestlineError(msg("Give the derived point a name that no other series has."))
    formula = formula_for(site, name, text)
    first = site.series[formula.sources[0]]
    point = Point(
        id=name,
        name=name,
        label=name,
        readings=first.readings[:0],
        unit=first.unit if unit is None else unit.strip(),
        quantity=first.quantity if unit in (None, first.unit) else Quantity.OTHER,
        group=group.strip() or tr("Derived"),
        location=first.location,
        block=first.block,
        chainage=first.chainage,
        elevation=first.elevation,
        formula=formula,
    )
    if not len(derived.worked_out(site, point).readings):
        raise CrestlineError(msg("The formula gives no value: its series share no date, or it divides by zero."))
    line = msg("{series} was defined as {formula}.", series=name, formula=site.formula_text(point))
    return logged(site, line, points=(*site.points, point))


def remove_derived(site: Site, point_id: str) -> Site:
    point = site.point(point_id)
    if not point.formula:
        raise CrestlineError(msg("{series} is measured, not derived.", series=point.label))
    for other in site.points:
        if other.formula and point.id in other.formula.sources:
            raise CrestlineError(msg("{other} is derived from {series}.", other=other.label, series=point.label))
    diary = (
        replace(entry, series_ids=tuple(key for key in entry.series_ids if key != point.id))
        for entry in site.diary
        if entry.series_ids != (point.id,)
    )
    return logged(
        site,
        msg("The derived point {series} was removed.", series=point.label),
        points=tuple(other for other in site.points if other is not point),
        exclusions=tuple(old for old in site.exclusions if old.series_id != point.id),
        resets=tuple(old for old in site.resets if old.series_id != point.id),
        diary=tuple(diary),
    )


def with_series(site: Site, changed: dict[str, Point | Load]) -> Site:
    all_series = (site.series | changed).values()
    points = tuple(series for series in all_series if isinstance(series, Point))
    loads = tuple(series for series in all_series if isinstance(series, Load))
    return derived.refreshed(replace(site, points=points, loads=loads))
