"""The register, derived points and corrected readings."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from crestline.analysis.checking import check
from crestline.errors import CrestlineError
from crestline.i18n import speaking, tr
from crestline.monitoring.results import Handling, Status
from crestline.presentation.readings import readings_table
from crestline.presentation.register import register_entries
from crestline.project import edits, rounds
from crestline.project.contents import Project
from crestline.project.register import Entry, entered
from crestline.project.store import ProjectFile
from crestline.project.undo import UndoHistory
from crestline.settings.checks import Checks, Limits
from engine.sites import pit_of, series

SITE = pit_of(series([1.0, 2, 4, 5], name="A"), series([1.0, 1, 1, 2], name="B [2]"))
TIMES = SITE.points[0].readings.times.tolist()
LIMITED = Checks(limits={"*": Limits(size=10, unit="mm")})


def checked(project):
    return project.with_overview(check(project.site, project.checks))


def status(project, name):
    return next(one.status for one in checked(project).overview.assessments if one.label == name)


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("[A] - [B [2]]", [0, 1, 3, 3]),
        ("=（【A】−1）÷2", [0, 0.5, 1.5, 2]),
        ("(first([A]) - [A]) * 1000", [0, -1000, -3000, -4000]),
        ("-[A]^2 + max([B [2]], 1.5)", [0.5, -2.5, -14.5, -23]),
        ("1 / ([A] - 2)", [-1, 0.5, 1 / 3]),
    ],
)
def test_a_formula_gives_the_values_worked_out_by_hand(formula, values):
    assert edits.derive(SITE, "D", formula).point("D").readings.values == pytest.approx(values)


@pytest.mark.parametrize(
    "formula",
    [
        "[A] + __import__('os').getpid()",
        "[A].__class__",
        "[A] + (lambda: 1)()",
        "[A] if 1 else 2",
        "[A] + 'text'",
        "[A] + open(1)",
        "[A] + [7]",
        "[A] + 9^9^9^9",
        "[A]" + "+1" * 300,
        "(" * 190 + "[A]",
        "3",
    ],
)
def test_a_formula_runs_no_code(formula):
    with pytest.raises(CrestlineError):
        edits.derive(SITE, "D", formula)


def test_a_derived_point_follows_its_sources_and_is_never_normal_on_half_a_round():
    site = edits.derive(edits.derive(SITE, "D", "[A] - [B [2]]"), "E", "2 * [D]")
    site = edits.correct(site, "A", TIMES[1], 3, "typo")
    site = edits.exclude(site, "B [2]", TIMES[2], TIMES[2], "fog")
    assert site.point("E").readings.values.tolist() == [0, 4, 6]
    later = TIMES[-1] + timedelta(days=1)
    half = rounds.enter(site, later, {"A": 6})
    assert status(Project(site=half, checks=LIMITED), "E") == Status.NOT_ASSESSED
    assert status(Project(site=rounds.enter(half, later, {"B [2]": 0}), checks=LIMITED), "E") == Status.ALARM
    with pytest.raises(CrestlineError, match="E is derived from D"):
        edits.remove_derived(site, "D")
    with pytest.raises(CrestlineError, match="its own point"):
        entered(Project(site=site), [Entry("D", "formula", "[E] + 1")])


def test_a_corrected_typo_keeps_its_raw_value_and_closes_its_alarm(tmp_path):
    typed = TIMES[-1] + timedelta(days=1)
    project = checked(Project(site=rounds.enter(SITE, typed, {"A": 55, "B [2]": 30}), checks=LIMITED))
    project = checked(project.with_site(edits.correct(project.site, "A", typed, 5.5, "point dropped")))
    ProjectFile(tmp_path / "a.crestline").save(project)
    project = ProjectFile(tmp_path / "a.crestline").load()
    point = project.site.point("A")
    assert (point.readings.values[-1], project.site.accepted(point).values[-1]) == (55, 5.5)
    by_point = {episode.point_id: episode for episode in project.episodes}
    assert (by_point["A"].handling, by_point["B [2]"].handling) == (Handling.CLOSED, Handling.OPEN)
    assert "point dropped" in by_point["A"].signatures[-1].note
    assert readings_table(project.site, [point], None, None).rows[0][1].endswith("*")


def test_limits_in_the_register_are_checked_and_can_be_undone():
    before = Project(site=SITE, checks=LIMITED)
    after = entered(before, [Entry("A", "size", "４.５")])
    assert [entry["size"] for entry in register_entries(after.site, after.checks)] == [4.5, 10]
    assert (status(before, "A"), status(after, "A")) == (Status.NORMAL, Status.ALARM)
    history = UndoHistory()
    history.record(before, after)
    undone = history.undo(after)
    assert (undone.checks, history.redo(undone).checks) == (before.checks, after.checks)


def test_one_refused_entry_names_its_point_and_makes_no_change():
    with pytest.raises(CrestlineError, match=r"B \[2\]: high is not a number"):
        entered(Project(site=SITE), [Entry("A", "elevation", "120"), Entry("B [2]", "elevation", "high")])


def test_a_destroyed_instrument_is_not_normal():
    with speaking("zh"):
        destroyed = tr("Destroyed")
    entries = [Entry("A", "state", destroyed), Entry("A", "since", str(TIMES[-1].date()))]
    assert status(entered(Project(site=SITE, checks=LIMITED), entries), "A") == Status.NOT_ASSESSED


def test_a_correction_lapses_when_the_workbook_changes_the_reading():
    site = edits.correct(SITE, "A", TIMES[1], 3, "typo")
    point = site.points[0]
    changed = replace(point, readings=replace(point.readings, values=np.array([1, 2.5, 4, 5])))
    assert replace(site, points=(changed,)).accepted(changed).values[1] == 2.5
