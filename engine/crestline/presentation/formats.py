"""How numbers, dates and names are written, in the reports and the window alike."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

from crestline.evaluation.results import Drift, ModelResult
from crestline.i18n import N_, moment, tr
from crestline.measures import measures_of
from crestline.models.registry import LABELS
from crestline.monitoring.results import STATUS_LABELS, Status
from crestline.site import QUANTITY_LABELS, Point, Quantity

_MEASURED = {
    ("horizontal", Quantity.DISPLACEMENT): N_("Horizontal displacement"),
    ("vertical", Quantity.DISPLACEMENT): N_("Vertical displacement"),
    ("opening", Quantity.DISPLACEMENT): N_("Crack width"),
    ("water", Quantity.PRESSURE): N_("Piezometric level"),
    ("force", Quantity.OTHER): N_("Axial force"),
    ("force", Quantity.DISPLACEMENT): N_("Axial force"),
}
_SCIENTIFIC_FROM = 1e9  # a number this large is written with an exponent
_MOST_DECIMALS = 9
_MOST_READING_DECIMALS = 6
# The widths of letters, in ems.
_NARROW = 0.34
_ORDINARY = 0.58
_CAPITAL = 0.7
_WIDE = 1.0


class Number(float):
    """A number that knows how many decimals it is shown with. It sorts and exports at full precision."""

    digits = 2

    def __reduce__(self) -> tuple[object, tuple[float, int]]:
        """Through Python code, so that other threads get their turn while a large table crosses processes."""
        return fixed, (float(self), self.digits)

    def __str__(self) -> str:
        return f"{float(self):z.{self.digits}f}" if abs(self) < _SCIENTIFIC_FROM else f"{float(self):.3e}"


Cell = str | int | float | date | Status | None


def fixed(value: float | None, digits: int = 2) -> Number | None:
    if value is None or not math.isfinite(value):
        return None
    shown = Number(value)
    shown.digits = digits
    return shown


def _decimals(size: float, least: int) -> int:
    """Enough decimals for two significant digits of `size`."""
    if not size or not math.isfinite(size):
        return least
    exponent = math.floor(math.log10(abs(size)))
    return min(max(least, 1 - exponent), _MOST_DECIMALS)


def precise(value: float | None, least: int = 3) -> Number | None:
    """For errors and drifts, which must not round to a flattering zero."""
    return fixed(value, _decimals(value or 0, least))


def percent(share: float | None) -> Number | None:
    return None if share is None else fixed(100 * share, digits=1)


def reading_digits(unit: str, movement: float) -> int:
    """Hundredths of a millimetre; in any other unit, enough decimals to show a movement of this size."""
    return 2 if unit == "mm" else min(_decimals(movement, least=2), _MOST_READING_DECIMALS)


def span(start: date, end: date) -> str:
    return moment(start) if start == end else tr("{start} to {end}", start=moment(start), end=moment(end))


def drift_period(drift: Drift) -> str:
    return span(drift.start, drift.end) if drift.start and drift.end else tr("Last year of the fitted readings")


def cell_text(cell: Cell, blank: str = "") -> str:
    if cell is None:
        return blank
    if isinstance(cell, Status):
        return tr(STATUS_LABELS[cell])
    return moment(cell) if isinstance(cell, date) else printable(str(cell))


def printable(text: str) -> str:
    """Without the control characters that no document format can hold."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", text)


def amount(value: Cell, unit: str) -> str:
    return f"{cell_text(value, '–')} {unit}".strip()


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit else label


def quantity_word(point: Point) -> str:
    """The engineer's word for what it measures, where its name, headings or sheet say."""
    measures, _ = measures_of(point)
    words = [
        word for (measure, quantity), word in _MEASURED.items() if measure in measures and quantity == point.quantity
    ]
    return tr(words[0] if len(words) == 1 else QUANTITY_LABELS[point.quantity])


def axis_label(point: Point) -> str:
    return with_unit(quantity_word(point), point.unit)


def model_label(model: str) -> str:
    return tr(LABELS[model]) if model else ""


def result_label(model: ModelResult) -> str:
    """A network that was built on the structural model is not that network alone."""
    label = model_label(model.model)
    return label if model.network_share is None else tr("Structural + {network}", network=label)


def listed(names: Sequence[str], most: int = 1000, strong: bool = False) -> str:
    """Joined by commas, or if `strong` by semicolons."""
    pair = N_("{first}; {second}") if strong else N_("{first}, {second}")
    separator = tr(pair, first="", second="")
    text = separator.join(names[:most])
    return text if len(names) <= most else tr("{names} and {count} more", names=text, count=len(names) - most)


def some(names: Sequence[str], most: int) -> str:
    """Like `listed`, for a sentence that is to hold no number of its own."""
    return listed(names) if len(names) <= most else tr("{names} and others", names=listed(names[:most]))


def sentences(texts: Iterable[object]) -> str:
    """One after another, with no space after a Chinese full stop."""
    return " ".join(map(str, filter(None, texts))).replace("。 ", "。")


@lru_cache(maxsize=8192)
def text_width(text: str) -> float:
    """In ems, a little on the wide side."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in " .,:;-()/|'ijlftrI":
        return _NARROW
    if letter in "mwMW%@" or (not letter.isascii() and unicodedata.east_asian_width(letter) in "WF"):
        return _WIDE
    return _CAPITAL if letter.isupper() else _ORDINARY


def csv_text(text: str) -> str:
    """An apostrophe keeps Excel from running a label as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
