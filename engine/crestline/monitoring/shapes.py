"""What kind of departure it is, when it began and how large it is: the best of a family of curves.

    residual = background + size · min((t − t₀) / (f · (T − t₀)), 1)ᵖ    from the onset t₀ to the last reading T

p = 0 is a step, 1 is a drift, and 2 and 4 are accelerating. A drift with f below 1 has stopped.
"""

from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, Ints
from crestline.monitoring.results import FindingKind
from crestline.monitoring.signs import RUN, despiked, trailing_median
from crestline.statistics.metrics import SD_PER_MAD, persistence, robust_sd


@dataclass(frozen=True)
class _Curve:
    kind: FindingKind
    power: float  # p
    lasts: float = 1.0  # f
    doubt: float = 0.0  # independent errors' worth by which it must fit better than a plainer one


_CURVES = (
    _Curve(FindingKind.STEP, power=0),
    _Curve(FindingKind.DRIFT, power=1),
    _Curve(FindingKind.DRIFT, power=0.5),
    *(_Curve(FindingKind.DRIFT, power=1, lasts=share, doubt=4) for share in (0.07, 0.15, 0.3, 0.5, 0.7)),
    *(_Curve(FindingKind.ACCELERATING, power, doubt=2) for power in (2, 4)),  # a grave word
)
FEWEST_GRADUAL = {FindingKind.STEP: 1, FindingKind.DRIFT: 3, FindingKind.ACCELERATING: 4}  # readings after the onset
FEWEST_BEFORE = 3
MOST_FITTED = 240  # readings; a longer stretch is thinned, except for its last
KEPT_LAST = 40
MOST_ONSETS = 90
ABRUPT = 0.5  # of a step's size, which the readings around it must show
MOVES_ON = 0.6  # of a leap, over the readings just before or just after it
SHARP = 3.5  # standard deviations of the changes around a step
AROUND = 10  # readings on each side
CLEARLY_BETTER = 10.0  # independent errors' worth
LONGEST_MEMORY = 10  # readings
SPEED_BINS = 6
GROWING = 0.03  # of the size, within the latest part of the departure
NEAR_PEAK = 0.85
TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Shape:
    kind: FindingKind
    row: int  # the first reading that shows it
    size: float  # at the last reading
    growing: bool
    movement: Floats  # the residuals less their background, from the reading before the onset on
    errors: Floats  # what the curve leaves of all the residuals
    one_error: float  # the square that is worth one independent error
    slows: bool = False

    @property
    def halfway(self) -> int:
        """The reading from which it has stayed above half its size."""
        below = np.flatnonzero(despiked(self.movement) / (self.size or TINY) < 1 / 2) if len(self.movement) else ()
        return self.row + int(min(max(below, default=0), max(len(self.movement) - 2, 0)))


def best_shape(days: Floats, residuals: Floats, direction: int, background: Floats | None = None) -> Shape:
    """`background` is a curve, such as the ageing, whose size is fitted anew beside a constant."""
    values = despiked(residuals)
    rows = _thinned(len(days), MOST_FITTED)
    columns = np.ones((len(days), 1))
    if background is not None and np.ptp(background) > 0:
        columns = np.column_stack([columns, (background - background.mean()) / np.ptp(background)])
    basis, _ = np.linalg.qr(columns[rows])
    y = values[rows] - basis @ (basis.T @ values[rows])
    t = days[rows]
    onsets = _thinned(len(rows), MOST_ONSETS)
    onsets = onsets[onsets >= min(FEWEST_BEFORE, len(rows) - 1)]
    progress = np.maximum((t - t[onsets - 1, None]) / (t[-1] - t[onsets - 1, None]), 0)

    fits = {}  # by curve: the squares explained, the onset and the fitted values
    for form in _CURVES:
        curves = np.where(progress > 0, np.minimum(progress / form.lasts, 1) ** form.power, 0.0)
        rest = curves - curves @ basis @ basis.T
        sizes = rest @ y / (np.sum(rest**2, 1) + TINY)
        n_rising = np.sum((progress > 0) & (progress <= form.lasts), 1)
        allowed = (direction * sizes > 0) & (n_rising >= FEWEST_GRADUAL[form.kind])
        explained = np.where(allowed, sizes * (rest @ y), -1.0)
        best = explained.argmax()
        fits[form] = (explained[best], onsets[best], sizes[best] * curves[best])

    left = residuals[rows] - max(fits.values(), key=lambda fit: fit[0])[2]
    errors = left - basis @ (basis.T @ left)
    carried = persistence([errors])
    one_error = robust_sd(errors) ** 2 * min((1 + carried) / (1 - carried), LONGEST_MEMORY)

    for form in sorted(fits, key=lambda form: fits[form][0] - form.doubt * one_error, reverse=True):
        _, onset, curve = fits[form]
        row = int(rows[onset])
        is_step = form.kind == FindingKind.STEP
        if is_step:  # between thinned readings, the step is where the largest change is
            earlier = int(rows[onset - 1])
            row = earlier + 1 + int(np.argmax(direction * np.diff(values[earlier : row + 1])))
        if not is_step or _is_abrupt(values, row, curve[-1]):
            break
    ground = columns @ np.linalg.lstsq(columns[rows], values[rows] - curve)[0]
    rest = residuals - ground
    errors = rest - np.interp(days, t, curve)
    movement = rest[row - 1 :]
    if is_step:
        return Shape(FindingKind.STEP, row, float(curve[-1]), False, movement, errors, one_error)
    size = float((np.median(residuals[-RUN:]) if len(movement) > 4 * RUN else residuals[-1]) - ground[row - 1])
    growing = _is_growing(direction * movement)
    return Shape(form.kind, row, size, growing, movement, errors, one_error, slows=min(form.power, form.lasts) < 1)


def recent_or_long(days: Floats, residuals: Floats, direction: int, background: Floats, n_recent: int) -> Shape:
    """The shape of the whole stretch, unless one of its last readings alone fits those clearly better.

    A slow movement followed by a fast one would otherwise pass for a single accelerating one.
    """
    long = best_shape(days, residuals, direction, background)
    start = len(days) - n_recent
    if start <= 0:
        return long
    recent = best_shape(days[start:], residuals[start:], direction)
    gain = (long.errors[start:].var() - recent.errors.var()) * min(n_recent, MOST_FITTED)
    doubts_acceleration = long.kind == FindingKind.ACCELERATING and recent.slows
    is_better = gain > (0 if doubts_acceleration else CLEARLY_BETTER * recent.one_error)
    return replace(recent, row=start + recent.row) if is_better else long


def step_near(residuals: Floats, row: int, direction: int) -> Shape | None:
    """The step that a sign at this reading points to. None if the readings around it move on in the same way."""
    first = max(row - RUN + 1, 1)
    values = direction * residuals
    changes = np.r_[0, np.diff(values), 0]  # each from the reading before
    largest = first + int(changes[first : row + 1].argmax())
    # A reading may have caught the step half done.
    beside = max(largest - 1, largest + 1, key=lambda place: changes[place])
    is_spread = changes[beside] > MOVES_ON * changes[largest] > 0
    onset, complete = sorted((largest, beside if is_spread else largest))
    before = values[max(onset - RUN, 0) : onset]
    after = values[complete : complete + RUN]
    size = float(np.median(after) - np.median(before))
    leap = (after[0] - before[-1]) / (complete + 1 - onset)
    if after[0] - before[-1] < ABRUPT * size or max(before[-1] - before[0], after[-1] - after[0]) > MOVES_ON * leap:
        return None
    if is_spread and len(after) < RUN:  # it may yet move on
        return None
    return Shape(FindingKind.STEP, onset, direction * size, False, residuals[:0], residuals[:0], 0.0)


def stands_out(step: Shape, residuals: Floats) -> bool:
    """Otherwise it is only the largest of the changes that a drift is made of."""
    changes = np.diff(residuals[max(step.row - AROUND, 0) : step.row + AROUND])
    return bool(abs(step.size) > SHARP * SD_PER_MAD * np.median(abs(changes)))


def without_step(residuals: Floats, step: Shape) -> Floats:
    """The reading at its onset is set between its neighbours, as it may show only part of the step."""
    levelled = residuals - step.size * (np.arange(len(residuals)) >= step.row)
    levelled[step.row] = np.median(levelled[step.row - 1 : step.row + 2])
    return np.asarray(levelled)


def _thinned(count: int, most: int) -> Ints:
    if count <= most:
        return np.arange(count)
    earlier = np.linspace(0, count - KEPT_LAST - 1, most - KEPT_LAST).astype(np.int64)
    return np.asarray(np.r_[earlier, count - KEPT_LAST : count])


def _is_abrupt(values: Floats, row: int, size: float) -> bool:
    """Otherwise it is a drift that was soon over."""
    return bool((values[row] - values[row - 1]) / (size or TINY) > ABRUPT)


def _is_growing(movement: Floats) -> bool:
    """Whether its latest quarter lies clearly above the quarter before, and it is not past its peak."""
    count = max(len(movement) // 4, 1)
    gain = movement[-count:].mean() - movement[-2 * count : -count].mean()
    error = robust_sd(np.diff(movement[-2 * count - 1 :])) / np.sqrt(count)  # of the gain
    smoothed = trailing_median(movement, 2 * RUN)
    return bool(gain > max(GROWING * smoothed[-1], 2 * error) and smoothed[-1] >= NEAR_PEAK * smoothed.max())


def speeds(days: Floats, movement: Floats) -> tuple[Floats, Floats]:
    """The days, and the rates per day, between the means of a few equal parts of a movement."""
    parts = np.array_split(np.arange(len(days)), min(SPEED_BINS, len(days)))
    times = np.array([days[part].mean() for part in parts])
    values = np.array([despiked(movement)[part].mean() for part in parts])
    return (times[1:] + times[:-1]) / 2, np.diff(values) / np.diff(times)
