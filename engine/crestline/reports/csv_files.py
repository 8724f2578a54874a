"""predictions.csv and metrics.csv, which programs read and which are never translated."""

import csv
import io
from pathlib import Path
from typing import TextIO

import numpy as np

from crestline.arrays import Floats
from crestline.evaluation.results import PointResult, Run
from crestline.files import make_folder, replacing
from crestline.presentation.formats import csv_text
from crestline.statistics.metrics import Metrics


def _numbers(values: Floats) -> list[str]:
    texts = list(map(repr, values.tolist()))
    for index in np.flatnonzero(~np.isfinite(values)).tolist():
        texts[index] = ""
    return texts


def _write_predictions(file: TextIO, result: PointResult) -> None:
    times, observed = np.datetime_as_string(result.times, "s").tolist(), _numbers(result.observed)
    readings = [f"{'train' if i < result.n_train else 'test'},{time},{observed[i]}" for i, time in enumerate(times)]
    for name, model in result.models.items():
        for mode, curve in model.curves.items():
            quoted = io.StringIO()
            csv.writer(quoted).writerow([csv_text(result.label), name, mode.value])
            start = quoted.getvalue().rstrip()
            rows = zip(readings, *map(_numbers, (curve.predicted, curve.lower, curve.upper)), strict=True)
            file.write("".join(f"{start},{','.join(row)}\r\n" for row in rows))


def _scores(score: Metrics) -> list[str]:
    return _numbers(np.array([score.mae, score.rmse, score.mape, score.r2, score.coverage], float))


def _write_metrics(file: TextIO, result: PointResult) -> None:
    csv.writer(file).writerows(
        [csv_text(result.label), name, mode.value, part, score.n, *_scores(score)]
        for name, model in result.models.items()
        for mode, curve in model.curves.items()
        for part, score in (("train", curve.train), ("test", curve.test))
    )


def write_tables(run: Run, folder: Path) -> list[Path]:
    """Write both files into `folder`, which is made if need be."""
    make_folder(folder)
    written = []
    for name, header, write in (
        ("predictions.csv", "point,model,mode,part,time,observed,predicted,lower,upper", _write_predictions),
        ("metrics.csv", "point,model,mode,part,n,mae,rmse,mape,r2,coverage", _write_metrics),
    ):
        with replacing(folder / name) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
            file.write(f"{header}\r\n")
            for result in run.results:
                write(file, result)
        written.append(folder / name)
    return written
