"""Dated copies of a project, in a folder beside it."""

import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from crestline.files import make_folder, replacing

KEPT = 5
_DATED = "????-??-??"


def _folder(project: Path) -> Path:
    return project.with_name(f"{project.name}-backups")


def backups_of(project: Path) -> list[Path]:
    """The newest first."""
    return sorted(_folder(project).glob(f"{_DATED}{project.suffix}"), reverse=True)


def back_up(project: Path, database: sqlite3.Connection, today: date) -> None:
    """Once a day. SQLite makes the copy, so that it is whole even while another program saves."""
    backup = _folder(project) / f"{today}{project.suffix}"
    if backup.exists():
        return
    make_folder(backup.parent)
    with replacing(backup) as draft, closing(sqlite3.connect(draft)) as copy:
        database.backup(copy)
    for old in backups_of(project)[KEPT:]:
        old.unlink(missing_ok=True)
