from datetime import date, timedelta

import numpy as np
import pytest

from crestline.analysis.checking import check
from crestline.monitoring.results import Status
from crestline.settings.checks import Checks, Limits
from engine.sites import pit_of, series

ALARM, WATCH, UNKNOWN, NORMAL = Status


def assessed(values, days=None, as_of=None, **limits):
    return check(pit_of(series(values, days)), Checks(limits={"*": Limits(**limits)}), as_of).assessments[0]


def test_change_cumulative_value_and_rate_over_the_real_time():
    found = assessed([100, 101, 104], [0, 1, 3.5], size=30, from_first=True)
    assert (found.change, found.cumulative, found.rate, found.status) == (3, 4, 1.2, NORMAL)


def test_a_loggers_rate_is_taken_over_about_a_day():
    days = np.arange(300) / 144
    assert assessed(days + np.resize([0.05, -0.05], 300), days, rate=2).rate == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(
    ("values", "limits", "status"),
    [
        ([0, 23.9], {"size": 30}, NORMAL),
        ([0, 24], {"size": 30}, WATCH),
        ([0, -30], {"size": 30}, ALARM),
        ([0, 16], {"size": 30, "warning": 0.5}, WATCH),
        ([0, -40], {"size": 30, "adverse": "positive"}, NORMAL),
        ([0, -40], {"size": 30, "adverse": "negative"}, ALARM),
        ([0, -9], {"upper": 20, "lower": -10}, WATCH),
        ([0, 21], {"upper": 20}, ALARM),
        ([105, 105], {"upper": 110, "lower": 100}, NORMAL),
        ([105, 100.5], {"upper": 110, "lower": 100}, WATCH),
        ([0.1, 0.3], {"rate": 0.2}, ALARM),
        ([0, 0, 1.7], {"rate": 2}, WATCH),
        ([0, 0, 1.7, 3.4], {"rate": 2}, WATCH),
        ([0, 1.7, 3.4, 5.1], {"rate": 2}, ALARM),
        ([0, 1.7, 0, 1.7], {"rate": 2}, WATCH),
        ([0, -5], {"rate": 2, "adverse": "positive"}, NORMAL),
        ([0, 1], {}, UNKNOWN),
        ([1], {"rate": 2, "size": 30}, UNKNOWN),
        ([31], {"rate": 2, "size": 30}, ALARM),
    ],
)
def test_limits(values, limits, status):
    found = assessed(values, **limits)
    assert found.status == status and found.reason


def test_a_points_own_limits_come_before_its_groups_and_the_worst_is_first():
    site = pit_of(*(series([0, 10], name=name, group=name[0]) for name in ("A1", "A2", "B1", "C1")))
    limits = {"A1": Limits(size=50), "A": Limits(size=12), "B": Limits(size=5)}
    found = [(a.label, a.status) for a in check(site, Checks(limits=limits)).assessments]
    assert found == [("B1", ALARM), ("A2", WATCH), ("C1", UNKNOWN), ("A1", NORMAL)]


def test_a_stale_reading_is_not_assessed():
    assert assessed([0, 1, 2], as_of=date(2024, 5, 5), size=30).status == NORMAL
    assert assessed([0, 1, 2], as_of=date(2024, 5, 9), size=30).status == UNKNOWN
    assert assessed([0, 1, 25], as_of=date(2024, 5, 9), size=30).status == UNKNOWN


def test_the_range_of_dates_for_reaching_a_limit_holds_the_true_one():
    rng, true = np.random.default_rng(0), date(2024, 5, 1) + timedelta(60)
    reaches = [assessed(-0.5 * np.arange(30) + rng.normal(0, 0.2, 30), size=30).reach for _ in range(100)]
    assert np.mean([reach.earliest <= true <= reach.latest for reach in reaches]) >= 0.85
    assert np.median([(reach.latest - reach.earliest).days for reach in reaches]) < 12


@pytest.mark.parametrize("values", [np.full(10, 5.0), -np.arange(10.0), 25 + np.arange(10.0), [0, 1, 2]])
def test_no_date_is_given_for_a_point_at_rest_in_retreat_past_its_limit_or_hardly_read(values):
    assert assessed(values, size=30, adverse="positive").reach is None


def test_neighbouring_depths_are_compared():
    ends = {"2m": 1, "4m": 2, "6m": 31, "8m": 20}
    site = pit_of(*(series([0, end], name=name, depth=float(name[0])) for name, end in ends.items()))
    assert str(check(site, Checks(limits={"*": Limits(size=30)})).assessments[0].neighbours).startswith("8m moved too")
