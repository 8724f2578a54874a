"""The .crestline file: compressed pieces in SQLite, named by their checksums. A save is one transaction."""

import hashlib
import secrets
import sqlite3
import struct
import zlib
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from weakref import WeakKeyDictionary

from crestline.errors import CrestlineError
from crestline.files import replacing
from crestline.i18n import msg
from crestline.project.backups import back_up, backups_of
from crestline.project.contents import Project
from crestline.project.schema import FORMAT
from crestline.project.schema.codec import decode, encode

SUFFIX = ".crestline"
APPLICATION_ID = 0x43524553  # "CRES"
LARGEST_PIECE = 2**31  # bytes, unpacked
DIGEST_LENGTH = 32  # hexadecimal digits of a SHA-256
LOCK_TIMEOUT = 20  # seconds to wait for another program's save
# What reading a damaged or foreign file may raise.
_DAMAGE = (sqlite3.Error, zlib.error, struct.error, ValueError, TypeError, LookupError, AttributeError, RecursionError)
_SCHEMA = f"""
    PRAGMA auto_vacuum = FULL;  -- has no effect once anything is written
    PRAGMA application_id = {APPLICATION_ID};
    CREATE TABLE pieces (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE head (revision TEXT NOT NULL, digest TEXT NOT NULL);
    INSERT INTO head VALUES ('', '');
"""


class ChangedElsewhere(CrestlineError):
    """Another program saved the project since this one read it."""


class Damaged(CrestlineError):
    def __init__(self, path: Path) -> None:
        self.backup = next(iter(backups_of(path)), None)
        text = msg("{name} is damaged, or is not a project. It was left untouched.", name=path.name)
        super().__init__(
            msg("{text} Its newest backup is {backup}.", text=text, backup=self.backup) if self.backup else text
        )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:DIGEST_LENGTH]


def _connect(path: Path) -> "closing[sqlite3.Connection]":
    connection = sqlite3.connect(path, timeout=LOCK_TIMEOUT, isolation_level=None)
    connection.execute("PRAGMA trusted_schema = OFF")
    return closing(connection)


def _pragma(database: sqlite3.Connection, name: str) -> int:
    (value,) = database.execute(f"PRAGMA {name}").fetchone()
    return int(value)


class ProjectFile:
    """One program's hold on a project file. It keeps no lock: a save fails if another program saved first."""

    def __init__(self, path: Path) -> None:
        self.path = Path(path).absolute()
        self._revision: str | None = None
        # For each piece that was read or written, its digest and the pieces within it, so that it is encoded once.
        self._known: WeakKeyDictionary[object, tuple[str, list[object]]] = WeakKeyDictionary()

    def load(self) -> Project:
        name = self.path.name
        if not self.path.is_file():
            raise CrestlineError(msg("There is no project {name}.", name=self.path))
        try:
            with _connect(self.path) as database:
                database.execute("BEGIN")
                if _pragma(database, "application_id") != APPLICATION_ID:
                    raise CrestlineError(msg("{name} is not a Crestline project. It was left untouched.", name=name))
                file_format = _pragma(database, "user_version")
                if file_format > FORMAT:
                    raise CrestlineError(
                        msg("{name} was saved by a newer Crestline, which is needed to open it.", name=name)
                    )
                if database.execute("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')").fetchone():
                    raise ValueError
                revision, digest = database.execute("SELECT revision, digest FROM head").fetchone()
                project = self._fetch(database, file_format, digest, {})
                if not isinstance(project, Project):
                    raise ValueError
        except sqlite3.OperationalError as error:
            raise CrestlineError(
                msg("Cannot read {name}: {cause}. It was left untouched.", name=name, cause=error)
            ) from None
        except _DAMAGE:
            raise Damaged(self.path) from None
        self._revision = revision
        return project

    def _fetch(self, database: sqlite3.Connection, file_format: int, digest: str, built: dict[str, object]) -> object:
        if digest not in built:
            (packed,) = database.execute("SELECT data FROM pieces WHERE digest = ?", [digest]).fetchone()
            data = zlib.decompressobj().decompress(packed, LARGEST_PIECE)
            inner = []
            if _digest(data) != digest:
                raise ValueError

            def fetch(name: str) -> object:
                inner.append(self._fetch(database, file_format, name, built))
                return inner[-1]

            built[digest] = decode(data, fetch, file_format)
            if file_format == FORMAT:  # the first save writes every piece of an older format anew
                self._known[built[digest]] = digest, inner
        return built[digest]

    def save(self, project: Project) -> None:
        """Write what has changed. A file that was not loaded through this object is replaced whole."""
        try:
            if self._revision is not None and self.path.exists():
                with _connect(self.path) as database:
                    with suppress(CrestlineError, OSError, sqlite3.Error):  # no room for a backup must not stop a save
                        back_up(self.path, database, date.today())
                    self._revision = self._write(database, project, self._revision)
                return
            with replacing(self.path) as draft:
                with _connect(draft) as database:
                    database.executescript(_SCHEMA)
                    revision = self._write(database, project, "")
                self._settle_journal()
            self._revision = revision
        except sqlite3.Error as error:
            cause = msg("the disk is full") if error.sqlite_errorcode == sqlite3.SQLITE_FULL else error
            text = msg(
                "Cannot save {name}: {cause}. It still holds the last saved state.", name=self.path.name, cause=cause
            )
            raise CrestlineError(text) from None

    def _settle_journal(self) -> None:
        """Undo a save that a crash cut short, so that the old file is whole without its journal.

        A journal that stayed would be played into the file that takes the old one's place.
        """
        journal = self.path.with_name(f"{self.path.name}-journal")
        if journal.exists() and self.path.exists():
            try:
                with _connect(self.path) as database:
                    database.execute("BEGIN IMMEDIATE")  # SQLite rolls back, or waits for a program that is saving
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                pass  # the old file is no database, so it has no use for a journal
        journal.unlink(missing_ok=True)

    def _write(self, database: sqlite3.Connection, project: Project, expected: str) -> str:
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute("BEGIN IMMEDIATE")
        newer = _pragma(database, "user_version") > FORMAT
        if newer or database.execute("SELECT revision FROM head").fetchone() != (expected,):
            text = msg(
                "Another program has saved {name} since it was opened here, so it was not overwritten. "
                "Save your work under another name.",
                name=self.path.name,
            )
            raise ChangedElsewhere(text)
        stored = {digest for (digest,) in database.execute("SELECT digest FROM pieces")}
        live = set()

        def store(piece: object) -> str:
            digest, inner = self._known.get(piece, ("", []))
            if digest in stored:
                for part in inner:
                    store(part)
            else:
                inner = []

                def store_inner(part: object) -> str:
                    inner.append(part)
                    return store(part)

                data = encode(piece, store_inner)
                digest = _digest(data)
                if digest not in stored:
                    database.execute(
                        "INSERT INTO pieces VALUES (?, ?)", [digest, zlib.compress(data, zlib.Z_BEST_SPEED)]
                    )
                    stored.add(digest)
                self._known[piece] = digest, inner
            live.add(digest)
            return digest

        revision = secrets.token_hex(8)
        database.execute("UPDATE head SET revision = ?, digest = ?", [revision, store(project)])
        database.executemany("DELETE FROM pieces WHERE digest = ?", [(digest,) for digest in stored - live])
        database.execute(f"PRAGMA user_version = {FORMAT}")
        database.execute("COMMIT")
        return revision
