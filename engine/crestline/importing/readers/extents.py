"""How many cells the sheets of an .ods or .xlsb file span, and which are merged, found without loading them."""

import html
import re
from collections.abc import Iterator
from zipfile import ZipFile

from crestline.importing.grid import Box
from crestline.importing.readers import limits

_ODS = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[ />])([^>]*)>")
_ODS_NAME = re.compile(rb"""table:name=(["'])(.*?)\1""")
# In .xlsb, a run of blank or short cell records; the group is the last filled one's column.
_XLSB_RUN = re.compile(
    rb"(?:\x01\x08.{8}|[\x02-\x0b](?=.(.{4}))(?:%b))*" % b"|".join(rb"\x%02x.{%d}" % (n, n) for n in range(9, 128)),
    re.DOTALL,
)
_XLSB_HEAD = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])")


def pieces(archive: ZipFile, part: str) -> Iterator[bytes]:
    """The XML in pieces that end with a row."""
    with archive.open(part) as stream:
        rest = b""
        while block := stream.read(2**21):
            head, end, rest = (rest + block).rpartition(b"row>")
            yield head + end
        yield rest


def ods_merges(file: str, archive: ZipFile) -> dict[str, list[Box]]:
    """The filled merged cells of each sheet, which the reader does not give. Too many cells are refused on the way."""
    merges: dict[str, list[Box]] = {}
    boxes: list[Box] = []
    earlier = 0  # cells of the sheets before this one
    height = 0
    width = 0
    rows = range(0)  # one element may stand for many equal rows or cells
    columns = range(0)
    for piece in pieces(archive, "content.xml"):
        for tag, attributes in _ODS.findall(piece):
            if tag == b"table":
                name = _ODS_NAME.search(attributes)
                boxes = merges.setdefault(html.unescape(name[2].decode()) if name else "", [])
                earlier += height * width
                height = 0
                width = 0
                rows = range(0)
            elif tag == b"table-row":
                rows = range(rows.stop, rows.stop + _ods_count(attributes, b"rows-repeated"))
                columns = range(0)
            else:
                columns = range(columns.stop, columns.stop + _ods_count(attributes, b"columns-repeated"))
                if b"value-type" not in attributes:
                    continue
                if rows.stop > height or columns.stop > width:
                    height = rows.stop
                    width = max(width, columns.stop)
                    limits.check_cells(file, earlier + height * width)
                if b"-spanned" in attributes:
                    boxes += _ods_boxes(file, attributes, rows, columns)
    return merges


def _ods_count(attributes: bytes, name: bytes) -> int:
    count = re.search(name + rb"""=["'](\d+)""", attributes) if name in attributes else None
    return int(count[1]) if count else 1


def _ods_boxes(file: str, attributes: bytes, rows: range, columns: range) -> list[Box]:
    down = _ods_count(attributes, b"rows-spanned") - 1
    across = _ods_count(attributes, b"columns-spanned") - 1
    if down <= 0 and across <= 0:
        return []
    limits.check_cells(file, (rows.stop + down) * (columns.stop + across))
    return [(row, columns.start, row + max(down, 0), columns.start + max(across, 0)) for row in rows]


def xlsb_cells(archive: ZipFile) -> int:
    """From the cells themselves: the size that a sheet states may be wrong either way."""
    total = 0
    for part in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.bin", part):
            data = archive.read(part)
            at = 0
            row = 0
            height = 0
            width = 0
            while (head := _XLSB_HEAD.match(data, at)) and total + height * width <= limits.CELLS:
                at = head.end() + sum((byte & 127) << 7 * place for place, byte in enumerate(head[2]))
                first = data[head.end() : head.end() + 4]
                columns = [first] if 2 <= head[1][0] <= 11 else []
                if head[1] == b"\0":
                    row = int.from_bytes(first, "little")
                if run := _XLSB_RUN.match(data, at):
                    at = max(at, run.end())
                    columns += [run[1]] if run[1] else []
                for column in columns:
                    height = max(height, row + 1)
                    width = max(width, int.from_bytes(column, "little") + 1)
            total += height * width
    return total
