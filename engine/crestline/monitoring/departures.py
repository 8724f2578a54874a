"""A point's departures from its frozen model: when they alarm, how long they last, and what they are made of."""

from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import YEAR, Floats, Mask, stretches
from crestline.monitoring.ageing import ageing
from crestline.monitoring.comparison import Scores
from crestline.monitoring.episodes import Span
from crestline.monitoring.results import FindingKind
from crestline.monitoring.shapes import Shape, best_shape, recent_or_long, stands_out, step_near, without_step
from crestline.monitoring.signs import RUN, Sign, agreement, despiked, trailing_median
from crestline.monitoring.witnesses import Testimony

# The standard deviations at which each sign alarms, in the order of `Sign`. Those given the witnesses are higher,
# because the correlations were fitted to the same few years as the usual sizes.
ALONE = np.array([10.0, 8.0, 4.0, 4.75, 6.5])
GIVEN_WITNESSES = np.array([np.inf, 12.0, 4.5, 6.0, 8.0])
OWN_DEPARTURE = 1.0  # a point must itself have moved this far to be accused by its witnesses
MATERIAL = 2.0  # standard deviations of an offset, below which a jump or a step is too small to matter
OUTSIDE = 2.6  # standard deviations of a residual

# Shares of the alarm threshold.
WATCH = 0.7
HOLD = 0.7  # an episode lasts while an offset or a trend stays above this
HOLD_STEP = 0.3  # or, after a step that has not come back, above this
NOTICED = 0.5
LEANING = 0.3  # a trend speaks only while the latest readings still lean its way
CLEAR = 1.3  # chance takes a sign just past its threshold now and then, but not this far

LEAST_PART = 1 / 3  # of a gradual departure, which a step must be to be named beside it
MOST = 0.6  # of a departure, which its shape should explain
REMAINS = 0.25  # of an earlier step, at every reading since
FEWEST_BEFORE = 24  # readings before a departure that its shape is fitted to
RECENT_SHAPE = 0.5 * YEAR  # before it
LONGEST_SHAPE = 4.5 * YEAR


@dataclass(frozen=True, eq=False)
class Departure:
    """Rows are those of the scores."""

    first: int
    peak: int
    last: int
    ongoing: bool
    share: float  # of the alarm threshold, at the last reading
    alarmed: bool  # at any reading
    breached: int | None  # the last reading at which it was beyond doubt; none if it was slight, or a lone spike
    by_witnesses: bool  # it shows only against the neighbours, and its sizes are counted from what they suggest
    shapes: tuple[Shape, ...]  # largest first


def _for_frequency(thresholds: Floats, days: Floats) -> Floats:
    """With m readings a day, noise has m chances a day. It passes √(z² + 2 ln m) about as seldom as one passes z."""
    per_day = 1 / np.median(np.diff(days)) if len(days) > 1 else 1.0
    return np.asarray(np.sqrt(thresholds**2 + 2 * np.log(max(per_day, 1))))


class Evidence:
    """The signs of the readings after the reference period, as signed shares of their alarm thresholds."""

    def __init__(self, scores: Scores, testimony: Testimony | None) -> None:
        self.scores = scores
        self.later = slice(scores.n_reference, None)
        z = scores.z[:, self.later]
        self.alone = z / _for_frequency(ALONE, scores.days)[:, None]
        self.alone *= agreement(scores.residuals, scores.model.baseline)[:, self.later]
        self.shares = self.alone.copy()
        self.against_witnesses = scores.residuals.copy()
        if testimony:
            suggested = np.nan_to_num(testimony.estimate) * scores.sd[Sign.RESIDUAL, self.later]
            self.against_witnesses[self.later] -= suggested
            accused = np.sign(testimony.z) * z > OWN_DEPARTURE
            given = np.where(accused, testimony.z / _for_frequency(GIVEN_WITNESSES, scores.days)[:, None], 0.0)
            given *= agreement(self.against_witnesses, scores.model.baseline)[:, self.later]
            self.shares = np.where(abs(given) > abs(self.alone), given, self.alone)
        for sign in (Sign.JUMP, Sign.STEP):
            self.shares[sign, ~self._leads_away(sign)] = 0
        leans = self.shares[Sign.OFFSET] * np.sign(self.shares[Sign.TREND]) > LEANING
        self.shares[Sign.TREND, ~leans] = 0

    def _leads_away(self, sign: Sign) -> Mask:
        """A change counts if it is large enough to matter, and is not the way back from a spike or a step."""
        sd = self.scores.sd[:, self.later]
        z = self.scores.z[:, self.later]
        change = z[sign] * sd[sign]
        leads_away = abs(change) > MATERIAL * self.scores.model.usual_sizes[Sign.OFFSET]
        residuals = self.scores.residuals[self.later]
        abrupt = np.where(abs(self.shares) >= NOTICED, z * sd, 0)[[Sign.JUMP, Sign.STEP]]
        for row in np.flatnonzero(leads_away & (abs(self.shares[sign]) >= WATCH)).tolist():
            size = abs(change[row])
            direction = np.sign(change[row])
            # The readings since it last stood where it is now, and whether it left there as abruptly.
            away = direction * (residuals[row] - residuals[: max(row - RUN + 1, 0)]) > size / 2
            left = int(np.flatnonzero(~away[: np.flatnonzero(away).max(initial=0)]).max(initial=0))
            left_abruptly = (-direction * abrupt[:, left:row] > size / 2).any()
            overshoots = direction * z[Sign.RESIDUAL, row] > OUTSIDE and direction * residuals[row] > size / 3
            leads_away[row] = overshoots or not left_abruptly
        return np.asarray(leads_away)

    @property
    def latest_share(self) -> float:
        return float(abs(self.shares[:, -1:]).max(initial=0))

    def departures(self, optional: Mask) -> list[Departure]:
        """Those that alarmed, and one at the latest reading that is to be watched. Oldest first.

        `optional` marks the readings at which the customary limits alarm.
        """
        spans = []
        for direction in (1, -1):
            share = (direction * self.shares).max(0)
            alarming = (share >= 1) | (optional & (direction * self.alone[Sign.RESIDUAL] > 0))
            if not (alarming.any() or share[-1:].max(initial=0) >= WATCH):
                continue
            for first, last in stretches(alarming | (share >= WATCH) | self._holding(direction)):
                if alarming[first : last + 1].any() or (last == len(share) - 1 and share[last] >= WATCH):
                    spans.append(((first, last), direction, alarming[first : last + 1], share))
        departures: list[Departure] = []
        residuals = self.scores.residuals[self.later]
        for span, direction, alarming, share in sorted(spans, key=lambda entry: entry[0]):
            is_inside = departures and departures[-1].last >= self.scores.n_reference + span[1]
            if is_inside and departures[-1].share >= 1 and direction * residuals[span[1]] < 0:
                continue  # it is on its way back from that one
            earliest = departures[-1].last + 1 if departures else 0
            departures.append(self._departure(span, direction, alarming, share, earliest))
        return departures

    def _holding(self, direction: int) -> Mask:
        level = (direction * self.shares[[Sign.OFFSET, Sign.TREND]]).max(0)
        holding = level >= HOLD
        offsets = direction * trailing_median(self.against_witnesses, RUN)[self.later]
        own_offsets = direction * (self.scores.z * self.scores.sd)[Sign.OFFSET, self.later]
        steps = direction * (self.scores.z * self.scores.sd)[Sign.STEP, self.later]
        for row, _ in stretches(direction * self.shares[Sign.STEP] >= 1):
            half_way = steps[row] / 2
            stays = (offsets[row:] > offsets[row] - half_way) | (own_offsets[row:] > own_offsets[row] - half_way)
            holding[row:] |= np.logical_and.accumulate(stays & (level[row:] >= HOLD_STEP))
        return np.asarray(holding)

    def _departure(self, span: Span, direction: int, alarming: Mask, share: Floats, earliest: int) -> Departure:
        n_reference = self.scores.n_reference
        rows = slice(span[0], span[1] + 1)
        by_witnesses = bool((direction * self.alone[:, rows]).max() < WATCH <= share[rows].max())
        series = self.against_witnesses if by_witnesses else self.scores.residuals
        first = n_reference + span[0]
        last = n_reference + span[1]
        lead_in = max(first - RUN + 1, n_reference, earliest)
        peak = min(lead_in, first) + int(np.argmax(direction * series[min(lead_in, first) : last + 1]))
        # A median of three lags by a reading, so the last may already have come back.
        before = np.median(series[max(lead_in - RUN, 0) : lead_in])
        came_back = (
            last > max(peak, first)
            and direction * (series[last] - before) < direction * (series[last - 1] - before) / 4
        )
        came_back = came_back and direction * self.scores.z[Sign.RESIDUAL, last] < OUTSIDE
        last -= int(came_back)
        ongoing = last == len(series) - 1
        end = last if ongoing else min(max(peak, first + RUN), last)
        shapes = self._shapes(series[: end + 1], span[0], direction, earliest)

        clear = first + np.flatnonzero(share[rows] >= CLEAR)
        breached = min(int(clear[-1]), last) if len(clear) > 1 else None
        if ongoing and (alarming[-1] or (direction * self.shares[Sign.STEP, rows] >= CLEAR).any()):
            breached = last
        return Departure(
            first=min(max(min(shape.row for shape in shapes), earliest), peak),
            peak=peak,
            last=last,
            ongoing=ongoing,
            share=float(max(share[span[1]], alarming[-1])),
            alarmed=bool(alarming.any()),
            breached=breached,
            by_witnesses=by_witnesses,
            shapes=shapes,
        )

    def _shapes(self, series: Floats, first_later: int, direction: int, earliest: int) -> tuple[Shape, ...]:
        """The steps that the signs point to, and then whatever large movement they leave unexplained."""
        scores = self.scores
        first = scores.n_reference + first_later
        shares = direction * self.shares[:, : len(series) - scores.n_reference]
        is_gradual = shares[[Sign.OFFSET, Sign.TREND], first_later:].max() >= WATCH
        steps = self._steps(series, shares, first, direction, is_gradual)
        for step in steps:
            series = without_step(series, step)
        left = direction * np.median(series[-RUN:])
        largest = max((abs(step.size) for step in steps), default=0.0)
        shapes = list(steps)
        if not steps or left > max(WATCH * ALONE[Sign.OFFSET] * scores.sd[Sign.OFFSET, len(series) - 1], largest / 2):
            shape = self._movement(series, first, direction, earliest, is_gradual or bool(steps))
            if shape.kind != FindingKind.STEP or all(abs(shape.row - step.row) > RUN for step in steps):
                shapes.append(shape)
        # One reading cannot show whether it has stepped.
        shapes = [replace(one, kind=FindingKind.SPIKE) if one.row == len(series) - 1 else one for one in shapes]
        return tuple(sorted(shapes, key=lambda shape: -abs(shape.size)))

    def _movement(self, series: Floats, first: int, direction: int, earliest: int, is_gradual: bool) -> Shape:
        """It is sought after the departure before, unless that leaves most of it unexplained."""
        model = self.scores.model
        days = self.scores.days[: len(series)]
        n_recent = max(len(days) - int(np.searchsorted(days, days[first] - RECENT_SHAPE)), FEWEST_BEFORE)
        furthest = int(np.searchsorted(days, days[-1] - LONGEST_SHAPE))
        start = max(furthest if is_gradual else len(days) - n_recent, min(earliest, first - FEWEST_BEFORE), 0)
        background = ageing(model.ageing, days[start:] - model.days[0])
        shape = recent_or_long(days[start:], series[start:], direction, background, n_recent)
        if is_gradual and abs(shape.size) < MOST * direction * np.median(series[-RUN:]):
            start = min(start, furthest)
            shape = best_shape(days[start:], series[start:], direction)
        return replace(shape, row=start + shape.row)

    def _steps(self, series: Floats, shares: Floats, first: int, direction: int, is_gradual: bool) -> list[Shape]:
        """A gradual departure may rest on a step from before its `first` reading, if that has not come back."""
        n_reference = self.scores.n_reference
        least = MATERIAL * self.scores.model.usual_sizes[Sign.OFFSET]
        now = np.median(series[-RUN:])
        abrupt = shares[[Sign.JUMP, Sign.STEP]].max(0) >= (1 if is_gradual else WATCH)
        if not is_gradual:
            abrupt[: first - n_reference] = False
        steps: list[Shape] = []
        for place, _ in stretches(abrupt):
            row = n_reference + place
            for residuals in (series, self.against_witnesses[: len(series)]):
                step = step_near(residuals, row, direction)
                if step is None or abs(step.size) <= least or any(abs(step.row - one.row) < 2 for one in steps):
                    continue
                before = np.median(series[max(step.row - RUN, 0) : step.row])
                remains = ((despiked(series[step.row :]) - before) / step.size).min() > REMAINS
                is_part = stands_out(step, residuals) and abs(step.size) > LEAST_PART * direction * now
                if (remains or row >= first) and (is_part or not is_gradual):
                    steps.append(step)
                    break
        return steps
