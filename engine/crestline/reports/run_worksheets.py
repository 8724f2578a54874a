"""A run's long worksheets, whose rows are made as they are written."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from crestline.arrays import Mask
from crestline.evaluation.results import MODE_LABELS, PART_LABELS, Mode, PointResult
from crestline.i18n import tr
from crestline.presentation.formats import Cell, result_label
from crestline.presentation.run_tables import curves_of, metric_table
from crestline.presentation.table import Row
from crestline.reports.document import Worksheet


def _reading_columns(result: PointResult) -> list[Iterable[Cell]]:
    training = tr("Training part")
    test = tr("Test part")
    parts = [training if index < result.n_train else test for index in range(len(result.times))]
    return [repeat(result.label), result.times.tolist(), parts, repeat(result.unit), result.observed.tolist()]


def _yes_column(mask: Mask) -> Iterable[Cell]:
    """Blank beyond the mask, which may be shorter than the readings."""
    yes = tr("Yes")
    return chain((yes if marked else None for marked in mask), repeat(None))


def _reading_titles() -> list[str]:
    return [tr("Point"), tr("Date"), tr("Part"), tr("Unit"), tr("Observed")]


@dataclass(frozen=True)
class _Predictions:
    results: Sequence[PointResult]
    curves: list[tuple[str, Mode]]

    def __iter__(self) -> Iterator[Row]:
        for result in self.results:
            columns = _reading_columns(result)
            columns += [_yes_column(result.flagged), _yes_column(result.outside)]
            for name, mode in self.curves:
                if curve := curves_of(result, mode).get(name):
                    columns += [curve.predicted.tolist(), curve.lower.tolist(), curve.upper.tolist()]
                else:
                    columns += [repeat(None), repeat(None), repeat(None)]
            yield from zip(*columns, strict=False)


@dataclass(frozen=True)
class _Components:
    results: Sequence[PointResult]

    def __iter__(self) -> Iterator[Row]:
        for result in self.results:
            explanation = result.explanation
            if explanation is None:
                continue
            columns = _reading_columns(result)
            for part in PART_LABELS:
                estimate = explanation.parts.get(part)
                columns.append(estimate.values.tolist() if estimate else repeat(None))
            columns.append(explanation.corrected.tolist())
            yield from zip(*columns, strict=False)


def predictions(results: Sequence[PointResult]) -> Worksheet:
    """A row for each reading, and three columns for each model and mode."""
    titles = [*_reading_titles(), tr("Flagged"), tr("Loads outside those seen")]
    edges = (tr("Predicted"), tr("Band from"), tr("Band to"))
    curves = []
    for mode in Mode:
        models = {name: result.models[name] for result in results for name in curves_of(result, mode)}
        for name, model in models.items():
            curves.append((name, mode))
            titles += [f"{result_label(model)}\n{tr(MODE_LABELS[mode])}\n{edge}" for edge in edges]
    return Worksheet(tr("Predictions"), tuple(titles), _Predictions(results, curves))


def components(results: Sequence[PointResult]) -> Worksheet:
    titles = _reading_titles()
    titles += [tr(label) for label in PART_LABELS.values()]
    titles.append(tr("Readings less the reversible components"))
    return Worksheet(tr("Components"), tuple(titles), _Components(results))


def metrics(results: Sequence[PointResult]) -> Iterator[Worksheet]:
    """One for each mode, so that no sorting can rank one against the other."""
    for mode in Mode:
        test = metric_table(results, mode)
        training = metric_table(results, mode, train=True)
        rows: list[Row] = []
        for part, table in ((tr("Test part"), test), (tr("Training part"), training)):
            rows += [(point, model, part, *scores) for point, model, *scores in table.rows]
        point_title, model_title, *score_titles = (column.title for column in test.columns)
        titles = (point_title, model_title, tr("Part"), *score_titles)
        notes = tuple(dict.fromkeys(test.notes + training.notes))
        yield Worksheet(tr("Metrics ({mode})", mode=tr(MODE_LABELS[mode])), titles, rows, notes)
