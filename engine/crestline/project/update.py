"""Adding a later workbook to a project: only what is new, and nothing doubtful until the user has answered."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count

import numpy as np

from crestline.errors import CrestlineError
from crestline.i18n import Message, msg
from crestline.importing.meaning.unread import NEXT_MOMENT
from crestline.importing.result import Imported
from crestline.project import questions
from crestline.project.contents import Project
from crestline.project.edits import logged, with_series
from crestline.project.matching import Pair, companions, matches
from crestline.project.merging import Overlap, merged, with_rows
from crestline.project.plausibility import queries
from crestline.project.questions import Answer, Doubt, Question
from crestline.project.redating import Redating, redatings, with_overtaken_marked
from crestline.site import Load, Point, Readings, Series, Site, Source, Unread, with_stages

MOST_LOGGED = 200  # changed values, and corrected dates, that get a line each


@dataclass(frozen=True)
class Change:
    series: str  # label
    time: datetime
    old: float
    new: float


@dataclass(frozen=True, eq=False)
class Addition:
    """The new readings of one series."""

    series: str  # label
    unit: str
    readings: Readings
    queries: dict[int, Message]  # on the implausible ones, by their place in `readings`


@dataclass(frozen=True, eq=False)
class Update:
    """What a workbook would do to a site. A reading that it lacks is removed only where it gives it another date."""

    incoming: Imported
    answers: Mapping[str, Answer]  # by the workbook's series id
    questions: tuple[Question, ...]  # still to be answered; their series are left out of all that follows
    continuing: dict[str, Series]  # by the project's id: what is worked into that series
    separate: tuple[Point | Load, ...]  # series that the project lacks
    additions: tuple[Addition, ...]
    changes: tuple[Change, ...]
    redated: dict[str, list[Redating]]  # by the project's id
    unread: dict[str, Unread]  # by label: newest entries that gave no reading
    absent: tuple[str, ...]  # the labels of the points that the workbook lacks
    is_empty: bool  # it would alter nothing

    @property
    def added(self) -> int:
        return sum(len(addition.readings) for addition in self.additions)

    @property
    def new_series(self) -> tuple[str, ...]:
        return tuple(series.label for series in self.separate)

    @property
    def redatings(self) -> list[Redating]:
        return [redating for own in self.redated.values() for redating in own]


def compare(site: Site, incoming: Imported, answers: Mapping[str, Answer] | None = None) -> Update:
    if site.dated != incoming.site.dated:
        raise CrestlineError(
            msg("One of the project and the workbook has dates, and the other counts days or surveys.")
        )
    answers = answers or {}
    measured = [point for point in site.points if not point.formula]
    pairs = matches([one for one in site.series.values() if not one.formula], list(incoming.site.series.values()))
    matched = {series for pair in pairs for series in pair}
    pairs += matches([point for point in measured if point not in matched], incoming.wordy)
    continuing, apart, unanswered = _settled(pairs, answers)
    separate = [new for new in incoming.site.series.values() if new not in matched or new in apart]
    paired = {old for old, _ in pairs}
    lacking = [point for point in measured if point not in paired]
    for point, companion in companions(lacking, incoming.site.series.values()):
        if stand_in := questions.only_companion(point, companion):
            continuing[point.id] = stand_in
    continuing |= questions.copied_surveys(site, continuing)
    sheets = {sheet.source: sheet for sheet in incoming.sheets}
    additions = []
    changes = []
    redated = {}
    unread = {}
    is_empty = not separate and with_stages(site.stages, incoming.site.stages) == site.stages
    for key, new in continuing.items():
        old = site.series[key]
        if moved := redatings(old, new, sheets):
            redated[key] = moved
            old = _without(old, moved)
        new = with_overtaken_marked(old, new)
        continuing[key] = new
        overlap = Overlap.of(old.readings, new.readings)
        changes += _changes(old, new, overlap)
        additions += _addition(old, new.readings[overlap.added(new.readings)])
        result = merged(old, new, overwrite=True)
        is_empty &= result is site.series[key]
        if isinstance(old, Point) and result.newest_unread:
            unread[old.label] = result.newest_unread
    named = _named_apart(site, separate)
    asked = {question.series_id for question in unanswered}
    seen = continuing.keys() | {old.id for old, new in pairs if new.id in asked}
    return Update(
        incoming=incoming,
        answers=answers,
        questions=tuple(unanswered),
        continuing=continuing,
        separate=tuple(named),
        additions=(*additions, *(Addition(new.label, new.unit, new.readings, {}) for new in named)),
        changes=tuple(changes),
        redated=redated,
        unread=unread,
        absent=tuple(point.label for point in measured if point.id not in seen),
        is_empty=is_empty,
    )


def _settled(pairs: list[Pair], answers: Mapping[str, Answer]) -> tuple[dict[str, Series], set[Series], list[Question]]:
    """What continues each of the project's series, what is to be kept apart, and the questions that remain."""
    points = [(old, new) for old, new in pairs if isinstance(old, Point) and len(new.readings)]
    all_zero = all(new.readings.values[-1] == 0 for _, new in points)
    round_of_zeros = all_zero and any(questions.filler_zeros(old, new) for old, new in points)
    continuing = {}
    apart = set()
    unanswered = []
    for old, new in pairs:
        question = questions.question(old, new, round_of_zeros)
        answer = answers.get(new.id) if question else Answer.APPEND
        if answer == Answer.APPEND:
            continuing[old.id] = questions.converted(old, new) if len(new.readings) else new
        elif answer == Answer.SEPARATE:
            apart.add(new)
        elif question and answer is None:
            unanswered.append(question)
        elif question and question.doubt != Doubt.MEASURE:
            continuing[old.id] = questions.left_out(old, new, question.doubt)
    return continuing, apart, unanswered


def _without(series: Point | Load, moved: list[Redating]) -> Point | Load:
    times = [redating.old for redating in moved]
    series = with_rows(series, ~np.isin(series.readings.times, np.array(times, "datetime64[s]")))
    # A doubt that was placed just after such a reading goes with it.
    gone = {*times, *(time + NEXT_MOMENT for time in times)}
    return replace(series, unread=tuple(entry for entry in series.unread if entry.time not in gone))


def _changes(old: Series, new: Series, overlap: Overlap) -> list[Change]:
    before = old.readings[overlap.old[overlap.differs]]
    after = new.readings[overlap.new[overlap.differs]]
    rows = zip(before.times.tolist(), before.values.tolist(), after.values.tolist(), strict=True)
    return [Change(old.label, *row) for row in rows]


def _addition(old: Series, added: Readings) -> list[Addition]:
    if not len(added):
        return []
    before = old.readings[old.readings.times < added.times[0]]
    return [Addition(old.label, old.unit, added, queries(before, added) if isinstance(old, Point) else {})]


def _named_apart(site: Site, separate: list[Point | Load]) -> list[Point | Load]:
    """With ids and labels that no series of the site has."""
    ids = set(site.series)
    labels = {series.label for series in site.series.values()}

    return [replace(new, id=_claim(ids, new.id), label=_claim(labels, new.label, new.id)) for new in separate]


def _claim(taken: set[str], preferred: str, *fallbacks: str) -> str:
    """The first of these names that is free, or else the preferred one with a number. It is added to `taken`."""
    name = next((name for name in (preferred, *fallbacks) if name not in taken), None)
    if not name:
        numbered = (f"{preferred} ({number})" for number in count(2))
        name = next(name for name in numbered if name not in taken)
    taken.add(name)
    return name


def apply(project: Project, update: Update, accept_changes: bool) -> Project:
    """The Data panel then shows the workbook's sheets in place of earlier ones with their names."""
    if update.questions:
        raise CrestlineError(update.questions[0].text)
    site = project.site
    incoming = update.incoming
    changed: dict[str, Point | Load] = {new.id: new for new in update.separate}
    for key, new in update.continuing.items():
        old = site.series[key]
        if key in update.redated:
            old = _without(old, update.redated[key])
        changed[key] = merged(old, new, accept_changes)
    stages = with_stages(site.stages, incoming.site.stages)
    if stages == site.stages and all(series is site.series.get(key) for key, series in changed.items()):
        return project
    changes = update.changes if accept_changes else ()
    text = msg(
        "Updated from {files}. Readings added: {added}; changed: {changed}.",
        files=", ".join(dict.fromkeys(sheet.source.file for sheet in incoming.sheets)),
        added=update.added,
        changed=len(changes),
    )
    site = logged(with_series(site, changed), text)
    for line in (*map(changed_text, changes[:MOST_LOGGED]), *map(redated_text, update.redatings[:MOST_LOGGED])):
        site = logged(site, line)
    replaced = {_sheet_name(sheet.source) for sheet in incoming.sheets}
    columns = tuple(entry for entry in site.unread_columns if _sheet_name(entry.source) not in replaced)
    site = replace(site, stages=stages, unread_columns=columns + incoming.site.unread_columns)
    sheets = tuple(sheet for sheet in project.sheets if _sheet_name(sheet.source) not in replaced)
    shown = {sheet.source for sheet in sheets}
    return replace(
        project.with_site(site),
        sheets=sheets + incoming.sheets,
        skipped=tuple(entry for entry in project.skipped if entry.source in shown) + incoming.skipped,
        notices=tuple(entry for entry in project.notices if entry.source in shown) + incoming.notices,
    )


def _sheet_name(source: Source) -> str:
    return source.sheet or source.file


def changed_text(change: Change) -> Message:
    return msg(
        "{series}, {date}: {old} changed to {new}.",
        series=change.series,
        date=change.time,
        old=change.old,
        new=change.new,
    )


def redated_text(moved: Redating) -> Message:
    values = {"series": moved.series, "value": moved.value, "old": moved.old}
    if moved.new is None:
        return msg("{series}: {value} was taken out, since its date {old} is out of sequence.", **values)
    return msg("{series}: the date of {value} was corrected from {old} to {new}.", new=moved.new, **values)
