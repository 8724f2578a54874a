"""The model report: how well each point can be predicted, and by what."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from crestline.evaluation.results import MODE_LABELS, PointResult
from crestline.i18n import tr
from crestline.presentation import fit_charts, paper_charts, run_tables
from crestline.presentation.chart import Chart
from crestline.presentation.formats import amount, listed, model_label, precise, sentences, span
from crestline.presentation.profile_charts import profile_charts
from crestline.presentation.profiles import alignments
from crestline.presentation.scope import Scope, key_points
from crestline.reports import run_worksheets, sections
from crestline.reports.document import Document, Slide
from crestline.reports.provenance import add_corrections, add_sources
from crestline.settings.report import SECTION_LABELS, Section

MOST_CHAPTERS = 40  # unless the points are chosen: a chapter takes three or four pages


def _movement(result: PointResult) -> float:
    """From the first reading to the last. A point with no readings ranks below one that has not moved."""
    return float(np.abs(result.observed[-1] - result.observed[0])) if len(result.observed) else -1


def _detailed(scope: Scope, shown: Sequence[PointResult]) -> list[PointResult]:
    """The points that get a chapter: each group's largest movement first, then each group's second, and so on."""
    if scope.options.points or len(shown) <= MOST_CHAPTERS:
        return list(shown)
    seen: Counter[tuple[str, str]] = Counter()
    ranks = {}
    for result in sorted(shown, key=lambda result: (not result.models, -_movement(result))):
        alike = (scope.points[result.point_id].group, result.unit)
        seen[alike] += 1
        ranks[result.point_id] = (not result.models, seen[alike])
    kept = set(sorted(ranks, key=lambda point_id: ranks[point_id])[:MOST_CHAPTERS])
    return [result for result in shown if result.point_id in kept]


def _headline(results: Sequence[PointResult]) -> str:
    counts = Counter(result.best for result in results if result.models).most_common()
    if not counts:
        return tr("No model could be fitted")
    commonest, n_points = counts[0]
    if n_points == len(results):
        return tr("{model} is the model to trust at every point", model=model_label(commonest))
    parts = [tr("{model} at {count}", model=model_label(name), count=count) for name, count in counts]
    return tr("Models to trust, of {total} points: {counts}", total=len(results), counts=listed(parts))


def _summary(scope: Scope, shown: int, detailed: int) -> str:
    failed = sum(not result.models for result in scope.results)
    waiting = len(scope.points) - len(scope.results)
    texts = [
        tr(
            "Each model learned from the earliest readings of a point and was scored on the later, raw readings that "
            "it had never seen. The trusted model was chosen on validation inside the training part."
        )
    ]
    if scope.run and scope.run.recipe.ahead > 1:
        texts.append(tr("Rolling predictions look {count} readings ahead.", count=scope.run.recipe.ahead))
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
    times = result.times
    n_train = result.n_train
    counts = tr(
        "Excluded by the engineer: {excluded}. Instrument resets: {resets}. Flagged as outliers, which affects "
        "training only: {flagged}.",
        excluded=result.n_excluded,
        resets=result.n_resets,
        flagged=int(result.flagged.sum()),
    )
    if not 0 < n_train < len(times):
        return counts
    split = tr(
        "Of {count} readings, the first {train} ({span}) trained the models and {test} tested them.",
        count=len(times),
        train=n_train,
        span=span(times[0].item().date(), times[n_train - 1].item().date()),
        test=len(times) - n_train,
    )
    return sentences([split, counts])


def _add_scores(document: Document, result: PointResult) -> None:
    for mode in run_tables.modes_of(result):
        document.table(run_tables.metric_table([result], mode).without("point"))
        for curve in run_tables.curves_of(result, mode).values():
            if curve.weights:
                document.text(tr("The blend: {members}.", members=run_tables.blend_text(curve.weights)), small=True)


def _add_chapter(document: Document, scope: Scope, result: PointResult) -> list[Chart]:
    """One point's chapter. Returns its fit charts, which the slides and worksheets use too."""
    point = scope.points[result.point_id]
    document.heading(result.label)
    document.text(sentences([result.verdict, *result.notes]))
    if point.positive:
        document.text(tr("Positive direction: {direction}", direction=point.positive), small=True)

    def begin(section: Section) -> None:
        document.heading(tr(SECTION_LABELS[section]), level=2)

    if scope.wants("data") and len(result.times):
        begin("data")
        document.text(_data_text(result))
        document.figures(fit_charts.data_charts(scope.site, point, result))
    settings = run_tables.search_table([result])
    if scope.wants("search") and settings.rows:
        begin("search")
        document.table(settings.without("point"))
        document.figures(fit_charts.search_charts(result) + paper_charts.training_charts(result))
    if scope.wants("metrics") and result.models:
        begin("metrics")
        _add_scores(document, result)
    fits = fit_charts.fit_charts(point, result)
    if scope.wants("fits") and fits:
        begin("fits")
        document.figures(
            paper_charts.network_charts(point, result) + fits + fit_charts.comparison_charts(point, result)
        )
    residuals = fit_charts.residual_charts(result)
    if scope.wants("residuals") and residuals:
        begin("residuals")
        document.figures(residuals)
    if scope.wants("components") and result.explanation:
        begin("components")
        document.table(run_tables.component_table([result]).without("point"))
        if equation := result.explanation.equation:
            document.text(tr("{name}: {value}", name=tr("HST equation"), value=run_tables.equation_text(equation)))
            document.text(run_tables.equation_legend(equation), small=True)
        document.figures(fit_charts.component_charts(scope.site, result))
    return fits


def _slides(headline: str, shown: Sequence[PointResult], fits: dict[str, list[Chart]]) -> list[Slide]:
    verdicts = run_tables.verdict_table(shown)
    all_fitted = all(result.models for result in shown)
    slides = [Slide(headline, verdicts.without("verdict") if all_fitted else verdicts)]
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


def _add_worksheets(document: Document, scope: Scope) -> None:
    document.worksheet(run_tables.verdict_table(scope.results))
    document.worksheets += run_worksheets.metrics(scope.results)
    document.worksheets.append(run_worksheets.predictions(scope.results))
    if scope.wants("search"):
        document.worksheet(run_tables.search_table(scope.results))
    if scope.wants("components"):
        document.worksheets.append(run_worksheets.components(scope.results))
        document.worksheet(run_tables.component_table(scope.results), tr("Shares and drift"))
        document.worksheet(run_tables.equation_table(scope.results))


def model_report(scope: Scope) -> Document:
    results = {result.point_id: result for result in scope.results}
    points = key_points([scope.points[key] for key in results], lambda point: _movement(results[point.id]))
    shown = [results[point.id] for point in points]
    detailed = _detailed(scope, shown)
    document = sections.begin(scope)
    sections.add_summary(document, scope, _summary(scope, len(shown), len(detailed)))
    document.table(run_tables.verdict_table([result for result in shown if result in detailed or not result.models]))
    sections.add_remarks(document, scope)
    fits = {}
    for result in detailed:
        fits[result.point_id] = _add_chapter(document, scope, result)
        document.worksheet_charts += fits[result.point_id]
    document.slides += _slides(_headline(scope.results), shown, fits)
    _add_worksheets(document, scope)
    profiles = profile_charts(scope, alignments(scope.points.values())) if scope.wants("profiles") else []
    if profiles:
        document.heading(tr(SECTION_LABELS["profiles"]))
        document.figures(profiles)
    sections.add_forecasts(document, scope, points, drawn=[point for point in points if point.id in fits])
    add_corrections(document, scope)
    add_sources(document, scope)
    document.slides += sections.closing_slides(scope)
    return document
