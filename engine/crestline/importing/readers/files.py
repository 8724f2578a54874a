"""Paths into pages. Each format's reader is imported on first use, so that the program starts quickly."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from struct import error as StructError
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing.readers import limits
from crestline.importing.readers.folders import OPENING, XML_WORKBOOK
from crestline.importing.readers.guards import without_guards
from crestline.importing.readers.page import Page
from crestline.settings.mapping import Mapping
from crestline.site import Source

_ZIP = b"PK\3\4"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_BARE_XLS = re.compile(rb"\t[\0\2\4\x08][\4-\x14]\0")  # the first record of Excel 2 to 5, and its length
_MARKUP = re.compile(r"\s*(?:<[?!]|<[a-z][\w:]*[\s/>]|MIME-Version:)", re.IGNORECASE)
_WEB_ARCHIVE = re.compile(r"\s*MIME-Version:", re.IGNORECASE)
_TABLE = re.compile(r"<table[\s>]", re.IGNORECASE)
_WORKBOOK = re.compile(r"<(?:\w+:)?Workbook\s")


def read_pages(path: Path, file: str, mapping: Mapping) -> Iterator[Page]:
    """The content decides the format: loggers write text into files named .xls."""
    data = _bytes(path, file)
    pages = _workbook_pages(file, data) if _is_workbook(data) else _text_pages(file, data, mapping)
    for page in pages:
        yield replace(page, grid=without_guards(page.grid))


def raw_page(path: Path, file: str, mapping: Mapping) -> Page | None:
    """A text file split as well as can be, to show one that `read_pages` refuses. None if binary or too large."""
    from crestline.importing.readers.decoding import decode
    from crestline.importing.readers.delimited import read_loosely

    with suppress(CrestlineError):
        data = _bytes(path, file)
        if _is_workbook(data):
            return None
        try:
            text, encoding = decode(file, data, mapping.encoding, errors="replace")
        except CrestlineError:  # the name may be the very mistake that the user is to put right
            text, encoding = decode(file, data, "", errors="replace")
        return Page(Source(file), without_guards(read_loosely(file, text, mapping)), encoding=encoding)
    return None


def _bytes(path: Path, file: str) -> bytes:
    try:
        limits.check_bytes(file, path.stat().st_size, limits.FILE_BYTES)
        return path.read_bytes()
    except FileNotFoundError:
        raise CrestlineError(msg("There is no file {file}.", file=path)) from None
    except OSError as error:
        raise CrestlineError(msg("{file} cannot be opened: {cause}.", file=path, cause=error.strerror)) from None


def _is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE)) or bool(_BARE_XLS.match(data))


def _workbook_pages(file: str, data: bytes) -> Iterator[Page]:
    from python_calamine import CalamineError
    from xlrd import XLRDError
    from xlrd.compdoc import CompDocError

    from crestline.importing.readers.workbooks import read_zipped
    from crestline.importing.readers.xls import read_xls

    reported = (BadZipFile, zlib.error, ParseError, CalamineError, XLRDError, CompDocError)
    # The libraries also just stumble over damage.
    stumbled = (StructError, EOFError, LookupError, ValueError, AssertionError, RuntimeError, OSError)
    try:
        yield from read_zipped(file, data) if data.startswith(_ZIP) else read_xls(file, data)
    except (*reported, *stumbled) as error:
        raise _damaged(file, error) from None


def _text_pages(file: str, data: bytes, mapping: Mapping) -> Iterator[Page]:
    from crestline.importing.readers.decoding import decode
    from crestline.importing.readers.delimited import read_delimited

    text, encoding = decode(file, data, mapping.encoding)
    pages = _markup_pages(file, text) if _is_markup(text) else [Page(Source(file), read_delimited(file, text, mapping))]
    for page in pages:
        yield replace(page, encoding=encoding)


def _is_markup(text: str) -> bool:
    if _MARKUP.match(text):
        return "</" in text  # a heading such as <Date> looks like a tag, but is never closed
    return bool(_TABLE.search(text, endpos=OPENING))  # some exporters print a bare title first


def _markup_pages(file: str, text: str) -> Iterator[Page]:
    from lxml.etree import LxmlError

    from crestline.importing.readers.decoding import not_a_table
    from crestline.importing.readers.html_tables import read_html
    from crestline.importing.readers.xml_workbooks import read_xml_workbook

    opening = text[:OPENING]
    try:
        if XML_WORKBOOK in opening and _WORKBOOK.search(opening):
            yield from read_xml_workbook(file, text)
        elif _TABLE.search(text) and not _WEB_ARCHIVE.match(text):
            yield read_html(file, text)
        else:
            raise not_a_table(file)
    except (LxmlError, ValueError) as error:
        raise _damaged(file, error) from None


def _damaged(file: str, cause: Exception) -> CrestlineError:
    return CrestlineError(
        msg(
            "{file} is damaged, protected by a password or not a workbook ({cause}). "
            "Open it in a spreadsheet program and save a copy.",
            file=file,
            cause=cause,
        )
    )
