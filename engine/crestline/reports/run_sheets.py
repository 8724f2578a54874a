"""A run's long sheets, whose rows are made as they are written."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from crestline.evaluation.results import MODE_LABELS, PART_LABELS, Mode, PointResult
from crestline.i18n import tr
from crestline.presentation.formats import Cell, model_label
from crestline.presentation.run_tables import metric_table
from crestline.presentation.table import Row
from crestline.reports.document import Worksheet


def _part_names() -> tuple[str, str]:
    return tr("Training part"), tr("Test part")


def _readings(result: PointResult) -> list[Iterable[Cell]]:
    training, test = _part_names()
    parts = [training if i < result.n_train else test for i in range(len(result.times))]
    return [repeat(result.label), result.times.tolist(), parts, repeat(result.unit), result.observed.tolist()]


def _reading_titles() -> list[str]:
    return [tr("Point"), tr("Date"), tr("Part"), tr("Unit"), tr("Observed")]


@dataclass(frozen=True)
class _Predictions:
    results: Sequence[PointResult]
    curves: list[tuple[str, Mode]]

    def __iter__(self) -> Iterator[Row]:
        for result in self.results:
            cells, yes = _readings(result), tr("Yes")
            for mask in (result.flagged, result.outside):
                cells.append(chain((yes if marked else None for marked in mask), repeat(None)))
            for name, mode in self.curves:
                curve = result.models[name].curves.get(mode) if name in result.models else None
                cells += (
                    [a.tolist() for a in (curve.predicted, curve.lower, curve.upper)] if curve else [repeat(None)] * 3
                )
            yield from zip(*cells, strict=False)


@dataclass(frozen=True)
class _Components:
    results: Sequence[PointResult]

    def __iter__(self) -> Iterator[Row]:
        for result in self.results:
            if found := result.explanation:
                parts = (
                    found.parts[part].values.tolist() if part in found.parts else repeat(None) for part in PART_LABELS
                )
                yield from zip(*_readings(result), *parts, found.corrected.tolist(), strict=False)


def prediction_sheet(results: Sequence[PointResult]) -> Worksheet:
    """A row for each reading, and three columns for each model and mode."""
    curves = [
        (name, mode)
        for mode in Mode
        for name in dict.fromkeys(name for r in results for name, model in r.models.items() if mode in model.curves)
    ]
    titles = [
        f"{model_label(name)}\n{tr(MODE_LABELS[mode])}\n{edge}"
        for name, mode in curves
        for edge in (tr("Predicted"), tr("Band from"), tr("Band to"))
    ]
    heads = (*_reading_titles(), tr("Flagged"), tr("Loads outside those seen"), *titles)
    return Worksheet(tr("Predictions"), heads, _Predictions(results, curves))


def component_sheet(results: Sequence[PointResult]) -> Worksheet:
    heads = (*_reading_titles(), *map(tr, PART_LABELS.values()), tr("Readings less the reversible components"))
    return Worksheet(tr("Components"), heads, _Components(results))


def metric_sheets(results: Sequence[PointResult]) -> Iterator[Worksheet]:
    """One for each mode, so that no sorting can rank one against the other."""
    for mode in Mode:
        training, test = metric_table(results, mode, train=True), metric_table(results, mode)
        parts = list(zip((training, test), _part_names(), strict=True))[::-1]
        rows = [(*row[:2], part, *row[2:]) for table, part in parts for row in table.rows]
        titles = [column.title for column in test.columns]
        name, notes = tr("Metrics ({mode})", mode=tr(MODE_LABELS[mode])), dict.fromkeys(test.notes + training.notes)
        yield Worksheet(name, (*titles[:2], tr("Part"), *titles[2:]), rows, tuple(notes))
