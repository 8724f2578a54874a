"""How many cells the sheets of an .ods or .xlsb file span, found without loading them."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from crestline.importing.readers import limits

_ODS = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[ />])([^>]*)>")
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


def ods_cells(archive: ZipFile) -> int:
    total = row = column = height = width = 0
    for piece in pieces(archive, "content.xml"):
        for tag, attributes in _ODS.findall(piece):
            repeated = re.search(rb'-repeated="(\d+)', attributes) if b"-repeated" in attributes else None
            count = int(repeated[1]) if repeated else 1
            if tag == b"table":
                total, row, height, width = total + height * width, 0, 0, 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value-type" in attributes:
                    height, width = row, max(width, column)
        if total + height * width > limits.CELLS:
            break
    return total + height * width


def xlsb_cells(archive: ZipFile) -> int:
    """From the cells themselves: the size that a sheet states may be wrong either way."""
    total = 0
    for part in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.bin", part):
            data = archive.read(part)
            at = row = height = width = 0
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
                    height, width = max(height, row + 1), max(width, int.from_bytes(column, "little") + 1)
            total += height * width
    return total
