"""Bytes into text."""

from typing import Literal, NamedTuple

import chardet

from crestline.errors import CrestlineError
from crestline.i18n import msg

# With every encoding to choose from, a short heading is too little to go by. GB18030 includes GBK.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_BYTE_ORDER_MARK = "\ufeff"


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(file: str, data: bytes, named: str, errors: Literal["strict", "replace"] = "strict") -> Decoded:
    """The text in the `named` encoding, or else in the detected one, with every line ended by a line feed."""
    if named:
        _check_name(file, named)
    encoding = named or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise not_a_table(file)
    try:
        text = data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        raise _undecodable(file, encoding, error) from None
    if "\0" in text:
        raise _misnamed(file, encoding, text) if named else not_a_table(file)
    return Decoded(_with_line_feeds(text.lstrip(_BYTE_ORDER_MARK)), encoding)


def not_a_table(file: str) -> CrestlineError:
    return CrestlineError(msg("{file} is not a workbook or a text table. Save it as .xlsx or .csv.", file=file))


def _check_name(file: str, encoding: str) -> None:
    """Python also knows codecs that are not for files of text, such as hex and idna. They fail this trial."""
    try:
        b"\xff".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise CrestlineError(
            msg(
                "{file}: {encoding} is not a known text encoding. Try utf-8, gbk, utf-16 or windows-1252.",
                file=file,
                encoding=encoding,
            )
        ) from None


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _undecodable(file: str, encoding: str, error: UnicodeDecodeError) -> CrestlineError:
    before = error.object[: error.start].decode(encoding, "ignore")
    return _not_text(file, encoding, before, error.object[error.start : error.end])


def _misnamed(file: str, encoding: str, text: str) -> CrestlineError:
    """UTF-16 decodes without an error under most other names, but leaves a zero beside each letter."""
    return _not_text(file, encoding, text[: text.index("\0")], b"\0")


def _not_text(file: str, encoding: str, before: str, wrong: bytes) -> CrestlineError:
    return CrestlineError(
        msg(
            "{file}, line {line}: the bytes {bytes} are not {encoding} text. "
            "Name the file's encoding, or save it as UTF-8.",
            file=file,
            line=_with_line_feeds(before).count("\n") + 1,
            bytes=wrong.hex(" ").upper(),
            encoding=encoding,
        )
    )
