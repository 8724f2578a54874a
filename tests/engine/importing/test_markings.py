"""Tables that the user has marked, on the sheet itself, on sheets like it and on next month's copy."""

from datetime import date, timedelta

import pytest

from crestline.analysis.opening import preview_files
from crestline.errors import CrestlineError
from crestline.importing.layout.pointing import Selection, reference, with_sheet_marked
from crestline.importing.result import Ambiguous, Use
from crestline.settings.mapping import Mapping
from crestline.settings.mapping_file import load_mapping, save_mapping
from crestline.settings.marking import Marking
from engine.importing.test_layouts import LAYOUTS, SITE, points

FIELDS = {
    "headings": "2",
    "date": "A",
    "date_format": "R%d_%m_%Y",
    "name": "B",
    "keys": "C",
    "unit": "E",
    "values": "D",
}


def day(week):
    return date(2024, 1, 3) + timedelta(7 * week)


def odd(weeks, pegs=(11, 12), first=0):
    """No heading says what a column is, and the dates are in no usual spelling."""
    rows = [["Slope"], ["Batch", "Peg", "Way", "Got", "In", "Crew"]]
    for week in range(first, weeks):
        rows += [
            [f"{day(week):R%d_%m_%Y}", peg, way, peg + week / 4 + k, "mm", 3]
            for peg in pegs
            for k, way in enumerate("UV")
        ]
    return rows


def planted(weeks, pegs=(11, 12), first=0):
    return {
        f"{peg} {way}": {day(week): peg + week / 4 + k for week in range(first, weeks)}
        for peg in pegs
        for k, way in enumerate("UV")
    }


def marked(path, *markings):
    sheet = preview_files([path], Mapping()).sheets[0]
    return with_sheet_marked(Mapping(), sheet.source, sheet.grid, [Marking(**fields) for fields in markings]).markings


def test_a_refused_sheet_is_read_as_marked(write, read):
    path = write(odd(5))
    assert "No readings were found" in str(preview_files([path], Mapping()).refusal)
    imported = read(path, markings=marked(path, FIELDS))
    assert points(imported) == planted(5) and {point.unit for point in imported.site.points} == {"mm"}


def test_readings_headed_like_a_counter_are_still_each_points_own(write, read):
    rows = [["Date", "Point", "No"], *([day(k), f"J{n}", n + k / 4] for k in range(4) for n in (1, 2))]
    assert sorted(series.readings.values[-1] for series in read(write(rows)).site.series.values()) == [1.75, 2.75]


def test_dates_across(write, read):
    path = write([list(line) for line in zip(*odd(5)[1:], strict=True)])
    fields = FIELDS | {"headings": "A", "date": "1", "name": "2", "keys": "3", "unit": "5", "values": "4"}
    assert points(read(path, markings=marked(path, fields))) == planted(5)


def test_one_survey_dated_by_a_cell(write, read):
    def survey(week):
        return [
            ["Printed", date(2025, 1, 1)],
            ["Round", day(week)],
            ["Peg", "A", "B"],
            ["J1", 9, week],
            ["J2", 8, -week],
        ]

    path = write({"Sheet1": survey(1), "Sheet2": survey(2)})
    markings = marked(path, {"headings": "3", "date": "B2", "name": "A", "values": "C", "alike": True})
    series = read(path, markings=markings).site.points
    readings = [(p.name, p.readings.times.astype("M8[D]").tolist(), p.readings.values.tolist()) for p in series]
    assert readings == [("J1", [day(1), day(2)], [1, 2]), ("J2", [day(1), day(2)], [-1, -2])]


@pytest.mark.parametrize("alike", [False, True])
def test_sheets_like_it(write, read, alike):
    other = [["Date", "J1"], [day(0), 1], [day(1), 2]]
    path = write({"Left": odd(4), "Right": odd(4, (21, 22)), "Crest": other})
    found = points(read(path, markings=marked(path, FIELDS | {"alike": alike})))
    assert found == planted(4, (11, 12, 21, 22) if alike else (11, 12)) | {"J1": {day(0): 1, day(1): 2}}


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
@pytest.mark.parametrize("titles", [0, 2])
def test_next_months_copy_under_another_name_with_more_rows(write, read, suffix, titles):
    footer = [[], ["Checked", 7, 7, 7]]
    markings = marked(write([*odd(4), *footer], f"january{suffix}"), FIELDS | {"range": "A2:F18"})
    later = write([["Monthly report"]] * titles + odd(9, first=2) + footer, f"february{suffix}")
    assert points(read(later, markings=markings)) == planted(9, first=2)


def test_a_form_whose_blank_rows_are_filled_in_later(write, read):
    markings = marked(write([*odd(4), *[[]] * 20, ["Checked"]]), FIELDS | {"range": "A2:F18"})
    assert points(read(write([*odd(6), *[[]] * 12, ["Checked"]]), markings=markings)) == planted(6)


def test_a_copy_whose_columns_have_moved_is_refused(write, read):
    markings = marked(write({"Slope": odd(4)}), FIELDS)
    with pytest.raises(CrestlineError, match="no longer fits its marking"):
        read(write({"Slope": [[*row[:3], 0, *row[3:]] for row in odd(6)]}), markings=markings)


def test_rows_added_outside_the_marked_table_are_pointed_out(write, read):
    markings = marked(write([*odd(4), [], ["Checked"]]), FIELDS | {"range": "A2:F18"})
    (notice,) = read(write([*odd(4), [], ["Checked"], *odd(6, first=4)[2:]]), markings=markings).notices
    assert str(notice.cells) == "B21" and "outside its marked tables" in str(notice.text)


def test_a_sheet_marked_not_to_be_read(write, read):
    table = [["Date", "J1"], [day(0), 1], [day(1), 2]]
    path = write({"Copy": table, "Crest": table})
    assert [point.id for point in read(path, markings=marked(path, {"skip": True})).site.points] == ["Crest/J1"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"headings": "2"}, "mark its dates"),
        ({"headings": "2", "date": "A"}, "no date can be read in A3"),
        (FIELDS | {"range": "A2:C"}, "outside the table"),
        (FIELDS | {"date": "ZZ"}, "inside the table"),
        (FIELDS | {"headings": "900"}, "inside the table"),
    ],
)
def test_a_marking_that_cannot_be_used_says_why(write, read, fields, cause):
    path = write(odd(4))
    with pytest.raises(CrestlineError, match=cause):
        read(path, markings=marked(path, fields))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_guess_offered_as_a_marking_reads_the_same(layout, write, read):
    path = write(layout(SITE))
    imported, mapping = read(path), Mapping()
    for sheet in imported.sheets:
        mapping = with_sheet_marked(mapping, sheet.source, sheet.grid, imported.markings[sheet.source])
    assert points(read(path, markings=mapping.markings)) == SITE


@pytest.mark.parametrize(
    ("field", "rows", "columns", "expected"),
    [
        ("range", [1, 9], [0, 3], "A2:D10"),
        ("range", [1, 18], [0, 3], "A2:D"),
        ("range", [1], [0], "A2"),
        ("headings", [0, 1], [2], "1:2"),
        ("date", [1], [0], "A"),
        ("date", [5], [0], "A"),
        ("date", [18], [1], "B19"),
        ("date", [3], [0, 1, 2], "A:C"),
        ("date", [3], [], "4"),
        ("name", [1], [1, 2, 3], "2"),
        ("name", [4], [1], "B"),
        ("values", [4], [1, 2, 4], "B:C,E"),
    ],
)
def test_pointing_at_cells(write, field, rows, columns, expected):
    grid = preview_files([write([*odd(4), ["On", "1 May 2024"]])], Mapping()).sheets[0].grid
    assert reference(field, Selection(rows, columns), Marking(), grid) == expected


def test_the_preview_of_a_question_still_offers_the_guess(write):
    preview = preview_files([write("Date,J1\n01/02/2024,1\n03/04/2024,2\n")], Mapping())
    assert isinstance(preview.refusal, Ambiguous) and preview.imported is None
    assert [marking.date for markings in preview.markings.values() for marking in markings] == ["A"]


def test_the_preview_shows_text_that_cannot_be_decoded_and_reads_it_again_when_told_how(write):
    path = write("日期,库水位,J1\n2024-01-01,140,1\n2024-01-02,141,2\n", encoding="gbk")
    wrong = preview_files([path], Mapping(encoding="utf-8"))
    assert "are not utf-8 text" in str(wrong.refusal) and wrong.sheets[0].text(0, 2) == "J1"
    right = preview_files([path], Mapping(encoding="gbk"), wrong)
    assert right.uses[right.sheets[0].source][1, 1:].tolist() == [Use.LOAD, Use.POINT]


def test_a_refusal_names_the_encoding_that_garbled_the_dates(write, read):
    path = write("Date,J1\n2024年1月1日,1\n2024年1月2日,2\n", encoding="gbk")
    with pytest.raises(CrestlineError, match=r"read as cp1252.*name its encoding"):
        read(path, encoding="cp1252")


def test_a_mapping_file(write, tmp_path):
    mapping = Mapping(markings=marked(write(odd(4)), FIELDS), words={"level": ["水面"]}, first_day=day(0))
    save_mapping(mapping, tmp_path / "site.json")
    assert load_mapping(tmp_path / "site.json") == mapping


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "line 1"),
        ("[]", "not a mapping"),
        ('{"markings": [{"date": "A-"}]}', r"markings\.0\.date"),
        ('{"x": 1}', "no such"),
    ],
)
def test_a_faulty_mapping_file_says_where(write, text, cause):
    with pytest.raises(CrestlineError, match=rf"site\.json.*{cause}"):
        load_mapping(write(text, "site.json"))


def test_a_marking_that_fits_no_sheet_is_pointed_out(write, read):
    path = write({"Crest": [["Date", "J1"], [day(0), 1], [day(1), 2]]})
    (notice,) = read(path, markings=[{"sheet": "Slope", "headings": 2, "date": "B"}]).notices
    assert "made for Slope fits no sheet" in str(notice.text)
