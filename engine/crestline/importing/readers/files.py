"""Paths into grids."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from struct import error as StructError
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing.grid import EXCEL_EPOCH, Grid
from crestline.importing.readers import limits
from crestline.settings.mapping import Mapping
from crestline.site import Source

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv", ".txt", ".dat")


@dataclass(frozen=True, eq=False)
class Page:
    """One sheet of a workbook, or a whole text file, as it was saved."""

    source: Source
    grid: Grid
    epoch: float = EXCEL_EPOCH  # the workbook's serial number 0, in days since 1970
    hidden: bool = False


@dataclass(frozen=True)
class Listing:
    files: dict[Path, str]  # each once, with its name; where names collide, with the folders that tell them apart
    passed_over: tuple[str, ...] = ()  # the other files of the folders


def list_files(paths: Sequence[Path]) -> Listing:
    files: dict[Path, None] = {}
    for path in paths:
        found = sorted(filter(_wanted, path.rglob("*"))) if path.is_dir() else [path]
        if not found:
            raise CrestlineError(msg("The folder {folder} holds no workbook or text table.", folder=path))
        files |= dict.fromkeys(file.resolve() for file in found)
    if not files:
        raise CrestlineError(msg("No file was given."))
    depth = 1
    while len({file.parts[-depth:] for file in files}) < len(files):
        depth += 1
    return Listing({file: "/".join(file.parts[-depth:]) for file in files})


def _wanted(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(("~$", ".")) and path.is_file()


def read_pages(path: Path, file: str, mapping: Mapping) -> Iterator[Page]:
    """The content decides the format: loggers write text into files named .xls."""
    try:
        limits.check_bytes(file, path.stat().st_size, limits.FILE_BYTES)
        data = path.read_bytes()
    except FileNotFoundError:
        raise CrestlineError(msg("There is no file {file}.", file=path)) from None
    except OSError as error:
        raise CrestlineError(msg("{file} cannot be opened: {cause}.", file=path, cause=error.strerror)) from None
    if not data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\t\0", b"\t\2", b"\t\4", b"\t\x08")):
        from crestline.importing.readers.delimited import read_delimited

        yield Page(Source(file), read_delimited(file, data, mapping.decimal_comma))
        return

    from python_calamine import CalamineError
    from xlrd import XLRDError
    from xlrd.compdoc import CompDocError

    from crestline.importing.readers.workbooks import read_xls, read_zipped

    damage = (BadZipFile, zlib.error, ParseError, CalamineError, XLRDError, CompDocError, StructError, EOFError)
    try:
        for sheet, grid, epoch in (read_zipped if data.startswith(b"PK") else read_xls)(file, data):
            yield Page(Source(file, sheet), grid, epoch)
    except (*damage, LookupError, ValueError, AssertionError, RuntimeError, OSError) as error:
        raise CrestlineError(
            msg(
                "{file} is damaged, protected by a password or not a workbook ({cause}). "
                "Open it in a spreadsheet program and save a copy.",
                file=file,
                cause=error,
            )
        ) from None
