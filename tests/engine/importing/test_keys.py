"""Rows that share a date are told apart by a column, or asked about. They are never merged."""

from datetime import datetime, timedelta

import pytest

from crestline.errors import CrestlineError
from crestline.importing.result import Ambiguous, Fate
from crestline.site import Role

DAYS = [datetime(2023, 9, 4) + timedelta(7 * k) for k in range(9)]


def planted(number):
    return [round(3.1 * number - 0.37 * k + 0.11 * ((k + number) ** 2 % 5), 2) for k in range(len(DAYS))]


def table(headings, keys, by_point=False):
    rows = [[day, *key, planted(n)[k]] for n, key in enumerate(keys) for k, day in enumerate(DAYS)]
    return [["Date", *headings], *(rows if by_point else sorted(rows, key=lambda row: row[0]))]


def values(series):
    return {one.label: one.readings.values.tolist() for one in series}


@pytest.mark.parametrize("file", ["site.csv", "site.xlsx"])
@pytest.mark.parametrize("by_point", [False, True])
@pytest.mark.parametrize(
    ("headings", "keys"),
    [
        (["Pillar", "Settlement (mm)"], [[4101], [4102], [4230]]),
        (["nr_gauge", "Value"], [[1], [2], [3]]),
        (["Logger ref", "Value"], [["730115_000042"], ["730115_000043"], ["730116_000042"]]),
        (["Bolt", "Settlement (mm)"], [["007"], ["012"], ["130"]]),
        (["Point", "Settlement (mm)"], [["007"], ["07"], ["7"]]),
        (["测点", "坝段", "位移(mm)"], [["EX1", "5#"], ["EX1", "6#"], ["EX2", "5#"]]),
        (["Point", "Block", "Displacement (mm)"], [["J1", 11], ["J1", 12], ["J2", 11], ["J2", 12]]),
        (["Point", "Direction", "Displacement (mm)"], [["PL1", "radial"], ["PL1", "tangential"], ["PL2", "radial"]]),
        (["Point", "Face", "Displacement (mm)"], [["PL1", "A"], ["PL1", "B"], ["PL2", "A"], ["PL2", "B"]]),
        (["Row", "Peg", "Heave (mm)"], [[10, 1], [10, 2], [20, 1], [20, 2]]),
    ],
    ids=str,
)
def test_a_column_tells_the_rows_apart(write, read, headings, keys, by_point, file):
    site = read(write(table(headings, keys, by_point), file)).site
    assert [point.readings.values.tolist() for point in site.points] == [planted(n) for n in range(len(keys))]
    assert all(point.readings.times.tolist() == DAYS for point in site.points) and not site.loads
    assert all(str(key[0]) in point.label for key, point in zip(keys, site.points, strict=True))


def test_units_of_two_quantities_tell_the_rows_apart(write, read):
    site = read(write(table(["Sensor", "Unit", "Value"], [["VW3", "kPa"], ["VW3", "Hz"]]))).site
    assert {s.unit: s.readings.values.tolist() for s in site.series.values()} == {"kPa": planted(0), "Hz": planted(1)}


@pytest.mark.parametrize("own", [True, False])
def test_rain_is_each_stations_own_unless_all_agree(write, read, own):
    rain = {"North": [0, 4.5, 0, 12, 0.5, 0, 31, 2, 0]}
    rain["South"] = [1, 0, 0, 17.5, 3, 0, 22, 0, 6] if own else rain["North"]
    rows = [[day, name, planted(n)[k], rain[name][k]] for k, day in enumerate(DAYS) for n, name in enumerate(rain)]
    site = read(write([["Date", "Station", "Displacement (mm)", "Rainfall (mm)"], *rows])).site
    assert values(site.points) == {"North": planted(0), "South": planted(1)}
    assert list(values(site.loads_of(Role.RAINFALL)).values()) == list(rain.values())[: 1 + own]


@pytest.mark.parametrize("by_point", [False, True])
def test_rows_that_nothing_tells_apart_are_asked_about(write, read, by_point):
    path = write(table(["S1 (mm)"], [[], []], by_point))
    with pytest.raises(Ambiguous, match="2023-09-04") as asked:
        read(path)
    assert (asked.value.setting, [c for c, _ in asked.value.choices]) == ("repeats", ["series", "rounds", "last"])
    assert values(read(path, repeats="series").site.points) == {"S1": planted(0), "S1 (2)": planted(1)}
    assert values(read(path, repeats="last").site.points) == {"S1": planted(1)}
    (point,) = read(path, repeats="rounds").site.points
    assert point.readings.values.tolist() == [v for pair in zip(planted(0), planted(1), strict=True) for v in pair]
    assert point.readings.times.tolist() == [day + timedelta(hours=hours) for day in DAYS for hours in (0, 12)]


def test_a_key_that_tells_only_some_rows_apart_is_not_enough(write, read):
    with pytest.raises(Ambiguous):
        read(write(table(["Point", "Settlement (mm)"], [["S1"], ["S2"], ["S2"]])))


def test_a_second_column_of_readings_is_no_key(write, read):
    rows = [[*row, -2 * row[1]] for row in table(["S1"], [[], []])[1:]]
    with pytest.raises(Ambiguous):
        read(write([["Date", "S1", "S2"], *rows]))


def test_an_isolated_repeat_keeps_the_last(write, read):
    rows = table(["S1 (mm)"], [[]])
    imported = read(write([*rows[:5], [DAYS[3], -1.9], *rows[5:]]))
    assert values(imported.site.points) == {"S1": [*planted(0)[:3], -1.9, *planted(0)[4:]]}
    assert imported.sheets[0].fate(4, 1) == Fate.SUPERSEDED and "last entry was kept" in str(imported.notices[0].text)


MM = [-1.5, -2.25, -4.0, -4.5, -7.0, -7.25, -9.5, -12.0, -12.5]
MIXED = [(-1.5, "mm"), (-2.25, "mm"), (-0.4, "cm"), (-4.5, "mm"), (-0.007, "m"), (-7.25, "mm"), (-9.5, "mm")]
MIXED += [(-12.0, "mm"), (-1.25, "cm")]
DATED = [(day, *entry) for day, entry in zip(DAYS, MIXED, strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        [["Date", "Point", "Value", "Unit"], *([d, "S1", v, u] for d, v, u in DATED)],
        [["Date", "S1", "Unit"], *([d, v, u] for d, v, u in DATED)],
        [["Date", "S1"], *([d, f"{v} {u}"] for d, v, u in DATED)],
        [["Date", "S1"], *([d, f"{v}mm"] for d, v in zip(DAYS, MM, strict=True))],
        [["Date", "S1 (mm)"], *([d, v if u == "mm" else f"{v}{u}"] for d, v, u in DATED)],
        {
            "2023-09": [["Date", "S1 (mm)"], *zip(DAYS[:6], MM[:6], strict=True)],
            "2023-10": [["Date", "S1 (cm)"], *zip(DAYS[6:], [-0.95, -1.2, -1.25], strict=True)],
        },
    ],
    ids=["long", "unit column", "in each cell", "one unit in each cell", "in some cells", "by sheet"],
)
def test_one_quantity_in_several_units_is_one_series(write, read, content):
    (point,) = read(write(content)).site.series.values()
    assert (point.label, point.unit, point.readings.values.tolist()) == ("S1", "mm", MM)


@pytest.mark.parametrize(
    "rows",
    [
        [["部位", "坝顶", "基础廊道"], ["坝段", "7#", "12#"], ["日期", "EX1", "EX2"]]
        + [[day, planted(0)[k], planted(1)[k]] for k, day in enumerate(DAYS)],
        table(["测点编号", "部位", "坝段", "位移(mm)"], [["EX1", "坝顶", "7#"], ["EX2", "基础廊道", "12#"]]),
        {
            name: [[f"部位：{location}", f"坝段：{block}"], ["日期", "位移(mm)"], *zip(DAYS, planted(0), strict=True)]
            for name, location, block in [("EX1", "坝顶", "7#"), ("EX2", "基础廊道", "12#")]
        },
    ],
    ids=["heading rows", "columns", "titles"],
)
def test_location_and_block_are_kept(write, read, rows):
    points = read(write(rows)).site.points
    assert [(p.label, p.location, p.block) for p in points] == [("EX1", "坝顶", "7#"), ("EX2", "基础廊道", "12#")]


def test_a_long_table_without_its_values_says_so(write, read):
    with pytest.raises(CrestlineError, match="holds no numbers"):
        read(write("Date,Point,Value\n2024-03-01,J1,\n2024-03-02,J1,\n"))
