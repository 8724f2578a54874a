"""Workbook formats, epochs, number formats, hidden sheets, and sheets that are far larger than they say."""

import re
import struct
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pytest
import xlrd
import xlwt
from odf import opendocument, style, table, text
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from crestline.errors import CrestlineError
from crestline.importing.readers.files import read_pages
from crestline.settings.mapping import Mapping

ROWS = [["Date", "测点1"], [45000, 1.5], [45001, -2.25]]
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="bin" ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/>'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/></Types>'
)


def record(kind, body=b""):
    def packed(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + packed(number >> 7)

    return packed(kind) + packed(len(body)) + body


def wide(string):
    return struct.pack("<I", len(string)) + string.encode("utf-16-le")


def links(**targets):
    entries = (f'<Relationship Id="{k}" Type="{LINKS}/{k}" Target="{v}"/>' for k, v in targets.items())
    space = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{"".join(entries)}</Relationships>'


def write_xlsb(path, rows=ROWS, dated=True, from_1904=False, stray=None, size=(2, 1), number_format="0.0", state=0):
    """The records of [MS-XLSB] that a workbook needs. With `dated`, the first column has a date format."""
    book = record(131) + record(153, struct.pack("<II", from_1904, 0) + wide("")) + record(143)
    book += record(156, struct.pack("<II", state, 1) + wide("worksheet") + wide("位移")) + record(144)
    book += record(157, bytes(26)) + record(132)
    formats = b"".join(record(47, struct.pack("<HH12x", 0, number)) for number in (164, 14))
    styles = record(278) + record(615, struct.pack("<I", 1))
    styles += record(44, struct.pack("<H", 164) + wide(number_format)) + record(616)
    styles += record(617, struct.pack("<I", 2)) + formats + record(618) + record(279)
    sheet = record(129) + record(148, struct.pack("<4I", 0, size[0], 0, size[1])) + record(145)
    cells = {r: dict(enumerate(row)) for r, row in enumerate(rows)}
    if stray:
        cells.setdefault(stray[0], {})[stray[1]] = 5
    for r, row in cells.items():
        sheet += record(0, struct.pack("<IIH7x", r, 0, 300))
        for c, value in row.items():
            start = struct.pack("<II", c, dated and c == 0)
            sheet += (
                record(6, start + wide(value))
                if isinstance(value, str)
                else record(5, start + struct.pack("<d", value))
            )
    with ZipFile(path, "w") as archive:
        archive.writestr("[Content_Types].xml", TYPES)
        archive.writestr("_rels/.rels", links(officeDocument="xl/workbook.bin"))
        archive.writestr("xl/_rels/workbook.bin.rels", links(worksheet="worksheets/sheet1.bin", styles="styles.bin"))
        archive.writestr("xl/workbook.bin", book)
        archive.writestr("xl/styles.bin", styles)
        archive.writestr("xl/worksheets/sheet1.bin", sheet + record(146) + record(130))
    return path


def readings(imported):
    (point,) = imported.site.points
    return point.name, point.readings.times[0].item(), point.readings.values.tolist()


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize(("from_1904", "day"), [(False, datetime(2023, 3, 15)), (True, datetime(2027, 3, 16))])
def test_xlsb(dated, from_1904, day, tmp_path, read):
    path = write_xlsb(tmp_path / "a.xlsb", dated=dated, from_1904=from_1904)
    assert readings(read(path)) == ("测点1", day, [1.5, -2.25])


def test_xlsb_that_overstates_its_size(tmp_path, read):
    assert readings(read(write_xlsb(tmp_path / "a.xlsb", size=(1048575, 16383))))[2] == [1.5, -2.25]


@pytest.mark.parametrize("size", [(2, 1), (1048575, 16383)])
def test_xlsb_stray_cell_is_refused(size, tmp_path, read):
    with pytest.raises(CrestlineError, match="stray cells"):
        read(write_xlsb(tmp_path / "a.xlsb", stray=(1048575, 16383), size=size))


def test_ods_stray_cell_is_refused(tmp_path, read):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="a")
    for gap in (False, True):
        if gap:
            sheet.addElement(table.TableRow(numberrowsrepeated=1048574))
        sheet.addElement(line := table.TableRow())
        line.addElement(table.TableCell(numbercolumnsrepeated=16383 if gap else 1))
        line.addElement(cell := table.TableCell(valuetype="float", value=5))
        cell.addElement(text.P(text="5"))
    book.spreadsheet.addElement(sheet)
    book.save(str(tmp_path / "a.ods"))
    with pytest.raises(CrestlineError, match="stray cells"):
        read(tmp_path / "a.ods")


def test_bare_serial_numbers_count_from_the_workbooks_epoch(tmp_path, read):
    book, old = openpyxl.Workbook(), xlwt.Workbook()
    book.epoch, old.dates_1904 = CALENDAR_MAC_1904, True
    sheet = old.add_sheet("a")
    for r, row in enumerate(ROWS):
        book.active.append(row)
        for c, value in enumerate(row):
            sheet.write(r, c, value)
    book.save(tmp_path / "a.xlsx")
    old.save(tmp_path / "a.xls")
    assert [readings(read(tmp_path / name))[1] for name in ("a.xlsx", "a.xls")] == [datetime(2027, 3, 16)] * 2


def with_strays(path, strays, pattern, replacement):
    """A workbook whose sheet has been edited as a careless exporter would write it."""
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    for stray in strays:
        book.active[stray] = 5
    book.save(first := path.with_suffix(".zip"))
    with ZipFile(first) as old, ZipFile(path, "w") as new:
        for part in old.namelist():
            content = old.read(part)
            new.writestr(part, re.sub(pattern, replacement, content) if "worksheets/" in part else content)
    return path


@pytest.mark.parametrize(
    ("strays", "stated"),
    [(["XFD1048576"], b""), (["XFD1048576"], b"A1:B3"), (["XFD1048576"], b"A1"), (["XFD2", "A400000"], b"A1:B400000")],
)
def test_xlsx_stray_cell_whatever_size_is_stated(strays, stated, tmp_path, read):
    dimension = b'<dimension ref="%b"/>' % stated if stated else b""
    imported = read(with_strays(tmp_path / "a.xlsx", strays, rb"<dimension [^>]*>", dimension))
    assert readings(imported)[2] == [1.5, -2.25] and [str(entry.cells) for entry in imported.skipped] == strays


def test_xlsx_without_cell_addresses(tmp_path, read):
    addresses = rb'(?<=<c) r="\w+"|<dimension [^>]*>'
    assert readings(read(with_strays(tmp_path / "a.xlsx", [], addresses, b"")))[2] == [1.5, -2.25]
    row = [f"{letter}1048576" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    with pytest.raises(CrestlineError, match="stray cells"):
        read(with_strays(tmp_path / "b.xlsx", row, addresses, b""))


def pages(path):
    return list(read_pages(path, path.name, Mapping()))


def write_xlsx(path, number_format="General"):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = number_format
    book.save(path)
    return path


def write_xls(path, number_format="General"):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for r, (day, value) in enumerate(ROWS):
        sheet.write(r, 0, day, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
        sheet.write(r, 1, value, xlwt.easyxf(num_format_str=number_format))
    book.save(path)
    return path


@pytest.mark.parametrize("writer", [write_xlsx, write_xls, write_xlsb])
@pytest.mark.parametrize("name", ["G/通用格式", "G/標準", "G/표준", "Standard", "Estándar", '[Red]G/通用格式"mm"'])
def test_general_format_in_other_languages(name, writer, tmp_path, read):
    path = writer(tmp_path / "a.xls", number_format=name)
    assert readings(read(path)) == ("测点1", datetime(2023, 3, 15), [1.5, -2.25])


@pytest.mark.parametrize("writer", [write_xlsx, write_xls, write_xlsb])
def test_date_format_that_quotes_such_a_name(writer, tmp_path):
    (page,) = pages(writer(tmp_path / "a.xls", number_format='yyyy-mm-dd hh:mm "Standard"'))
    assert page.grid.text(1, 1).endswith("12:00:00")


@pytest.mark.parametrize("writer", [write_xlsx, write_xls])
def test_wps_file_in_a_folder(writer, tmp_path, read):
    writer(tmp_path / "a.et")
    assert readings(read(tmp_path))[2] == [1.5, -2.25]


def test_xls_whose_streams_share_a_sector(tmp_path, read):
    """As PHPExcel writes it: the root entry claims the workbook's sectors for its short streams."""
    data = bytearray(write_xls(tmp_path / "a.xls").read_bytes())
    root = data.index("Root Entry".encode("utf-16-le"))
    stream = data.index("Workbook".encode("utf-16-le"))
    data[root + 116 : root + 124] = data[stream + 116 : stream + 124]  # first sector and size
    with pytest.raises(xlrd.compdoc.CompDocError, match="corruption"):
        xlrd.open_workbook(file_contents=bytes(data))
    (tmp_path / "a.xls").write_bytes(data)
    assert readings(read(tmp_path / "a.xls"))[2] == [1.5, -2.25]


def test_hidden_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("b").sheet_state = "hidden"
    book.create_sheet("c").sheet_state = "veryHidden"
    book.save(tmp_path / "a.xlsx")
    old = xlwt.Workbook()
    for state in range(3):
        old.add_sheet(str(state)).visibility = state
    old.save(tmp_path / "a.xls")
    binary = [pages(write_xlsb(tmp_path / "a.xlsb", state=state))[0] for state in range(3)]
    for found in (pages(tmp_path / "a.xlsx"), pages(tmp_path / "a.xls"), binary):
        assert [page.hidden for page in found] == [False, True, True]


def test_ods_merged_cells_and_hidden_sheet(tmp_path):
    book = opendocument.OpenDocumentSpreadsheet()
    hidden = style.Style(name="unseen", family="table")
    hidden.addElement(style.TableProperties(display="false"))
    book.automaticstyles.addElement(hidden)
    sheet = table.Table(name="位移 & <b>")
    sheet.addElement(table.TableRow(numberrowsrepeated=2))
    sheet.addElement(line := table.TableRow())
    for spans in ({"numbercolumnsspanned": 3}, {"numberrowsspanned": 2}):
        line.addElement(cell := table.TableCell(valuetype="string", **spans))
        cell.addElement(text.P(text="J1"))
        line.addElement(table.CoveredTableCell(numbercolumnsrepeated=2))
    book.spreadsheet.addElement(sheet)
    book.spreadsheet.addElement(other := table.Table(name="b", stylename=hidden))
    other.addElement(table.TableRow())
    book.save(str(tmp_path / "a.ods"))
    found = [(page.grid.merges, page.hidden) for page in pages(tmp_path / "a.ods")]
    assert found == [(((2, 0, 2, 2), (2, 3, 3, 3)), False), ((), True)]
