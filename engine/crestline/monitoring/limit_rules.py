"""Every reading of a point against the designer's limits on value and rate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, Mask, stretches, time_of, to_days
from crestline.i18n import Message, msg
from crestline.monitoring.episodes import Span, breaches, in_a_row, out_and_back, with_lead_in
from crestline.monitoring.movement import RATE_SPAN, rates
from crestline.monitoring.results import Assessment, Episode, Finding, FindingKind, PointLimits, Rule, Status
from crestline.site import Unread
from crestline.statistics.metrics import robust_sd
from crestline.statistics.record import Record
from crestline.units import Amount

ROUNDING = 1e-9  # so that 0.1 + 0.2 reaches a limit of 0.3
HOVERING = 0.95  # of a limit; a point that dips no lower than this is still in the same episode
SPIKE_LEAP = 4.0  # usual changes between readings
SPIKE_RESIDUE = 1 / 3  # of its leap, which may remain after a spike that came back
NOISE_MARGIN = 5.0  # standard deviations of the change between two readings
GROWTH_READINGS = 3  # a breach is growing while the latest reading exceeds so many before it
RECENT = 100  # readings that show the survey noise


@dataclass(frozen=True)
class _Judgement:
    """One rule over a point's readings."""

    rule: Rule
    days: Floats
    sizes: Floats  # what is compared with the limit
    shares: Floats  # of the limit
    broken: Mask
    unsettled: Mask
    limit: float

    @property
    def kind(self) -> FindingKind:
        return FindingKind(self.rule.value)


def against_limits(assessment: Assessment, record: Record, unread: Sequence[Unread]) -> Assessment:
    """Add the findings of the latest reading, and the episodes of all readings."""
    limits = assessment.limits
    if limits is None:
        return assessment
    record = replace(record, values=record.values - (assessment.initial or 0.0))
    off_scale = _off_scale(unread, limits, assessment.initial or 0.0)
    findings = []
    episodes = []
    severity = 0.0
    whole = _judgements(record, limits, off_scale)
    spikes = np.zeros(len(record), bool)
    if len(record) > 2 and any(judgement.shares.max() >= limits.warning for judgement in whole):
        usual = float(np.median(abs(np.diff(record.values))))
        spikes = out_and_back(record.values, SPIKE_RESIDUE, SPIKE_LEAP * usual)
    lasting = _judgements(record[~spikes], limits, off_scale) if spikes.any() else whole
    for judgement, with_spikes in zip(lasting, whole, strict=True):
        severity = max(severity, float(judgement.shares[-1]))
        findings.append(_finding(judgement, limits, assessment.unit))
        spans = breaches(judgement.broken, judgement.unsettled)
        episodes += [_episode(assessment, judgement, with_spikes, span, limits) for span in spans]
    for day in record.days[spikes].tolist():
        episodes += _spike(assessment, whole, episodes, day, limits)
    if limits.rate is not None and not any(findings):
        findings.append(_quickening(record[~spikes], limits, assessment.unit))
    return replace(
        assessment,
        findings=(*assessment.findings, *filter(None, findings)),
        episodes=tuple(sorted(episodes, key=lambda episode: episode.start)),
        severity=severity,
    )


def _off_scale(unread: Sequence[Unread], limits: PointLimits, initial: float) -> dict[float, float]:
    """By day, the entries such as >50 that pass a limit whatever the true reading was."""
    passing = {}
    for entry in unread:
        for sign, bound in limits.bounds:
            known = entry.at_least if sign > 0 else entry.at_most
            if known is not None and sign * (known - initial - bound) >= 0:
                passing[float(to_days(np.datetime64(entry.time)))] = known - initial
    return passing


def _judgements(record: Record, limits: PointLimits, off_scale: dict[float, float]) -> list[_Judgement]:
    days = record.days
    values = record.values
    if off_scale:
        days, rows = np.unique(np.r_[list(off_scale), days], return_index=True)
        values = np.r_[list(off_scale.values()), values][rows]
    judgements = [_by_value(days, values, sign, bound, limits) for sign, bound in limits.bounds] if len(days) else []
    if limits.rate is not None and len(record) > 1:
        judgements.append(_by_rate(record, limits.rate, limits))
    return judgements


def _by_value(days: Floats, values: Floats, sign: int, bound: float, limits: PointLimits) -> _Judgement:
    # Shares count from zero or, where a range does not span zero, from its middle.
    origin = 0.0
    if limits.upper is not None and limits.lower is not None and not limits.lower < 0 < limits.upper:
        origin = (limits.upper + limits.lower) / 2
    room = sign * (bound - origin)
    excess = sign * (values - bound)
    broken = excess >= -ROUNDING
    shares = 1 + excess / room + ROUNDING if room > 0 else np.where(broken, 1 + excess / max(abs(bound), 1), 0.0)
    return _Judgement(Rule.LIMIT, days, values, shares, broken, shares >= HOVERING, bound)


def _by_rate(record: Record, limit: float, limits: PointLimits) -> _Judgement:
    per_day = np.r_[0.0, rates(record)]
    shares = np.zeros(len(record))
    broken = np.zeros(len(record), bool)
    for sign in limits.signs:
        one_way = sign * per_day / limit + ROUNDING
        persistent = in_a_row(one_way >= limits.warning, limits.persistence)
        broken |= (one_way >= 1) | with_lead_in(persistent, limits.persistence - 1)
        shares = np.maximum(shares, one_way)
    last_broken = np.maximum.accumulate(np.where(broken, record.days, -np.inf))
    return _Judgement(Rule.RATE, record.days, per_day, shares, broken, record.days - last_broken < RATE_SPAN, limit)


def _sentence(judgement: _Judgement, row: int, limits: PointLimits, unit: str) -> Message:
    """For a reading that breaks the rule."""
    size = Amount(float(judgement.sizes[row]), unit)
    limit = Amount(judgement.limit, unit)
    if judgement.rule == Rule.LIMIT:
        return msg("{value} has reached the limit of {limit}.", value=size, limit=limit)
    if judgement.shares[row] >= 1:
        return msg("The rate of {rate} a day has reached the limit of {limit}.", rate=size, limit=limit)
    share = round(100 * limits.warning)
    return msg("The rate has been above {share} % of its limit for {n} readings.", share=share, n=limits.persistence)


def _finding(judgement: _Judgement, limits: PointLimits, unit: str) -> Finding | None:
    broken = judgement.broken[-1]
    if not broken and judgement.shares[-1] < limits.warning:
        return None
    spans = breaches(judgement.broken, judgement.unsettled) if broken else stretches(judgement.shares >= limits.warning)
    earlier = judgement.shares[-GROWTH_READINGS - 1 : -1]
    return Finding(
        Status.ALARM if broken else Status.WATCH,
        _sentence(judgement, -1, limits, unit) if broken else _warning(judgement, limits, unit),
        kind=judgement.kind,
        since=time_of(judgement.days, spans[-1][0]),
        size=float(judgement.sizes[-1]),
        growing=bool(judgement.shares[-1] > earlier.max()) if len(earlier) else None,
    )


def _warning(judgement: _Judgement, limits: PointLimits, unit: str) -> Message:
    """For a latest reading that is near the limit."""
    size = Amount(float(judgement.sizes[-1]), unit)
    limit = Amount(judgement.limit, unit)
    if judgement.rule == Rule.LIMIT:
        share = int(100 * judgement.shares[-1])
        return msg("{value} is {share} % of the way to the limit of {limit}.", value=size, share=share, limit=limit)
    share = round(100 * limits.warning)
    return msg(
        "The rate of {rate} a day is above {share} % of the limit of {limit}.", rate=size, share=share, limit=limit
    )


def _episode(
    assessment: Assessment, judgement: _Judgement, whole: _Judgement, span: Span, limits: PointLimits
) -> Episode:
    """Its peak is sought in `whole`, which leaves no spike out."""
    first, last = np.searchsorted(whole.days, judgement.days[list(span)]).tolist()
    peak = first + int(whole.shares[first : last + 1].argmax())
    return Episode(
        point_id=assessment.point_id,
        label=assessment.label,
        unit=assessment.unit,
        rule=judgement.rule,
        kind=judgement.kind,
        start=time_of(whole.days, first),
        peak_time=time_of(whole.days, peak),
        peak=float(whole.sizes[peak]),
        end=time_of(whole.days, last),
        ongoing=last == len(whole.days) - 1,
        reasons=(_sentence(whole, peak, limits, assessment.unit),),
    )


def _spike(
    assessment: Assessment, judgements: list[_Judgement], episodes: list[Episode], day: float, limits: PointLimits
) -> list[Episode]:
    """The episode of a lone spike, if it passed a limit outside the episodes that there are."""
    for judgement in judgements:
        row = int(np.searchsorted(judgement.days, day))
        time = time_of(judgement.days, row)
        covered = any(other.rule == judgement.rule and other.start <= time <= other.end for other in episodes)
        if judgement.shares[row] >= 1 and not covered:
            return [replace(_episode(assessment, judgement, judgement, (row, row), limits), brief=True)]
    return []


def _quickening(record: Record, limits: PointLimits, unit: str) -> Finding | None:
    """An extra reading, made hours after the last, that has moved beyond the survey noise and faster than the limit."""
    steps = np.diff(record.days[-RECENT:])
    if len(steps) < 4 or steps[-1] >= RATE_SPAN or np.median(steps) < RATE_SPAN:
        return None
    changes = np.diff(record.values[-RECENT:])
    finest = abs(changes[changes != 0]).min(initial=np.inf)
    noise = max(NOISE_MARGIN * robust_sd(changes[:-1]), 2 * finest, (limits.rate or 0) / 2)
    moved = max(sign * changes[-1] for sign in limits.signs)
    if moved <= noise or moved / steps[-1] < (limits.rate or 0):
        return None
    text = msg(
        "It moved by {size} in {hours} hours. If that goes on, the limit on its rate is passed.",
        size=Amount(float(changes[-1]), unit),
        hours=round(24 * float(steps[-1]), 1),
    )
    rate = float(changes[-1] / steps[-1])
    return Finding(Status.WATCH, text, kind=FindingKind.RATE, since=time_of(record.days, -1), size=rate)
