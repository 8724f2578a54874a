"""A look inside a zipped workbook before it is loaded.

The reader allocates the whole rectangle that a sheet spans, and takes a formula with no stored value for a blank.
"""

import io
import re
from dataclasses import dataclass
from functools import cache
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np

from crestline.arrays import Ints
from crestline.importing.grid import Box, letters
from crestline.importing.readers import limits
from crestline.importing.readers.extents import ods_merges, pieces, xlsb_cells
from crestline.importing.readers.styles import reworded_styles
from crestline.site import Source

_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_CELL = rb'<(?:\w+:)?c(?: [^>]*?)?? r="([A-Z]+)(\d+)"[^>]*(?<!/)>'
_FILLED = re.compile(_CELL + rb"(?!</)")
_ROW = re.compile(rb'row r="(\d+)')
_UNSAVED = re.compile(rb"(?:</f>|<f [^>]*/>)(?:<v ?/>|<v></v>)?</c>")
_1904 = {
    "xl/workbook.xml": rb"date1904=.(?:1|true)",
    "xl/workbook.bin": rb"\x99\x01[\x0c-\x7f][%b]" % b"".join(rb"\x%02x" % n for n in range(1, 256, 2)),
    "content.xml": rb'null-date [^>]*date-value="1904',
}
_BYTES_PER_CELL = 20  # a sheet with less XML than this for each cell of its rectangle is mostly empty
_SMALL = 1_000_000  # cells of a rectangle that is cheap however empty
_STRAYS = 100  # more cells than these are data, however far off
_FAR = (2000, 200)  # empty rows or columns before a stray cell


Place = tuple[int, int]  # row and column, from 0


@dataclass(frozen=True)
class Oddities:
    """What the reader would miss on a sheet."""

    unsaved: tuple[Place, ...] = ()
    strays: tuple[Place, ...] = ()
    merges: tuple[Box, ...] | None = None  # None where the reader is to load them


def vetted(file: str, data: bytes) -> tuple[bytes, dict[str, Oddities]]:
    """The workbook without stray cells and misleading styles, and what is odd on each sheet."""
    with ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(file, sum(part.file_size for part in archive.infolist()), limits.UNPACKED_BYTES)
        if "content.xml" in archive.namelist():
            return data, {name: Oddities(merges=tuple(boxes)) for name, boxes in ods_merges(file, archive).items()}
        replaced = reworded_styles(archive)
        oddities = {}
        if "xl/workbook.bin" in archive.namelist():
            limits.check_cells(file, xlsb_cells(archive))
        else:
            parts = _sheet_parts(archive)
            stated = {name: _stated(archive, part) for name, part in parts.items()}
            limits.check_cells(file, sum(rows * columns for rows, columns in stated.values()))
            for name, part in parts.items():
                oddities[name] = _scan(archive, part, stated[name], Source(file, name))
                if strays := oddities[name].strays:
                    replaced[part] = _without(archive.read(part), set(strays))
        return _copy(archive, replaced) if replaced else data, oddities


def counts_from_1904(data: bytes) -> bool:
    with ZipFile(io.BytesIO(data)) as archive:
        for part in _1904.keys() & archive.namelist():
            with archive.open(part) as stream:
                return bool(re.search(_1904[part], stream.read(2**20)))
    return False


def _sheet_parts(archive: ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links}
    parts = {part.lower(): part for part in archive.namelist()}
    return {
        sheet.get("name", ""): parts[targets[value].lower()]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and value
    }


@cache
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _stated(archive: ZipFile, part: str) -> tuple[int, int]:
    """The rows and columns that a sheet claims, or none if it is too small to fill them."""
    with archive.open(part) as stream:
        dimension = _DIMENSION.search(stream.read(4096))
    if not dimension:
        return 0, 0
    rows = int(dimension[2])
    columns = _column(dimension[1]) + 1
    filled = rows * columns <= max(_SMALL, archive.getinfo(part).file_size // _BYTES_PER_CELL)
    return (rows, columns) if filled else (0, 0)


def _wider(columns: int) -> re.Pattern[bytes]:
    """Matches the address of a cell beyond so many columns, for a sheet may state its size wrongly."""
    last = letters(max(columns - 1, 0))
    later = [f"{last[:at]}[{chr(ord(c) + 1)}-Z][A-Z]{{{len(last) - at - 1}}}" for at, c in enumerate(last) if c != "Z"]
    return re.compile(f' r="(?:{"|".join([f"[A-Z]{{{len(last) + 1}}}", *later])})'.encode())


def _scan(archive: ZipFile, part: str, stated: tuple[int, int], source: Source) -> Oddities:
    unsaved = []
    merged = False
    last_row = 0
    too_wide = False
    wider = _wider(stated[1])
    for piece in pieces(archive, part):
        merged = merged or b"mergeCell " in piece[piece.rfind(b"row>") + 1 :]
        last_row = max(last_row, max(map(int, _ROW.findall(piece)), default=0))
        too_wide = too_wide or bool(wider.search(piece))
        for formula in _UNSAVED.finditer(piece) if b"f" in piece and b"</f>" in piece else ():
            cell = _FILLED.match(piece, piece.rfind(b"<c ", 0, formula.start()))
            if cell and b't="str"' not in cell[0]:  # a formula may well give an empty text
                unsaved.append((int(cell[2]) - 1, _column(cell[1])))
    size_holds = not too_wide and 0 < last_row <= stated[0]
    strays = () if size_holds else _strays(archive, part, source)
    return Oddities(tuple(cell for cell in unsaved if cell not in strays), strays, merges=None if merged else ())


def _strays(archive: ZipFile, part: str, source: Source) -> tuple[Place, ...]:
    filled: list[Ints] = [np.zeros((0, 2), np.int64)]
    count = 0
    height = 0
    width = 0
    for piece in pieces(archive, part):
        if re.search(rb"<c(?:>| (?![^>]*\br=))", piece):  # cells without an address follow one another
            height = max([height + piece.count(b"</row>"), *map(int, _ROW.findall(piece))])
            width = max(width, *(row.count(b"<c") for row in piece.split(b"</row>")))
            limits.check_cells(source, height * width)
        if cells := _FILLED.findall(piece):
            columns, rows = zip(*cells, strict=True)
            filled.append(np.column_stack([list(map(int, rows)), list(map(_column, columns))]) - (1, 0))
            count += len(cells)
            limits.check_cells(source, count)
    places = np.concatenate(filled)
    far = np.zeros(len(places), bool)
    if np.prod(places.max(axis=0, initial=0) + 1) > _SMALL:
        for along, gap in zip(places.T, _FAR, strict=True):
            used = np.flatnonzero(np.bincount(along))
            beyond = (along >= edge for edge in used[np.diff(used, prepend=0) > gap])
            far |= next((cells for cells in beyond if cells.sum() <= _STRAYS), False)
    limits.check_cells(source, int(np.prod(places[~far].max(axis=0, initial=0) + 1)))
    return tuple((row, column) for row, column in places[far].tolist())


def _without(sheet: bytes, strays: set[Place]) -> bytes:
    whole_cell = re.compile(_CELL + rb".*?</(?:\w+:)?c>", re.DOTALL)
    sheet = whole_cell.sub(lambda cell: b"" if (int(cell[2]) - 1, _column(cell[1])) in strays else cell[0], sheet)
    return _DIMENSION.sub(b'dimension ref="A1"', sheet)


def _copy(archive: ZipFile, replaced: dict[str, bytes]) -> bytes:
    result = io.BytesIO()
    with ZipFile(result, "w") as copy:
        for part in archive.namelist():
            copy.writestr(part, replaced[part] if part in replaced else archive.read(part))
    return result.getvalue()
