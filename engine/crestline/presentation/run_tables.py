"""A run's scores, verdicts and explanations, as tables."""

from collections.abc import Iterator, Sequence

from crestline.evaluation.results import MODE_LABELS, MODE_TIPS, PART_LABELS, Equation, Mode, PointResult
from crestline.i18n import N_, moment, tr
from crestline.presentation.formats import fixed, listed, model_label, percent, precise
from crestline.presentation.table import Row, Table, columns
from crestline.settings.recipe import Lstm
from crestline.statistics.metrics import NO_MAPE


def modes_of(result: PointResult) -> list[Mode]:
    return [mode for mode in Mode if any(mode in model.curves for model in result.models.values())]


def trusted(result: PointResult, mode: Mode) -> str:
    """The model to show in a mode: the trusted one or, if that lacks the mode, the best on validation."""
    errors = {name: model.curves[mode].validation_rmse for name, model in result.models.items() if mode in model.curves}
    return result.best if result.best in errors else min(errors, key=lambda name: (errors[name] is None, errors[name]))


def _metric_rows(result: PointResult, mode: Mode, train: bool) -> Iterator[Row]:
    curves = {name: model.curves[mode] for name, model in result.models.items() if mode in model.curves}
    scores = {name: curve.train if train else curve.test for name, curve in curves.items()}
    for name in sorted(scores, key=lambda name: (scores[name].rmse is None, scores[name].rmse)):
        score, curve = scores[name], curves[name]
        yield (
            *(result.label, model_label(name), result.unit, score.n, precise(score.mae), precise(score.rmse)),
            *(fixed(score.mape), fixed(score.r2, 3), percent(score.coverage), precise(curve.validation_rmse)),
            *(None if train else precise(curve.base_rmse), result.n_excluded, result.n_resets),
        )


def metric_table(results: Sequence[PointResult], mode: Mode, train: bool = False) -> Table:
    """The scores of one mode, each point's models best first."""
    heads = columns(
        "unit base",
        point=tr("Point"),
        model=tr("Model"),
        unit=tr("Unit"),
        n=tr("Readings"),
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
    table = Table("", heads, rows)
    notes = [tr(MODE_TIPS[mode])]
    if None in table.cells("mape"):
        notes.append(tr(NO_MAPE))
    if any(cell is not None for cell in table.cells("base")):
        notes.append(tr("Base RMSE is the score of a network's base model without the network."))
    return Table(tr(template, mode=tr(MODE_LABELS[mode])), heads, rows, tuple(notes))


def verdict_table(results: Sequence[PointResult]) -> Table:
    """A row for every point, with the reason where no model could be fitted."""
    rows: list[Row] = []
    for result in results:
        curves = result.models[result.best].curves if result.best in result.models else {}
        errors = (precise(curves[mode].test.rmse) if mode in curves else None for mode in Mode)
        rows.append(
            (result.label, model_label(result.best) or tr("No model"), result.unit, *errors, str(result.verdict))
        )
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


def search_table(results: Sequence[PointResult]) -> Table:
    """What each network was trained with, and how its search went."""
    rows: list[Row] = []
    for result in results:
        for name, model in result.models.items():
            if model.chosen or model.search or model.network_share is not None:
                chosen = [model.chosen.get(key) for key in Lstm.model_fields]
                errors = model.search.errors[-1:] if model.search else ()
                rows.append(
                    (
                        *(result.label, model_label(name), precise(chosen[0], 4), *(fixed(v, 0) for v in chosen[1:])),
                        (model.search.trained or None) if model.search else None,
                        *(precise(errors[0]) if errors else None, percent(model.network_share)),
                    )
                )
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
    return Table(tr("Network settings"), heads, rows, (note,) if any(row[-1] == 0 for row in rows) else ())


def blend_text(weights: dict[str, float]) -> str:
    ranked = sorted(weights, key=lambda name: -weights[name])
    return listed([f"{model_label(name)} {100 * weights[name]:.0f} %" for name in ranked])


def component_table(results: Sequence[PointResult]) -> Table:
    rows: list[Row] = [
        (
            *(result.label, *(percent(found.shares.get(part)) for part in PART_LABELS), result.unit),
            *map(precise, (found.drift.per_year, found.drift.margin, found.drift.change, found.drift.change_margin)),
        )
        for result in results
        if (found := result.explanation)
    ]
    heads = columns(
        " ".join([*PART_LABELS, "unit"]),
        point=tr("Point"),
        **{part: f"{tr(label)} (%)" for part, label in PART_LABELS.items()},
        unit=tr("Unit"),
        drift=tr("Drift per year"),
        margin="± (95%)",
        change=tr("Change from the year before"),
        change_margin="± (95%)",
    )
    note = tr("Shares are of the components' variance over the training part; the drift is that of its last year.")
    return Table(tr("Shares of the components, and drift"), heads, rows, (note,))


def equation_text(equation: Equation) -> str:
    terms = (
        f"{'−' if value < 0 else '+'} {abs(value):.6g}" + ("" if term == "1" else f"·{term}")
        for term, value in zip(equation.terms, equation.coefficients, strict=True)
    )
    return "y = " + " ".join(terms).removeprefix("+ ")


def equation_legend(equation: Equation) -> str:
    return tr(
        "h is the reservoir level less {centre}; t is in days since {origin}; θ = t/100. R = {r}, S = {s}.",
        centre=f"{equation.level_centre:.7g}",
        origin=moment(equation.origin),
        r=fixed(equation.r, 3),
        s=precise(equation.s),
    )


def equation_table(results: Sequence[PointResult]) -> Table:
    rows: list[Row] = [
        (result.label, term, precise(value, 6), fixed(e.level_centre, 3), e.origin, fixed(e.r, 3), precise(e.s))
        for result in results
        if result.explanation and (e := result.explanation.equation)
        for term, value in zip(e.terms, e.coefficients, strict=True)
    ]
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
