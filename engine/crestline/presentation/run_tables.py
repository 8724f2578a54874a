"""A run's scores, verdicts and explanations, as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crestline.evaluation.results import (
    MODE_LABELS,
    MODE_TIPS,
    PART_LABELS,
    Curve,
    Equation,
    Mode,
    ModelResult,
    PointResult,
)
from crestline.i18n import N_, moment, tr
from crestline.presentation.formats import drift_period, fixed, listed, model_label, percent, precise, result_label
from crestline.presentation.table import Row, Table, columns
from crestline.settings.recipe import Lstm
from crestline.statistics.metrics import NO_MAPE


def modes_of(result: PointResult) -> list[Mode]:
    return [mode for mode in Mode if curves_of(result, mode)]


def curves_of(result: PointResult, mode: Mode) -> dict[str, Curve]:
    """By the names of the models that have this mode."""
    return {name: model.curves[mode] for name, model in result.models.items() if mode in model.curves}


def trusted(result: PointResult, mode: Mode) -> str:
    """The model to show in a mode: the trusted one or, if that lacks the mode, the best on validation."""
    errors = {name: curve.validation_rmse for name, curve in curves_of(result, mode).items()}
    if result.best in errors:
        return result.best
    return min(errors, key=lambda name: (errors[name] is None, errors[name]))


def _metric_rows(result: PointResult, mode: Mode, train: bool) -> Iterator[Row]:
    curves = curves_of(result, mode)
    scores = {name: curve.train if train else curve.test for name, curve in curves.items()}
    for name in sorted(scores, key=lambda name: (scores[name].rmse is None, scores[name].rmse)):
        score = scores[name]
        yield (
            result.label,
            result_label(result.models[name]),
            result.unit,
            score.n,
            precise(score.mae),
            precise(score.rmse),
            fixed(score.mape),
            fixed(score.r2, digits=3),
            percent(score.coverage),
            precise(curves[name].validation_rmse),
            None if train else precise(curves[name].base_rmse),
            result.n_excluded,
            result.n_resets,
        )


def metric_table(results: Sequence[PointResult], mode: Mode, train: bool = False) -> Table:
    """The scores of one mode, each point's models best first."""
    heads = columns(
        "unit base",
        point=tr("Point"),
        model=tr("Model"),
        unit=tr("Unit"),
        n=tr("Count"),
        mae="MAE",
        rmse="RMSE",
        mape="MAPE (%)",
        r2="R²",
        coverage=tr("In band (%)"),
        validation=tr("Validation RMSE"),
        base=tr("Base RMSE"),
        excluded=tr("Excluded"),
        resets=tr("Resets"),
    )
    template = N_("{mode} scores on the training part") if train else N_("{mode} scores on the test part")
    rows = [row for result in results for row in _metric_rows(result, mode, train)]
    table = Table(tr(template, mode=tr(MODE_LABELS[mode])), heads, rows)
    notes = [tr(MODE_TIPS[mode])]
    if None in table.cells("mape"):
        notes.append(tr(NO_MAPE))
    if any(cell is not None for cell in table.cells("base")):
        notes.append(tr("Version 0.1 added each network to the structural model. Base RMSE is that model's alone."))
    return replace(table, notes=tuple(notes))


def verdict_table(results: Sequence[PointResult]) -> Table:
    """A row for every point, with the reason where no model could be fitted."""
    rows: list[Row] = []
    for result in results:
        curves = result.models[result.best].curves if result.best in result.models else {}
        errors = (precise(curves[mode].test.rmse) if mode in curves else None for mode in Mode)
        model = result_label(result.models[result.best]) if curves else tr("No model")
        rows.append((result.label, model, result.unit, *errors, str(result.verdict)))
    heads = columns(
        "unit long_range",
        point=tr("Point"),
        model=tr("Trusted model"),
        unit=tr("Unit"),
        long_range=tr("Long-range RMSE"),
        rolling=tr("Rolling RMSE"),
        verdict=tr("Verdict"),
    )
    return Table(tr("Verdicts"), heads, rows)


def _settings_cells(settings: dict[str, float]) -> Row:
    learning_rate, *whole_numbers = (settings.get(key) for key in Lstm.model_fields)
    return precise(learning_rate, least=4), *(fixed(number, digits=0) for number in whole_numbers)


def _search_rows(result: PointResult, model: ModelResult) -> list[Row]:
    """Each repeated search's optimum, and then the settings that were trained."""
    search = model.search
    label = result_label(model)
    rows: list[Row] = []
    for number, optimum in enumerate(search.optima if search else (), 1):
        name = tr("{model}, search {number}", model=label, number=number)
        rows.append((result.label, name, *_settings_cells(optimum), None, None, None))
    last: Row = (
        result.label,
        tr("{model}, their mean", model=label) if rows else label,
        *_settings_cells(model.chosen),
        search.trained if search and search.trained else None,
        precise(search.errors[-1]) if search and search.errors and not (rows or search.of_site) else None,
        percent(model.network_share),
    )
    return [*rows, last]


def search_table(results: Sequence[PointResult]) -> Table:
    """What each network was trained with, and how its search went."""
    rows: list[Row] = []
    for result in results:
        for model in result.models.values():
            if model.chosen or model.search or model.network_share is not None:
                rows += _search_rows(result, model)
    settings = {key: tr(field.title or key) for key, field in Lstm.model_fields.items()}
    heads = columns(
        " ".join([*settings, "tried", "error", "kept"]),
        point=tr("Point"),
        model=tr("Model"),
        **settings,
        tried=tr("Candidates tried"),
        error=tr("Search RMSE"),
        kept=tr("Network output kept (%)"),
    )
    note = tr("Where 0 % is kept, the network did not help on validation, and its scores are those of its base model.")
    table = Table(tr("Network settings"), heads, rows)
    return replace(table, notes=(note,)) if 0 in table.cells("kept") else table


def blend_text(weights: dict[str, float]) -> str:
    ranked = sorted(weights, key=lambda name: -weights[name])
    return listed([f"{model_label(name)} {100 * weights[name]:.0f} %" for name in ranked])


def component_table(results: Sequence[PointResult]) -> Table:
    rows: list[Row] = []
    for result in results:
        if result.explanation:
            shares = [percent(result.explanation.shares.get(part)) for part in PART_LABELS]
            drift = result.explanation.drift
            drifts = [precise(value) for value in (drift.per_year, drift.margin, drift.change, drift.change_margin)]
            rows.append((result.label, *shares, result.unit, *drifts, drift_period(drift)))
    heads = columns(
        " ".join([*PART_LABELS, "unit"]),
        point=tr("Point"),
        **{part: f"{tr(label)} (%)" for part, label in PART_LABELS.items()},
        unit=tr("Unit"),
        drift=tr("Drift per year"),
        margin="± (95%)",
        change=tr("Change from the year before"),
        change_margin="± (95%)",
        period=tr("Period of the drift"),
    )
    note = tr("Shares are of the components' variance over the training part.")
    return Table(tr("Shares of the components, and drift"), heads, rows, (note,))


def equation_text(equation: Equation) -> str:
    summands = []
    for term, coefficient in zip(equation.terms, equation.coefficients, strict=True):
        sign = "−" if coefficient < 0 else "+"
        factor = "" if term == "1" else f"·{term}"
        summands.append(f"{sign} {abs(coefficient):.6g}{factor}")
    return "y = " + " ".join(summands).removeprefix("+ ")


def equation_legend(equation: Equation) -> str:
    return tr(
        "h is the reservoir level less {centre}; t is in days since {origin}; θ = t/100. R = {r}, S = {s}.",
        centre=f"{equation.level_centre:.7g}",
        origin=moment(equation.origin),
        r=fixed(equation.r, digits=3),
        s=precise(equation.s),
    )


def equation_table(results: Sequence[PointResult]) -> Table:
    rows: list[Row] = []
    for result in results:
        equation = result.explanation.equation if result.explanation else None
        if equation is None:
            continue
        centre = fixed(equation.level_centre, digits=3)
        r = fixed(equation.r, digits=3)
        s = precise(equation.s)
        for term, coefficient in zip(equation.terms, equation.coefficients, strict=True):
            rows.append((result.label, term, precise(coefficient, least=6), centre, equation.origin, r, s))
    heads = columns(
        point=tr("Point"),
        term=tr("Term"),
        coefficient=tr("Coefficient"),
        centre=tr("Level at h = 0"),
        origin=tr("Date at t = 0"),
        r="R",
        s="S",
    )
    return Table(tr("HST equation"), heads, rows)
