"""The analysis in words, on synthetic dams: each planted fact is told, no other is, and every number is in a table."""

import re
from dataclasses import replace
from datetime import date
from functools import cache

import numpy as np
import pytest

from crestline import synthetic
from crestline.analysis.reporting import Material, preview, report_name, write_report
from crestline.arrays import YEAR, to_days
from crestline.errors import CrestlineError
from crestline.monitoring.patterns import Pattern, pattern_of
from crestline.presentation.formats import cell_text
from crestline.presentation.items import families_of, items_of, plot_groups
from crestline.presentation.table import Table
from crestline.project import edits
from crestline.reports import drawing
from crestline.reports.document import Figure, Heading, Text, Tiles
from crestline.reports.gaps import missed_readings
from crestline.settings.report import Facts, ReportOptions, named_period
from crestline.site import Readings, Topic

NUMBER = re.compile(r"\d{4}-\d\d-\d\d|(?<![\w.])-?\d+(?:\.\d+)?", re.ASCII)
GRAVE = ("does not converge", "do not explain", "lone reading", "A recent drift", "Event E", "Not in service")


@pytest.fixture(autouse=True)
def no_drawing(monkeypatch):
    monkeypatch.setattr(drawing, "_figure", lambda *_: drawing.Figure((0.2, 0.1)))


def healthy(seed=0):
    """Without its gross errors, which would stand as the records to beat."""
    dam = synthetic.dam(seed, points=12, every=10)
    points = [shifted(point, -dam.truth[point.id].spikes) for point in dam.site.points]
    return replace(dam.site, points=tuple(points))


def shifted(point, change):
    return replace(point, readings=Readings(point.readings.times, np.round(point.readings.values + change, 2)))


def planted(site, names, change):
    """`change` is given the years before the last reading, as negative numbers, and the readings."""

    def changed(point):
        days = to_days(point.readings.times)
        return shifted(point, change((days - days[-1]) / YEAR, point.readings.values))

    return replace(site, points=tuple(changed(point) if point.label in names else point for point in site.points))


def composed(site, **options):
    return preview(Material(site), ReportOptions(**{"kind": "yearly", **options})).document


def words(document, chapter=None):
    texts = []
    current = None
    for block in document.blocks:
        if isinstance(block, Heading) and block.level == 1:
            current = block.text
        if isinstance(block, Text) and chapter in (None, current):
            texts.append(block.text)
    return "\n".join(texts)


def assert_numbers_are_in_tables(document):
    def numbers(text):
        return {found if found.count("-") > 1 else float(found) for found in NUMBER.findall(text)}

    cells = [cell for block in document.blocks if isinstance(block, Table) for row in block.rows for cell in row]
    cells += [count for block in document.blocks if isinstance(block, Tiles) for count in block.counts.values()]
    assert numbers(words(document)) - numbers(" ".join(map(cell_text, cells))) == set()


@cache
def faulty():
    site = planted(healthy(), ["EX-2", "EX-3"], lambda years, _: 16 * np.clip(years + 0.6, 0, None))
    site = planted(site, ["LD-2"], lambda years, _: 0.7 * years)
    site = planted(site, ["PL-1"], lambda years, _: 9.0 * (years == years[-12]))
    return planted(site, ["PL-4"], lambda years, values: np.where(years > -0.4, values[-15] - values, 0))


@pytest.mark.parametrize("seed", range(4))
def test_nothing_grave_is_said_of_a_healthy_dam(seed):
    document = composed(healthy(seed))
    text = words(document)
    assert [phrase for phrase in GRAVE if phrase in text] == []
    assert "Gallery is driven mainly by the water" in text
    assert "Settlement is driven mainly by temperature" in text
    assert not re.search(r"\bsafe\b", text)
    assert_numbers_are_in_tables(document)


def test_each_planted_fault_is_told_of_its_own_point():
    document = composed(faulty())
    summary = words(document, "Summary")
    assert "The loads do not explain the records at EX-2, EX-3:" in summary
    assert re.search(r"Event E1: EX-2, EX-3 .* It looks like the structure", summary)
    assert "At PL-1 the record is one lone reading" in summary
    assert set(re.findall(r"does not converge at ([^.:]*)", words(document))) == {"LD-2"}
    rate = re.search(r"LD-2 drifts by ([\d.]+) ± ([\d.]+) mm", summary)
    assert float(rate[1]) == pytest.approx(0.7 + 0.17, abs=0.25)  # with its own creep
    assert "A recent drift goes beyond the earlier ageing at EX-2, EX-3." in words(document, "Crest")
    assert "Not in service: PL-4." in words(document, "The monitoring system")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("kind", ["yearly", "monthly"])
def test_every_number_in_the_text_is_in_a_table(kind, language):
    assert_numbers_are_in_tables(composed(faulty(), kind=kind, language=language, facts=Facts(normal_level=140)))


@pytest.mark.parametrize(
    "fault",
    [
        lambda years, _: 50.0 * (years == years[-1]),
        lambda years, _: 50.0 * (years == years[-9]),
        lambda years, _: 3.0 * (years > -0.5),
        lambda years, _: 3.0 * (years > -1.6),
        lambda years, values: np.where(years > -1.2, values[-45] - values, 0),
    ],
    ids=["last typo", "typo", "step", "older step", "stuck"],
)
def test_a_typo_a_step_or_a_stuck_gauge_is_never_ageing_that_does_not_converge(fault):
    site = healthy(1)
    site = planted(replace(site, points=site.points[:5]), ["EX-1", "EX-3", "PL-1"], fault)
    assert "does not converge" not in words(composed(site))


def test_records_of_one_day_are_told_with_the_level_and_a_flood_explains_them():
    dam = synthetic.dam(points=12, every=10)
    site = healthy()
    level = site.loads[0]
    day = site.points[0].readings.times[-8]
    flood = np.exp(-(((to_days(level.readings.times) - to_days(day)) / 12) ** 2))
    raised = level.readings.values + flood * (152.5 - level.readings.values)
    site = replace(
        site, loads=(replace(level, readings=Readings(level.readings.times, raised.round(2))), *site.loads[1:])
    )

    def water(levels, point):
        head = (np.interp(to_days(point.readings.times), to_days(level.readings.times), levels) - 110) / 40
        return 0.3 * head + 0.7 * head**3

    points = [
        shifted(point, dam.truth[point.id].water * (water(raised, point) / water(level.readings.values, point) - 1))
        for point in site.points
    ]
    summary = words(composed(replace(site, points=tuple(points[4:8]))), "Summary")
    assert f"On {day.item().date()} alone, 4 points" in summary
    assert "152.50 m, was itself beyond its earlier record" in summary
    assert "explain the records at 4 points" in summary and "do not explain" not in summary


def test_the_range_is_largest_in_the_middle_of_the_valley():
    text = words(composed(synthetic.dam(points=21, years=3, every=15).site))
    assert "Along Crest, the yearly range is largest in the inner part and falls towards both ends." in text


def test_the_range_grows_with_height_where_that_was_planted():
    site = healthy()
    points = [replace(point, group="Wires", block=f"B{point.label[-1]}") for point in site.points[:8]]
    text = words(composed(replace(site, points=tuple(points))))
    assert "The yearly range grows with height in B1, B2, B3, B4." in text and "shrinks" not in text


@pytest.mark.parametrize(
    ("sizes", "pattern"),
    [
        ([5, 5.5, 4.9], Pattern.EVEN),
        ([1, 2, 1.9, 4], Pattern.RISING),
        ([4, 3, 1], Pattern.FALLING),
        ([1, 3, 4, 3.8, 2], Pattern.ARCHED),
        ([4, 1, 4, 1], Pattern.IRREGULAR),
    ],
)
def test_patterns(sizes, pattern):
    assert pattern_of(np.array(sizes, float)) == pattern


def test_plots_keep_to_one_line_and_direction_and_part_no_block():
    model = healthy().points[0]
    points = [
        replace(model, label=name, name=name, group="W", block=f"B{k // 2}", chainage=10.0 * k, elevation=height)
        for height in (150.0, 90.0)
        for axis in "XY"
        for k in range(10)
        for name in [f"{height:g}-{k} {axis}"]
    ]
    plots = [plot for family in families_of(items_of(points)[0]) for plot in plot_groups(family)]
    assert [plot.name for plot in plots[:2]] == ["W, X at 150 m (B0 to B2)", "W, X at 150 m (B3 to B4)"]
    assert [len({(point.elevation, point.name[-1]) for point in plot.points}) for plot in plots] == [1] * 8


def test_missed_readings_are_counted_within_the_period():
    weeks = np.datetime64("2023-10-02", "s") + np.timedelta64(7, "D") * np.arange(63)  # the last is on 2024-12-09
    kept = np.delete(weeks, [3, 20, 21, 22, 40])
    assert missed_readings(kept, date(2024, 1, 1), date(2024, 12, 31)) == 4 + 3
    assert missed_readings(weeks[:0], date(2024, 1, 1), date(2024, 12, 31)) == 0


def test_empty_parts_are_left_out_and_typed_ones_are_printed():
    site = replace(healthy(), points=healthy().points[:2])

    def chapters(document):
        return [block.key for block in document.blocks if isinstance(block, Heading) and block.level == 1]

    assert not {"project", "inspections"} & set(chapters(composed(site)))
    for day, text in ((date(2023, 6, 1), "Old leak"), (date(2024, 6, 1), "New leak")):
        site = edits.note_in_diary(site, day, text, topic=Topic.INSPECTION)
    document = composed(site, facts=Facts(height=113, normal_level=140))
    tables = {block.key: block for block in document.blocks if isinstance(block, Table)}
    assert tables["inspections"].cells("text") == ["New leak"]
    assert tables["facts"].rows[0] == ("Greatest height (m)", "113")
    assert "rose above the normal water level of 140 m" in words(document, "Loads")
    figures = [place for place, block in enumerate(document.blocks) if isinstance(block, Figure)]
    assert figures and all(isinstance(document.blocks[place - 1], Text) for place in figures)


def test_the_monthly_report_tells_new_events_from_old_ones_in_a_few_pages(tmp_path, read):
    site = planted(synthetic.dam(faults=True).site, ["LD-4"], lambda years, _: 3.0 * (years > -0.05))
    write_report(Material(site), ReportOptions(kind="monthly"), [tmp_path / "m.docx", tmp_path / "m.pptx"])
    text, tables = read(tmp_path / "m.docx")
    assert {row[3][:4]: row[2] for row in tables[1][1:]} == {"EX-2": "Continuing", "PL-3": "Continuing", "LD-4": "New"}
    assert "Newly in alarm: LD-4." in text
    slides, _ = read(tmp_path / "m.pptx")
    assert all(title in slides for title in ("Loads", "The site", "E1  ", "E2  ", "E3  ", "Conclusions"))


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"kind": "yearly"}, "Synthetic dam Yearly report 2024"),
        ({"kind": "yearly", "start": date(2020, 1, 1), "number": "A/7"}, "Synthetic dam Yearly report 2020 A_7"),
        ({"kind": "monthly", "language": "zh"}, "Synthetic dam 监测月报 2024-12"),
        ({"kind": "daily", "end": date(2024, 3, 5)}, "Synthetic dam Daily report 2024-03-05"),
    ],
)
def test_file_names_are_dated(options, name):
    assert report_name(Material(healthy()), ReportOptions(**options)) == name


def test_named_periods():
    periods = [named_period(name, date(2024, 3, 6)) for name in ("last-month", "last-year", "this-week")]
    assert [f"{start} {end}" for start, end in periods] == [
        "2024-02-01 2024-02-29",
        "2023-01-01 2023-12-31",
        "2024-03-04 2024-03-06",
    ]


def test_a_pit_has_no_yearly_report():
    with pytest.raises(CrestlineError, match="not made for this kind of site"):
        composed(synthetic.pit().site)
