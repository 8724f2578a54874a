"""Writing files so that a failure leaves the old one whole."""

import errno
import os
import re
import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crestline.errors import CrestlineError
from crestline.i18n import Message, msg

_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)
LONGEST_NAME = 60  # characters: at four bytes each, a suffix still fits into 255 bytes


def _cause(error: OSError) -> Message:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return msg("the disk is full")
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return msg("its folder does not exist")
    if isinstance(error, IsADirectoryError):
        return msg("a folder has that name")
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return msg("it is open in another program, such as Excel or Word, or the place is read-only")
    return msg("{cause}", cause=error.strerror or error)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of the disk into a message about `path`."""
    try:
        yield
    except OSError as error:
        raise CrestlineError(
            msg("Cannot write {path}: {cause}. Nothing there was changed.", path=path, cause=_cause(error))
        ) from None


def _draft(path: Path) -> Path:
    return path.parent / f".crestline-{secrets.token_hex(4)}{path.suffix}"


def check_suffix(path: Path, suffixes: Collection[str]) -> None:
    if path.suffix.lower() not in suffixes:
        text = msg("The name {name} must end in one of {suffixes}.", name=path.name, suffixes=", ".join(suffixes))
        raise CrestlineError(text)


def check_writable(path: Path) -> None:
    """Fail now rather than after a long job."""
    with explained(path):
        draft = _draft(path)
        draft.touch(exist_ok=False)
        draft.unlink()
        if path.exists():
            path.open("r+b").close()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty file beside `path`, with the same suffix, which takes its place if the block succeeds."""
    draft = _draft(path)
    try:
        with explained(path):
            draft.touch(exist_ok=False)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def make_folder(folder: Path) -> None:
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)


def safe_name(text: str) -> str:
    """A file name that stays inside its folder on Windows and Linux alike."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f\x7f]', "_", text)[:LONGEST_NAME].strip(" .") or "_"
    return f"_{name}" if _RESERVED.match(name) else name


def safe_names(texts: Iterable[str]) -> list[str]:
    """`safe_name` of each, numbered where two would be one file on a disk that ignores case."""
    names: dict[str, str] = {}
    for text in texts:
        name = base = safe_name(text)
        number = 1
        while name.casefold() in names:
            number += 1
            name = f"{base} ({number})"
        names[name.casefold()] = name
    return list(names.values())
