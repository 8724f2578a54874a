"""The fonts of a PDF. No character may vanish: one that neither font has is printed as its Unicode number."""

from functools import cache
from html import escape
from itertools import groupby
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from crestline_resources import FONT

FACE = "Crestline"
_SPARE_FACE = "Crestline symbols"


def _registered(face: str, path: Path) -> frozenset[str]:
    font = TTFont(face, str(path))
    pdfmetrics.registerFont(font)
    return frozenset(chr(code) for code, glyph in font.face.charToGlyph.items() if glyph) | {"\n"}


@cache
def usual_letters() -> frozenset[str]:
    return _registered(FACE, FONT)


@cache
def _spare_letters() -> frozenset[str]:
    """Superscripts, subscripts, mathematics and accents, from the font that the figures also fall back on."""
    import matplotlib

    return _registered(_SPARE_FACE, Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))


def is_plain(text: str) -> bool:
    return usual_letters().issuperset(text)


def ems(text: str) -> float:
    return float(pdfmetrics.stringWidth(text, FACE, 1))


def _spare(letter: str) -> str:
    # Beyond 16 bits, reportlab would draw the letter but copy it as another.
    is_known = letter in _spare_letters() and ord(letter) <= 0xFFFF
    return f'<font face="{_SPARE_FACE}">{letter}</font>' if is_known else f"[U+{ord(letter):04X}]"


def markup(line: str) -> str:
    """For a reportlab paragraph, which would otherwise take a user's text for its tags."""
    runs = groupby(line, usual_letters().__contains__)
    text = "".join(escape("".join(run)) if is_usual else "".join(map(_spare, run)) for is_usual, run in runs)
    return text.replace("  ", "&nbsp; ")
