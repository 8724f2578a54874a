"""Long tables and curves in Excel."""

from datetime import date, datetime

import numpy as np
import openpyxl
from python_calamine import CalamineWorkbook

from crestline.arrays import outline_rows
from crestline.presentation.formats import fixed
from crestline.reports.plain_tables import write_rows

TEXTS = ("=1+1", " <b>&amp;</b> ", "_x0041_", "沉降")


def test_every_kind_of_cell_reads_back_between_rows_of_long_text(tmp_path):
    row = (
        *TEXTS,
        1e-7,
        float("nan"),
        None,
        3,
        date(2024, 2, 29),
        datetime(2024, 3, 1, 6, 30),
        fixed(2, 1),
        fixed(2, 3),
    )
    wordy = ("word " * 40, *row[1:])
    write_rows("abcdefghijkl", [row, wordy, row], tmp_path / "a.xlsx")
    read = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0).to_python()
    expected = [*TEXTS, 1e-7, "", "", 3, date(2024, 2, 29), datetime(2024, 3, 1, 6, 30), 2, 2]
    assert read[1:] == [expected, [wordy[0], *expected[1:]], expected]
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [sheet["K4"].number_format, sheet["L4"].number_format, sheet["A4"].data_type] == ["0.0", "0.000", "s"]


def test_an_outline_keeps_a_single_spike_either_way():
    values = np.random.default_rng(0).normal(size=87_601)
    values[[5, 40_001, 87_599]] = np.nan, 9, -9
    rows = outline_rows(values, 4000)
    assert len(rows) <= 4002 and {0, 40_001, 87_599, 87_600} <= set(rows.tolist())
