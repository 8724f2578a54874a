"""predictions.csv and metrics.csv, which programs read and which are never translated."""

import csv
import io
import math
from datetime import date
from pathlib import Path
from typing import TextIO

import numpy as np

from crestline.arrays import Floats
from crestline.evaluation.results import METRIC_COLUMNS, PREDICTION_COLUMNS, PointResult, Run
from crestline.presentation.formats import csv_text


def csv_field(value: object) -> object:
    """A value as every CSV gives it. A number that is not finite is left blank."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else ""
    if isinstance(value, date):
        return value.isoformat()
    return csv_text(value) if isinstance(value, str) else value


def _numbers(values: Floats) -> list[str]:
    texts = list(map(repr, values.tolist()))
    for index in np.flatnonzero(~np.isfinite(values)).tolist():
        texts[index] = ""
    return texts


def quoted_field(text: str) -> str:
    """A text as one field of a line that is put together without the csv module."""
    line = io.StringIO()
    csv.writer(line).writerow([csv_text(text), ""])
    return line.getvalue().removesuffix(",\r\n")


def _fields(column: object, length: int) -> list[str]:
    """One column of a block, as it is written."""
    if not isinstance(column, np.ndarray):
        return [quoted_field(str(column))] * length
    if np.issubdtype(column.dtype, np.datetime64):
        return list(np.datetime_as_string(column, "s").tolist())
    if np.issubdtype(column.dtype, np.number):
        return _numbers(column)
    return list(column.tolist())


def _write_predictions(file: TextIO, result: PointResult) -> None:
    blocks = result.prediction_blocks()
    # The blocks share their times and readings, which are turned into text only once.
    columns = {id(column): column for block in blocks for column in block}
    fields = {key: _fields(column, len(result.times)) for key, column in columns.items()}
    for block in blocks:
        rows = zip(*(fields[id(column)] for column in block), strict=True)
        file.write("".join(f"{','.join(row)}\r\n" for row in rows))


def _write_metrics(file: TextIO, result: PointResult) -> None:
    csv.writer(file).writerows(map(csv_field, row) for row in result.metric_rows())


TABLES = {
    "predictions.csv": (PREDICTION_COLUMNS, _write_predictions),
    "metrics.csv": (METRIC_COLUMNS, _write_metrics),
}


def write_table(name: str, run: Run, path: Path) -> None:
    columns, write = TABLES[name]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerow(columns)
        for result in run.results:
            write(file, result)
