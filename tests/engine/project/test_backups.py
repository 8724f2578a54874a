"""A project keeps dated copies of itself, and names the newest when it is damaged."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest

from crestline.project.backups import back_up, backups_of
from crestline.project.contents import Project
from crestline.project.store import Damaged, ProjectFile
from engine.sites import pit_of, series


def with_readings(count):
    return Project(site=pit_of(series(range(count))))


def test_the_first_save_of_a_day_keeps_what_was_there_and_damage_names_it(tmp_path):
    file = ProjectFile(tmp_path / "[1] 大坝.crestline")
    for count in (3, 4, 5):
        file.save(with_readings(count))
    file.path.write_bytes(file.path.read_bytes()[:100] + bytes(50_000))
    with pytest.raises(Damaged, match=f"backup is .*{date.today()}") as raised:
        ProjectFile(file.path).load()
    assert len(ProjectFile(raised.value.backup).load().site.points[0].readings) == 3


def test_the_five_newest_are_kept(tmp_path):
    ProjectFile(path := tmp_path / "a.crestline").save(with_readings(3))
    with closing(sqlite3.connect(path)) as database:
        for day in range(1, 9):
            back_up(path, database, date(2024, 5, day))
    assert [backup.stem for backup in backups_of(path)] == [f"2024-05-0{day}" for day in (8, 7, 6, 5, 4)]


def test_a_backup_that_cannot_be_made_does_not_stop_the_save(tmp_path):
    (tmp_path / "a.crestline-backups").write_text("in the way")
    file = ProjectFile(tmp_path / "a.crestline")
    file.save(with_readings(3))
    file.save(with_readings(4))
    assert len(ProjectFile(file.path).load().site.points[0].readings) == 4
