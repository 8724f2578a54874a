"""Paths into grids."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from struct import error as StructError
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing import limits
from crestline.importing.grid import EXCEL_EPOCH, Grid
from crestline.site import Source

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv", ".txt", ".dat")


def list_files(paths: Sequence[Path]) -> dict[Path, str]:
    """Each file once, with its name; where names collide, with as much of its folder as tells them apart."""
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
    return {file: "/".join(file.parts[-depth:]) for file in files}


def _wanted(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(("~$", ".")) and path.is_file()


def read_grids(path: Path, file: str, decimal_comma: bool | None) -> Iterator[tuple[Source, Grid, float]]:
    """Each sheet with its epoch. The content decides the format: loggers write text into files named .xls."""
    try:
        limits.check_bytes(file, path.stat().st_size, limits.FILE_BYTES)
        data = path.read_bytes()
    except FileNotFoundError:
        raise CrestlineError(msg("There is no file {file}.", file=path)) from None
    except OSError as error:
        raise CrestlineError(msg("{file} cannot be opened: {cause}.", file=path, cause=error.strerror)) from None
    if not data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\t\0", b"\t\2", b"\t\4", b"\t\x08")):
        from crestline.importing.delimited import read_delimited

        yield Source(file), read_delimited(file, data, decimal_comma), EXCEL_EPOCH
        return

    from python_calamine import CalamineError
    from xlrd import XLRDError
    from xlrd.compdoc import CompDocError

    from crestline.importing.workbooks import read_xls, read_zipped

    damage = (BadZipFile, zlib.error, ParseError, CalamineError, XLRDError, CompDocError, StructError, EOFError)
    try:
        for sheet, grid, epoch in (read_zipped if data.startswith(b"PK") else read_xls)(file, data):
            yield Source(file, sheet), grid, epoch
    except (*damage, LookupError, ValueError, AssertionError, RuntimeError, OSError) as error:
        raise CrestlineError(
            msg(
                "{file} is damaged, protected by a password or not a workbook ({cause}). "
                "Open it in a spreadsheet program and save a copy.",
                file=file,
                cause=error,
            )
        ) from None
