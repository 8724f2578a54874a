"""A point's newest entry is either read, or kept as unread with its cell and the reason."""

from datetime import datetime, timedelta

import pytest

from crestline.site import Role

DAYS = [datetime(2024, 3, 1) + timedelta(k) for k in range(20)]
VALUES = [round(-0.4 * k - 0.07 * (k % 3), 2) for k in range(20)]


def table(values=VALUES, days=DAYS, heading="S1 (mm)"):
    return [
        ["Date", heading, "S2 (mm)"],
        *([day, value, 1 + k / 7] for k, (day, value) in enumerate(zip(days, values, strict=True))),
    ]


def across(rows):
    return [["Point", *(row[0] for row in rows[1:])], *([row[c] for row in rows] for c in (1, 2))]


def long(rows):
    return [["Date", "Point", "Value (mm)"], *([row[0], f"S{c}", row[c]] for c in (1, 2) for row in rows[1:])]


def newest_first(rows):
    return [rows[0], *rows[:0:-1]]


LAYOUTS = {"down": lambda rows: rows, "across": across, "long": long, "newest first": newest_first}
LAST_CELL = {"down": "B21", "across": "U2", "long": "C21", "newest first": "B2"}
layouts = pytest.mark.parametrize("layout", LAYOUTS)


@layouts
@pytest.mark.parametrize(
    ("text", "value", "remark"),
    [
        ("-45.2(报警)", -45.2, "报警"),
        ("－45.2（超限50%）", -45.2, "超限50%"),
        ("-45.2↑", -45.2, "↑"),
        ("-45.2 mm, after the storm", -45.2, "after the storm"),
        ("-45报警", -45, "报警"),
        ("45 [checked twice]", 45, "checked twice"),
    ],
)
def test_a_number_with_a_remark_is_a_reading(write, read, layout, text, value, remark):
    point = read(write(LAYOUTS[layout](table([*VALUES[:-1], text])))).site.point("S1")
    assert (point.readings.times[-1].item(), point.readings.values[-1]) == (DAYS[-1], value)
    assert [(r.time, r.text) for r in point.remarks] == [(DAYS[-1], remark)] and not point.unread


@layouts
@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("2024-03-20(暴雨后)", "暴雨后"),
        ("2024年3月20日 暴雨后", "暴雨后"),
        ("20/03/2024 after the storm", "after the storm"),
    ],
)
def test_a_date_with_a_remark_is_a_date(write, read, layout, text, remark):
    point = read(write(LAYOUTS[layout](table(days=[*DAYS[:-1], text])))).site.point("S1")
    assert point.readings.times.tolist() == DAYS and point.remarks[0].text == remark


def test_a_remarked_number_is_spelt_as_the_rest_of_its_file(write, read):
    text = "Date;S1\n2024-03-01;0,5\n2024-03-02;0,75\n2024-03-03;1,250 (alarm)\n"
    assert read(write(text)).site.points[0].readings.values.tolist() == [0.5, 0.75, 1.25]


def test_a_title_that_begins_with_a_date_stays_a_title(write, read):
    site = read(write([["2024年3月20日监测日报"], *table()])).site
    assert [len(point.readings) for point in site.points] == [20, 20] and not site.points[0].remarks


@layouts
@pytest.mark.parametrize(
    "text",
    ["blocked", "/", "#REF!", -9999, ">50", "2号点被破坏", "0(损坏)", "-4.2(复测-45.2)", "4.5 kN", "25.0(超量程)", 0],
)
def test_an_entry_that_is_no_reading_is_kept_with_its_cell(write, read, layout, text):
    first, second = read(write(LAYOUTS[layout](table([*VALUES[:-1], text])))).site.points
    entry = first.newest_unread
    assert (entry.time, entry.cell, entry.text) == (DAYS[-1], LAST_CELL[layout], str(text))
    assert first.readings.values.tolist() == VALUES[:-1] and second.newest_unread is None


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        (">50", (50, None)),
        ("＜-50.5", (None, -50.5)),
        ("50以上", (50, None)),
        (">-50", (None, -50)),
        ("<45", (None, 45)),
    ],
)
def test_an_entry_off_the_scale_keeps_its_bound(write, read, text, bounds):
    entry = read(write(table([*VALUES[:-1], text]))).site.point("S1").newest_unread
    assert (entry.at_least, entry.at_most) == bounds


@pytest.mark.parametrize("layout", ["down", "across", "newest first"])
@pytest.mark.parametrize(
    "day", [None, "2024-03-32", datetime(2023, 3, 20), datetime(2024, 2, 20), datetime(2094, 3, 20)]
)
def test_a_last_row_with_no_sound_date_is_unread(write, read, layout, day):
    point = read(write(LAYOUTS[layout](table([*VALUES[:-1], -45], [*DAYS[:-1], day])))).site.point("S1")
    assert (point.newest_unread.cell, point.newest_unread.text) == (LAST_CELL[layout], "-45")
    assert point.readings.times[-1].item() == DAYS[-2]


def test_a_long_tables_row_with_no_sound_date_or_no_name_is_unread(write, read):
    first, second = read(write([*long(table()), ["21 Marhc", "S2", -45]])).site.points
    assert first.newest_unread is None and second.newest_unread.cell == "C42"
    points = read(write([*long(table()), [DAYS[-1] + timedelta(1), None, -45]])).site.points
    assert [point.newest_unread.cell for point in points] == ["C42", "C42"]


def test_a_point_that_the_latest_survey_could_not_read_is_unread(write, read):
    def survey(day, last):
        return [
            [f"Survey date: {day:%Y-%m-%d}"],
            ["Point", "Settlement (mm)"],
            ["S1", -1.5],
            ["S2", -2.5],
            ["S3", last],
        ]

    site = read(write({"a": survey(DAYS[0], -3.5), "a (2)": survey(DAYS[1], "destroyed")})).site
    assert [p.newest_unread and p.newest_unread.cell for p in site.points] == [None, None, "B5"]


def test_a_column_with_no_reading_at_all_is_still_a_point_but_one_of_notes_is_not(write, read):
    rows = [["Date", "S1 (mm)", "North wall (mm)", "Crew"], *([day, 0.5, "buried", "day shift"] for day in DAYS)]
    points = read(write(rows)).site.points
    assert [(point.label, len(point.readings)) for point in points] == [("S1", 20), ("North wall", 0)]


@layouts
def test_an_older_entry_that_is_no_reading_does_not_count(write, read, layout):
    point = read(write(LAYOUTS[layout](table([*VALUES[:9], "blocked", *VALUES[10:]])))).site.point("S1")
    assert point.newest_unread is None and [entry.time for entry in point.unread] == [DAYS[9]]


@layouts
def test_a_date_typed_too_late_does_not_hide_the_rows_after_it(write, read, layout):
    imported = read(write(LAYOUTS[layout](table(days=[*DAYS[:12], datetime(2024, 5, 13), *DAYS[13:]]))))
    point = imported.site.point("S1")
    assert point.readings.times.tolist() == [*DAYS[:12], *DAYS[13:]] and point.newest_unread is None
    assert "2024-05-13" in str(imported.notices[0].text)


@pytest.mark.parametrize("note", ["Maximum flood", "超警戒水位", "Max", "最高水位", "Alarm", "Total station moved"])
@pytest.mark.parametrize("is_long", [False, True])
def test_a_dated_row_is_data_whatever_note_stands_beside_it(write, read, note, is_long):
    rows = long(table()) if is_long else table()
    noted = [["Event", *rows[0]], *([note if row[0] == DAYS[-1] else None, *row] for row in rows[1:])]
    assert [point.readings.times.tolist() for point in read(write(noted)).site.points] == [DAYS, DAYS]


def test_a_summary_that_gives_an_earlier_date_again_is_not_data(write, read):
    rows = [[None, *row] for row in table()] + [["2024年最大值", DAYS[3], 9, 9], ["Minimum", DAYS[-1], -9, -9]]
    point = read(write(rows)).site.point("S1")
    assert point.readings.values.tolist() == VALUES and not point.unread


@pytest.mark.parametrize("values", [[0.0] * 20, [*[0.1, 0, -0.1, 0.1] * 4, 0.1, 0, 0, 0], [*[1] * 17, 0, 0, 0]])
def test_zeros_that_a_point_can_really_read_are_data(write, read, values):
    assert read(write(table(values))).site.point("S1").readings.values.tolist() == values


@pytest.mark.parametrize(
    "heading",
    [
        *("桩号0+120沉降(mm)", "开挖面(mm)", "信号塔(m)", "信号塔沉降", "Battery room (mm)", "N (mm)", "Ta (mm)"),
        *("Temp (mm)", "Data (mm)", "Step (mm)", "Target (mm)", "Base heave (mm)", "City limit (mm)", "水位(mm)"),
    ],
)
def test_a_column_in_a_unit_of_length_is_a_point(write, read, heading):
    site = read(write(table(heading=heading))).site
    assert [point.readings.values.tolist() for point in site.points[:1]] == [VALUES] and len(site.points) == 2


@pytest.mark.parametrize(
    ("heading", "values", "role"),
    [
        ("开挖深度(m)", VALUES, Role.DEPTH),
        ("距掌子面距离(m)", VALUES, Role.FACE),
        ("报警值(mm)", [30] * 20, Role.OTHER),
        ("Rainfall (mm)", VALUES, Role.RAINFALL),
    ],
)
def test_the_works_a_limit_and_rain_are_lengths_but_no_points(write, read, heading, values, role):
    assert [load.role for load in read(write(table(values, heading=heading))).site.loads] == [role]


def test_columns_of_numbers_outside_every_table_are_listed(write, read):
    site = read(write({"Data": table(), "Scratch": [["x", "y"], [1.5, 7], [0.5, 9], [2.5, 8]]})).site
    assert [(entry.source.sheet, entry.letters) for entry in site.unread_columns] == [("Scratch", ("A", "B"))]


def survey(day, values, names=("S1", "S2", "S3")):
    return [
        [f"Survey date: {day:%Y-%m-%d}" if day else "Survey date:"],
        ["Point", "Settlement (mm)"],
        *zip(names, values, strict=True),
    ]


def surveys(last_day, last_values=(-45, -2.5, -3.5)):
    earlier = {f"Survey {k + 1}": survey(DAYS[k], [VALUES[k], -2 - k / 10, -3 - k / 10]) for k in range(4)}
    return earlier | {"Survey 5": survey(last_day, last_values)}


def written(write, sheets, as_files):
    return [write(rows, f"{name}.csv") for name, rows in sheets.items()] if as_files else [write(sheets)]


as_files = pytest.mark.parametrize("as_files", [False, True], ids=["sheets", "files"])


@as_files
@pytest.mark.parametrize("text", ["destroyed", ">50", "--", "#REF!"])
@pytest.mark.parametrize("count", [1, 3], ids=["first row", "every row"])
def test_a_survey_whose_first_rows_are_unreadable(write, read, as_files, text, count):
    sheets = surveys(DAYS[4], [*[text] * count, -2.5, -3.5][:3])
    points = read(*written(write, sheets, as_files)).site.points
    assert [(p.newest_unread.time, p.newest_unread.text) for p in points[:count]] == [(DAYS[4], text)] * count
    assert [(p.label, len(p.readings)) for p in points] == [(f"S{n + 1}", 4 + (n >= count)) for n in range(3)]


@as_files
def test_a_last_survey_of_nothing_but_words_is_unread(write, read, as_files):
    points = read(*written(write, surveys(DAYS[4], ["under water"] * 3), as_files)).site.points
    assert [(p.newest_unread.cell, p.newest_unread.text) for p in points] == [
        (f"B{r}", "under water") for r in (3, 4, 5)
    ]


@as_files
@pytest.mark.parametrize("day", [None, datetime(2023, 3, 5), datetime(2024, 2, 5), datetime(2042, 3, 5)], ids=str)
def test_a_last_survey_with_no_sound_date_is_unread(write, read, as_files, day):
    entry = read(*written(write, surveys(day), as_files)).site.point("S1").newest_unread
    assert (entry.cell, entry.text) == ("B3", "-45") and "Survey 5" in str(entry.source)


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
def test_two_surveys_of_the_last_date_that_disagree_leave_a_doubt(write, read, order):
    point = read(write(dict(list(surveys(DAYS[3]).items())[::order]))).site.point("S1")
    assert {point.readings.values[-1], float(point.newest_unread.text)} == {VALUES[3], -45}


@as_files
@pytest.mark.parametrize(
    ("day", "entry"),
    [
        (None, -45),
        ("today", -45),
        (datetime(2023, 4, 1), -45),
        (datetime(2024, 4, 1), "buried"),
        (datetime(2024, 4, 1), 0),
    ],
)
def test_a_last_month_that_gives_no_newest_reading(write, read, as_files, day, entry):
    sheets = {"2024-03": [row[:2] for row in table()], "2024-04": [["Date", "S1 (mm)"], [day, entry]]}
    (point,) = read(*written(write, sheets, as_files)).site.points
    assert (point.newest_unread.cell, point.newest_unread.text) == ("B2", str(entry))


@pytest.mark.parametrize("turn", [False, True])
@pytest.mark.parametrize("day", [None, "复测", "today", "After alarm", "Max flood"])
def test_an_undated_entry_at_the_head_of_a_newest_first_table_is_unread(write, read, turn, day):
    rows = newest_first(table([*VALUES[:-1], -45], [*DAYS[:-1], day]))
    point = read(write(across(rows) if turn else rows)).site.point("S1")
    assert (point.newest_unread.cell, point.newest_unread.text) == ("B2", "-45")
    assert point.readings.values.tolist() == VALUES[:-1]


@pytest.mark.parametrize("turn", [False, True])
def test_of_two_readings_of_a_day_in_a_newest_first_table_the_upper_stands(write, read, turn):
    rows = newest_first(table([*VALUES, -45], [*DAYS, DAYS[-1]]))
    assert read(write(across(rows) if turn else rows)).site.point("S1").readings.values.tolist() == [*VALUES[:-1], -45]


@pytest.mark.parametrize("moved", [[0, -14, -28], [0, -5, -12, -22, -35], [*[-1] * 9, -45]])
def test_zeros_after_a_fast_moving_point_are_filler(write, read, moved):
    values = [*moved, 0, 0, 0]
    point = read(write(table(values, DAYS[: len(values)]))).site.point("S1")
    assert point.readings.values.tolist() == moved and point.newest_unread.time == DAYS[len(values) - 1]


def test_a_blank_cumulative_cell_beside_a_change_is_unread(write, read):
    rows = [[day, -0.4, value] for day, value in zip(DAYS[:-1], VALUES, strict=False)]
    sheet = [["日期", "本次变化(mm)", "累计沉降(mm)"], *rows, [DAYS[-1], -37, None]]
    (point,) = read(write({"S1": sheet})).site.points
    assert (point.newest_unread.time, point.newest_unread.cell, point.newest_unread.text) == (DAYS[-1], "B21", "-37")


@pytest.mark.parametrize("layout", ["down", "across", "long", "surveys"])
@pytest.mark.parametrize("name", ["Total station", "Mean Street", "Limit wall", "最大跨", "合计楼", "平均路1"])
def test_a_name_that_begins_like_a_summary_is_a_point(write, read, layout, name):
    rows = [["Date", name, "S2"], *table()[1:]]
    content = {
        "down": rows,
        "across": across(rows),
        "long": [[name if cell == "S1" else cell for cell in row] for row in long(rows)],
        "surveys": {f"{row[0]:%m.%d}": survey(row[0], row[:0:-1], ["S2", name]) for row in rows[1:]},
    }
    assert read(write(content[layout])).site.point(name).readings.values.tolist() == VALUES


@pytest.mark.parametrize(
    "footer",
    [
        [["本月变化", -3, 1.5], ["变化速率", -0.2, 0.1]],
        [["Amber", 24, 24], ["Red", 30, 30]],
        [["Change this month", -3, 1.5], ["Std dev", 0.9, 0.7], ["Count", 20, 20]],
        [["Status", "OK", "OK"], ["Checked by", "J. Smith", "A. Lee"]],
        [["里程", "K0+120", "K0+140"], ["是否报警", "否", "否"]],
        [[], [None, "Negative is down"], ["制表日期", datetime(2024, 3, 22)]],
        [[datetime(2024, 3, 21)], [datetime(2024, 3, 22)]],
    ],
    ids=lambda footer: str(footer[-1][0]),
)
def test_a_footer_is_neither_a_reading_nor_a_doubt(write, read, footer):
    points = read(write([*table(), *footer])).site.points
    assert [(len(point.readings), point.newest_unread) for point in points] == [(20, None)] * 2


def test_an_undated_entry_under_a_footer_is_unread(write, read):
    point = read(write([*table(), ["Max", 0, 3.7], ["报警后复测", -45, 3.8]])).site.point("S1")
    assert (point.newest_unread.cell, point.newest_unread.text) == ("B23", "-45")


@pytest.mark.parametrize("layout", ["months", "surveys", "long"])
@pytest.mark.parametrize(
    ("name", "variant"), [("EX-1", "Ex-1"), ("S1", "S1(报警)"), ("S1", "S1累计"), ("S1", "S 1 /mm")]
)
def test_another_spelling_of_a_name_is_the_same_point(write, read, layout, name, variant):
    entries = list(zip(DAYS[:5], [*[name] * 4, variant], [*VALUES[:4], -45], strict=True))
    content = {
        "months": {
            "2024-02": [["Date", f"{name} (mm)"], *([d, v] for d, _, v in entries[:4])],
            "2024-03": [["Date", variant], [DAYS[4], -45]],
        },
        "surveys": {f"{d:%m.%d}": survey(d, [v, 1.5], [n, "T2"]) for d, n, v in entries},
        "long": [["Date", "Point", "Settlement (mm)"], *(r for e in entries for r in (e, [e[0], "T2", 1.5]))],
    }
    point = read(write(content[layout])).site.point(name)
    assert point.readings.values.tolist() == [*VALUES[:4], -45]


@pytest.mark.parametrize("total", [None, "未测", "--"])
@pytest.mark.parametrize("layout", ["surveys", "months"])
def test_a_last_sheet_with_changes_but_no_cumulative_value_is_unread(write, read, layout, total):
    entries = [*((day, -0.4, value) for day, value in zip(DAYS[:4], VALUES, strict=False)), (DAYS[4], -37, total)]
    head = ["本次变化(mm)", "累计变化(mm)"]
    content = {
        "surveys": {f"{d:%Y-%m-%d}": [["测点", *head], ["S1", *cells], ["S2", *cells]] for d, *cells in entries},
        "months": {
            name: [["测点编号：S1"], ["日期", *head], *rows]
            for name, rows in [("2月", entries[:4]), ("3月", entries[4:])]
        },
    }
    assert read(write(content[layout])).site.point("S1").newest_unread.time == DAYS[4]


@pytest.mark.parametrize(
    ("last_sheet", "cell"),
    [
        ([["测点", "累计(mm)"], ["S1", -55], ["S2", 9]], "B2"),
        ([["Today"], ["Point", "Initial", "Change", "Cumulative"], ["s1", 0, -47, -55]], "D3"),
        ([["S2", "S1"], [9, -55]], "B2"),
        ([["日期", "S1", "S2"], ["今天", -55, 9]], "B2"),
        ([["S1", -55], ["S2", 9]], "B1"),
        ([["测点", "高程", "X", "Y"], ["S1", 55, 1, 2], ["S2", 56, 3, 4]], None),
        ([["测点", "累计报警值", "最大位移"], ["S1", 30, -7.7]], None),
        ([["测点", "本次变化", "累计变化"], ["S1", -0.5, round(VALUES[-1], 1)]], None),
    ],
)
def test_an_undated_last_sheet_in_another_layout_is_unread_unless_it_is_a_register_or_summary(
    write, read, last_sheet, cell
):
    entry = read(write({"Readings": table(), "Sheet2": last_sheet})).site.point("S1").newest_unread
    assert (entry and entry.cell) == cell
