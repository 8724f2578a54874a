"""To and from pandas, which loads on first use and is not part of the frozen products."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from crestline.arrays import Floats, Times
from crestline.errors import CrestlineError
from crestline.i18n import msg

if TYPE_CHECKING:
    import pandas

Frame: TypeAlias = "pandas.DataFrame"
Names = str | Iterable[str]  # one column, or several
Columns = Mapping[str, str]  # a table's headings, in order, each with its type in a frame
RowValues = Sequence[object]
ColumnValues = Sequence[object]  # several rows, by column: an array, or one text that holds for them all

TEXT = "str"
TIME = "datetime64[s]"
NUMBER = "float64"
COUNT = "int64"
FLAG = "bool"


def of_rows(columns: Columns, rows: Iterable[RowValues]) -> Frame:
    import pandas

    return pandas.DataFrame(list(rows), columns=list(columns)).astype(columns)


def of_blocks(columns: Columns, blocks: Iterable[ColumnValues]) -> Frame:
    import pandas

    parts = [pandas.DataFrame(dict(zip(columns, block, strict=True))) for block in blocks]
    return pandas.concat(parts, ignore_index=True).astype(columns) if parts else of_rows(columns, [])


def listed(names: Names) -> list[str]:
    return [str(name) for name in names] if isinstance(names, Iterable) and not isinstance(names, str) else [str(names)]


def read_columns(frame: Frame, names: Sequence[str], time: str | None) -> dict[str, tuple[Times, Floats]]:
    """The readings of each column. `names` must hold every column once, except that of the times."""
    frame = frame.set_axis(listed(frame.columns), axis="columns")
    _check_names(list(frame.columns), list(names) if time is None else [*names, str(time)])
    times = _times(frame.index if time is None else frame[str(time)])
    return {name: _readings(name, times, _numbers(name, frame[name])) for name in names}


def check_known(names: Iterable[str], headings: Sequence[str]) -> None:
    for name in names:
        if name not in headings:
            raise CrestlineError(msg("The frame has no column {name}.", name=name))


def _check_names(headings: list[str], given: list[str]) -> None:
    for name, count in Counter(headings).items():
        if count > 1:
            raise CrestlineError(msg("The frame has several columns named {name}.", name=name))
    check_known(given, headings)
    roles = Counter(given)
    for name in headings:
        if roles[name] == 0:
            raise CrestlineError(msg("Column {name} has no role. Give it one, or drop it from the frame.", name=name))
        if roles[name] > 1:
            raise CrestlineError(msg("Column {name} is given more than one role.", name=name))


def _times(entries: "pandas.Index | pandas.Series") -> Times:
    """To the second, on the clock as it is written. Text is refused, because 03/04/2024 can be read in two ways."""
    import pandas

    if pandas.api.types.is_datetime64_any_dtype(entries.dtype):
        clock = pandas.DatetimeIndex(entries).tz_localize(None)
    else:
        moments = []
        for row, entry in enumerate(entries):
            if not isinstance(entry, date | np.datetime64) and pandas.isna(entry) is not True:
                raise CrestlineError(
                    msg(
                        "Row {row} of the frame has {text} for its time. Give a DatetimeIndex, or name a column of "
                        "datetimes as time.",
                        row=row,
                        text=repr(entry),
                    )
                )
            moments.append(pandas.NaT if pandas.isna(entry) else pandas.Timestamp(entry).tz_localize(None))
        clock = pandas.DatetimeIndex(moments)
    return np.asarray(clock.round("s"), TIME)


def _numbers(name: str, column: "pandas.Series") -> Floats:
    """NaN where an entry is missing."""
    import pandas

    missing = column.isna().to_numpy()
    if not pandas.api.types.is_any_real_numeric_dtype(column.dtype):
        for row, entry in enumerate(column):
            is_number = isinstance(entry, Real | Decimal) and not isinstance(entry, bool)
            if not is_number and not missing[row]:
                raise _not_a_reading(name, row, entry)
    values = np.full(len(column), np.nan)
    values[~missing] = [float(entry) for entry in column[~missing].tolist()]
    if infinite := np.flatnonzero(np.isinf(values)).tolist():
        raise _not_a_reading(name, infinite[0], float(values[infinite[0]]))
    return values


def _not_a_reading(name: str, row: int, entry: object) -> CrestlineError:
    return CrestlineError(
        msg(
            "Column {name} has {text} in row {row}, which is not a finite number.", name=name, text=repr(entry), row=row
        )
    )


def _readings(name: str, times: Times, values: Floats) -> tuple[Times, Floats]:
    """In time order, without missing entries and exact repeats."""
    present = ~np.isnan(values)
    if undated := np.flatnonzero(present & np.isnat(times)).tolist():
        raise CrestlineError(
            msg("Column {name} has a value in row {row}, which has no time.", name=name, row=undated[0])
        )
    distinct, first, place = np.unique(times[present], return_index=True, return_inverse=True)
    kept = values[present][first]
    disagreeing = values[present] != kept[place]
    if disagreeing.any():
        time = times[present][disagreeing][0].item()
        raise CrestlineError(msg("Column {name} has different values at {time}.", name=name, time=time))
    return distinct, kept
