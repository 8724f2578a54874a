"""Bytes to cells: web pages, Excel 2003 XML, guards, encodings, separators and folders."""

import csv
import io
import random
import struct
from datetime import datetime, timedelta

import pytest

from crestline.errors import CrestlineError
from crestline.importing.grid import CLOCK, DATE, NUMBER, TEXT, UNSAVED
from crestline.importing.readers import limits, splitting
from crestline.importing.readers.files import raw_page, read_pages
from crestline.importing.readers.folders import list_files
from crestline.settings.mapping import Mapping

DAYS = [f"{datetime(2024, 1, 1) + timedelta(n):%Y-%m-%d}" for n in range(100)]
FILLER = "2024-01-01,1\n" * 50  # takes what follows beyond the rows that are kept as text


def pages(path, **corrections):
    return list(read_pages(path, path.name, Mapping(**corrections)))


def shown(page):
    height, width = page.grid.kinds.shape
    return [[page.grid.text(row, column) for column in range(width)] for row in range(height)]


def points(imported):
    return {point.name: point.readings.values.tolist() for point in imported.site.points}


# Web pages.


def test_web_page_with_spans_titles_and_two_tables(write):
    html = """<html><head><title>Export</title><style>td {color: red}</style></head><body>
    <h1>Left <b>bank</b></h1>
    <TABLE><caption>Joints</caption>
      <thead><tr><th rowspan=2>Date<th colspan="2">J1<th rowspan=9>Note<tr><th>X<br>(mm)<th>Y</thead>
      <tr><td>2024-03-14<td>&nbsp;<td><font>&minus;1.5</font><!-- 7 --><td>a &amp; b
    </TABLE>
    <table><tr><td>Date</td><td>="007"</td></tr></table></body></html>"""
    (page,) = pages(write(html, "a.xls"))
    assert shown(page) == [
        ["Left bank", "", "", ""],
        ["Joints", "", "", ""],
        ["Date", "J1", "", "Note"],
        ["", "X (mm)", "Y", ""],
        ["2024-03-14", "", "−1.5", "a & b"],
        ["", "", "", ""],
        ["Date", "007", "", ""],
    ]
    assert sorted(page.grid.merges) == [(2, 0, 3, 0), (2, 1, 2, 2), (2, 3, 3, 3)]


def test_web_page_gives_the_numbers_behind_the_text(write):
    cells = '<td x:num="45000.5">3月15日</td><td x:num="-1.23456">(1.23)</td><td x:num>2.5</td>'
    cells += '<td x:num="0.25">6:00</td><td sdval="1234.5">1.234,50</td>'
    (page,) = pages(write(f"<table><tr>{cells}</tr></table>", "a.xls"))
    assert shown(page) == [["2023-03-15 12:00:00", "-1.23456", "2.5", "6:00:00", "1234.5"]]


@pytest.mark.parametrize(("encoding", "declared"), [("gbk", "gb2312"), ("utf-8", "gb2312"), ("utf-16", "unicode")])
def test_web_page_within_a_layout_table(encoding, declared, write, read):
    rows = "".join(f"<tr><td>{day}</td><td>{n}</td></tr>" for n, day in enumerate(DAYS[:3]))
    inner = f"<table><tr><td>日期</td><td>测点1</td></tr>{rows}</table>"
    html = f'<meta charset="{declared}"><table><tr><td>位移成果表{inner}</td></tr></table>'
    assert points(read(write(html, "a.xls", encoding=encoding))) == {"测点1": [0, 1, 2]}


def test_web_page_with_a_bare_title_and_a_large_picture(write):
    html = f'Joints<table><tr><td>a</td></tr></table><img src="{"x" * 11_000_000}"><table><tr><td>b</td></tr></table>'
    assert shown(pages(write(html, "a.xls"))[0]) == [["Joints"], ["a"], [""], ["b"]]


@pytest.mark.parametrize("content", ["<html><p>Log in again</p></html>", '<?xml version="1.0"?><logger></logger>'])
def test_markup_without_a_table(content, write):
    with pytest.raises(CrestlineError, match=r"a\.xls is not a workbook"):
        pages(write(content, "a.xls"))


# Excel 2003 XML.


def workbook(sheets, doctype=""):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    return f'\n<?xml version="1.0"?>{doctype}<Workbook xmlns="{space}" xmlns:ss="{space}">{sheets}</Workbook>'


def sheet(rows, name="a", visible=""):
    options = f'<WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel"><Visible>{visible}</Visible>'
    return f'<Worksheet ss:Name="{name}"><Table>{rows}</Table>{options}</WorksheetOptions></Worksheet>'


def cell(kind, value, attributes=""):
    return f'<Cell {attributes}><Data ss:Type="{kind}">{value}</Data></Cell>'


@pytest.mark.parametrize(("name", "encoding"), [("a.xls", "utf-8"), ("a.xml", "utf-16")])
def test_xml_workbook(name, encoding, write):
    heading = cell("String", "日期", 'ss:MergeDown="1"') + cell("String", "<B>J</B>1", 'ss:MergeAcross="1"')
    heading += cell("Boolean", 1) + "<Cell><Comment><Data>not a cell</Data></Comment></Cell>"
    body = cell("DateTime", "2024-03-14T08:30:00.000") + cell("Number", "-1.5E-3", 'ss:Index="3"')
    body += cell("DateTime", "1899-12-31T06:00:00.000") + cell("Error", "#N/A") + '<Cell ss:Formula="=RC[-1]"/>'
    rows = f'<Row>{heading}</Row><Row ss:Index="3" ss:Span="1"/><Row>{body}</Row>'
    sheets = sheet(rows, "位移") + sheet("", "b", "SheetHidden") + sheet("", "c", "SheetVeryHidden")
    found = pages(write(workbook(sheets), name, encoding=encoding))
    assert [(page.source.sheet, page.hidden) for page in found] == [("位移", False), ("b", True), ("c", True)]
    assert shown(found[0]) == [
        ["日期", "J1", "", "TRUE", "", ""],
        *[[""] * 6] * 3,
        ["2024-03-14 08:30:00", "", "-0.0015", "6:00:00", "#N/A", "="],
    ]
    assert found[0].grid.kinds[4].tolist() == [DATE, 0, NUMBER, CLOCK, TEXT, UNSAVED]
    assert found[0].grid.merges == ((0, 0, 1, 0), (0, 1, 0, 2))


def test_long_xml_workbook_with_an_empty_sheet(write, read):
    rows = [cell("String", "Date") + cell("String", "P1")]
    rows += [cell("DateTime", datetime(2020, 1, 1) + timedelta(n)) + cell("Number", n / 4) for n in range(900)]
    content = workbook(sheet("".join(f"<Row>{row}</Row>" for row in rows)) + sheet("", "b"))
    assert points(read(write(content, "a.xml"))) == {"P1": [n / 4 for n in range(900)]}


def test_xml_entities_are_not_resolved(write):
    other = write("elsewhere", "other.txt")
    doctype = f'<!DOCTYPE Workbook [<!ENTITY a SYSTEM "{other.as_uri()}"><!ENTITY b "inner">]>'
    (page,) = pages(write(workbook(sheet(f"<Row>{cell('String', 'P&a;&b;')}</Row>"), doctype), "a.xls"))
    assert shown(page) == [["P&a;&b;"]]


@pytest.mark.parametrize("rows", ["<Row><Cell></Row>", '<Row ss:Index="-1"/>', '<Row/><Row ss:Index="1"/>'])
def test_damaged_xml_workbook(rows, write):
    with pytest.raises(CrestlineError, match=r"a\.xls is damaged.*line 1"):
        pages(write(workbook(sheet(rows)), "a.xls"))


@pytest.mark.parametrize(
    "content",
    [
        '<table><tr><td colspan="99999999999">1</td></tr></table>',
        '<table><tr><td colspan="99999999999" rowspan="2"></td></tr><tr><td>1</td></tr></table>',
        workbook(sheet('<Row ss:Index="99999999999">' + cell("Number", 1) + "</Row>")),
        workbook(sheet("<Row>" + cell("Number", 1, 'ss:Index="99999999999"') + "</Row>")),
        workbook(sheet("<Row>" + cell("Number", 1, 'ss:MergeAcross="99999" ss:MergeDown="99999"') + "</Row>")),
    ],
)
def test_small_markup_that_spans_too_many_cells(content, write):
    with pytest.raises(CrestlineError, match="the limit is"):
        pages(write(content, "a.xls"))


# Guards.


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize("guard", ["{}\t", "\t{}", '"{}\t"', '"\t{}"', '\t"{}"', '="{}"', '"=""{}"""'])
def test_guarded_cells(guard, separator, write, read):
    rows = [["Point", "Date", "Value", "Remark"]]
    rows += [[name, day, n / 4, ""] for name in ("001", "1.10") for n, day in enumerate(DAYS)]
    path = write("".join(separator.join(map(guard.format, row)) + "\r\n" for row in rows))
    assert points(read(path)) == {name: [n / 4 for n in range(100)] for name in ("001", "1.10")}
    assert not pages(path)[0].grid.kinds[1:, 3].any()


def test_tabs_still_separate_beside_commas_and_blanks(write):
    (page,) = pages(write("Date\tA\tB\n2024-03-14\t1,5\t\n2024-03-15\t\t\n2024-03-16\t\t2,5\n"))
    assert shown(page)[1:] == [["2024-03-14", "1,5", ""], ["2024-03-15", "", ""], ["2024-03-16", "", "2,5"]]


# Encodings and separators.


@pytest.mark.parametrize(
    ("heading", "encoding"),
    [
        ("−45 H₂O", "utf-8"),
        ("Temp (°C)", "utf-8"),
        ("Temp (°C)", "cp1252"),
        ("Température", "cp1252"),
        *(("库水位(m)", name) for name in ("utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be")),
    ],
)
def test_encoding_is_detected(heading, encoding, write):
    assert shown(pages(write(f"Date,{heading}\n{FILLER}", encoding=encoding))[0])[0] == ["Date", heading]


def test_utf8_that_shows_only_at_the_end(write):
    (page,) = pages(write("Date,P1\n" + FILLER * 1000 + "2024-01-02,−45\n"))
    assert page.grid.text(50_001, 1) == "−45"


@pytest.mark.parametrize(("heading", "encoding"), [("Уровень", "cp1251"), ("水位", "GBK"), ("變位", "big5")])
def test_named_encoding(heading, encoding, write):
    assert shown(pages(write(f"Date,{heading}\n{FILLER}", encoding=encoding), encoding=encoding)[0])[0][1] == heading


@pytest.mark.parametrize(
    ("written", "corrections", "cause"),
    [
        ("utf-8", {"encoding": "klingon"}, r"site\.csv: klingon is not a known text encoding"),
        ("utf-8", {"encoding": "idna"}, "idna is not a known text encoding"),
        ("utf-8", {"encoding": "hex"}, "hex is not a known text encoding"),
        ("cp1252", {"encoding": "utf-8"}, r"site\.csv, line 3: the bytes B0 are not utf-8 text"),
        ("utf-16", {"encoding": "cp1252"}, "line 1: the bytes 00 are not cp1252 text"),
        ("utf-8", {"separator": "comma"}, "comma cannot be the separator"),
        ("utf-8", {"separator": '"'}, "cannot be the separator"),
    ],
)
def test_wrong_name_is_refused_but_shown(written, corrections, cause, write):
    path = write("Date,P1\r\n2024-03-14,1\r\n2024-03-15,2 °C\r\n", encoding=written)
    with pytest.raises(CrestlineError, match=cause):
        pages(path, **corrections)
    assert shown(raw_page(path, path.name, Mapping(**corrections)))[1] == ["2024-03-14", "1"]


@pytest.mark.parametrize(("name", "mark"), [("#", "#"), ("tab", "\t"), ("Space", " "), ("、", "、"), (",", ",")])
def test_named_separator(name, mark, write):
    (page,) = pages(write(f"a;1{mark}b;2\n" * 60), separator=name)
    assert shown(page) == [["a;1", "b;2"]] * 60


# Files that are refused, and still shown.


@pytest.mark.parametrize(
    ("content", "cause", "row"),
    [
        ("Date,A\n2024-03-14,1\n2024-03-15,1,6\n2024-03-16,2\n", "more cells", ["2024-03-15", "1", "6"]),
        ('Date,"A,1"\n2024-03-14,1\n2024-03-15,"1\n2024-03-16,2\n', "never closed", ["2024-03-15", '"1']),
        (
            "Date A B\n2024-03-14  1.5  2\n2024-03-15     3\n2024-03-16   1.75   2.5\n",
            "missing",
            ["2024-03-15", "3", ""],
        ),
    ],
)
def test_refused_text_is_shown(content, cause, row, write):
    path = write(content)
    with pytest.raises(CrestlineError, match=f"line 3: .*{cause}"):
        pages(path)
    rows = shown(raw_page(path, path.name, Mapping()))
    assert len(rows) == 4 and rows[2] == row


@pytest.mark.parametrize("following", [1, 1000])
def test_unclosed_quote_far_down(following, write):
    with pytest.raises(CrestlineError, match="line 52: a quotation mark"):
        pages(write("Date,P1\n" + FILLER + '2024-03-15,"1\n' + FILLER * following))


def test_what_cannot_be_shown(write, tmp_path, monkeypatch):
    for path in (write([["a"]]), write("\0\1\2" * 9, "b.dat"), tmp_path / "missing.csv"):
        assert raw_page(path, path.name, Mapping()) is None
    monkeypatch.setattr(limits, "CELLS", 5)
    assert raw_page(write(FILLER), "site.csv", Mapping()) is None


# The quick conversion, against Python's own.


def test_numbers_are_those_of_float_to_the_last_bit(write):
    rng = random.Random(0)
    written = ["-0", "-0.0", "0", ".5", "-.5", "5.", "+1.5", "1.5 ", "999999999999999", "4.9e-324", "1e-05"]
    written += [f"{rng.gauss(0, 10 ** rng.randint(-3, 9)):.{rng.randint(0, 14)}f}" for _ in range(20_000)]
    written += [repr(rng.gauss(0, 10.0 ** rng.randint(-30, 30))) for _ in range(2000)]
    (page,) = pages(write(FILLER + "".join(f"x,{number}\n" for number in written)))
    assert (page.grid.kinds[50:, 1] == NUMBER).all()
    assert page.grid.values[50:, 1].tobytes() == struct.pack(f"{len(written)}d", *map(float, written))


def test_lookalikes_stay_text(write):
    written = ["910204_000117", "007", "1E2", "12345678901234567", "1.2.3", "-", ".", "1-2", "--1", "nan", "1.0e999"]
    written += ["2023-02-29", "2024-13-01", "2024-01-00", "2024-01-01 24:00", "2024-01-01 08:00:00.05", "１２"]
    (page,) = pages(write(FILLER + "".join(f"x,{text}\n" for text in written)))
    assert (page.grid.kinds[50:, 1] == TEXT).all() and [row[1] for row in shown(page)[50:]] == written


@pytest.mark.parametrize("seed", range(30))
def test_cells_are_those_of_the_csv_module(seed, write, monkeypatch):
    monkeypatch.setattr(splitting, "_BLOCK_BYTES", 40)
    rng = random.Random(seed)
    cells = ["", "", "", "1.5", "-2", "测点", " a b ", "  ", '"q"', '""', ' "r"', "2024-02-29 23:59:59"] * 4
    cells += ['"a,b"', '"a\nb"', '"a""b"', '5" pipe', '"a"b', '",\n\n"']
    lines = [",".join(["x", *rng.choices(cells, k=rng.randint(0, 6))]) if n % 17 else "" for n in range(1, 300)]
    text = "\n".join([",".join("abcdefg"), *lines])
    expected = [row + [""] * (7 - len(row)) for row in csv.reader(io.StringIO(text), skipinitialspace=True)]
    path = write(text.replace("\n", rng.choice(["\n", "\r\n", "\r"])))
    assert shown(pages(path, separator=",")[0]) == expected


# Folders.


def test_folder_lists_what_it_passes_over(write, tmp_path):
    for folder in ("site/2024", "site/.git", "more"):
        (tmp_path / folder).mkdir(parents=True)
    clutter = ["~$a.xlsx", ".~lock.a.ods#", "Thumbs.db", "desktop.ini", ".DS_Store", ".git/HEAD"]
    for name in ["a.csv", "2024/b.ET", "2024/report.pdf", "c.log", *clutter]:
        write("x", f"site/{name}")
    write("<settings></settings>", "site/logger.xml")
    write(workbook(""), "site/export.xml", encoding="utf-16")
    listing = list_files([tmp_path / "site"])
    assert list(listing.files.values()) == ["b.ET", "a.csv", "export.xml"]
    assert listing.passed_over == ("2024/report.pdf", "c.log", "logger.xml")

    write("x", "more/d.csv")
    listing = list_files([tmp_path / "site", tmp_path / "more", tmp_path / "site/c.log"])
    assert listing.passed_over == ("site/2024/report.pdf", "site/logger.xml")
