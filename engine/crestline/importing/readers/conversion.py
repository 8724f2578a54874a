"""The plainly written numbers and ISO dates of a text file, converted many at a time.

This is a short cut and no more: whatever is left as text is read, one distinct text at a time, by `spelling`.
"""

import re

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crestline.arrays import Floats, Ints, Mask, to_days
from crestline.importing.grid import DATE, NUMBER, TEXT, Codes, Texts
from crestline.importing.readers.splitting import PADDING, RowChunk

_EXACT_DIGITS = 15  # a float holds every whole number of so many digits
_POWERS_OF_TEN = np.array([float(10**power) for power in range(_EXACT_DIGITS + 1)])
_FEW = 0.1  # as a share of a block's cells
_ZERO = ord("0")
_POINT = ord(".")
_MINUS = ord("-")
_STARTS_A_VALUE = np.isin(np.arange(256), list(b"0123456789+-."))
_WITHIN_LENGTH = np.tri(PADDING + 1, PADDING, -1, np.uint8)  # row n has n ones, then zeros

# A cell's shape is its text with a 9 for each digit. A file has few shapes, so each is judged once.
_TO_SHAPE = bytes.maketrans(b"012345678", b"999999999")
_NUMBER_SHAPE = re.compile(rb"[-+]?(?:(?:9+\.9*|\.9+)(?:[eE][-+]?9+)?|9{1,%d}(?:[eE][-+]9+)?) *" % _EXACT_DIGITS)
_DATE_SHAPE = re.compile(rb"9999-99-99(?:[T ]99:99(?::99(?:\.9+)?(?:Z|[-+]99:?99)?)?)?")
_DATE_LENGTH = len("2024-03-14")
_MINUTES_LENGTH = len("2024-03-14 08:30")
_SECONDS_LENGTH = len("2024-03-14 08:30:15")


def convert(block: RowChunk, as_written: Mask, numbers: bool, texts: Texts) -> tuple[Codes, Floats]:
    """The kind and value of each filled cell. Those `as_written` stay text, and so do numbers unless `numbers`.

    Each text is looked up in `texts`, which numbers the new ones.
    """
    first = block.data.take(block.starts)
    second = block.data[1:].take(block.starts)
    zero_led = (first == _ZERO) & _is_digit(second) & (block.lengths > 1)  # such as the id 007
    pending = ~as_written & ~zero_led & _STARTS_A_VALUE.take(first)

    kinds = np.full(len(first), TEXT, np.uint8)
    values = np.zeros(len(first))
    # Where nearly all cells are long, the few short ones are quicker done with the rest, by float().
    if numbers and np.count_nonzero(block.lengths <= _EXACT_DIGITS) > _FEW * len(first):
        is_decimal, values = _short_decimals(block, first == _MINUS)
        kinds[pending & is_decimal] = NUMBER
        pending &= ~is_decimal

    others = np.flatnonzero(pending & (block.lengths <= PADDING))
    characters = _characters(block, others)
    shaped = _kinds_by_shape(characters)
    if numbers:
        long = others[shaped == NUMBER]
        values[long] = np.fromiter(map(float, _strings(characters[shaped == NUMBER].tobytes())), float, len(long))
        kinds[long[np.isfinite(values[long])]] = NUMBER
    dates = others[shaped == DATE]
    if len(dates):
        is_date, values[dates] = _iso_dates(characters[shaped == DATE], block.lengths[dates])
        kinds[dates[is_date]] = DATE

    worded = np.flatnonzero(kinds == TEXT)
    written = _joined(block, worded).decode().split("\0")[:-1]
    values[worded] = np.fromiter(map(texts.__getitem__, written), float, len(worded))
    return kinds, values


def _is_digit(characters: Codes) -> Mask:
    return characters - np.uint8(_ZERO) < 10  # bytes below "0" wrap round to large numbers


def _short_decimals(block: RowChunk, negative: Mask) -> tuple[Mask, Floats]:
    """Which cells are like -12.345, and their values.

    The digits make a whole number, which is divided by a power of ten. Both are exact as floats, and a division is
    correctly rounded, so the result is that of float() to the last bit (Clinger's fast path).
    """
    # A longer cell gets the length 0 and so no digit, which rules it out.
    lengths = (block.lengths * (block.lengths <= _EXACT_DIGITS)).astype(np.uint8)
    whole = np.zeros(len(lengths))
    digits = np.zeros(len(lengths), np.uint8)
    points = np.zeros(len(lengths), np.uint8)
    decimals = np.zeros(len(lengths), np.uint8)
    for place in range(lengths.max(initial=0)):
        characters = block.data[place:].take(block.starts) * (place < lengths)
        is_digit = _is_digit(characters)
        whole *= is_digit * np.uint8(9) + np.uint8(1)  # by ten for a digit, else by one
        whole += (characters - np.uint8(_ZERO)) * is_digit
        digits += is_digit
        points += characters == _POINT
        decimals += is_digit & (points > 0)
    is_decimal = (digits > 0) & (points <= 1) & (digits + points + negative == lengths)
    whole /= _POWERS_OF_TEN.take(decimals)
    whole *= 1 - 2 * negative.astype(np.int8)
    return is_decimal, whole


def _characters(block: RowChunk, cells: Ints) -> Codes:
    """A row of bytes for each of these cells, filled up with zeros."""
    characters: Codes = sliding_window_view(block.data, PADDING)[block.starts[cells]]
    characters *= _WITHIN_LENGTH.take(block.lengths[cells], axis=0)
    return characters


def _strings(rows: bytes) -> list[bytes]:
    """The rows of `_characters` without their zeros."""
    strings: list[bytes] = np.frombuffer(rows, f"S{PADDING}").tolist()
    return strings


def _kinds_by_shape(characters: Codes) -> Codes:
    shapes = _strings(characters.tobytes().translate(_TO_SHAPE))
    kinds = {shape: _kind_of_shape(shape) for shape in set(shapes)}
    return np.frombuffer(bytes(map(kinds.__getitem__, shapes)), np.uint8)


def _kind_of_shape(shape: bytes) -> int:
    """Ids such as 1E2 or 910204_000117, and those too long for a float, are text, though float() would take them."""
    if _NUMBER_SHAPE.fullmatch(shape):
        return NUMBER
    return DATE if _DATE_SHAPE.fullmatch(shape) else TEXT


def _iso_dates(characters: Codes, lengths: Ints) -> tuple[Mask, Floats]:
    """Which of these cells, all of a date's shape, are real times, and their days since 1970. Zones are dropped."""

    def two_digits(place: int) -> Ints:
        return (characters[:, place] - _ZERO).astype(np.int64) * 10 + (characters[:, place + 1] - _ZERO)

    year = two_digits(0) * 100 + two_digits(2)
    month = two_digits(5)
    day = two_digits(8)
    hour = two_digits(11) * (lengths > _DATE_LENGTH)
    minute = two_digits(14) * (lengths > _DATE_LENGTH)
    second = two_digits(17) * (lengths > _MINUTES_LENGTH)

    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    real = (year >= 1000) & (year < 3000) & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    real &= (hour < 24) & (minute < 60) & (second < 60)
    # Parts of a second are left to `spelling`, unless they are all zeros.
    in_fraction = characters[:, _SECONDS_LENGTH] == _POINT
    for place in range(_SECONDS_LENGTH + 1, lengths.max()):
        in_fraction &= _is_digit(characters[:, place])
        real &= ~in_fraction | (characters[:, place] == _ZERO)
    return real, to_days(days.astype("datetime64[s]") + (hour * 3600 + minute * 60 + second))


def _joined(block: RowChunk, cells: Ints) -> bytes:
    """The bytes of these cells, each followed by a zero. Splitting them is far quicker than a slice for each."""
    sizes = block.lengths[cells] + 1
    ends = np.cumsum(sizes)
    shifts = np.repeat(block.starts[cells] - (ends - sizes), sizes)
    joined = block.data.take(np.arange(len(shifts)) + shifts)
    joined[ends - 1] = 0
    return bytes(joined)
