"""Tables with several keys, or several measures of one point."""

from datetime import date, timedelta
from itertools import product

import pytest

from crestline.settings.marking import Marking
from crestline.site import Role


def table(headings, keys, count):
    rows = [
        [date(2024, 3, 14) + timedelta(7 * k), *key, *(5 + n + (k + 2 * c + n) ** 3 % 11 / 7 for c in range(count))]
        for k in range(12)
        for n, key in enumerate(keys)
    ]
    return [["Date", *headings], *rows]


@pytest.mark.parametrize(
    ("headings", "last"),
    [
        (["Block", "Pendulum", "Direction", "Value"], ["Radial", "Tangential"]),
        (["Block", "Point", "Channel", "Value"], ["Upper", "Lower"]),
    ],
)
def test_ids_do_not_depend_on_the_order_of_the_rows(write, read, headings, last):
    head, *rows = table(headings, list(product([7, 9], ["P1", "P2"], last)), 1)
    orders = (rows, sorted(rows, key=lambda row: row[0], reverse=True)[::-1])
    first, second = (read(write([head, *order], "site.csv")).site.points for order in orders)
    assert len(first) == 8
    assert all(point.name.startswith("P") for point in first)
    assert {p.id: p.readings.values.tolist() for p in first} == {p.id: p.readings.values.tolist() for p in second}


@pytest.mark.parametrize(
    ("headings", "points"),
    [
        (["Déplacement radial (mm)", "Tassement cumulé (mm)"], 4),
        (["切向位移(mm)", "累计沉降(mm)"], 4),
        (["Piezometric elevation (m)", "Settlement (mm)"], 4),
        (["Altura de relleno (m)", "Asiento acumulado (mm)"], 2),
        (["Elevation (m)", "Settlement (mm)"], 2),
    ],
)
def test_another_measure_beside_a_settlement_stays_a_point(write, read, headings, points):
    assert len(read(write(table(["Point", *headings], [["A1"], ["A2"]], 2))).site.points) == points


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        ("aveT", Role.TEMPERATURE),
        ("Tª media (ºC)", Role.TEMPERATURE),
        ("Rain_in_Tot", Role.RAINFALL),
        ("Pool level (feet)", Role.LEVEL),
        ("Mes", Role.OTHER),
        ("PDOP", Role.OTHER),
    ],
)
def test_headings_that_are_not_points(write, read, heading, role):
    site = read(write(table(["P1 (mm)", heading], [[]], 2))).site
    assert [load.role for load in site.loads] == [role]


def test_a_loggers_spelling_of_a_unit_counts_for_the_role(write, read):
    head, *rows = table(["P1", "Therm(1)"], [[]], 2)
    site = read(write([head, ["TS", "feet", "Deg C"], ["", "Smp", "Smp"], *rows], "site.csv")).site
    assert [(point.name, point.unit) for point in site.points] == [("P1", "ft")]


def test_a_marking_may_name_a_text_file_without_its_ending(write, read):
    path = write(table(["P1", "P2"], [[]], 2), "slope.csv")
    site = read(path, markings=[Marking(sheet="slope", date="A", values="C")]).site
    assert [point.name for point in site.points] == ["P2"]


@pytest.mark.parametrize("headings", [["Año", "Mes", "Día"], ["Année", "Mois", "Jour"]])
def test_year_month_and_day_columns_in_other_languages(write, read, headings):
    rows = [[2024, 1 + k // 3, 3 + k % 3 * 9, k * k % 7 + 0.5] for k in range(12)]
    (point,) = read(write([[*headings, "P1 (mm)"], *rows])).site.points
    assert len(point.readings) == 12


def test_the_difference_of_two_loads_is_no_point_but_that_of_two_points_is(write, read):
    rows = [
        f"2024-03-{k:02},{99 + k * k / 8},{60 + k % 3},{39 + k * k / 8 - k % 3},{k % 4},{k % 5},{k % 4 - k % 5}\n"
        for k in range(1, 12)
    ]
    site = read(
        write("Date,Reservoir level (m),Tailwater (m),Net (m),S1 (mm),S2 (mm),S1-S2 (mm)\n" + "".join(rows))
    ).site
    assert [point.label for point in site.points] == ["S1", "S2", "S1-S2"]


def test_german_year_month_and_day(write, read):
    (point,) = read(write("Jahr;Monat;Tag;P1\n2024;3;14;1,5\n2024;3;21;2,5\n")).site.points
    assert point.readings.times.astype("M8[D]").astype(str).tolist() == ["2024-03-14", "2024-03-21"]


def test_temperatures_in_fahrenheit_and_run_together(write, read):
    site = read(
        write("Date,W3 (gpm),Air Temp (F),minT,maxT\n2024-03-14,9.8,60.7,50,70\n2024-03-21,8.3,59.6,51,68\n")
    ).site
    assert [(point.label, point.unit) for point in site.points] == [("W3", "gpm")]
