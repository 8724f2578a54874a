"""Spellings, doubtful readings, formats and limits."""

import pickle
from datetime import date, datetime, timedelta

import numpy as np
import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from crestline.cli.inspecting import print_inspection, print_readings
from crestline.errors import CrestlineError
from crestline.importing.readers import limits
from crestline.importing.result import Ambiguous, Fate

DAY = date(2025, 10, 30)


def daily(*rows):
    return [["date", *(f"P{n}" for n in range(len(rows[0])))], *([DAY + timedelta(i), *r] for i, r in enumerate(rows))]


def values(imported):
    return imported.site.points[0].readings.values.tolist()


def first_time(imported):
    return str(imported.site.points[0].readings.times[0])


@pytest.mark.parametrize(
    "cell",
    [
        DAY,
        45960,
        20251030,
        "2025.10.30",
        "2025年10月30日",
        "２０２５／１０／３０",
        "30/10/2025",
        "30-Oct-25",
        "Oct 30, 2025",
    ],
)
def test_date_spelling(cell, write, read):
    assert first_time(read(write([["Date", "P1"], [cell, 1]]))) == "2025-10-30T00:00:00"


@pytest.mark.parametrize(
    "cell", ["2025/10/30 14:30", "10/30/2025 2:30 PM", "2025年10月30日 下午2:30", "2025-10-30T14:30:00Z"]
)
def test_time_of_day(cell, write, read):
    assert first_time(read(write([["Date", "P1"], [cell, 1]]))) == "2025-10-30T14:30:00"


def test_numbers_as_text(write, read):
    assert values(read(write(daily(["－１．５"], [" 2 "], ["−3e-1"], ["1,234.5"])))) == [-1.5, 2, -0.3, 1234.5]


@pytest.mark.parametrize(
    ("cell", "fate"),
    [
        ("#DIV/0!", Fate.ERROR),
        ("＜45.0", Fate.BOUND),
        ("/", Fate.NOT_NUMBER),
        (-9999, Fate.PLACEHOLDER),
        (1000000, Fate.PLACEHOLDER),
        ("=B2+1", Fate.UNSAVED),
    ],
)
def test_skipped_cell_is_listed(cell, fate, write, read):
    imported = read(write(daily([1], [cell], [3])))
    assert values(imported) == [1, 3]
    assert [str(entry.cells) for entry in imported.skipped] == ["B3"] and imported.sheets[0].fate(2, 1) == fate


def test_series_may_pass_through_a_placeholder(write, read):
    assert values(read(write(daily([998.5], [999], [999.9])))) == [998.5, 999, 999.9]


@pytest.mark.parametrize(
    ("content", "setting", "time", "value"),
    [
        ("date,P1\n03/04/2024,1\n04/05/2024,2\n", "day_first", "2024-04-03", 1),
        ("date,P1\n24/03/04,1\n24/03/15,2\n", "year_first", "2024-03-04", 1),
        ("date;P1\n2024-03-04;1,234\n2024-03-05;1,250\n", "decimal_comma", "2024-03-04", 1.234),
    ],
)
def test_ambiguity_is_asked(content, setting, time, value, write, read):
    with pytest.raises(Ambiguous, match=r"site\.csv") as raised:
        read(write(content))
    assert pickle.loads(pickle.dumps(raised.value)).setting == setting
    settled = read(write(content), **{setting: True})
    assert (first_time(settled)[:10], values(settled)[0]) == (time, value)


@pytest.mark.parametrize(("row", "shift"), [(4, 365), (10, 36525), (10, 2192), (10, -365), (1, -3652)])
def test_mistyped_year(row, shift, write, read):
    rows = daily(*([n] for n in range(1, 11)))
    rows[row][0] += timedelta(shift)
    imported = read(write(rows))
    assert values(imported) == [n for n in range(1, 11) if n != row]
    assert str(imported.notices[0].cells) == f"A{row + 1}"
    assert len(values(read(write(rows), keep_far_dates=True))) == 10


def test_latest_reading_a_year_on_is_kept_and_pointed_out(write, read):
    rows = daily(*([n] for n in range(10)))
    for row in rows[1:-1]:
        row[0] -= timedelta(365)
    imported = read(write(rows))
    assert values(imported)[-1] == 9 and [str(notice.cells) for notice in imported.notices] == ["A11"]


def test_latest_placeholder_is_pointed_out(write, read):
    imported = read(write(daily([1], [2], [-9999])))
    assert values(imported) == [1, 2] and [str(notice.cells) for notice in imported.notices] == ["B4"]


def test_month_and_day_as_a_number(write, read):
    rows = [["2024年"], ["日期", "P1"], [2.25, 1], [3.1, 2], [3.5, 3], [3.1, 4], [3.15, 5], [4.1, 6], [4.25, 7]]
    imported = read(write(rows))
    days = np.datetime_as_string(imported.site.points[0].readings.times, "D").tolist()
    assert days == ["2024-02-25", "2024-03-01", "2024-03-05", "2024-03-10", "2024-03-15", "2024-04-25"]
    assert [str(entry.cells) for entry in imported.skipped] == ["A8:B8"]


def test_dates_without_a_year(write, read):
    with pytest.raises(CrestlineError, match="dates with a year"):
        read(write("日期,P1\n3月14日,1\n3月15日,2\n"))
    with pytest.raises(Ambiguous, match="3/4"):
        read(write("Survey 2024\nDate,P1\n3/4,1\n3/5,2\n"))


def test_missing_reading_between_uneven_spaces(write, read):
    with pytest.raises(CrestlineError, match="line 4"):
        read(write("Date P1 P2\n2024-03-14  1.5  2\n2024-03-15   1.75   2.5\n2024-03-16     3\n"))


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%dT%H:%M:%S.000+08:00", "%Y/%m/%d %H:%M"]
)
def test_long_logger_file(form, write, read):
    times = [datetime(2024, 2, 27) + timedelta(minutes=35 * i) for i in range(200)]
    lines = [f"{time:{form}},{i / 4},{'' if i % 3 else i}" for i, time in enumerate(times)]
    lines[90], lines[120] = "2024-02-30 00:00,1,1", f"{times[120]:{form}},NAN,INF"
    imported = read(write("\n".join(["time,P1,P2", *lines])))
    kept = [i for i in range(200) if i not in (90, 120)]
    first, second = (point.readings for point in imported.site.points)
    assert (first.times.tolist(), first.values.tolist()) == ([times[i] for i in kept], [i / 4 for i in kept])
    assert second.values.tolist() == [i for i in kept if i % 3 == 0]


def test_load_takes_the_unit_of_its_twin(write, read):
    sheets = {name: daily([150 + shift, 1], [151 + shift, 2]) for name, shift in (("a", 0), ("b", 0), ("c", 340))}
    for rows, heading in zip(sheets.values(), ("库水位(m)", "库水位", "库水位"), strict=True):
        rows[0][1] = heading
    assert [load.unit for load in read(write(sheets)).site.loads] == ["m", "m", ""]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("Date,P1,P2\n2024-03-14,1.5,2\n2024-03-15,1,6,2.1\n2024-03-16,1.7,2\n", 3),
        ("Date Left joint P2\n2024-03-14 1 2\n", 1),
    ],
)
def test_cells_that_do_not_match_the_heading(content, line, write, read):
    with pytest.raises(CrestlineError, match=f"line {line}:"):
        read(write(content))


def test_a_pause_is_kept(write, read):
    rows = daily(*([n] for n in range(10)))
    for row in rows[7:]:
        row[0] += timedelta(730)
    assert len(values(read(write(rows)))) == 10


def test_repeated_date_keeps_the_last(write, read):
    imported = read(write([*daily([1], [2]), [DAY + timedelta(1), 5]]))
    assert values(imported) == [1, 5] and "different values" in str(imported.notices[0].text)


def test_zero_rows(write, read):
    assert values(read(write(daily([0, 0], [9, 8], [9.1, 8.1], [0, 0], [9.2, 8.2])))) == [0, 9, 9.1, 9.2]
    assert values(read(write(daily([0, 0], [0.1, 0.1], [0, 0], [0.2, 0.1])))) == [0, 0.1, 0, 0.2]


def test_1904_epoch_in_both_formats(tmp_path, read):
    book, old = openpyxl.Workbook(), xlwt.Workbook()
    book.epoch, old.dates_1904 = CALENDAR_MAC_1904, True
    sheet = old.add_sheet("a")
    for r, row in enumerate(daily([1], [2])):
        book.active.append(row)
        sheet.write(r, 0, row[0], xlwt.easyxf(num_format_str="yyyy-mm-dd"))
        sheet.write(r, 1, row[1])
    book.save(tmp_path / "a.xlsm")
    old.save(tmp_path / "a.xls")
    assert [first_time(read(tmp_path / name))[:10] for name in ("a.xlsm", "a.xls")] == [str(DAY)] * 2


def test_ods(tmp_path, read):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="a")
    for row in daily([1], [2]):
        sheet.addElement(line := table.TableRow())
        for value in row:
            line.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.save(str(tmp_path / "a.ods"))
    assert values(read(tmp_path / "a.ods")) == [1, 2]


def test_stray_cell(write, read):
    book = openpyxl.load_workbook(path := write(daily([1], [2])))
    book.active["XFD1048576"] = 5
    book.save(path)
    imported = read(path)
    assert values(imported) == [1, 2] and [str(entry.cells) for entry in imported.skipped] == ["XFD1048576"]


@pytest.mark.parametrize("limit", ["FILE_BYTES", "UNPACKED_BYTES", "CELLS"])
def test_limit(limit, write, read, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(CrestlineError, match="the limit is"):
        read(write(daily([1], [2])))


@pytest.mark.parametrize("content", ["", "PK\3\4broken", "a,b\nc,d\n", "<html>", "date,P1\n", "\0\1\2"])
def test_bad_file_is_named(content, write, read):
    with pytest.raises(CrestlineError, match=r"site\.csv"):
        read(write(content))


def test_printing(write, read, capsys):
    imported = read(write('date,"测点,1 (mm)"\n2024-03-04,0.1\n2024-03-05,x\n'))
    print_readings(imported)
    assert capsys.readouterr().out.splitlines()[1:] == ['site.csv,"测点,1",point,mm,2024-03-04T00:00:00,0.1,']
    print_inspection(imported)
    assert "B3  x" in capsys.readouterr().out


def test_result_crosses_processes(write, read):
    imported = pickle.loads(pickle.dumps(read(write(daily([1, 4], [2, 5], [3, 7])))))
    origins = imported.site.points[1].origins
    assert (origins.row.tolist(), origins.column.tolist()) == ([1, 2, 3], [2, 2, 2])
    assert imported.sheets[0].text(3, 2) == "7"
