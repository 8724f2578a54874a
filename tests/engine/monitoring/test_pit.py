from dataclasses import replace
from datetime import date, datetime, timedelta

import numpy as np
import pytest

from crestline.analysis.checking import check
from crestline.i18n import msg
from crestline.monitoring.results import PointLimits, Status
from crestline.project import edits
from crestline.settings.checks import Checks, Limits
from crestline.site import Source, Unread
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
    assert np.mean([reach.earliest <= true <= reach.latest for reach in reaches]) >= 0.88
    assert np.median([(reach.latest - reach.earliest).days for reach in reaches]) < 12


@pytest.mark.parametrize("values", [np.full(10, 5.0), -np.arange(10.0), 25 + np.arange(10.0), [0, 1, 2]])
def test_no_date_is_given_for_a_point_at_rest_in_retreat_past_its_limit_or_hardly_read(values):
    assert assessed(values, size=30, adverse="positive").reach is None


def test_neighbouring_depths_are_compared():
    ends = {"2m": 1, "4m": 2, "6m": 31, "8m": 20}
    site = pit_of(*(series([0, end], name=name, depth=float(name[0])) for name, end in ends.items()))
    assert str(check(site, Checks(limits={"*": Limits(size=30)})).assessments[0].neighbours).startswith("8m moved too")


EVERY_THIRD_DAY = [*range(0, 31, 3), 33 + 8 / 24]


@pytest.mark.parametrize(
    ("move", "hours", "status"),
    [(-4.5, 4, ALARM), (-2.2, 20, ALARM), (-1.3, 2, WATCH), (-0.4, 0.2, NORMAL), (0.5, 4, NORMAL)],
)
def test_a_move_between_close_readings_is_not_averaged_away_nor_noise_blown_up(move, hours, status):
    values = [*np.linspace(0, -2, 12), -2 + move]
    assert assessed(values, [*EVERY_THIRD_DAY, EVERY_THIRD_DAY[-1] + hours / 24], rate=2).status == status


def test_a_timed_round_after_untimed_ones_is_whole_days_later():
    assert assessed([0, 0, 0, 0, 2.5], [0, 1, 2, 3, 4.7], rate=2).rate == 2.5


def test_a_logger_is_stale_sooner_than_a_weekly_round():
    hourly = np.arange(24 * 20) / 24
    assert assessed(0 * hourly, hourly, date(2024, 5, 21), size=30).status == NORMAL
    assert assessed(0 * hourly, hourly, date(2024, 5, 23), size=30).status == UNKNOWN
    thrice_a_round = np.add.outer(7 * np.arange(6), [0.3, 0.31, 0.32]).ravel()
    assert assessed(0 * thrice_a_round, thrice_a_round, date(2024, 6, 14), size=30).status == NORMAL


def test_a_site_that_has_stopped_reporting_says_so():
    overview = check(pit_of(series([0, 1, 2])), Checks(limits={"*": Limits(size=30)}))
    assert overview.silence(date(2024, 5, 6)) is None
    assert "2024-05-03, is 4 days old" in str(overview.silence(date(2024, 5, 7)))
    assert check(replace(pit_of(series([0, 1, 2])), dated=False)).silence(date(2030, 1, 1)) is None


def limited(limits, *points):
    return {a.label: a for a in check(pit_of(*points), Checks(limits=limits)).assessments}


def in_unit(unit, values, name="P"):
    return replace(series(values, name=name), unit=unit)


def test_limits_are_inherited_field_by_field():
    limits = {"*": Limits(size=30, rate=2, warning=0.5), "G": Limits(rate=9, adverse="negative"), "P": Limits(rate=3)}
    found = limited(limits, series([-44, -45], group="G"))["P"]
    assert found.limits == PointLimits(size=30, rate=3, warning=0.5, adverse="negative") and found.status == ALARM


@pytest.mark.parametrize(
    ("limits", "unit", "last", "status"),
    [
        (Limits(size=30, unit="mm"), "m", 0.045, ALARM),
        (Limits(size=3, unit="cm"), "mm", 20, NORMAL),
        (Limits(size=30, unit="mm"), "kN", 20, UNKNOWN),
        (Limits(size=30, unit="mm"), "", 0.045, UNKNOWN),
        (Limits(size=30), "m", 0.045, UNKNOWN),
        (Limits(size=30), "cm", 4.5, UNKNOWN),
        (Limits(size=0.03), "m", 0.045, ALARM),
        (Limits(size=3), "cm", 2, NORMAL),
        (Limits(size=3000), "kN", 2000, NORMAL),
    ],
)
def test_limits_are_converted_or_refused(limits, unit, last, status):
    assert limited({"*": limits}, in_unit(unit, [0, last]))["P"].status == status


def test_a_limit_with_no_unit_does_not_serve_two():
    found = limited({"*": Limits(size=5)}, in_unit("mm", [0, 1], "A"), in_unit("cm", [0, 1], "B"))
    assert (found["A"].status, found["B"].status) == (NORMAL, UNKNOWN) and "Give its unit" in found["B"].reason


@pytest.mark.parametrize(
    ("at_least", "limits", "status"),
    [(None, {}, UNKNOWN), (20, {}, UNKNOWN), (50, {}, ALARM), (50, {"adverse": "negative"}, UNKNOWN)],
)
def test_a_newest_entry_that_was_not_read_is_never_normal(at_least, limits, status):
    entry = Unread(datetime(2024, 5, 4), Source("pit.xlsx", "Data"), "B5", ">?", msg("text, not a number"), at_least)
    site, checks = pit_of(series([0, 1, 25], unread=(entry,))), Checks(limits={"*": Limits(size=30, **limits)})
    (found,) = check(site, checks).assessments
    assert found.status == status and "pit.xlsx:Data cell B5" in found.reason
    assert check(site, checks, date(2024, 5, 2)).assessments[0].status == NORMAL
    assert "B5" not in check(edits.exclude(site, "P", entry.time, entry.time, "typo"), checks).assessments[0].reason


@pytest.mark.parametrize(
    "other",
    [
        series([0, 20, 25], name="P2 X"),
        series([0, 20, 25, 28], name="P2 Y"),
        series([0, 20, 25, 28], name="P2 X", headings=("settlement",)),
        series(
            [0, 20, 25, 28], name="P2 X", unread=(Unread(datetime(2024, 5, 4), Source("a"), "B5", "/", msg("Dam")),)
        ),
    ],
    ids=["not read that day", "another axis", "another measure", "its entry is unread"],
)
def test_a_neighbour_that_was_not_read_or_measures_another_direction_is_no_witness(other):
    found = limited({"*": Limits(size=30)}, series([0, 10, 20, 35], name="P1 X"), other)
    assert "No neighbouring point" in str(found["P1 X"].neighbours)
