"""The model report: how well each point can be predicted, and by what."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from crestline.evaluation.results import MODE_LABELS, PointResult
from crestline.i18n import tr
from crestline.presentation import fit_charts, run_tables
from crestline.presentation.chart import Chart
from crestline.presentation.formats import amount, listed, model_label, precise, sentences, span
from crestline.presentation.profiles import alignments
from crestline.presentation.scope import Scope, key_points
from crestline.presentation.site_charts import profile_charts
from crestline.reports import run_sheets, sections
from crestline.reports.document import Document, Slide
from crestline.reports.provenance import add_corrections, add_sources
from crestline.settings.report import SECTION_LABELS, Section

MOST_CHAPTERS = 40  # unless the points are chosen: a chapter takes three or four pages


def _movement(result: PointResult | None) -> float:
    return float(np.abs(result.observed[-1] - result.observed[0])) if result and len(result.observed) else -1


def _detailed(scope: Scope, shown: Sequence[PointResult]) -> list[PointResult]:
    """The points that get a chapter: each group's largest movement first, then each group's second, and so on."""
    if scope.options.points or len(shown) <= MOST_CHAPTERS:
        return list(shown)
    seen: Counter[tuple[str, str]] = Counter()
    places = {}
    for result in sorted(shown, key=lambda result: (not result.models, -_movement(result))):
        seen[alike := (scope.points[result.point_id].group, result.unit)] += 1
        places[result.point_id] = (not result.models, seen[alike])
    kept = set(sorted(places, key=places.__getitem__)[:MOST_CHAPTERS])
    return [result for result in shown if result.point_id in kept]


def _headline(results: Sequence[PointResult]) -> str:
    counts = Counter(result.best for result in results if result.models).most_common()
    if not counts:
        return tr("No model could be fitted")
    if len(counts) == 1 and counts[0][1] == len(results):
        return tr("{model} is the model to trust at every point", model=model_label(counts[0][0]))
    parts = [tr("{model} at {count}", model=model_label(name), count=count) for name, count in counts]
    return tr("Models to trust, of {total} points: {counts}", total=len(results), counts=listed(parts))


def _summary(scope: Scope, shown: int, detailed: int) -> str:
    failed, waiting = sum(not result.models for result in scope.results), len(scope.points) - len(scope.results)
    texts = [
        tr(
            "Each model learned from the earliest readings of a point and was scored on the later, raw readings that "
            "it had never seen. The trusted model was chosen on validation inside the training part."
        )
    ]
    if (run := scope.run) and run.recipe.ahead > 1:
        texts.append(tr("Rolling predictions look {count} readings ahead.", count=run.recipe.ahead))
    if failed:
        texts.append(tr("Points without a model: {count}; the verdicts say why.", count=failed))
    if waiting:
        texts.append(tr("The run is unfinished. Points not yet trained: {count}.", count=waiting))
    if shown < len(scope.results):
        texts.append(tr("Each borehole is shown by the depth that moved most. The Excel report holds every depth."))
    if detailed < shown:
        texts.append(
            tr(
                "The {count} points that moved most within their groups have a chapter each. "
                "The Excel report holds the scores and predictions of every point.",
                count=detailed,
            )
        )
    return tr("{headline}. {text}", headline=_headline(scope.results), text=sentences(texts))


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
    return sentences([split, counts])


def _add_point(document: Document, scope: Scope, result: PointResult) -> list[Chart]:
    """One point's chapter. Returns its fit charts, which the slides and sheets use too."""
    point = scope.points[result.point_id]
    document.heading(result.label)
    document.text(sentences([result.verdict, *result.notes]))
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
        if equation := result.explanation.equation:
            document.text(tr("{name}: {value}", name=tr("HST equation"), value=run_tables.equation_text(equation)))
            document.text(run_tables.equation_legend(equation), small=True)
        document.figures(fit_charts.component_charts(scope.site, result))
    return fits


def _slides(headline: str, shown: Sequence[PointResult], fits: dict[str, list[Chart]]) -> list[Slide]:
    verdicts, fitted = run_tables.verdict_table(shown), all(result.models for result in shown)
    slides = [Slide(headline, verdicts.without("verdict") if fitted else verdicts)]
    moved = sorted((result for result in shown if fits.get(result.point_id)), key=lambda result: -_movement(result))
    for result in moved[: sections.MOST_SLIDES]:
        mode = run_tables.modes_of(result)[0]
        error = result.models[run_tables.trusted(result, mode)].curves[mode].test.rmse
        message = tr(
            "{point}: unseen readings were predicted with an RMSE of {error} ({mode})",
            point=result.label,
            error=amount(precise(error), result.unit),
            mode=tr(MODE_LABELS[mode]).lower(),
        )
        slides.append(Slide(message, fits[result.point_id][0], str(result.verdict)))
    return slides


def model_report(scope: Scope) -> Document:
    results = {result.point_id: result for result in scope.results}
    points = key_points([scope.points[key] for key in results], lambda point: _movement(results[point.id]))
    shown = [results[point.id] for point in points]
    document, detailed = sections.begin(scope), _detailed(scope, shown)
    sections.add_summary(document, scope, _summary(scope, len(shown), len(detailed)))
    document.table(run_tables.verdict_table([result for result in shown if result in detailed or not result.models]))
    sections.add_remarks(document, scope)
    fits = {result.point_id: _add_point(document, scope, result) for result in detailed}
    document.slides += _slides(_headline(scope.results), shown, fits)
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
    sections.add_forecasts(document, scope, points, [point for point in points if point.id in fits])
    add_corrections(document, scope)
    add_sources(document, scope)
    document.slides += sections.closing_slides(scope)
    return document
