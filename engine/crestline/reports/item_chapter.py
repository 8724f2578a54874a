"""The yearly report's chapter on one monitoring item."""

from contextlib import suppress

from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.measures import measures_of
from crestline.monitoring.review import Review
from crestline.presentation import review_tables, review_words
from crestline.presentation.exploring import correlation_chart, regression_chart
from crestline.presentation.formats import fixed, listed, sentences
from crestline.presentation.items import at_elevation, plot_groups
from crestline.presentation.profile_charts import profile_charts
from crestline.presentation.profiles import alignments, deflection_lines
from crestline.presentation.reviewed_items import ReviewedItem
from crestline.presentation.scope import Scope
from crestline.presentation.site_charts import history_chart
from crestline.presentation.site_tables import characteristic_table
from crestline.reports.document import Document
from crestline.reports.status_page import add_event
from crestline.site import Role
from crestline.statistics.correlation import correlation


def _add_extremes(document: Document, scope: Scope, item: ReviewedItem) -> None:
    document.heading(tr("Extremes and records"), level=2)
    for family in item.families:
        sign = family.points[0].positive
        texts = [review_words.range_text(family.name, item.read(family.points))]
        texts += [tr("The positive direction is {direction}.", direction=sign)] if sign else []
        document.text(sentences(texts), subject=family.name)
    document.text(review_words.records_text(scope, item))
    values = characteristic_table(scope.site, list(item.reviews), *scope.period)
    document.table(values.without("record", "n"), key="characteristic")
    document.table(review_tables.record_table(item.with_records), key="records")


def _add_histories(document: Document, scope: Scope, item: ReviewedItem) -> None:
    plots = [(plot, history_chart(scope, plot)) for family in item.families for plot in plot_groups(family)]
    if any(charts for _, charts in plots):
        document.heading(tr("History plots"), level=2)
    for plot, charts in plots:
        if charts:
            document.text(review_words.history_text(plot, item.read(plot.points)), leads=True, subject=plot.name)
            document.figures(charts, key="histories")
            document.worksheet_charts += charts


def _add_distributions(document: Document, scope: Scope, item: ReviewedItem) -> None:
    """Every line along the dam, and for each family the block that moved most."""
    told = []
    for family in item.families:
        for line in alignments(family.points):
            name = at_elevation(family.name, line.elevation)
            if line.axis == "chainage":
                told.append((name, review_words.along_text(name, review_words.on_line(item, line)), line))
        deflecting = [point for point in family.points if "vertical" not in measures_of(point)[0]]
        read = {line: review_words.one_to_a_height(item, line) for line in deflection_lines(deflecting)}
        blocks = {line: reviews for line, reviews in read.items() if len(reviews) > 1}
        if blocks:
            most = review_words.widest([one for reviews in blocks.values() for one in reviews])
            drawn = next(line for line, reviews in blocks.items() if most in reviews)
            told.append((family.name, review_words.upwards_text(family.name, blocks, drawn), drawn))
    if told:
        document.heading(tr("Distribution"), level=2)
    for name, text, line in told:
        charts = profile_charts(scope, [line], name) if scope.wants("profiles") else []
        document.text(text, leads=bool(charts), subject=f"{name} {line.axis}")
        document.figures(charts, key="profiles")


def _add_example(document: Document, scope: Scope, review: Review) -> None:
    """The regression and the correlation of one point."""
    point = review.point
    assert review.model
    text = tr(
        "The next figure takes {point} apart: it has the largest range among the well fitted points, and R is {r}.",
        point=point.label,
        r=fixed(review.model.equation.r, digits=3),
    )
    document.text(text, leads=True, subject="regression")
    document.figures([regression_chart(point, review.model)], key="models")
    level = scope.site.loads_of(Role.LEVEL)[0]
    readings = scope.readings(point, review.model.times[0].item().date())
    with suppress(CrestlineError):  # too few readings in common
        related = correlation(readings, scope.site.accepted(level))
        document.text(review_words.correlation_text(point, related), leads=True, subject="correlation")
        document.figures([correlation_chart(point, level, related)], key="models")
        document.table(review_tables.correlation_table({point: related}))


def _add_models(document: Document, scope: Scope, item: ReviewedItem) -> None:
    document.heading(tr("What drives it, and ageing"), level=2)
    for family in item.families:
        document.text(review_words.drivers_text(item, family), subject=family.name)
    document.text(review_words.ageing_text(item), subject="ageing")
    document.table(review_tables.drivers_by_family(item))
    document.table(review_tables.model_table(item.reviews.values()), key="models")
    fitted = [[one for one in item.read(family.points) if one.is_well_fitted] for family in item.families]
    if scope.wants("components") and any(fitted):
        _add_example(document, scope, review_words.widest(next(filter(None, fitted))))


def _add_events(document: Document, scope: Scope, item: ReviewedItem, told: set[str]) -> None:
    document.heading(tr("Events"), level=2)
    if not item.events:
        document.text(tr("The checks found no event in {item} at the period's end.", item=item.name))
    for event in item.events:
        if event.id not in told:
            add_event(document, scope, event, named=True)
    if earlier := [event.id for event in item.events if event.id in told]:
        text = tr("Some of its points also belong to {events}, told above.", events=listed(earlier))
        document.text(text, subject="earlier")
    told.update(event.id for event in item.events)


def add_item(document: Document, scope: Scope, item: ReviewedItem, told: set[str]) -> None:
    """`told` has the ids of the events that earlier chapters told, and gains this one's."""
    document.heading(item.name, key="items")
    if not item.read(item.reviews):
        document.text(review_words.range_text(item.name, []))
        return
    _add_extremes(document, scope, item)
    if scope.wants("plots"):
        _add_histories(document, scope, item)
    _add_distributions(document, scope, item)
    _add_models(document, scope, item)
    _add_events(document, scope, item, told)
