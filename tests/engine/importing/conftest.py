import csv

import openpyxl
import pytest

from crestline.analysis.opening import open_files
from crestline.importing.result import Fate
from crestline.settings.mapping import Mapping


@pytest.fixture
def write(tmp_path):
    """Write text, rows, or sheets of rows by name."""

    def write(content, name=None, merges=(), encoding="utf-8", delimiter=","):
        path = tmp_path / (name or ("site.csv" if isinstance(content, str) else "site.xlsx"))
        if isinstance(content, str):
            path.write_bytes(content.encode(encoding))
        elif path.suffix == ".csv":
            with path.open("w", encoding=encoding, newline="") as file:
                csv.writer(file, delimiter=delimiter).writerows(content)
        else:
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in (content if isinstance(content, dict) else {"Sheet1": content}).items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
                for merge in merges:
                    sheet.merge_cells(merge)
            book.save(path)
        return path

    return write


@pytest.fixture
def read():
    """Open files, and check that every filled cell is a reading, a label or listed as skipped."""

    def read(*paths, **corrections):
        imported = open_files(paths, Mapping(**corrections))
        series = (*imported.site.points, *imported.site.loads)
        sheets = imported.sheets
        assert all(((s.grid.kinds > 0) == (s.fates > 0)).all() for s in sheets)
        assert sum((s.fates == Fate.READING).sum() for s in sheets) == sum(len(s.readings) for s in series)
        listed = sum(entry.count for entry in imported.skipped)
        assert listed == sum((s.fates >= Fate.OUTSIDE).sum() + len(s.grid.strays) for s in sheets)
        assert len({s.id for s in series}) == len({s.label for s in series}) == len(series)
        return imported

    return read
