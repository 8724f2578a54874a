"""Undo and redo, and checking again after new readings."""

from dataclasses import replace
from datetime import datetime

from crestline.analysis.checking import check
from crestline.project import edits
from crestline.project.contents import Project
from crestline.project.rechecking import is_overtaken, take_in
from crestline.project.undo import UndoHistory
from crestline.settings.checks import Checks, Limits
from crestline.settings.mapping import Mapping
from crestline.settings.recipe import Recipe
from engine.sites import pit_of, series

LIMITED = Checks(limits={"*": Limits(size=30, unit="mm")})


def project_of(*values, **parts):
    return Project(site=pit_of(series(values)), **parts)


def accepted(project):
    return project.site.accepted(project.site.points[0]).values.tolist()


def excluding(history, project, day):
    time = datetime(2024, 5, day)
    changed = project.with_site(edits.exclude(project.site, "P", time, time, "Knocked"))
    history.record(project, changed)
    return changed


def test_changes_are_undone_and_redone_in_order_and_the_log_only_grows():
    history = UndoHistory()
    project = excluding(history, excluding(history, project_of(1, 2, 3), 1), 2)
    seen = []
    for step in (history.undo, history.undo, history.redo, history.redo):
        project = step(project)
        seen.append((accepted(project), history.can_undo, history.can_redo))
    assert seen == [([2, 3], True, True), ([1, 2, 3], False, True), ([2, 3], True, True), ([3], True, False)]
    notes = [str(entry.text) for entry in project.site.log[2:]]
    assert notes == ["The last change was undone."] * 2 + ["The undone change was made again."] * 2


def test_only_a_change_of_the_site_is_a_step_and_it_ends_redo():
    history = UndoHistory()
    project = history.undo(excluding(history, project_of(1, 2, 3), 1))
    history.record(project, replace(project, checks=LIMITED))
    assert history.can_redo and not history.can_undo
    excluding(history, project, 2)
    assert not history.can_redo


def test_undo_restores_the_mapping_and_keeps_settings_and_alarms():
    history = UndoHistory()
    before = project_of(0, 10)
    after = project_of(0, 10, 40, mapping=Mapping(day_first=True))
    history.record(before, after)
    undone = history.undo(replace(after, checks=LIMITED).with_overview(check(after.site, LIMITED)))
    assert accepted(undone) == [0, 10]
    assert undone.mapping == Mapping()
    assert undone.checks == LIMITED
    assert [episode.peak for episode in undone.episodes] == [40]
    assert undone.overview is None


def test_the_oldest_steps_are_forgotten():
    history = UndoHistory()
    for value in range(60):
        history.record(project_of(value), project_of(value + 1))
    project = project_of(60)
    while history.can_undo:
        project = history.undo(project)
    assert accepted(project) == [10]


def test_new_readings_keep_the_settings_chosen_meanwhile():
    project = take_in(project_of(1, 2, recipe=Recipe(seed=7)), project_of(1, 2, 3))
    assert accepted(project) == [1, 2, 3]
    assert project.recipe.seed == 7
    assert project.unjudged == {"P": datetime(2024, 5, 3)}


def test_a_check_is_overtaken_by_new_readings_or_limits_alone():
    project = project_of(1, 2)
    assert is_overtaken(project, project_of(1, 2, 3))
    assert is_overtaken(project, replace(project, checks=LIMITED))
    assert not is_overtaken(project, replace(project, recipe=Recipe(seed=7)))
