"""A monitoring item's period, in sentences. Each number in them is a cell of one of the report's tables."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from crestline.evaluation.results import PART_LABELS
from crestline.i18n import N_, tr
from crestline.monitoring.characteristic import Characteristic
from crestline.monitoring.convergence import Ageing
from crestline.monitoring.patterns import Pattern, pattern_of
from crestline.monitoring.records import NewRecord, Verdict
from crestline.monitoring.review import Review
from crestline.presentation.formats import amount, fixed, listed, sentences, some
from crestline.presentation.items import Group, block_of
from crestline.presentation.load_words import level_in_context
from crestline.presentation.profiles import Alignment, alignments
from crestline.presentation.review_tables import drift_cells, share
from crestline.presentation.reviewed_items import ReviewedItem
from crestline.presentation.scope import Scope
from crestline.site import Point
from crestline.statistics.correlation import Correlation

MOST_NAMED = 3  # points in a sentence
DOMINANT = 0.5  # the share from which one component is said to drive the movement
CLOSE = 0.8  # |r| of a close correlation
LOOSE = 0.5  # and of a loose one

_ALONG = {
    Pattern.EVEN: N_("Along {line}, the yearly range is much the same everywhere."),
    Pattern.RISING: N_("Along {line}, the yearly range grows with the chainage."),
    Pattern.FALLING: N_("Along {line}, the yearly range shrinks with the chainage."),
    Pattern.ARCHED: N_("Along {line}, the yearly range is largest in the inner part and falls towards both ends."),
    Pattern.IRREGULAR: N_("Along {line}, the yearly range follows no simple pattern."),
}
_UPWARDS = {
    Pattern.RISING: N_("The yearly range grows with height in {blocks}."),
    Pattern.FALLING: N_("The yearly range shrinks with height in {blocks}."),
    Pattern.EVEN: N_("The yearly range is much the same at every height in {blocks}."),
    Pattern.ARCHED: N_("The yearly range is largest at mid-height in {blocks}."),
    Pattern.IRREGULAR: N_("The yearly range follows no simple pattern with height in {blocks}."),
}
_DRIVERS = {
    "water": N_("{item} is driven mainly by the water."),
    "temperature": N_("{item} is driven mainly by temperature and season."),
    "rainfall": N_("{item} is driven mainly by the rain."),
    "ageing": N_("{item} is driven mainly by ageing."),
}
_AGEING = {
    Ageing.UNABATED: N_("Ageing does not converge at {points}: it has gone on for years without slowing."),
    Ageing.RENEWED: N_(
        "A recent drift goes beyond the earlier ageing at {points}. It is too early to say whether it converges."
    ),
    Ageing.CONVERGING: N_("Ageing is converging at {points}."),
    Ageing.ABSENT: N_("No ageing beyond its margin was seen in the last year at {points}."),
    Ageing.UNCLEAR: N_(
        "Convergence cannot be judged at {points}: the record is short, doubtful or stepped, or its rate uncertain."
    ),
}


def who(reviews: Sequence[Review]) -> str:
    """With their number if there are too many to name."""
    names = some([one.point.label for one in reviews], MOST_NAMED)
    return names if len(reviews) <= MOST_NAMED else tr("{count} points ({names})", count=len(reviews), names=names)


def _size(review: Review, value: float) -> str:
    return amount(fixed(value, review.digits), review.point.unit)


def _placed(point: Point) -> str:
    return tr("{names} ({place})", names=point.label, place=block_of(point)) if block_of(point) else point.label


def _values(review: Review) -> Characteristic:
    assert review.values
    return review.values


def widest(reviews: Sequence[Review]) -> Review:
    """The one with the largest range, of those whose range can be trusted if there are any."""
    return max(reviews, key=lambda one: (one.is_reliable, one.model is not None, _values(one).range))


def range_text(name: str, reviews: Sequence[Review]) -> str:
    """Of comparable points that were read."""
    if not reviews:
        return tr("{item} was not read in this period.", item=name)
    low = min(reviews, key=lambda one: _values(one).minimum)
    high = max(reviews, key=lambda one: _values(one).maximum)
    extremes = tr(
        "The readings of {item} lay between {low}, at {low_point} on {low_date}, and {high}, at {high_point} on "
        "{high_date}.",
        item=name,
        low=_size(low, _values(low).minimum),
        low_point=_placed(low.point),
        low_date=_values(low).minimum_time.date(),
        high=_size(high, _values(high).maximum),
        high_point=_placed(high.point),
        high_date=_values(high).maximum_time.date(),
    )
    return sentences([extremes, widest_text(reviews)])


def widest_text(reviews: Sequence[Review]) -> str:
    one = max(reviews, key=lambda one: _values(one).range)
    size = _size(one, _values(one).range)
    if len(reviews) == 1:
        return tr("The range was {size}.", size=size)
    return tr("The largest range was {size}, at {point}.", size=size, point=_placed(one.point))


def history_text(plot: Group, reviews: Sequence[Review]) -> str:
    """For the figure of a few points' histories."""
    if not reviews:
        return range_text(plot.name, reviews)
    texts = [tr("The next figure shows {item} beside the reservoir level.", item=plot.name), widest_text(reviews)]
    for is_high, text in ((True, N_("{points} set a new high.")), (False, N_("{points} set a new low."))):
        if names := [one.point.label for one in reviews if any(new.is_high == is_high for new in one.records)]:
            texts.append(tr(text, points=listed(names)))
    return sentences(texts)


def records_text(scope: Scope, item: ReviewedItem) -> str:
    if not item.with_records:
        has_past = any(scope.has_year_before(point) for point in item.reviews)
        none = N_("In {item}, no reading passed its point's earlier extremes.")
        too_short = N_("{item} has less than a year of earlier readings, so records cannot be told.")
        return tr(none if has_past else too_short, item=item.name)
    texts = [tr("In {item}, {points} set a record.", item=item.name, points=who(item.with_records))]
    if item.record_day:
        texts.append(tr("On {date} alone, {points} did so.", date=item.record_day, points=who(item.on_record_day)))
        together = {one.point for one in item.on_record_day}
        lines = [line for line in alignments(item.reviews) if 2 * len(together & set(line.points)) > len(line.points)]
        if elevations := dict.fromkeys(f"{line.elevation:g} m" for line in lines if line.elevation is not None):
            texts.append(
                tr("They include most of the points at elevation {elevations}.", elevations=listed(list(elevations)))
            )
        texts.append(level_in_context(scope, item.record_day))
    return sentences([*texts, *(_verdict_text(verdict, item.judged(verdict)) for verdict in reversed(Verdict))])


def _furthest(reviews: Sequence[Review]) -> tuple[Review, NewRecord]:
    """The unexplained record that lies furthest from its expected value."""
    unexplained = [(one, new) for one in reviews for new in one.records if new.verdict == Verdict.UNEXPLAINED]
    return max(unexplained, key=lambda pair: abs(pair[1].value - (pair[1].expected or 0)))


def telling_first(items: Sequence[ReviewedItem]) -> list[Review]:
    """The points with records, led by those whose readings `records_text` quotes."""
    quoted = [_furthest(reviews)[0] for item in items if (reviews := item.judged(Verdict.UNEXPLAINED))]
    return list(dict.fromkeys([*quoted, *(one for item in items for one in item.with_records)]))


def _verdict_text(verdict: Verdict, reviews: Sequence[Review]) -> str:
    if not reviews:
        return ""
    if verdict == Verdict.EXPLAINED:
        return tr("The loads and the earlier ageing explain the records at {points}.", points=who(reviews))
    if verdict == Verdict.UNCERTAIN:
        return tr("The evidence is too weak to say whether the loads explain those at {points}.", points=who(reviews))
    if verdict == Verdict.LONE:
        return tr("At {points} the record is one lone reading, which should be checked.", points=who(reviews))
    one, new = _furthest(reviews)
    return tr(
        "The loads do not explain the records at {points}: {point} read {value} where {expected} was expected.",
        points=who(reviews),
        point=one.point.label,
        value=_size(one, new.value),
        expected=_size(one, new.expected or 0),
    )


def on_line(item: ReviewedItem, line: Alignment) -> list[Review]:
    """In their order, those that were read through most of the period and can be trusted."""
    reviews = [one for one in item.read(line.points) if one.is_reliable]
    usual = np.median([_values(one).n for one in reviews]) if reviews else 0
    return [one for one in reviews if 2 * _values(one).n > usual]


def one_to_a_height(item: ReviewedItem, line: Alignment) -> list[Review]:
    """Of a deflection line, from the bottom up: the point with the largest range at each elevation."""
    return [widest(list(level)) for _, level in groupby(on_line(item, line), lambda one: one.point.elevation)]


def _pattern(reviews: Sequence[Review]) -> Pattern:
    return pattern_of(np.array([_values(one).range for one in reviews]))


def along_text(name: str, reviews: Sequence[Review]) -> str:
    if len(reviews) < MOST_NAMED:
        return tr("Too few points of {line} were read well enough to show a pattern.", line=name)
    least = min(reviews, key=lambda one: _values(one).range)
    most = max(reviews, key=lambda one: _values(one).range)
    sizes = tr(
        "It runs from {least} at {least_point} to {most} at {most_point}.",
        least=_size(least, _values(least).range),
        least_point=_placed(least.point),
        most=_size(most, _values(most).range),
        most_point=_placed(most.point),
    )
    return sentences([tr(_ALONG[_pattern(reviews)], line=name), sizes])


def upwards_text(name: str, blocks: dict[Alignment, list[Review]], drawn: Alignment) -> str:
    """`blocks` has the reviews of each deflection line, from the bottom up."""
    texts = []
    for pattern, text in _UPWARDS.items():
        if names := [line.block for line, reviews in blocks.items() if _pattern(reviews) == pattern]:
            texts.append(tr(text, blocks=some(names, 2 * MOST_NAMED)))
    bottom, *_, top = blocks[drawn]
    texts.append(
        tr(
            "In {block} it is {top} at {top_level} m and {bottom} at {bottom_level} m.",
            block=drawn.block,
            top=_size(top, _values(top).range),
            top_level=f"{top.point.elevation:g}",
            bottom=_size(bottom, _values(bottom).range),
            bottom_level=f"{bottom.point.elevation:g}",
        )
    )
    return tr("{name}: {value}", name=name, value=sentences(texts))


def drivers_text(item: ReviewedItem, family: Group) -> str:
    shares = item.shares(family.points)
    poor = [item.reviews[point] for point in family.points if not item.reviews[point].is_well_fitted]
    if 2 * len(poor) > len(family.points):
        return tr("The regressions fit too little of {item} to say what drives it.", item=family.name)
    first, largest = next(iter(shares.items()))
    driver = _DRIVERS[first] if largest >= DOMINANT else N_("No single component drives {item}.")
    parts = [f"{tr(PART_LABELS[part]).lower()} {share(size)} %" for part, size in shares.items() if size]
    texts = [tr(driver, item=family.name), tr("The mean shares of the yearly range are: {parts}.", parts=listed(parts))]
    models = {point.label: one.model for point in family.points if (one := item.reviews[point]).is_well_fitted}
    others = [
        name for name, model in models.items() if model and model.shares.get(first, 0) < max(model.shares.values())
    ]
    if others and largest >= DOMINANT:
        texts.append(tr("At {points}, though, another component is the largest.", points=some(others, MOST_NAMED)))
    if poor:
        texts.append(tr("That leaves out {points}, where no regression fits well.", points=who(poor)))
    return sentences(texts)


def correlation_text(point: Point, related: Correlation) -> str:
    if abs(related.r) < LOOSE:
        text = N_("{point} hardly follows the reservoir level: r is at best {r}, at a lag of {lag} days.")
    elif abs(related.r) < CLOSE:
        text = N_("{point} follows the reservoir level loosely: r is {r}, at a lag of {lag} days.")
    else:
        text = N_("{point} follows the reservoir level closely: r is {r}, at a lag of {lag} days.")
    return tr(text, point=point.label, r=fixed(related.r, digits=3), lag=related.lag)


def ageing_text(item: ReviewedItem, kinds: Sequence[Ageing] = tuple(_AGEING)) -> str:
    texts = []
    for ageing in kinds:
        if reviews := item.ageing(ageing):
            texts.append(tr(_AGEING[ageing], points=who(reviews)))
        if reviews and ageing == Ageing.UNABATED:
            drifts = {one: drift_cells(one) for one in reviews}
            fastest = max(reviews, key=lambda one: abs(drifts[one][0] or 0))
            rate, margin = drifts[fastest]
            text = tr(
                "{point} drifts by {rate} ± {margin} a year.",
                point=fastest.point.label,
                rate=rate,
                margin=amount(margin, fastest.point.unit),
            )
            texts.append(text)
    return sentences(texts)
