"""A command's rows as a file that Excel opens rightly in any language of Windows."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO, cast

from crestline.files import check_suffix, replacing
from crestline.presentation.table import Row
from crestline.reports.csv_files import csv_field

SUFFIXES = (".csv", ".xlsx")


def write_csv(header: Iterable[str], rows: Iterable[Sequence[object]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(csv_field, row) for row in rows)


def write_rows(header: Iterable[str], rows: Iterable[Sequence[object]], path: Path) -> None:
    check_suffix(path, SUFFIXES)
    with replacing(path) as draft:
        if path.suffix.lower() == ".csv":
            with draft.open("w", encoding="utf-8-sig", newline="\r\n") as file:
                write_csv(header, rows, file)
        else:
            from crestline.reports.document import Worksheet
            from crestline.reports.writers.excel import write_worksheet

            write_worksheet(Worksheet("Crestline", tuple(header), cast(Iterable[Row], rows)), draft)
