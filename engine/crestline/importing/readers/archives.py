"""A look inside a zipped workbook before it is loaded.

The reader allocates the whole rectangle that a sheet spans, and takes a formula with no stored value for a blank.
"""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np

from crestline.arrays import Ints
from crestline.importing.grid import letters
from crestline.importing.readers import limits
from crestline.importing.readers.extents import ods_cells, pieces, xlsb_cells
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
_STRAYS = 100
_FAR = (2000, 200)  # empty rows or columns before a stray cell


@dataclass
class Oddities:
    unsaved: list[tuple[int, int]] = field(default_factory=list)
    strays: list[tuple[int, int]] = field(default_factory=list)
    merged: bool = False


def vetted(file: str, data: bytes) -> tuple[bytes, dict[str, Oddities], Callable[[str], bool]]:
    """The workbook without stray cells, what is odd on each sheet, and whether a sheet has merged cells to load."""
    with ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(file, sum(part.file_size for part in archive.infolist()), limits.UNPACKED_BYTES)
        if "content.xml" in archive.namelist():
            limits.check_cells(file, ods_cells(archive))
            return data, {}, lambda _: False
        if "xl/workbook.bin" in archive.namelist():
            limits.check_cells(file, xlsb_cells(archive))
            return data, {}, lambda _: True
        parts = _sheet_parts(archive)
        stated = {name: _stated(archive, part) for name, part in parts.items()}
        limits.check_cells(file, sum(rows * columns for rows, columns in stated.values()))
        found = {name: _scan(archive, part, stated[name], Source(file, name)) for name, part in parts.items()}
        if strays := {parts[name]: odd.strays for name, odd in found.items() if odd.strays}:
            data = _without(archive, strays)
        return data, found, lambda name: name not in found or found[name].merged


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
        found = _DIMENSION.search(stream.read(4096))
    rows, columns = (int(found[2]), _column(found[1]) + 1) if found else (0, 0)
    filled = rows * columns <= max(_SMALL, archive.getinfo(part).file_size // _BYTES_PER_CELL)
    return (rows, columns) if filled else (0, 0)


def _wider(columns: int) -> re.Pattern[bytes]:
    """Matches the address of a cell beyond so many columns, for a sheet may state its size wrongly."""
    last = letters(max(columns - 1, 0))
    later = [f"{last[:at]}[{chr(ord(c) + 1)}-Z][A-Z]{{{len(last) - at - 1}}}" for at, c in enumerate(last) if c != "Z"]
    return re.compile(f' r="(?:{"|".join([f"[A-Z]{{{len(last) + 1}}}", *later])})'.encode())


def _scan(archive: ZipFile, part: str, stated: tuple[int, int], source: Source) -> Oddities:
    odd, last_row, too_wide = Oddities(), 0, False
    wider = _wider(stated[1])
    for piece in pieces(archive, part):
        odd.merged = odd.merged or b"mergeCell " in piece[piece.rfind(b"row>") + 1 :]
        last_row = max(last_row, max(map(int, _ROW.findall(piece)), default=0))
        too_wide = too_wide or bool(wider.search(piece))
        for formula in _UNSAVED.finditer(piece) if b"f" in piece and b"</f>" in piece else ():
            cell = _FILLED.match(piece, piece.rfind(b"<c ", 0, formula.start()))
            if cell and b't="str"' not in cell[0]:  # a formula may well give an empty text
                odd.unsaved.append((int(cell[2]) - 1, _column(cell[1])))
    if too_wide or not 0 < last_row <= stated[0]:
        odd.strays = _strays(archive, part, source)
        odd.unsaved = [cell for cell in odd.unsaved if cell not in odd.strays]
    return odd


def _strays(archive: ZipFile, part: str, source: Source) -> list[tuple[int, int]]:
    found: list[Ints] = [np.zeros((0, 2), np.int64)]
    count = height = width = 0
    for piece in pieces(archive, part):
        if re.search(rb"<c(?:>| (?![^>]*\br=))", piece):  # cells without an address follow one another
            height = max([height + piece.count(b"</row>"), *map(int, _ROW.findall(piece))])
            width = max(width, *(row.count(b"<c") for row in piece.split(b"</row>")))
            limits.check_cells(source, height * width)
        if cells := _FILLED.findall(piece):
            columns, rows = zip(*cells, strict=True)
            found.append(np.column_stack([list(map(int, rows)), list(map(_column, columns))]) - (1, 0))
            limits.check_cells(source, count := count + len(cells))
    places = np.concatenate(found)
    far = np.zeros(len(places), bool)
    if np.prod(places.max(axis=0, initial=0) + 1) > _SMALL:
        for along, gap in zip(places.T, _FAR, strict=True):
            used = np.flatnonzero(np.bincount(along))
            beyond = (along >= edge for edge in used[np.diff(used, prepend=0) > gap])
            far |= next((cells for cells in beyond if cells.sum() <= _STRAYS), False)
    limits.check_cells(source, int(np.prod(places[~far].max(axis=0, initial=0) + 1)))
    return [(row, column) for row, column in places[far].tolist()]


def _without(archive: ZipFile, strays: dict[str, list[tuple[int, int]]]) -> bytes:
    cell = re.compile(_CELL + rb".*?</(?:\w+:)?c>", re.DOTALL)
    result = io.BytesIO()
    with ZipFile(result, "w") as copy:
        for part in archive.namelist():
            content = archive.read(part)
            if part in strays:
                far = set(strays[part])
                content = cell.sub(lambda c: b"" if (int(c[2]) - 1, _column(c[1])) in far else c[0], content)  # noqa: B023
                content = _DIMENSION.sub(b'dimension ref="A1"', content)
            copy.writestr(part, content)
    return result.getvalue()
