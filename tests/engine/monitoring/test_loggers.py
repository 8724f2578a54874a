"""A synthetic point that is read every hour."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from crestline import synthetic
from crestline.analysis.checking import check
from crestline.arrays import to_days
from crestline.monitoring.results import Status
from crestline.site import Readings

NOISE = 0.1  # mm


def hourly_dam(excursion=0.0):
    """Four years, with a daily cycle of eight times the noise from top to bottom."""
    site = synthetic.dam(points=3, years=4).site
    level = site.loads[0].readings
    times = np.arange(level.times[0], level.times[-1], np.timedelta64(1, "h"))
    days = to_days(times)
    water = 0.3 * np.interp(np.floor(days), to_days(level.times), level.values)
    values = water + 0.4 * np.sin(2 * np.pi * days) + np.random.default_rng(0).normal(0, NOISE, len(days))
    values[(times >= np.datetime64("2020-09-01T03")) & (times < np.datetime64("2020-09-01T09"))] += excursion
    return replace(site, points=(replace(site.points[0], readings=Readings(times, values)),))


def test_a_daily_cycle_is_expected_and_does_not_widen_the_band():
    (one,) = check(hourly_dam()).assessments
    assert one.status == Status.NORMAL and not one.episodes
    assert one.upper - one.lower < 6 * NOISE


def test_an_excursion_of_six_hours_is_an_episode():
    (episode,) = check(hourly_dam(excursion=1.2)).assessments[0].episodes
    assert datetime(2020, 9, 1) <= episode.start <= episode.end < datetime(2020, 9, 2)
