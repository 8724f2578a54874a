"""The parts that several kinds of report share."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from crestline.files import LONGEST_NAME, safe_name
from crestline.i18n import language, moment, tr
from crestline.monitoring.results import Forecast, Handling, Status
from crestline.presentation.chart import Chart
from crestline.presentation.episode_tables import by_borehole, episode_table, standing_table
from crestline.presentation.forecasts import forecast_charts, forecast_table, peak_table
from crestline.presentation.formats import Cell, amount, listed, printable, sentences, some, span
from crestline.presentation.scope import Scope
from crestline.presentation.table import Column, Row, Table, facts
from crestline.presentation.unchecked import unchecked_notice
from crestline.reports.document import SIGNATURES, Document, Edition, Letterhead, Slide, Worksheet
from crestline.reports.provenance import source_facts
from crestline.reports.writers.pictures import as_logo
from crestline.settings.report import CALENDAR_KINDS, REPORT_LABELS, SECTION_LABELS
from crestline.site import Point

MOST_SLIDES = 5  # on single points
_MOST_FORECAST_SLIDES = 2
_LONGEST_SLIDE_REMARKS = 900  # letters
_SEPARATOR = "  |  "


def _line(text: str) -> str:
    return printable(text).replace("\n", " ").strip()


def notices(scope: Scope) -> list[str]:
    texts = []
    if not scope.site.dated:
        texts.append(tr("The dates are nominal: the source gave elapsed days or survey numbers."))
    if scope.options.points and len(scope.points) < len(scope.site.points):
        texts.append(
            tr(
                "This report covers {count} of the site's {total} points.",
                count=len(scope.points),
                total=len(scope.site.points),
            )
        )
    if unknown := [point for point in scope.points.values() if not point.unit]:
        partly = tr("The source gives no unit for {points}.", points=some(scope.names(unknown), most=3))
        texts.append(partly if len(unknown) < len(scope.points) else tr("The source gives no units."))
    if changed := [point for point in scope.points.values() if point.id in scope.outdated]:
        text = tr(
            "The inputs of {points} have changed since training: these results are out of date.",
            points=listed(scope.names(changed), most=6),
        )
        texts.append(text)
    if scope.options.kind == "model":
        return [*texts, *_alarm_notices(scope)]
    if unchecked := unchecked_notice(scope.site):
        texts.append(unchecked)
    if scope.overview and scope.options.end is None:
        silence = scope.overview.silence(date.today())
        if silence:
            texts.append(str(silence))
    return texts


def _alarm_notices(scope: Scope) -> list[str]:
    """Good scores must not pass for an all-clear."""
    ids = {episode.point_id for episode in scope.history if episode.handling == Handling.OPEN}
    if scope.overview:
        ids |= {assessment.point_id for assessment in scope.overview.assessments if assessment.status == Status.ALARM}
    texts = [tr("This report scores models; it does not say whether the site is behaving normally.")]
    if alarming := [point for point in scope.site.points if point.id in ids]:
        names = listed(scope.names(alarming), most=8)
        texts.append(
            tr("Points in alarm: {count} ({names}). See the periodic report.", count=len(alarming), names=names)
        )
    return texts


def _usual_title(scope: Scope) -> str:
    kind = scope.options.kind
    start, end = scope.period
    name = _kind_name(scope)
    if kind == "yearly" and start.year == end.year:
        name = tr("Monitoring report for {year}", year=end.year)
    elif kind == "monthly" and (start.year, start.month) == (end.year, end.month):
        name = tr("Monitoring report for {year}-{month}", year=end.year, month=f"{end.month:02}")
    return tr("{name}: {value}", name=scope.site.name, value=name) if scope.site.name else name


def file_name(scope: Scope) -> str:
    """Without a suffix. It holds the period, and any number, so that one report never replaces another."""
    options = scope.options
    start, end = [date.today()] * 2 if options.kind == "model" else scope.period
    first, last = (np.datetime64(day, CALENDAR_KINDS.get(options.kind, "D")) for day in (start, end))
    period = str(last) if first == last else f"{start}_{end}"
    tail = safe_name(" ".join(filter(None, (_kind_name(scope), period, options.number))))
    return f"{safe_name(scope.site.name)[: LONGEST_NAME - len(tail) - 1]} {tail}".strip()


def _kind_name(scope: Scope) -> str:
    if scope.options.kind != "weekly":
        return tr(REPORT_LABELS[scope.options.kind])
    start, end = scope.period
    return tr("Weekly report") if (end - start).days == 6 else tr("Stage report")


def begin(scope: Scope) -> Document:
    options = scope.options
    start, end = scope.period
    usual_title = _usual_title(scope)
    own_title = _line(options.title).replace("{year}", str(end.year)).replace("{month}", str(end.month))
    period = span(start, end)
    people = (
        (tr("Report number"), options.number),
        (tr("Prepared by"), options.author),
        (tr("Reviewed by"), options.reviewer),
        (tr("Issued"), moment(date.today())),
    )
    head = Letterhead(
        title=own_title or _line(usual_title),
        subtitle=_line(usual_title + _SEPARATOR + period if own_title else period),
        byline=_line(_SEPARATOR.join(tr("{name}: {value}", name=role, value=name) for role, name in people if name)),
        organisation=_line(options.organisation),
        author=_line(options.author),
        logo=as_logo(options.logo) if options.logo else b"",
    )
    values: dict[str, Cell] = {
        "title": head.title,
        "site": scope.site.name,
        "period": period,
        "start": start,
        "end": end,
        "year": end.year,
        "month": end.month,
        "date": date.today(),
        "points": len(scope.points),
    }
    typed = options.model_dump(include={"organisation", "number", "author", "checker", "reviewer", "approver"})
    return Document(
        head, Edition(options.kind, start, end, language()), values=values | typed | options.facts.model_dump()
    )


def add_summary(document: Document, scope: Scope, text: str, *more: tuple[str, int]) -> None:
    """The opening words, on the first page and the first worksheet."""
    document.heading(tr("Summary"), key="summary")
    text = sentences([text, *notices(scope)])
    document.text(text)
    rows: list[tuple[str, Cell]] = [(tr("Summary"), text), *more, (tr("Remarks"), scope.options.remarks)]
    rows += source_facts(scope)
    document.worksheets.append(Worksheet(tr("Summary"), titles=(), rows=facts("", rows).rows))


def add_remarks(document: Document, scope: Scope) -> None:
    if scope.options.remarks.strip():
        document.heading(tr("Remarks"), level=2)
        document.text(scope.options.remarks)


def closing_slides(scope: Scope) -> list[Slide]:
    remarks = scope.options.remarks.strip()
    brief = remarks if len(remarks) <= _LONGEST_SLIDE_REMARKS else f"{remarks[:_LONGEST_SLIDE_REMARKS]}…"
    sources = Slide(tr("Where these numbers come from"), facts("", source_facts(scope)), sentences(notices(scope)))
    return [Slide(tr("Remarks"), text=brief), sources] if remarks else [sources]


def episode_summary(scope: Scope) -> str:
    return tr(
        "Alarms on record: {count}; not yet acknowledged: {waiting}",
        count=len(scope.episodes),
        waiting=scope.unacknowledged,
    )


def add_alarms(document: Document, scope: Scope, only_standing: bool = False) -> None:
    """With `only_standing`, the pages have a row for each instrument's alarms that are not acknowledged."""
    if not (scope.wants("alarms") and scope.episodes):
        return
    document.worksheet(episode_table(scope.episodes))
    if only_standing:
        document.table(standing_table(scope.site, scope.episodes), key="alarms")
        return
    document.heading(tr(SECTION_LABELS["alarms"]), key="alarms")
    text = tr(
        "Every breach in the period, whether or not the site was checked that day, and earlier ones that are not "
        "acknowledged. An alarm stays even if its reading is later excluded."
    )
    document.text(text, small=True, leads=True)
    shown = by_borehole(scope.episodes, scope.site.borehole_of)
    note = tr("Depths of a borehole that were in breach together are shown by the worst. The Excel report lists all.")
    notes = (note,) if len(shown) < len(scope.episodes) else ()
    document.table(replace(episode_table(shown), notes=notes).without("rule", "peak", "unit"), key="alarms")
    pressing = sorted(shown, key=lambda episode: (episode.handling == Handling.OPEN, episode.end), reverse=True)
    slide = replace(episode_table(pressing), notes=notes).without("reason", "peak_time", "note")
    document.slides.append(Slide(episode_summary(scope), slide))


def _forecast_message(scope: Scope, forecast: Forecast) -> str:
    peak = peak_table(scope.site, scope.checks, [forecast])
    value, low, high, day = (peak.cells(key)[0] for key in ("peak", "lower", "upper", "time"))
    return tr(
        "{point}: forecast to peak at {value} on {date} (95 % band {low} to {high})",
        point=forecast.label,
        value=amount(value, forecast.unit),
        date=day,
        low=low,
        high=high,
    )


def add_forecasts(document: Document, scope: Scope, points: Sequence[Point], drawn: Sequence[Point]) -> None:
    """A table for `points`, and figures for those in `drawn`, the first of them on slides too."""
    forecasts = {forecast.point_id: forecast for forecast in scope.forecasts}
    if not (scope.wants("forecast") and forecasts):
        return
    document.heading(tr(SECTION_LABELS["forecast"]), key="forecast")
    shown = [forecasts[point.id] for point in points if point.id in forecasts]
    document.table(peak_table(scope.site, scope.checks, shown).without("end"))
    document.worksheet(peak_table(scope.site, scope.checks, scope.forecasts))
    document.worksheet(forecast_table(scope.forecasts))
    charts: list[Chart] = []
    for point in drawn:
        if point.id not in forecasts:
            continue
        for chart in forecast_charts(scope.site, scope.checks, forecasts[point.id]):
            charts.append(chart)
            if len(charts) <= _MOST_FORECAST_SLIDES:
                document.slides.append(Slide(_forecast_message(scope, forecasts[point.id]), chart))
    document.figures(charts)
    document.worksheet_charts += charts


def add_signatures(document: Document, scope: Scope) -> None:
    """They keep to the page of what stands before them."""
    if not scope.wants("signatures"):
        return
    options = scope.options
    people = {
        tr("Prepared by"): options.author,
        tr("Checked by"): options.checker,
        tr("Reviewed by"): options.reviewer,
        tr("Approved by"): options.approver,
    }
    if options.kind == "daily":
        people = {tr("Measured by"): ""} | people
    if options.kind == "notice":
        people |= {tr("Received by"): ""}
    rows: list[Row] = [
        (tr("Full name"), *people.values()),
        (tr("Signature"), *[""] * len(people)),
        (tr("Date"), *[""] * len(people)),
    ]
    table = Table("", tuple(Column(duty, duty) for duty in (tr("Duty"), *people)), rows, roomy=True)
    document.keep_with_next()
    document.heading(tr(SECTION_LABELS["signatures"]), key=SIGNATURES)
    document.table(table, key=SIGNATURES)
    document.worksheet(table, tr(SECTION_LABELS["signatures"]))
