from dataclasses import replace

import numpy as np
import pytest

from crestline.arrays import to_days
from crestline.site import Load, Role
from crestline.statistics.loads import site_loads, typical_year
from engine.sites import pit_of, series

FIRST = to_days(np.datetime64("2024-05-01"))


def load(values, days=None, role=Role.LEVEL, name="L"):
    return Load(id=name, name=name, label=name, role=role, readings=series(values, days).readings)


def daily(*loads):
    found, notes = site_loads(replace(pit_of(), loads=loads))
    return found[loads[0].role], " ".join(map(str, notes[loads[0].role]))


def test_only_short_gaps_are_bridged():
    days = np.r_[0:10, 14:30, 90:100]
    level, _ = daily(load(100 + 0.1 * days, days))
    assert level.covers(FIRST + np.array([-5, 12, 29, 60, 90, 100, 110])).tolist() == [0, 1, 1, 0, 1, 1, 0]
    assert level.at(FIRST + np.array([12.0])) == pytest.approx(101.2)


def test_rain_adds_up_over_a_day_and_blank_days_are_dry():
    rain, _ = daily(load([2, 3, 7], [0.2, 0.7, 3], Role.RAINFALL))
    assert rain.values.tolist() == [5, 0, 0, 7]


def test_a_level_read_through_the_day_is_not_averaged():
    level, _ = daily(load([100, 104, 100, 104], [0, 0.5, 1, 1.5]))
    assert level.at(FIRST + np.array([0.25, 0.5, 1])).tolist() == [102, 104, 100]


def test_lags_look_only_backwards():
    values = np.random.default_rng(0).normal(size=60)
    air, _ = daily(load(values, role=Role.TEMPERATURE))
    day = FIRST + np.array([40.0])
    assert air.lagged(day, (10,))[0, 0] == pytest.approx(
        np.average(values[40::-1], weights=0.5 ** (np.arange(41) / 10))
    )
    assert air.means(day, (14, 3, 0))[0] == pytest.approx([values[27:38].mean(), values[38:41].mean()])


def test_a_mistyped_level_is_left_out_and_named():
    values = 140 + np.sin(np.arange(60) / 9)
    level, notes = daily(load(np.where(np.arange(60) == 30, 14.0, values)))
    assert level.values == pytest.approx(values, abs=0.01)
    assert "2024-05-31" in notes


def test_a_second_sheet_extends_a_load_only_if_it_agrees():
    main = load(np.arange(30.0))
    assert len(daily(main, load(np.arange(25.0, 40), range(25, 40), name="M"))[0].values) == 40
    level, notes = daily(main, load(np.arange(25.0, 40) + 9, range(25, 40), name="M"))
    assert len(level.values) == 30 and "M differs from L" in notes


def test_a_typical_year_is_the_seasonal_mean():
    def season(days):
        return 140 + 5 * np.sin(2 * np.pi * days / 365.25)

    level, _ = daily(load(season(np.arange(1461)) + np.random.default_rng(0).normal(0, 0.3, 1461)))
    ahead = np.arange(1461.0, 1826)
    assert typical_year(level, FIRST + ahead, FIRST + 1460) == pytest.approx(season(ahead), abs=0.2)
