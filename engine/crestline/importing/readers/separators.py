"""Which mark parts the cells of a text file."""

import re

from crestline.errors import CrestlineError
from crestline.i18n import msg

SPACE = " "

_WORDS = {"tab": "\t", "space": SPACE}
_FORBIDDEN = '"\r\n\0'
_MARKS = "\t;|,，"  # in order of preference: commas come last, as they may be decimal
_NEARLY = 0.8  # a preferred mark wins if it is in this share of the lines that the commonest one is in
_OTHER_MARK = re.compile("[;|,，]")
_GUARD_TAB = re.compile(r"(?<![^;|,，])\t|\t(?![^;|,，])")  # at the edge of a cell that another mark bounds
_SPACED_DECIMAL_COMMA = re.compile(r"\s*[^\s,]+(?: +[\d:]+)? +-?\d+,\d+(?: |$)")


def named_separator(file: str, name: str) -> str:
    separator = _WORDS.get(name.lower(), name)
    if len(separator) != 1 or separator in _FORBIDDEN:
        raise CrestlineError(
            msg(
                "{file}: {separator} cannot be the separator. Give one character, or the word tab or space.",
                file=file,
                separator=name,
            )
        )
    return separator


def guess_separator(head: list[str]) -> str:
    """The mark that splits most of a file's first lines into cells."""
    if head and re.fullmatch(f"sep=[^{_FORBIDDEN}]", head[0]):  # Excel's own hint
        return head[0][-1]
    lines = [_marks_in_force(line) for line in head if re.search(r"\d", line)]
    counts = {mark: sum(mark in line for line in lines) for mark in _MARKS}
    if sum(bool(_SPACED_DECIMAL_COMMA.match(line)) for line in lines) > len(lines) / 2:
        counts[","] = 0
    most = max(counts.values())
    if most <= len(lines) / 4:
        return SPACE
    return next(mark for mark in _MARKS if counts[mark] >= _NEARLY * most)


def _marks_in_force(line: str) -> str:
    """The line without the marks that separate nothing: those in quotation marks, and tabs that guard a cell."""
    line = re.sub('"[^"]*"', "q", line)
    return _GUARD_TAB.sub("", line) if "\t" in line and _OTHER_MARK.search(line) else line
