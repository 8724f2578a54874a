"""The model report: how well each point can be predicted, and by what."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from crestline.evaluation.results import MODE_LABELS, PointResult
from crestline.i18n import tr
from crestline.reports import fit_charts, run_sheets, run_tables, sections
from crestline.reports.chart import Chart
from crestline.reports.document import Document, Slide
from crestline.reports.formats import amount, model_label, precise, span
from crestline.reports.material import Scope, key_points
from crestline.reports.profiles import alignments
from crestline.reports.provenance import add_corrections, add_sources
from crestline.reports.site_charts import profile_charts
from crestline.settings.report import SECTION_LABELS, Section


def _movement(result: PointResult | None) -> float:
    return float(np.abs(result.observed[-1] - result.observed[0])) if result and len(result.observed) else -1


def _summary(scope: Scope, shown: int) -> str:
    fitted = Counter(model_label(result.best) for result in scope.results if result.models)
    failed, waiting = len(scope.results) - fitted.total(), len(scope.points) - len(scope.results)
    texts = [
        tr(
            "Each model learned from the earliest readings of a point and was scored on the later, raw readings that "
            "it had never seen. The trusted model was chosen on validation inside the training part."
        )
    ]
    if (run := scope.material.run) and run.recipe.ahead > 1:
        texts.append(tr("Rolling predictions look {count} readings ahead.", count=run.recipe.ahead))
    if failed:
        texts.append(tr("Points without a model: {count}; the verdicts say why.", count=failed))
    if waiting:
        texts.append(tr("The run is unfinished. Points not yet trained: {count}.", count=waiting))
    if shown < len(scope.results):
        texts.append(tr("Each borehole is shown by the depth that moved most. The Excel report holds every depth."))
    return " ".join(texts)


def _data_text(result: PointResult) -> str:
    times, n = result.times, result.n_train
    counts = tr(
        "Excluded by the engineer: {excluded}. Instrument resets: {resets}. Flagged as outliers, which affects "
        "training only: {flagged}.",
        excluded=result.n_excluded,
        resets=result.n_resets,
        flagged=int(result.flagged.sum()),
    )
    if not 0 < n < len(times):
        return counts
    split = tr(
        "Of {count} readings, the first {train} ({span}) trained the models and {test} tested them.",
        count=len(times),
        train=n,
        span=span(times[0].item().date(), times[n - 1].item().date()),
        test=len(times) - n,
    )
    return f"{split} {counts}"


def _add_point(document: Document, scope: Scope, result: PointResult) -> list[Chart]:
    """One point's chapter. Returns its fit charts, which the slides and sheets use too."""
    point = scope.points[result.point_id]
    document.heading(result.label)
    document.text(" ".join(map(str, (result.verdict, *result.notes))))
    if point.positive:
        document.text(tr("Positive direction: {direction}", direction=point.positive), small=True)

    def section(name: Section, present: object) -> bool:
        if present and scope.wants(name):
            document.heading(tr(SECTION_LABELS[name]), 2)
            return True
        return False

    if section("data", len(result.times)):
        document.text(_data_text(result))
        document.figures(fit_charts.data_charts(scope.site, point, result))
    settings = run_tables.search_table([result])
    if section("search", settings.rows):
        document.table(settings.without("point"))
        document.figures(fit_charts.search_charts(result))
    if section("metrics", result.models):
        for mode in run_tables.modes_of(result):
            document.table(run_tables.metric_table([result], mode).without("point"))
            for curve in (model.curves[mode] for model in result.models.values() if mode in model.curves):
                if curve.weights:
                    document.text(tr("The blend: {members}.", members=run_tables.blend_text(curve.weights)), small=True)
    fits = fit_charts.fit_charts(point, result)
    if section("fits", fits):
        document.figures([*fits, *fit_charts.comparison_charts(point, result)])
    if section("residuals", residuals := fit_charts.residual_charts(result)):
        document.figures(residuals)
    if section("components", result.explanation) and result.explanation:
        document.table(run_tables.component_table([result]).without("point"))
        document.figures(fit_charts.component_charts(scope.site, result))
        if equation := result.explanation.equation:
            document.text(tr("{name}: {value}", name=tr("HST equation"), value=run_tables.equation_text(equation)))
            document.text(run_tables.equation_legend(equation), small=True)
    return fits


def _slides(shown: Sequence[PointResult], fits: dict[str, list[Chart]]) -> list[Slide]:
    counts = Counter(result.best for result in shown if result.models)
    message = tr("No model could be fitted")
    if counts:
        (best, count), total = counts.most_common(1)[0], len(shown)
        message = tr(
            "{model} is the model to trust at {count} of {total} points",
            model=model_label(best),
            count=count,
            total=total,
        )
    verdicts = run_tables.verdict_table(shown)
    slides = [Slide(message, verdicts.without("verdict") if counts.total() == len(shown) else verdicts)]
    moved = sorted((result for result in shown if result.models), key=lambda result: -_movement(result))
    for result in moved[: sections.MOST_SLIDES]:
        mode = run_tables.modes_of(result)[0]
        error = result.models[run_tables.trusted(result, mode)].curves[mode].test.rmse
        message = tr(
            "{point}: unseen readings were predicted with an RMSE of {error} ({mode})",
            point=result.label,
            error=amount(precise(error), result.unit),
            mode=tr(MODE_LABELS[mode]),
        )
        slides.append(Slide(message, fits[result.point_id][0], str(result.verdict)))
    return slides


def model_report(scope: Scope) -> Document:
    results = {result.point_id: result for result in scope.results}
    points = key_points([scope.points[key] for key in results], lambda point: _movement(results[point.id]))
    shown = [results[point.id] for point in points]
    document = sections.begin(scope)
    sections.add_summary(document, scope, _summary(scope, len(shown)))
    document.table(run_tables.verdict_table(shown))
    sections.add_remarks(document, scope)
    fits = {result.point_id: _add_point(document, scope, result) for result in shown}
    document.slides += _slides(shown, fits)
    document.sheet_charts += [chart for charts in fits.values() for chart in charts]

    document.sheet(run_tables.verdict_table(scope.results))
    document.sheets += [*run_sheets.metric_sheets(scope.results), run_sheets.prediction_sheet(scope.results)]
    if scope.wants("search"):
        document.sheet(run_tables.search_table(scope.results))
    if scope.wants("components"):
        document.sheets.append(run_sheets.component_sheet(scope.results))
        document.sheet(run_tables.component_table(scope.results), tr("Shares and drift"))
        document.sheet(run_tables.equation_table(scope.results))
    if scope.wants("profiles") and (charts := profile_charts(scope, alignments(scope.points.values()))):
        document.heading(tr(SECTION_LABELS["profiles"]))
        document.figures(charts)
    sections.add_forecasts(document, scope, points, points)
    add_corrections(document, scope)
    add_sources(document, scope)
    document.slides += sections.closing_slides(scope)
    return document
