"""A breach in the newest readings of a random site is never called normal, however its files are spoiled."""

import csv
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crestline.analysis.checking import check
from crestline.analysis.keeping import open_project, plan_update
from crestline.errors import CrestlineError
from crestline.importing.words import plain_name
from crestline.project.questions import Answer
from crestline.project.store import ProjectFile
from crestline.project.update import apply, compare
from crestline.settings.checks import Checks, Limits
from crestline.site import Kind

NAMES = ["S1", "DB-07", "桩号0+120沉降", "开挖面2", "信号塔", "Battery room", "N", "Ta", "Base heave", "Target"]
LIMITS = [{"*": Limits(size=30)}, {"*": Limits(size=30, rate=2)}, {"*": Limits(size=3, unit="cm")}]


@dataclass
class Book:
    """The first point is the one in breach, from the row `breach` on."""

    names: list
    units: list
    days: list
    columns: list
    breach: int
    notes: list | None = None
    sheet: str = "Settlement"

    def part(self, rows):
        return replace(self, days=self.days[rows], columns=[c[rows] for c in self.columns], notes=None, breach=0)


def last_value(text):
    def spoil(book):
        last = book.columns[0][-1]
        book.columns[0][-1] = text.format(last) if isinstance(text, str) else text

    return spoil


def last_date(change):
    def spoil(book):
        if isinstance(book.days[-1], datetime):
            book.days[-1] = change(book.days[-1])

    return spoil


def typed_too_late(book):
    if book.breach > 2:
        book.days[book.breach - 2] += timedelta(61)


def zeros_ahead(book):
    if isinstance(book.days[-1], datetime):
        book.days += [book.days[-1] + timedelta(k) for k in (1, 2, 3)]
        for column in book.columns:
            column += [0, 0, 0]


def note_beside(book):
    book.notes = ["超警戒水位", "Maximum flood", "Alarm"]


def in_metres(unit):
    def spoil(book):
        if book.units[0] == "mm":
            book.units[0] = unit
            book.columns[0] = [value / 1000 if isinstance(value, float) else value for value in book.columns[0]]

    return spoil


def retyped(book):
    book.names[0] = book.names[0].lower().replace("-", " ")


def renamed(book):
    book.sheet = "April"


SPOILERS = [
    *map(last_value, ["{}(报警)", "{}↑", "{} after the storm", ">50", "/", "破坏", "#N/A", "3天未测", -9999, 0]),
    last_date(lambda day: None),
    last_date(lambda day: f"{day:%Y-%m-%d}(暴雨后)"),
    last_date(lambda day: f"{day:%Y-%m}-{day.day + 40}"),
    last_date(lambda day: day - timedelta(365)),
    last_date(lambda day: day - timedelta(30)),
    last_date(lambda day: day + timedelta(3650)),
    *(typed_too_late, zeros_ahead, note_beside, in_metres("m")),
]
UPDATE_SPOILERS = [in_metres(""), retyped, renamed]


def planted(seed, name, count):
    random = np.random.default_rng(seed)
    length = int(random.integers(15, 50))
    days = [datetime(2024, 1, 5) + timedelta(int(k)) for k in np.cumsum(random.integers(1, 3, length))]
    columns = [np.linspace(0, random.uniform(8, 15), length) + random.normal(0, 0.08, length) for _ in range(count)]
    breach = length - int(random.integers(1, 5))
    columns[0][breach:] += random.uniform(25, 60)
    sign = random.choice([-1, 1])
    names = [name, *(f"P{k}" for k in range(1, count))]
    return Book(names, ["mm"] * count, days, [(sign * c).round(2).tolist() for c in columns], breach)


def written(book, layout, path):
    headings = [f"{name} ({unit})" if unit else name for name, unit in zip(book.names, book.units, strict=True)]
    records = [list(record) for record in zip(book.days, *book.columns, strict=True)]
    if layout == "long":
        rows = [
            ["Date", "Point", "Value"],
            *([r[0], h, v] for r in records for h, v in zip(headings, r[1:], strict=True)),
        ]
    elif layout == "across":
        rows = [list(line) for line in zip(["Point", *headings], *records, strict=True)]
    else:
        rows = [["Date", *headings], *(records[::-1] if layout == "newest first" else records)]
        if book.notes and layout == "down":
            notes = ["Event", *[None] * len(records)]
            notes[-min(3, len(records)) :] = book.notes[: len(records)]
            rows = [[note, *row] for note, row in zip(notes, rows, strict=True)]
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    else:
        workbook = openpyxl.Workbook()
        workbook.active.title = book.sheet
        for row in rows:
            workbook.active.append(row)
        workbook.save(path)
    return [path]


@settings(max_examples=300)
@given(
    seed=st.integers(0, 10**6),
    name=st.sampled_from(NAMES),
    count=st.integers(2, 9),
    layout=st.sampled_from(["down", "newest first", "across", "long"]),
    suffix=st.sampled_from([".csv", ".xlsx"]),
    limits=st.sampled_from(LIMITS),
    way=st.sampled_from(["bare", "whole workbook", "new rows"]),
    spoilers=st.lists(st.sampled_from(SPOILERS), max_size=2, unique=True),
    update_spoilers=st.lists(st.sampled_from(UPDATE_SPOILERS), max_size=2, unique=True),
    answer=st.sampled_from([Answer.LEAVE_OUT, None]),
)
def test_a_planted_breach_is_never_normal(
    seed, name, count, layout, suffix, limits, way, spoilers, update_spoilers, answer
):
    book = planted(seed, name, count)
    known = book.breach - 4
    earlier = book.part(slice(known))
    book = replace(book.part(slice(known, None)), breach=4) if way == "new rows" else book
    for spoil in spoilers + (update_spoilers if way != "bare" else []):
        spoil(book := replace(book, names=list(book.names), units=list(book.units)))
    checks = Checks(limits=limits | {name: Limits(rate=500)})
    with TemporaryDirectory() as folder:
        latest = written(book, layout, Path(folder, f"april{suffix}"))
        project = open_project(latest if way == "bare" else written(earlier, layout, Path(folder, f"march{suffix}")))[0]
        project = replace(project, site=replace(project.site, kind=Kind.PIT), checks=checks)
        if way != "bare":
            project = project.with_overview(check(project.site, checks))
            plan = plan_update(project, latest)
            if any(answer is None or question.doubt == "measure" for question in plan.questions):
                with pytest.raises(CrestlineError):
                    apply(project, plan, accept_changes=True)
                return
            answers = {question.series_id: answer for question in plan.questions}
            project = apply(project, compare(project.site, plan.incoming, answers), accept_changes=True)
        ProjectFile(Path(folder, "site.crestline")).save(project)
        project = ProjectFile(Path(folder, "site.crestline")).load()
    overview = project.with_overview(check(project.site, checks)).overview
    (status,) = [a.status for a in overview.assessments if plain_name(a.label) == plain_name(name)]
    assert status != "normal"
