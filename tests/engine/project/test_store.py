import shutil
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pytest

from benchmarks.kills import survive_kills
from crestline.errors import CrestlineError
from crestline.evaluation.results import Mode
from crestline.monitoring.results import Status
from crestline.project import store
from crestline.project.contents import Project
from crestline.project.schema import codec
from crestline.project.store import ChangedElsewhere, ProjectFile
from engine.project.make_stored_project import whole_project
from engine.sites import assert_same, pit_of, series

STORED = Path(__file__).with_name("format-1.crestline")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(STORED, tmp_path / "大坝 #1 %20.crestline"))


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement, values).fetchall()


def large(project):
    return project.with_site(pit_of(series(np.random.default_rng(0).random(50_000))))


def test_everything_comes_back_with_the_same_numbers(path):
    project = whole_project()
    ProjectFile(path).save(project)
    assert_same(ProjectFile(path).load(), project)


def test_a_stored_file_of_format_1_opens_whole_and_unchanged(path):
    project = ProjectFile(path).load()
    assert path.read_bytes() == STORED.read_bytes()
    (point,), (result,) = project.site.points, project.runs[0].results
    assert (point.label, len(point.readings), point.readings.values[-1]) == ("测点1", 51, 40)
    assert (result.n_excluded, result.n_resets) == (2, 1)
    assert result.models["auto"].curves[Mode.LONG_RANGE].test.rmse == 10.407078319420219
    assert project.forecasts[0].predicted[-1] == 13.493069219547195
    assert (project.overview.assessments[0].status, project.episodes[0].start) == (Status.ALARM, datetime(2020, 1, 5))
    assert project.checks.reference_until == date(2019, 1, 5)
    assert project.sheets[0].text(0, 2) == "测点1" and project.skipped[0].text == "#N/A"
    assert "fog" in str(project.site.log[1].text)


def test_saving_again_keeps_what_is_unchanged_and_frees_what_is_gone(path):
    file = ProjectFile(path)
    project, size = file.load(), path.stat().st_size
    file.save(large(project))
    assert_same(ProjectFile(path).load().runs, project.runs)
    file.save(project)
    assert_same(ProjectFile(path).load(), project)
    assert path.stat().st_size < 1.5 * size


def test_a_second_instance_cannot_overwrite_the_firsts_save(path):
    first, second = ProjectFile(path), ProjectFile(path)
    mine, theirs = replace(first.load(), episodes=()), second.load()
    first.save(mine)
    with pytest.raises(ChangedElsewhere):
        second.save(replace(theirs, runs=()))
    assert_same(second.load(), mine)
    second.save(theirs)


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])


def foreign(path):
    path.unlink()
    sql(path, "CREATE TABLE t (x)")


DAMAGE = {
    "empty": (lambda path: cut(path, 0), "not a Crestline project"),
    "header only": (lambda path: cut(path, 100), "damaged"),
    "truncated": (lambda path: cut(path, path.stat().st_size // 2), "damaged"),
    "text": (lambda path: path.write_text("date,level\n" * 200), "damaged"),
    "another database": (foreign, "not a Crestline project"),
    "newer": (lambda path: sql(path, f"PRAGMA user_version = {store.FORMAT + 1}"), "newer Crestline"),
    "piece missing": (lambda path: sql(path, "DELETE FROM pieces WHERE rowid = 2"), "damaged"),
    "piece altered": (lambda path: sql(path, "UPDATE pieces SET data = ?", zlib.compress(b"0" * 99)), "damaged"),
    "no head": (lambda path: sql(path, "DELETE FROM head"), "damaged"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_or_newer_file_is_named_and_left_untouched(path, name):
    damage, words = DAMAGE[name]
    damage(path)
    before = path.read_bytes()
    with pytest.raises(CrestlineError, match=words) as refusal:
        ProjectFile(path).load()
    assert path.name in str(refusal.value)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("name", ["text", "another database", "newer", "no head"])
def test_a_file_that_changed_under_an_open_project_is_not_saved_into(path, name):
    file = ProjectFile(path)
    project = file.load()
    DAMAGE[name][0](path)
    before = path.read_bytes()
    with pytest.raises(CrestlineError):
        file.save(project)
    assert path.read_bytes() == before


def test_a_flipped_byte_never_gives_other_numbers(path):
    good, data, refused = ProjectFile(path).load(), path.read_bytes(), 0
    for place in [*range(16, 108, 4), *np.random.default_rng(0).integers(0, len(data), 60)]:
        path.write_bytes(data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :])
        try:
            assert_same(ProjectFile(path).load(), good)
        except CrestlineError:
            refused += 1
    assert refused > 20


def test_only_listed_types_are_built():
    text = b'{"Path":{}}'
    with pytest.raises(KeyError):
        codec.decode(len(text).to_bytes(8, "little") + text, print)


@pytest.mark.parametrize("loaded", [True, False], ids=["save", "save as"])
def test_a_full_disk_leaves_the_last_good_state(path, monkeypatch, loaded):
    file, project, connect = ProjectFile(path), ProjectFile(path).load(), sqlite3.connect
    if loaded:
        file.load()

    def cramped(*args, **options):
        database = connect(*args, **options)
        database.execute(f"PRAGMA max_page_count = {STORED.stat().st_size // 4096 + 5}")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(CrestlineError, match="disk is full"):
            file.save(large(project))
    assert_same(ProjectFile(path).load(), project)
    assert [file for file in path.parent.iterdir() if file.is_file()] == [path]
    file.save(large(project))
    assert_same(ProjectFile(path).load(), large(project))


def crash_while_saving(path):
    """Leave the file half overwritten, beside the journal that can restore it."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("PRAGMA cache_size = 1")
        database.execute("BEGIN")
        database.execute("UPDATE pieces SET data = randomblob(50000)")
        files = {file: file.read_bytes() for file in path.parent.iterdir()}
    for file, data in files.items():
        file.write_bytes(data)
    assert len(files) == 2


def test_a_failed_save_as_leaves_a_crashed_project_whole(path, monkeypatch):
    project = ProjectFile(path).load()
    crash_while_saving(path)

    def refuse(*_):
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        with pytest.raises(CrestlineError, match="Nothing there was changed"):
            ProjectFile(path).save(large(project))
    assert_same(ProjectFile(path).load(), project)


def test_a_crashed_projects_journal_is_not_played_into_its_successor(path):
    project = large(ProjectFile(path).load())
    crash_while_saving(path)
    ProjectFile(path).save(project)
    assert_same(ProjectFile(path).load(), project)


def test_a_missing_file_or_folder_is_named(tmp_path):
    with pytest.raises(CrestlineError, match="no project"):
        ProjectFile(tmp_path / "a.crestline").load()
    with pytest.raises(CrestlineError, match="folder does not exist"):
        ProjectFile(tmp_path / "no" / "a.crestline").save(Project(site=pit_of()))
    assert not list(tmp_path.iterdir())


def test_kills_lose_no_accepted_reading(tmp_path):
    assert survive_kills(tmp_path, 3)["rounds kept"] >= 3
