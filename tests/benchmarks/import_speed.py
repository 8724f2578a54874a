"""Import time and memory beside the bare library read: python tests/benchmarks/import_speed.py [CELLS ...]

The bare read is python-calamine's `to_python` for .xlsx, and a list of `csv.reader` rows for .csv.
"""

import csv
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from multiprocessing import get_context
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import psutil
from python_calamine import CalamineWorkbook

from crestline.errors import CrestlineError
from crestline.importing.grid import letters
from crestline.importing.reading import read_site
from crestline.settings.mapping import Mapping


def write_csv(path, rows, columns, filled=1.0):
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        print("date", *(f"P{c}" for c in range(1, columns)), sep=",", file=file)
        for row in range(rows):
            cells = map(str, rng.normal(0, 9, columns - 1).round(3).tolist())
            kept = (cell if keep else "" for cell, keep in zip(cells, rng.random(columns - 1) < filled, strict=True))
            file.write(f"{date(1970, 1, 1) + timedelta(row)},{','.join(kept)}\n")


def write_xlsx(path, source, rows, columns):
    """The same table. Writing the sheet's XML directly is many times faster than openpyxl."""
    openpyxl.Workbook().save(empty := path.with_suffix(".zip"))
    names, part = [letters(c) for c in range(columns)], "xl/worksheets/sheet1.xml"
    with ZipFile(empty) as old, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as new, source.open() as lines:
        for name in set(old.namelist()) - {part}:
            new.writestr(name, old.read(name))
        with new.open(part, "w") as sheet:
            sheet.write(f'<worksheet><dimension ref="A1:{names[-1]}{rows + 1}"/><sheetData>'.encode())
            for r, row in enumerate(csv.reader(lines), 1):
                cells = (
                    f'<c r="{c}{r}" t="str"><v>{v}</v></c>' if r == 1 or c == "A" else f'<c r="{c}{r}"><v>{v}</v></c>'
                    for c, v in zip(names, row, strict=True)
                )
                sheet.write(f'<row r="{r}">{"".join(cells)}</row>'.encode())
            sheet.write(b"</sheetData></worksheet>")


def bare(path):
    if path.suffix == ".xlsx":
        return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    with path.open(newline="") as file:
        return list(csv.reader(file))


def whole(path):
    try:
        return read_site([path], Mapping())
    except CrestlineError as refusal:
        return print(refusal.message)


def timed(read, path):
    start = time.perf_counter()
    result = read(path)
    seconds = time.perf_counter() - start
    del result
    if sys.platform == "win32":
        return seconds, psutil.Process().memory_info().peak_wset / 2**20
    import resource

    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def report(title, path, reads=(bare, whole)):
    figures = []
    for read in reads:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            figures.append(pool.submit(timed, read, path).result())
    ratio = f", {figures[1][0] / figures[0][0]:.1f} times the bare read" if len(figures) > 1 else ""
    print(f"{title}: {figures[-1][0]:.2f} s, {figures[-1][1]:.0f} MB{ratio}", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        text, book = Path(folder, "site.csv"), Path(folder, "site.xlsx")
        for cells in map(int, sys.argv[1:] or (1_000_000, 10_000_000)):
            write_csv(text, cells // 200, 200)
            write_xlsx(book, text, cells // 200, 200)
            report(f"{cells:,} cells, .csv", text)
            report(f"{cells:,} cells, .xlsx", book)
        write_csv(text, 2500, 1100, filled=0.14)
        report("1,100 by 2,500, mostly blank, .csv", text)
        times = np.datetime_as_string(np.datetime64("2015-01-01T00:00:00") + 300 * np.arange(1_000_000))
        values = np.random.default_rng(0).normal(0, 9, len(times)).round(3)
        text.write_text("time,P1\n" + "".join(map("{},{}\n".format, times.tolist(), values.tolist())))
        report("One point at 1,000,000 ISO times, .csv", text)
        text.write_text(("1," * 999 + "1\n") * 25_000)
        report("25,000,000 cells, refused", text, [whole])
        stray = openpyxl.Workbook()
        stray.active.append(["date", "P1"])
        stray.active.append([date(2024, 1, 1), 1])
        stray.active["XFD1048576"] = 1
        stray.save(book)
        report("A stray cell at XFD1048576", book, [whole])


if __name__ == "__main__":
    main()
