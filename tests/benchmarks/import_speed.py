"""Import time and memory beside the bare library read: python tests/benchmarks/import_speed.py [CELLS ...]

The bare read is python-calamine's `to_python` for .xlsx, and a list of `csv.reader` rows for .csv.
Each figure is the least processor time of several runs in one process. The first run, which also loads the
libraries and the encoding detector's tables, is given apart. The import's caches are emptied before each run, since
a user's headings are new to it.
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
from crestline.importing.readers.files import read_pages
from crestline.importing.reading import read_site
from crestline.settings.mapping import Mapping

RUNS = 3
HEADINGS = ("P{}", "EX3-{} (mm)", "DB{}累计沉降(mm)")  # taken in turn
CSV_SHAPES = {"wide": (2000, 1.0), "mostly blank": (1100, 0.14)}  # columns, and the share of cells that is filled


def write_csv(path, rows, columns, filled=1.0):
    rng = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        print("date", *(HEADINGS[c % len(HEADINGS)].format(c) for c in range(1, columns)), sep=",", file=file)
        for row in range(rows):
            cells = map(str, rng.normal(0, 9, columns - 1).round(3).tolist())
            kept = (cell if keep else "" for cell, keep in zip(cells, rng.random(columns - 1) < filled, strict=True))
            file.write(f"{date(1970, 1, 1) + timedelta(row)},{','.join(kept)}\n")


def write_xlsx(path, source, rows, columns):
    """The same table. Writing the sheet's XML directly is many times faster than openpyxl."""
    openpyxl.Workbook().save(empty := path.with_suffix(".zip"))
    names, part = [letters(c) for c in range(columns)], "xl/worksheets/sheet1.xml"
    with (
        ZipFile(empty) as old,
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as new,
        source.open(encoding="utf-8") as lines,
    ):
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
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def whole(path):
    try:
        return read_site([path], Mapping())
    except CrestlineError as refusal:
        return print(refusal.message)


def cells_only(path):
    return list(read_pages(path, path.name, Mapping()))


def peak_megabytes():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 2**20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def empty_caches():
    modules = [module for name, module in sys.modules.items() if name.startswith("crestline.")]
    for module in modules:
        for member in vars(module).values():
            if hasattr(member, "cache_clear"):
                member.cache_clear()


def timed(read, path):
    seconds = []
    for _ in range(RUNS):
        empty_caches()
        start = time.process_time()
        result = read(path)
        seconds.append(time.process_time() - start)
        del result
    return seconds, peak_megabytes()


def timed_apart(read, path):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(timed, read, path).result()


def report(title, path, compared=True):
    seconds, megabytes = timed_apart(whole, path)
    line = f"{title}: {min(seconds):.2f} s (first run {seconds[0]:.2f} s), {megabytes:.0f} MB"
    if compared:
        bare_seconds = min(timed_apart(bare, path)[0])
        reader_seconds = min(timed_apart(cells_only, path)[0])
        line += f", {min(seconds) / bare_seconds:.1f} times the bare read"
        line += f" (the reader alone {reader_seconds / bare_seconds:.1f})"
    print(line, flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        text, book = Path(folder, "site.csv"), Path(folder, "site.xlsx")
        for cells in map(int, sys.argv[1:] or (1_000_000, 10_000_000)):
            write_csv(text, cells // 200, 200)
            write_xlsx(book, text, cells // 200, 200)
            report(f"{cells:,} cells, .csv", text)
            report(f"{cells:,} cells, .xlsx", book)
            for shape, (columns, filled) in CSV_SHAPES.items():
                write_csv(text, cells // columns, columns, filled)
                report(f"{cells:,} cells, {shape} ({columns:,} columns), .csv", text)
        times = np.datetime_as_string(np.datetime64("2015-01-01T00:00:00") + 300 * np.arange(1_000_000))
        values = np.random.default_rng(0).normal(0, 9, len(times)).round(3)
        text.write_text("time,P1\n" + "".join(map("{},{}\n".format, times.tolist(), values.tolist())))
        report("One point at 1,000,000 ISO times, .csv", text)
        text.write_text(("1," * 999 + "1\n") * 25_000)
        report("25,000,000 cells, refused", text, compared=False)
        stray = openpyxl.Workbook()
        stray.active.append(["date", "P1"])
        stray.active.append([date(2024, 1, 1), 1])
        stray.active["XFD1048576"] = 1
        stray.save(book)
        report("A stray cell at XFD1048576", book, compared=False)


if __name__ == "__main__":
    main()
