"""A dam point's departures from its model, as episodes."""

from itertools import pairwise

import numpy as np

from crestline.arrays import Floats, Mask, stretches
from crestline.i18n import msg
from crestline.monitoring import rules
from crestline.monitoring.episodes import Span, in_a_row, time_of, with_lead_in
from crestline.monitoring.results import Assessment, Episode, Rule
from crestline.monitoring.rules import Errors, Signals
from crestline.units import Amount

# Chance breaks a rule now and then. A departure that no longer does is lasting only if it went well beyond that.
LASTING_ALARMS = 3  # readings at which a rule alarmed
CAME_BACK = 2  # readings in a row inside the band
LASTING_LIMIT = 3.5  # standard deviations, for a whole run of readings


def departures(assessment: Assessment, errors: Errors, raised: Signals, optional: Mask) -> list[Episode]:
    """`optional` marks the readings at which the customary limits alarm."""
    single = raised.jumped | raised.gross | optional
    alarming = single | raised.run | (raised.sum_onset >= 0) | (raised.step_onset >= 0)
    if not alarming.any():
        return []
    evidence = single | with_lead_in(raised.run, rules.RUN_LENGTH - 1)
    for onsets in (raised.sum_onset, raised.step_onset):
        for onset in np.unique(onsets[onsets >= 0]).tolist():
            evidence[onset : np.flatnonzero(onsets == onset)[-1] + 1] = True
    # An episode lasts for as long as the readings stay outside the band, even while no rule alarms.
    outside = abs(errors.z) > rules.WATCH_LIMIT
    episodes = []
    for first, last in (piece for span in stretches(evidence | outside) for piece in _pieces(errors.z, span)):
        if alarming[first : last + 1].any():
            ongoing = last == len(evidence) - 1
            brief = not (ongoing and alarming[-1]) and not _is_lasting(errors, alarming, (first, last))
            episodes.append(
                _episode(assessment, errors, _trimmed(errors, raised, (first, last), ongoing), ongoing, brief)
            )
    return episodes


def _pieces(z: Floats, span: Span) -> list[Span]:
    """A departure that comes back and breaks out again, or crosses to the other side, is a new one.

    The cumulative sum alone would join them, because it takes long to recover.
    """
    first, last = span
    starts = [first]
    peak = 0.0
    back = 0  # readings in a row that have come back
    for row, value in enumerate(z[first : last + 1].tolist(), first):
        if abs(value) <= rules.WATCH_LIMIT:
            back += 1
            continue
        came_back = back >= CAME_BACK and abs(peak) > 2 * rules.WATCH_LIMIT
        if (came_back and abs(value) > rules.RUN_LIMIT) or value * peak < 0:
            starts.append(row)
            peak = 0.0
        peak = max(peak, value, key=abs)
        back = 0
    return [(start, after - 1) for start, after in pairwise([*starts, last + 1])]


def _is_lasting(errors: Errors, alarming: Mask, span: Span) -> bool:
    first, last = span
    rows = slice(first, last + 1)
    far = abs(errors.z[rows]) > LASTING_LIMIT
    # Measured from the readings just before, which also shows a step inside a wide band.
    before = np.median(np.r_[errors.lead_in, errors.residuals[:first]][-rules.STEP_BEFORE :])
    with_next = slice(first, last + 2)
    gross = abs(errors.residuals[with_next] - before) > rules.GROSS * errors.rolling_sd[with_next]
    return bool(
        alarming[rows].sum() >= LASTING_ALARMS or in_a_row(far, rules.RUN_LENGTH).any() or in_a_row(gross, 2).any()
    )


def _trimmed(errors: Errors, raised: Signals, span: Span, ongoing: bool) -> Span:
    """Without the noise before a sudden start, and the readings over which the cumulative sum only recovers."""
    first, last = span
    rows = np.arange(first, last + 1)
    stepping = np.isin(rows, raised.step_onset)
    clear = rows[(abs(errors.z[rows]) > rules.WATCH_LIMIT) | stepping | (raised.step_onset[rows] >= 0)]
    if not len(clear):
        return span
    sudden = abs(errors.jumps[clear]) > rules.SUDDEN
    first = int(clear[0]) if sudden[0] else first
    leaning = rows[errors.z[rows] * np.sign(errors.z[clear[-1]]) > rules.ALLOWANCE]
    returns_at_once = clear[-1] < last and abs(errors.jumps[clear[-1] + 1]) > rules.SUDDEN
    end = int(clear[-1]) if returns_at_once else max(int(clear[-1]), int(leaning.max(initial=first)))
    return first, last if ongoing else end


def _episode(assessment: Assessment, errors: Errors, span: Span, ongoing: bool, brief: bool) -> Episode:
    first, last = span
    peak = first + int(abs(errors.residuals[first : last + 1]).argmax())
    reason = msg(
        "It departed from the expected value by up to {size}, or {z} standard deviations.",
        size=Amount(float(errors.residuals[peak]), assessment.unit),
        z=round(abs(float(errors.z[peak])), 1),
    )
    return Episode(
        point_id=assessment.point_id,
        label=assessment.label,
        unit=assessment.unit,
        rule=Rule.DEPARTURE,
        start=time_of(errors.days, first),
        peak_time=time_of(errors.days, peak),
        peak=float(errors.residuals[peak]),
        end=time_of(errors.days, last),
        ongoing=ongoing,
        brief=brief,
        reasons=(reason,),
    )
