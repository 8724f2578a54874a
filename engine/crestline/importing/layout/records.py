"""The rows of a table as records: when each was read and, in a long table, of which point."""

from dataclasses import dataclass, field

import numpy as np

from crestline.arrays import Floats, Ints, Mask
from crestline.importing import screening, words
from crestline.importing.grid import BLANK, CLOCK, DATE, NUMBER, TEXT
from crestline.importing.layout.headers import Header, Heading
from crestline.importing.layout.tables import Table
from crestline.importing.result import Fate
from crestline.units import is_length


@dataclass(frozen=True, eq=False)
class Records:
    """The rows of one point of a long table, with what its name columns say; or all the rows of a wide one."""

    rows: Ints
    days: Floats
    key: Heading
    undated: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # its rows that have no date
    unnamed: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # dated rows that may be any point's
    unnamed_days: Floats = field(default_factory=lambda: np.zeros(0))


def read_records(table: Table, header: Header) -> tuple[list[Records], list[int]]:
    """The records, and the columns that hold values."""
    sheet, axis = table.sheet, table.axis
    body = np.s_[table.body.start : table.body.stop]
    rows = table.body.start + np.flatnonzero(sheet.kinds[body, table.columns.start : table.columns.stop].any(axis=1))
    for column in range(table.columns.start, min(axis + 2, table.columns.stop)):
        if column == axis or any(words.heads(words.NAME, part) for part in header.headings[column].parts):
            again = rows[sheet.where(words.DITTO.fullmatch, (rows, column))]
            sheet.fates[again, column], sheet.kinds[again, column] = Fate.LABEL, BLANK
    summary = _summaries(table, header, rows)
    sheet.settle(rows[summary], list(table.columns), Fate.SUMMARY)
    rows = rows[~summary]
    own = sheet.kinds[rows, axis] == DATE if table.survey is None else sheet.kinds[rows, axis] != BLANK
    sample = sheet.kinds[rows[own][:: max(own.sum() // 5000, 1)], table.columns.start : table.columns.stop]
    shares = {kind: (sample == kind).sum(axis=0) / max(len(sample), 1) for kind in (TEXT, NUMBER, CLOCK, DATE)}
    share = {c: {kind: float(found[c - table.columns.start]) for kind, found in shares.items()} for c in table.columns}
    columns = [c for c in table.columns if c != axis or table.survey is not None]
    labels = {c: (header.headings[c].parts or [""])[-1] for c in columns}

    days = np.where(own, sheet.values[rows, axis] if table.survey is None else table.survey, np.nan)
    clock = next((c for c in columns if abs(c - axis) <= 2 and _is_clock(labels[c], share[c])), None)
    # Numbers in a unit of length are readings, whatever their heading: Target (mm), Section (mm).
    lengths = {c for c in columns if c != axis and share[c][NUMBER] > 0.5 and _in_millimetres(header.headings[c])}
    labels = {c: "" if c in lengths else label for c, label in labels.items()}
    keys = _key_columns(table, rows[own], days[own], labels, share, clock)
    if table.survey is None and (keys or clock is not None):  # a date may be written only where it changes
        witness = next(iter(keys)) if keys else clock
        carried = (sheet.kinds[rows, axis] == BLANK) & (sheet.kinds[rows, witness] != BLANK)
        days = days[_last(~carried)]
    if clock is not None:
        days = _with_clock(table, rows, days, clock)
    dated = np.isfinite(days)
    sheet.settle(rows[~dated], list(table.columns), Fate.UNDATED if table.survey is None else Fate.UNNAMED)
    details = {
        c: key for c in columns if keys and c not in keys and (key := _detail(table, rows[dated], c, labels[c], keys))
    }
    used = [axis, *keys, *details, *([] if clock is None else [clock])]
    sheet.settle(rows[dated], used, Fate.LABEL)
    columns = [c for c in columns if c not in used]
    if not keys or not dated.any():
        return [Records(rows[dated], days[dated], Heading(), rows[~dated])], columns
    if table.survey is not None:  # a row with no date is one with no name, and names must not be carried down to it
        rows, days = rows[dated], days[dated]
    return _grouped(table, rows, days, keys, details, columns), columns


def _in_millimetres(heading: Heading) -> bool:
    unit = heading.facts.get("unit", "")
    return is_length(unit) and unit not in ("m", "km", "ft")


def _summaries(table: Table, header: Header, rows: Ints) -> Mask:
    """Rows labelled as a summary, and rows under headings such as Maximum that give earlier dates again."""
    sheet, axis = table.sheet, table.axis
    found = np.zeros(len(rows), bool)
    dated = sheet.kinds[rows, axis] == DATE
    for column in range(table.columns.start, axis + 1):
        labelled = sheet.where(_is_summary, (rows, column))
        if labelled.any() and column < axis:
            heading = words.bare(" ".join(header.headings[column].parts))
            notes = bool(words.REMARK.search(heading) or words.heads(words.NAME, heading))
            statistic = sheet.where(lambda text: words.ENDS_IN_STATISTIC.search(words.bare(text)), (rows, column))
            if table.survey is None:
                exact = sheet.where(lambda text: words.STATISTIC.fullmatch(words.bare(text)), (rows, column))
                restates = _restating(np.where(dated, sheet.values[rows, axis], np.nan), labelled, statistic)
                labelled &= ~dated | (restates & (exact | (not notes)))
            else:
                labelled &= statistic | (sheet.kinds[rows, axis] == BLANK)
        found |= labelled
    right = np.s_[axis + 1 : table.columns.stop]
    worded = np.flatnonzero(~dated)
    worded = worded[~(sheet.kinds[rows[worded], right] == NUMBER).any(axis=1)]
    statistics = sheet.where(lambda text: words.STATISTIC.fullmatch(words.bare(text)), (rows[worded], right))
    days = sheet.values[rows, axis]
    for at in worded[statistics.any(axis=1)].tolist() if table.survey is None else ():
        earlier = days[:at][dated[:at]]
        found[at] = True
        while (at := at + 1) < len(rows) and dated[at] and earlier.min() <= days[at] <= earlier.max():
            if rows[at] > rows[at - 1] + 1:
                break
            found[at] = True
    if table.survey is None and dated.any():
        last = rows[dated][-1]
        for at in np.flatnonzero(rows > last)[:10].tolist():
            found[at] |= _is_digest(table, header, rows[at], last)
    return found


def _is_digest(table: Table, header: Header, row: int, last: int) -> bool:
    """Whether an undated row under a table is no record, but gathers the last cumulative values in other columns."""
    kinds, values = table.sheet.kinds, table.sheet.values
    own = [column for column in table.columns if kinds[row, column] == NUMBER]
    recorded = [column for column in table.columns if kinds[last, column] == NUMBER]
    if len(own) > 2 / 3 * len(recorded):
        return False
    totals = [c for c in recorded if words.CUMULATIVE.search(words.bare(" ".join(header.headings[c].parts)))]
    gathered = np.isin(values[row, own].round(6), values[last, totals].round(6)) & ~np.isin(own, totals)
    return bool(gathered.sum() >= 2)


def _restating(days: Floats, labelled: Mask, statistic: Mask) -> Mask:
    """Rows that give the date of another row again. A dated row that carries on the sequence is data."""
    plain = np.flatnonzero(np.isfinite(days) & ~labelled)
    if not len(plain):
        return np.zeros(len(days), bool)
    way = screening.direction(days[plain]) or 1
    before = np.searchsorted(plain, np.arange(len(days))) - 1
    ahead = np.where(before >= 0, days - days[plain[before]], days[plain[0]] - days)
    within = (days >= days[plain].min()) & (days <= days[plain].max())
    return np.asarray((within & (way * ahead < 0)) | (statistic & np.isin(days, days[plain])))


def _is_summary(text: str) -> bool:
    return bool(words.SUMMARY.search(words.bare(text))) and not words.TEMPERATURE.fullmatch(words.bare(text))


def _last(given: Mask) -> Ints:
    """For each place, the last one up to it that is given."""
    return np.maximum.accumulate(np.where(given, np.arange(len(given)), 0))


def _is_clock(label: str, share: dict[int, float]) -> bool:
    timely = words.heads(words.DATE, label) or words.heads(words.HOUR, label)
    return share[CLOCK] > (0 if timely else 0.5) or (timely and share[NUMBER] + share[DATE] > 0.5 and _says_time(label))


def _says_time(label: str) -> bool:
    return words.bare(label) in ("time", "hour", "时", "时刻", "时间", "观测时间")


def _with_clock(table: Table, rows: Ints, days: Floats, column: int) -> Floats:
    """Add a column of times of day: real times, parts of a day, hours, or 0830."""
    kinds, values = table.sheet.kinds[rows, column], table.sheet.values[rows, column]
    clock = np.where((kinds == CLOCK) | (kinds == DATE), values % 1 + ((kinds == CLOCK) & (values == 1)), 0.0)
    numbers = values[kinds == NUMBER]
    if len(numbers) and numbers.min() >= 0 and (top := numbers.max()) <= 2400:
        hours = numbers * 24 if top < 1 else numbers if top <= 24 else numbers // 100 + numbers % 100 / 60
        clock[kinds == NUMBER] = hours / 24
    return np.where(days % 1 == 0, days + clock, days)


def _codes(table: Table, rows: Ints, column: int) -> Ints:
    """A number for each distinct entry of a column, -1 for none. A blank repeats the entry above if most do."""
    sheet = table.sheet
    raw = (sheet.grid.kinds.T, sheet.grid.values.T) if sheet.across else (sheet.grid.kinds, sheet.grid.values)
    kinds, values = raw[0][rows, column], raw[1][rows, column]
    given = sheet.kinds[rows, column] != BLANK
    codes = np.full(len(rows), -1)
    spelt: dict[str, int] = {}
    for kind in np.unique(kinds[given]):
        part = given & (kinds == kind)
        _, first, inverse = np.unique(values[part], return_index=True, return_inverse=True)
        texts = (sheet.text(row, column) for row in rows[part][first])
        codes[part] = np.array([spelt.setdefault(text, len(spelt)) for text in texts])[inverse]
    return codes[_last(given)] if given.sum() <= 0.7 * len(rows) else codes


def _combined(codes: Ints, more: Ints) -> Ints:
    return np.unique(codes * (more.max() + 2) + more + 1, return_inverse=True)[1]


def _key_columns(
    table: Table,
    rows: Ints,
    days: Floats,
    labels: dict[int, str],
    share: dict[int, dict[int, float]],
    clock: int | None,
) -> dict[int, str]:
    """The columns that say whose reading a row is, each with the fact it gives or `part`."""
    keys = {}
    if not len(rows):
        return {}
    if table.survey is not None:
        keys[table.axis] = words.attribute(labels[table.axis]) or "name"
    if clock is not None:
        days = _with_clock(table, rows, days, clock)
    seen = np.unique(days, return_inverse=True)[1]
    carried = len(rows) < 0.7 * (rows[-1] - rows[0] + 1)
    for column, label in labels.items():
        if not keys and words.heads(words.NAME, label) and share[column][TEXT] + share[column][NUMBER] > 0:
            numbers = share[column][NUMBER] > 0.5
            vague = words.bare(label) in ("id", "编号")
            if not numbers or (
                _codes(table, rows, column).max() < len(rows) / 2 and (vague or column <= table.axis + 1)
            ):
                keys[column] = "name"
    for column in keys:
        seen = _combined(seen, _codes(table, rows, column))

    def rank(column: int) -> int:
        known = words.attribute(labels[column]) in ("name", "depth") or words.heads(words.FACET, labels[column])
        return 0 if known else 1 if share[column][TEXT] > 0.9 else 2

    for column in sorted(labels, key=rank):
        label = labels[column]
        if (
            column in keys
            or column == clock
            or words.REMARK.search(words.bare(label))
            or words.heads(words.DATE, label)
        ):
            continue
        if rank(column) == 2 and not (keys and words.attribute(label) in ("place", "group")):
            continue
        codes = _codes(table, rows, column)
        finer = _combined(seen, codes)
        splits = finer.max() - seen.max() >= 0.2 * len(rows) and (codes.max() < len(rows) / 2 or rank(column) == 0)
        coded = (
            not keys and table.sheet.where(lambda t: words.CODE.fullmatch(words.bare(t)), (rows, column)).mean() > 0.9
        )
        # Under a date that spans several rows, words such as "change" and "cumulative" tell the rows apart.
        facets = carried and table.sheet.where(lambda text: not words.owner(text), (rows, column)).mean() > 0.9
        # A logger that reads its channels in turn gives each its own time.
        count = codes.max() + 1
        in_turn = not keys and 1 < count <= len(rows) / 3 and (codes[count:] == codes[:-count]).mean() > 0.8
        in_turn = in_turn and any(words.VALUE.fullmatch(words.bare(text)) for text in labels.values())
        if splits or coded or facets or in_turn:
            fact = words.attribute(label)
            named = facets or "name" in keys.values() or (words.heads(words.FACET, label) and not in_turn)
            keys[column] = fact if fact in ("depth", "place") else "part" if named or table.sheet.across else "name"
            seen = finer
    return keys


def _detail(table: Table, rows: Ints, column: int, label: str, keys: dict[int, str]) -> str:
    """The fact that a column of a long table gives about each point, such as its unit."""
    fact = words.attribute(label)
    if fact in ("", "name") or not len(rows):
        return ""
    if fact in ("elevation", "depth"):  # these may be what is measured
        points = np.zeros(len(rows), np.int64)
        for key in keys:
            points = _combined(points, _codes(table, rows, key))
        fixed = _combined(points, _codes(table, rows, column)).max() == points.max()
        return fact if fixed and table.survey is None and points.max() + 1 < len(rows) else ""
    return fact


def _grouped(
    table: Table, rows: Ints, days: Floats, keys: dict[int, str], details: dict[int, str], columns: list[int]
) -> list[Records]:
    sheet = table.sheet
    codes = {column: _codes(table, rows, column) for column in keys}
    named = codes[next(iter(keys))] >= 0
    dated = np.isfinite(days)
    unnamed = dated & ~named
    sheet.settle(rows[unnamed], columns, Fate.UNNAMED)
    unnamed_rows, unnamed_days = rows[unnamed], days[unnamed]
    groups = np.zeros(len(rows), np.int64)
    for more in [*codes.values(), *(_codes(table, rows, c) for c, fact in details.items() if fact == "unit")]:
        groups = _combined(groups, more)
    order = np.flatnonzero(named)[np.argsort(groups[named], kind="stable")]
    written = {column: rows[_last(sheet.kinds[rows, column] != BLANK)] for column in keys}
    found = []
    for part in sorted(np.split(order, np.flatnonzero(np.diff(groups[order])) + 1), key=lambda part: list(part[:1])):
        if not dated[part].any():
            continue
        key = Heading(facts={fact: text for c, fact in details.items() if (text := sheet.text(rows[part[0]], c))})
        for column, fact in keys.items():
            text, unit = words.split_unit(sheet.text(written[column][part[0]], column))
            key.facts |= {"unit": unit} if unit else {}
            if codes[column][part[0]] >= 0 and fact == "part":
                key.parts.append(text)
            elif codes[column][part[0]] >= 0:
                key.facts[fact] = text
        own, undated = part[dated[part]], part[~dated[part]]
        found.append(Records(rows[own], days[own], key, rows[undated], unnamed_rows, unnamed_days))
    return found
