"""What the values and the shape of a sheet show to be no point, no reading, or another table."""

from datetime import datetime, timedelta
from itertools import accumulate, pairwise

import openpyxl
import pytest

from crestline.importing.result import Ambiguous, Fate
from crestline.site import Role

ELAPSED = [0, 3, 7, 10, 17, 20, 24, 31, 33, 38, 45, 47]
DAYS = [datetime(2022, 6, 13) + timedelta(k) for k in ELAPSED]
CREST = [0.42, 1.15, 1.31, 2.87, 2.64, 3.95, 5.52, 5.61, 6.98, 6.73, 8.4, 9.06]
TOE = [-0.2, -0.35, -1.1, -1.05, -1.9, -2.75, -2.6, -3.8, -3.85, -4.7, -5.95, -6.1]
RAIN = [0, 12.5, 3, 0, 0, 41.5, 7, 0, 0.5, 22, 0, 4]
SITE = {"Crest": CREST, "Toe": TOE}


def table(**more):
    return [["Date", *SITE, *more], *map(list, zip(DAYS, CREST, TOE, *more.values(), strict=True))]


def values(imported):
    return {point.label: point.readings.values.tolist() for point in imported.site.points}


def said(imported):
    return " ".join(str(notice.text) for notice in imported.notices)


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        ([(day - datetime(1899, 12, 30)).days for day in DAYS], "the date again"),
        ([(day - datetime(1970, 1, 1)).total_seconds() for day in DAYS], "the date again"),
        ([int(f"{day:%Y%m%d}") for day in DAYS], "the date again"),
        ([round(2022 + (163 + k) / 365, 4) for k in ELAPSED], "the date again"),
        (ELAPSED, "the date again"),
        (range(311, 323), "counts the rows"),
        ([46.0817] * 12, "one value"),
        ([512340.5, *[None] * 11], "one value"),
        ([None, *(round(b - a, 2) for a, b in pairwise(CREST))], "change of Crest"),
        ([0, *(round((TOE[k + 1] - TOE[k]) / (ELAPSED[k + 1] - ELAPSED[k]), 3) for k in range(11))], "change of Toe"),
    ],
)
def test_values_show_that_a_column_is_no_point(write, read, column, reason):
    imported = read(write(table(Aux=column)))
    assert values(imported) == SITE and "Aux was not taken as a point" in said(imported) and reason in said(imported)


def test_the_running_sum_of_rain_is_no_point(write, read):
    imported = read(write(table(Rain=RAIN, Season=list(accumulate(RAIN)))))
    assert values(imported) == SITE and "running sum of Rain" in said(imported)
    assert imported.site.loads_of(Role.RAINFALL)[0].readings.values.tolist() == RAIN


def test_of_steps_and_their_running_sum_the_sum_is_the_point(write, read):
    total = [round(v, 2) for v in accumulate(CREST)]
    assert values(read(write(table(Gesamt=total)))) == {"Toe": TOE, "Gesamt": total}


@pytest.mark.parametrize("heading", ["J4", "Spillway (mm)", "Wall settlement", "渗压计(kPa)"])
@pytest.mark.parametrize("column", [[3.25] * 12, list(range(12))], ids=["stuck", "steady"])
def test_a_gauge_that_is_stuck_or_steady_stays_a_point(write, read, heading, column):
    assert list(values(read(write(table(**{heading: column})))).values()) == [CREST, TOE, column]


def test_a_role_that_the_user_gives_outweighs_the_values(write, read):
    assert values(read(write(table(Aux=[3.25] * 12)), roles={"Aux": "point"})) == SITE | {"Aux": [3.25] * 12}


NOTES = [["Gauge factor", 0.0254], ["Cable length", 85], ["Datum", 312.4]]


@pytest.mark.parametrize("first", [0, 1, 4])
@pytest.mark.parametrize("side", ["right", "adjoining", "left"])
def test_notes_beside_a_table_are_not_readings(write, read, side, first):
    notes = [*[[None, None]] * first, *NOTES, *[[None, None]] * 13]
    gap = [] if side == "adjoining" else [None]
    rows = [[*n, *gap, *r] if side == "left" else [*r, *gap, *n] for r, n in zip(table(), notes, strict=False)]
    imported = read(write(rows))
    assert values(imported) == SITE and not imported.site.loads
    assert not any(point.unread for point in imported.site.points)


@pytest.mark.parametrize("gap", [[], [None]])
def test_notes_do_not_take_the_tables_last_column_of_words_with_them(write, read, gap):
    rows = [["Date", "Point", "Value", "Unit"], *([d, n, SITE[n][k], "cm"] for k, d in enumerate(DAYS) for n in SITE)]
    rows[2:5] = [[*row, *gap, *note] for row, note in zip(rows[2:5], NOTES, strict=True)]
    imported = read(write(rows))
    assert values(imported) == SITE and [series.unit for series in imported.site.series.values()] == ["cm", "cm"]


@pytest.mark.parametrize("corner", ["Date", None])
@pytest.mark.parametrize("names", [["Abutment", "Gallery"], ["P7", "P8"], ["Toe", "Crest"]])
def test_a_heading_in_mid_table_starts_a_new_table(write, read, corner, names):
    rows = table()
    expected = {"Crest": CREST[:7], "Toe": TOE[:7]}
    for name, column in zip(names, (CREST, TOE), strict=True):
        expected[name] = expected.get(name, []) + column[7:]
    assert values(read(write([*rows[:8], [corner, *names], *rows[8:]]))) == expected


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_with_readings_is_asked_about(write, read, state):
    def hiding(rows):
        path = write({"Now": table(), "Old": rows})
        book = openpyxl.load_workbook(path)
        book["Old"].sheet_state = state
        book.save(path)
        return path

    assert values(read(hiding(NOTES))) == SITE
    path = hiding([["Date", "Weir"], *zip(DAYS, RAIN, strict=True)])
    with pytest.raises(Ambiguous, match="Old") as asked:
        read(path)
    assert asked.value.setting == "hidden_sheets"
    assert values(read(path, hidden_sheets=True)) == SITE | {"Weir": RAIN}
    without = read(path, hidden_sheets=False)
    assert values(without) == SITE and without.sheets[1].fate(1, 1) == Fate.NOT_WANTED


def test_toa5_gives_names_units_and_processing_on_lines_2_to_4(write, read):
    lines = [
        '"TOA5","LeftBank","CR1000X","20417","CR1000X.Std.06.01","CPU:bank.CR1X","48211","Daily"',
        '"TIMESTAMP","RECORD","BattV_Min","AirTC_Avg","Rain_mm_Tot","Crack(1)","Crack(2)","Pore_Avg"',
        '"TS","RN","Volts","Deg C","mm","mm","mm","kPa"',
        '"","","Min","Avg","Tot","Smp","Smp","Avg"',
        *(
            f'"{day}",{k},12.{k % 4},{18 + k * k % 7},{RAIN[k]},{CREST[k]},{TOE[k]},{80 + k * k % 11}'
            for k, day in enumerate(DAYS)
        ),
    ]
    imported = read(write("\r\n".join(lines), "LeftBank_Daily.dat"))
    assert [(p.label, p.unit) for p in imported.site.points] == [
        ("Crack(1)", "mm"),
        ("Crack(2)", "mm"),
        ("Pore_Avg", "kPa"),
    ]
    assert values(imported)["Crack(2)"] == TOE
    loads = {load.role: (load.label, load.unit) for load in imported.site.loads if load.role != Role.OTHER}
    assert loads == {Role.TEMPERATURE: ("AirTC_Avg", "°C"), Role.RAINFALL: ("Rain_mm_Tot", "mm")}


def test_files_of_a_folder_that_were_passed_over_are_listed(write, read, tmp_path):
    write(table())
    for name in ("layout.dwg", "report.pdf"):
        write("not a table", name)
    imported = read(tmp_path)
    assert values(imported) == SITE
    assert [n.source.file for n in imported.notices if "passed over" in str(n.text)] == ["layout.dwg", "report.pdf"]


@pytest.mark.parametrize("later", ["", 3.25], ids=["given up", "stuck"])
def test_a_point_that_long_ago_stopped_moving_is_still_a_point(write, read, later):
    old = [*CREST, *[later] * 500]
    rows = [[f"{DAYS[0] + timedelta(k):%Y-%m-%d}", k * k % 17 / 10, value] for k, value in enumerate(old)]
    imported = read(write([["Date", "Crest", "Old weir"], *rows], "site.csv"))
    assert values(imported)["Old weir"][: len(CREST)] == CREST
