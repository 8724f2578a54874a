"""The styles of a zipped workbook, reworded where the reader would take a number for a date."""

import html
import re
from zipfile import ZipFile

from crestline.importing.readers.serials import is_general

_XML_FORMAT = re.compile(rb"""(?<=formatCode=)(?:"[^"]*"|'[^']*')""")
# The .xlsb record BrtFmt: type 44, size, id and the count of characters. The format follows in UTF-16.
_BINARY_FORMAT = re.compile(rb"\x2c([\x08-\x7f])..([\x01-\x3c])\0\0\0", re.DOTALL)
_BINARY_FIELDS = 6  # bytes of the id and the count


def reworded_styles(archive: ZipFile) -> dict[str, bytes]:
    """The parts to replace, by name. Most workbooks need none."""
    changed = {}
    for part in archive.namelist():
        if part.lower() in ("xl/styles.xml", "xl/styles.bin"):
            styles = archive.read(part)
            reworded = _XML_FORMAT.sub(_xml_format, styles) if part.lower().endswith("xml") else _binary_styles(styles)
            if reworded != styles:
                changed[part] = reworded
    return changed


def _is_foreign_general(number_format: str) -> bool:
    return is_general(number_format) and "general" not in number_format.lower()


def _xml_format(quoted: re.Match[bytes]) -> bytes:
    number_format = html.unescape(quoted[0][1:-1].decode(errors="replace"))
    return b'"General"' if _is_foreign_general(number_format) else quoted[0]


def _binary_styles(styles: bytes) -> bytes:
    """A format of zeros takes the place of the old one, so that no record changes its size."""
    reworded = bytearray(styles)
    for record in _BINARY_FORMAT.finditer(styles):
        characters = ord(record[2])
        place = slice(record.end(), record.end() + 2 * characters)
        is_record = ord(record[1]) == _BINARY_FIELDS + 2 * characters
        if is_record and _is_foreign_general(styles[place].decode("utf-16-le", "replace")):
            reworded[place] = ("0" * characters).encode("utf-16-le")
    return bytes(reworded)
