"""The columns of a long table that say whose reading each row is."""

from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, Ints, Mask
from crestline.importing import words
from crestline.importing.grid import BLANK, NUMBER
from crestline.importing.layout.table import SheetTable

NAME = "name"
NAME_SUFFIX = "suffix"  # of the name, as a direction or a block is that tells two series of one name apart
PART = "part"  # a further heading, such as "cumulative"
MOSTLY = 0.9
LEAST_SPLIT = 0.2  # of the rows, which a column must tell apart to be a key
MOST_CANDIDATES = 40  # columns; a wider table is not a long one

Keys = dict[int, str]  # by column: one of the three above, or the fact that it gives


@dataclass(frozen=True)
class Content:
    """A column's lowest heading and its unit, and the shares of its cells that are of each kind."""

    label: str
    unit: str
    text: float
    number: float
    clock: float
    date: float


def last_given(given: Mask) -> Ints:
    """For each place, the last one up to it that is given."""
    return np.maximum.accumulate(np.where(given, np.arange(len(given)), 0))


def codes_of(table: SheetTable, rows: Ints, column: int) -> Ints:
    """A number for each distinct entry of a column, -1 for none. A blank repeats the entry above if most do."""
    sheet = table.sheet
    kinds, values = (stored[rows, column] for stored in sheet.stored)
    given = sheet.kinds[rows, column] != BLANK
    codes = np.full(len(rows), -1)
    spelt: dict[str, int] = {}
    for kind in np.unique(kinds[given]):
        part = given & (kinds == kind)
        _, first, inverse = np.unique(values[part], return_index=True, return_inverse=True)
        texts = (sheet.text(row, column) for row in rows[part][first])
        codes[part] = np.array([spelt.setdefault(text, len(spelt)) for text in texts])[inverse]
    return codes[last_given(given)] if given.sum() <= 0.7 * len(rows) else codes


def combined(codes: Ints, more: Ints) -> Ints:
    """A number for each distinct pair."""
    return np.unique(codes * (more.max() + 2) + more + 1, return_inverse=True)[1]


def key_columns(table: SheetTable, rows: Ints, times: Floats, contents: dict[int, Content]) -> Keys:
    """`rows` are the dated ones, and `contents` leaves out the columns of dates and times."""
    if not len(rows):
        return {}
    if table.survey is not None:
        keys = {table.axis: words.attribute(contents[table.axis].label) or NAME}
    else:
        keys = _headed_as_names(table, rows, contents)
    told = np.unique(times, return_inverse=True)[1]  # rows with one number are not told apart yet
    for column in keys:
        told = combined(told, codes_of(table, rows, column))
    for column in _worded_candidates(contents, keys):
        if _rank(contents[column]) == 2 and not keys:
            continue
        codes = codes_of(table, rows, column)
        if meaning := _meaning(table, rows, column, contents, codes, told, keys):
            keys |= {column: meaning}
            told = combined(told, codes)
    for column, content in contents.items():
        if content.text and words.attribute(content.label) == "unit":
            told = combined(told, codes_of(table, rows, column))
    others = {column: content for column, content in contents.items() if column not in keys}
    for column in _telling(table, rows, times, told, others):
        depth = words.attribute(contents[column].label) == "depth"
        keys |= {column: "depth" if depth else NAME_SUFFIX if NAME in keys.values() else NAME}
    return _with_best_name(keys, contents)


def _with_best_name(keys: Keys, contents: dict[int, Content]) -> Keys:
    """A direction or a parameter names the points only if no other column of words does."""
    facets = [column for column in keys if words.heads(words.FACET, contents[column].label)]
    named = [column for column in facets if keys[column] == NAME]
    better = [column for column, meaning in keys.items() if meaning == PART and column not in facets]
    if not named or not better:
        return keys
    first = {better[0]: NAME}
    return first | keys | first | {named[0]: PART}


def _headed_as_names(table: SheetTable, rows: Ints, contents: dict[int, Content]) -> Keys:
    for column, content in contents.items():
        if content.text + content.number > 0 and words.heads(words.NAME, content.label):
            if content.number <= 0.5:
                return {column: NAME}
            leading = column <= table.axis + 1 or words.bare(content.label) in ("id", "编号")
            if leading and codes_of(table, rows, column).max() < len(rows) / 2:
                return {column: NAME}
    return {}


def _rank(content: Content) -> int:
    """0 if its heading says that it is a key, 1 for a column of words, 2 for a place or a group, 3 for the rest."""
    fact = words.attribute(content.label)
    if fact in (NAME, "depth") or words.heads(words.FACET, content.label):
        return 0
    return 1 if content.text > MOSTLY else 2 if fact in ("place", "group") else 3


def _is_note(content: Content) -> bool:
    heading = words.bare(content.label)
    return bool(
        words.REMARK.search(heading) or words.STAGE.fullmatch(heading) or words.heads(words.DATE, content.label)
    )


def _worded_candidates(contents: dict[int, Content], keys: Keys) -> list[int]:
    ranks = {column: _rank(content) for column, content in contents.items() if column not in keys}
    usable = [c for c, rank in ranks.items() if rank < 3 and not _is_note(contents[c])]
    return sorted((c for c in usable if words.attribute(contents[c].label) != "unit"), key=ranks.__getitem__)


def _meaning(
    table: SheetTable, rows: Ints, column: int, contents: dict[int, Content], codes: Ints, told: Ints, keys: Keys
) -> str | None:
    """What a column of words says of its rows, if it is a key."""
    sheet = table.sheet
    content = contents[column]
    count = codes.max() + 1
    splits = combined(told, codes).max() - told.max() >= LEAST_SPLIT * len(rows)
    splits = splits and (count <= len(rows) / 2 or _rank(content) == 0)
    coded = (
        not keys and sheet.where(lambda text: words.CODE.fullmatch(words.bare(text)), (rows, column)).mean() > MOSTLY
    )
    # Under a date that spans several rows, words such as "change" and "cumulative" tell the rows apart.
    dates_span = len(rows) < 0.7 * (rows[-1] - rows[0] + 1)
    facets = dates_span and sheet.where(lambda text: not words.owner(text), (rows, column)).mean() > MOSTLY
    # A logger that reads its channels in turn gives each its own time.
    in_turn = not keys and 1 < count <= len(rows) / 3 and (codes[count:] == codes[:-count]).mean() > 0.8
    in_turn = in_turn and any(words.VALUE.fullmatch(words.bare(other.label)) for other in contents.values())
    if not (splits or coded or facets or in_turn):
        return None
    if (fact := words.attribute(content.label)) in ("depth", "place"):
        return fact
    is_facet = words.heads(words.FACET, content.label) and not in_turn
    return PART if facets or is_facet or NAME in keys.values() or sheet.across else NAME


def _telling(table: SheetTable, rows: Ints, times: Floats, told: Ints, contents: dict[int, Content]) -> list[int]:
    """The columns, whatever their headings, that between them tell apart nearly all the rows that share a date."""
    repeats = len(rows) - 1 - int(told.max())
    if repeats < 2 or len(contents) > MOST_CANDIDATES:
        return []
    dates = len(np.unique(times))
    candidates = {c: codes_of(table, rows, c) for c, content in contents.items() if _may_be_an_id(content)}
    candidates = {c: codes for c, codes in candidates.items() if _is_an_id(table, rows, c, codes, dates, contents)}
    chosen: list[int] = []
    remaining = repeats
    while candidates and remaining > (1 - MOSTLY) * repeats:
        finer = {column: combined(told, codes) for column, codes in candidates.items()}
        best = max(finer, key=lambda c: (finer[c].max(), contents[c].text, -candidates[c].max(), -c))
        if finer[best].max() == told.max():
            break
        chosen.append(best)
        told = finer[best]
        remaining = len(rows) - 1 - int(told.max())
        del candidates[best]
    has_values = any(content.number for column, content in contents.items() if column not in chosen)
    return sorted(chosen) if has_values and remaining <= (1 - MOSTLY) * repeats else []


def _may_be_an_id(content: Content) -> bool:
    label = words.bare(content.label)
    if _is_note(content) or content.date > 0.5 or words.attribute(label) == "unit":
        return False
    # A round's number tells rounds apart, not series.
    counts_rounds = content.number > 0.5 and words.SURVEY.fullmatch(label)
    measured = content.number > 0.5 and (content.unit not in ("", "m") or words.VALUE.fullmatch(label))
    return content.text + content.number > 0 and not counts_rounds and not measured


def _is_an_id(
    table: SheetTable, rows: Ints, column: int, codes: Ints, dates: int, contents: dict[int, Content]
) -> bool:
    """An id is in nearly every row and comes back date after date. Names before the readings need not come back."""
    if (codes >= 0).mean() < MOSTLY:
        return False
    uses = len(rows) / (codes.max() + 1)
    if (table.sheet.kinds[rows, column] == NUMBER).mean() <= 0.5:
        return bool(uses >= 2 or not any(other.number > 0.5 for c, other in contents.items() if c < column))
    return bool(uses >= max(2, 0.3 * dates))
