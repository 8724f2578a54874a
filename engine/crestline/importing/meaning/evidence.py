"""Columns whose values show that they are not points, whatever their headings."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from crestline.arrays import YEAR, Floats, Mask
from crestline.i18n import Message, msg
from crestline.importing import vocabulary, words
from crestline.importing.grid import NUMBER
from crestline.importing.layout.headers import ColumnHeading, Header
from crestline.importing.layout.records import Body
from crestline.importing.meaning.roles import quantity_in
from crestline.measures import measures_in
from crestline.units import is_length

FEWEST_ROWS = 6  # fewer may follow any rule by chance
SAMPLED_ROWS = 400
COMPARED_ROWS = 30
MOST_COMPARED = 120  # columns, each with every other
MOST_LOADS = 8
PER_DAY = (1, 24, 1440, 86400, 86_400_000, 1 / YEAR)  # a count of days, hours, minutes, seconds, milliseconds or years


@dataclass(frozen=True)
class Sample:
    """The last records of a table's points, one point after another."""

    days: Floats
    first: Mask  # the first record of each point
    values: Floats  # a column for each of the table's; not a number where a cell is none


def not_points(header: Header, body: Body, columns: list[int]) -> dict[int, Message]:
    """The reason for each column that is not a point. At least one column always remains."""
    if len(columns) < 2 or body.table.survey is not None:
        return {}
    headings = [header.headings[column] for column in columns]
    unvouched = [at for at, heading in enumerate(headings) if not _is_vouched_for(heading)]
    compared = len(columns) <= MOST_COMPARED and not any("depth" in heading.facts for heading in headings)
    if not unvouched and not compared:
        return {}
    sample = _sample(body, columns)
    reasons = {at: reason for at in unvouched if (reason := _on_its_own(sample, sample.values[:, at]))}
    if reasons:  # the sample may show only the end of a point that was given up or got stuck
        whole = _sample(body, [columns[at] for at in reasons], most_rows=None)
        reasons = {
            at: reasons[at] for at, values in zip(reasons, whole.values.T, strict=True) if _on_its_own(whole, values)
        }
    names = [" ".join(heading.parts) or heading.facts.get("name", "") for heading in headings]
    for change, total in _differences(sample) if compared else ():
        if vocabulary.load_role(words.bare(names[change])):
            reasons[total] = msg("it is the running sum of {other}", other=names[change])
        elif total not in reasons:
            reasons[change] = msg(
                "it is the change of {other}", other=names[total] or body.table.sheet.address(0, columns[total])[:-1]
            )
    loads = [at for at, name in enumerate(names) if vocabulary.load_role(words.bare(name))] if compared else []
    for first, second in combinations(loads[:MOST_LOADS], 2):
        for at in _equal_to(sample, abs(sample.values[:, first] - sample.values[:, second])):
            if at not in loads:
                reasons[at] = msg("it is the difference of {one} and {other}", one=names[first], other=names[second])
    return {columns[at]: reason for at, reason in reasons.items()} if len(reasons) < len(columns) else {}


def _is_vouched_for(heading: ColumnHeading) -> bool:
    """Whether a heading names an instrument or what it measures. A gauge that is stuck must stay a point."""
    text = words.bare(heading.facts.get("name") or " ".join(heading.parts))
    if words.CODE.fullmatch(text) or text[:1].isdigit() or len(text) == 1 or "depth" in heading.facts:
        return True
    positional = heading.unit in ("m", "km", "ft", "°", "deg", "d", "h", "s")
    measured = (
        heading.unit and not positional and (is_length(heading.unit) or "/" in heading.unit or heading.unit.isalpha())
    )
    return bool(measured or words.VALUE.fullmatch(text) or measures_in(text) or quantity_in(text))


def _sample(body: Body, columns: list[int], most_rows: int | None = SAMPLED_ROWS) -> Sample:
    groups = body.groups[-SAMPLED_ROWS // FEWEST_ROWS :]
    each = most_rows // len(groups) if most_rows else max(len(group.rows) for group in groups)
    rows = np.concatenate([group.rows[-each:] for group in groups])
    cells = np.ix_(rows, np.array(columns))
    sheet = body.table.sheet
    return Sample(
        days=np.concatenate([group.days[-each:] for group in groups]),
        first=np.concatenate([np.arange(len(group.rows[-each:])) == 0 for group in groups]),
        values=np.where(sheet.kinds[cells] == NUMBER, sheet.values[cells], np.nan),
    )


def _on_its_own(sample: Sample, values: Floats) -> Message | None:
    given = np.isfinite(values)
    within = given[1:] & given[:-1] & ~sample.first[1:]  # from one record of a point to its next
    if (~sample.first).sum() < FEWEST_ROWS - 1:
        return None
    once = not given[~sample.first].any()
    steps = np.diff(values)[within]
    starts = np.cumsum(sample.first)[given]
    is_constant = not (np.diff(values[given]) * (np.diff(starts) == 0)).any()
    if once or (len(steps) >= FEWEST_ROWS - 1 and is_constant and values[given].any()):
        return msg("it holds one value, as a coordinate does")
    if len(steps) < FEWEST_ROWS - 1:
        return None
    elapsed = np.diff(sample.days)[within]
    if elapsed.any() and (_is_compact_date(values[given], sample.days[given]) or _follows(steps, elapsed)):
        return msg("it is the date again")
    usual = np.median(steps)
    counts = abs(usual) in (1, sample.first.sum()) and (steps == usual).mean() >= 0.9 and not (values[given] % 1).any()
    return msg("it counts the rows") if counts else None


def _follows(steps: Floats, elapsed: Floats) -> bool:
    return any(
        np.allclose(steps / rate, elapsed, rtol=0.01, atol=2 / 86400 if rate >= 1 else 0.6)
        for rate in PER_DAY
        if rate >= 1 or abs(steps).sum() > 0.05
    )


def _is_compact_date(values: Floats, days: Floats) -> bool:
    dates = np.datetime_as_string(np.floor(days[:5]).astype("datetime64[D]"))
    return all(f"{value:.0f}".startswith(date.replace("-", "")) for value, date in zip(values, dates, strict=False))


def _differences(sample: Sample) -> list[tuple[int, int]]:
    """Pairs of columns in which the first is the second's change from record to record, or that change per day."""
    follows = np.flatnonzero(~sample.first)[-COMPARED_ROWS:]
    if len(follows) < FEWEST_ROWS - 1:
        return []
    values = sample.values[follows]
    changes = values - sample.values[follows - 1]
    elapsed = (sample.days[follows] - sample.days[follows - 1])[:, None]
    rounding = _last_digit(values)
    # Two roundings go into a change, and a third into the column that states it.
    allowed = 1.01 * (rounding[:, None] / 2 + rounding[None, :])
    pairs = []
    with np.errstate(invalid="ignore", divide="ignore"):
        for stated in (changes, changes / np.where(elapsed != 0, elapsed, np.nan)):
            errors = abs(values[:, :, None] - stated[:, None, :])
            agreeing = (errors <= allowed).sum(axis=0)
            compared = np.isfinite(errors).sum(axis=0)
            # Changes that hardly vary would match any steady column.
            varied = (np.fmax.reduce(stated) - np.fmin.reduce(stated))[None, :] > 5 * allowed
            pairs += np.argwhere((agreeing == compared) & (compared >= FEWEST_ROWS - 1) & varied).tolist()
    return [(change, total) for change, total in pairs if change != total]


def _equal_to(sample: Sample, difference: Floats) -> list[int]:
    """The columns that give this difference, with either sign, to within their rounding."""
    errors = abs(abs(sample.values) - difference[:, None])
    allowed = 1.51 * _last_digit(sample.values)
    compared = np.isfinite(errors).sum(axis=0)
    varied = np.fmax.reduce(difference) - np.fmin.reduce(difference) > 5 * allowed
    return [
        int(at)
        for at in np.flatnonzero(((errors <= allowed).sum(axis=0) == compared) & (compared >= FEWEST_ROWS) & varied)
    ]


def _last_digit(values: Floats) -> Floats:
    """Of each column: 0.01 for numbers with two decimals."""
    scaled = np.nan_to_num(values)[:, :, None] * 10.0 ** np.arange(7)
    whole = np.asarray((abs(scaled - scaled.round()) < 1e-4).all(axis=0))
    return np.asarray(np.where(whole.any(axis=1), 10.0 ** -whole.argmax(axis=1).astype(float), 1e-6))
