"""The output of `crestline inspect` and `crestline readings`."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from crestline.i18n import tr
from crestline.importing.result import Imported, Skipped
from crestline.project.merging import origins_of
from crestline.reports.csv_files import quoted_field
from crestline.site import KIND_LABELS, ROLE_LABELS, Load, Role, Series, Source

READING_COLUMNS = ("source", "series", "role", "unit", "time", "value", "remark")
_LONGEST_QUOTE = 60  # letters of a skipped cell


def _role(series: Series) -> Role:
    return series.role if isinstance(series, Load) else Role.POINT


def _description(series: Series) -> str:
    unit = f" [{series.unit}]" if series.unit else ""
    extent = tr("No readings")
    if len(series.readings):
        first, last = np.datetime_as_string(series.readings.times[[0, -1]], "D")
        extent = tr("readings: {count}, {first} to {last}", count=len(series.readings), first=first, last=last)
    text = f"{tr(ROLE_LABELS[_role(series)])}: {series.label}{unit}; {extent}"
    place = ", ".join(filter(None, (series.location, series.block)))
    return f"{text}; {place}" if place else text


def print_inspection(imported: Imported) -> None:
    """What was understood on each sheet, and what was skipped and why."""
    site = imported.site
    kind = tr(KIND_LABELS[site.kind]) if site.kind else tr("no reservoir level found")
    print(tr("{name}: {kind}. Points: {points}.", name=site.name, kind=kind, points=len(site.points)))
    lines: dict[Source, list[str]] = defaultdict(list)
    for series in (*site.points, *site.loads):
        if series.origins:
            lines[series.origins.sources[0]].append(_description(series))
    for notice in imported.notices:
        lines[notice.source].append(tr("Note {cells}: {text}", cells=notice.cells or "", text=notice.text))
    by_reason: dict[tuple[Source, str], list[Skipped]] = defaultdict(list)
    for entry in imported.skipped:
        by_reason[entry.source, str(entry.reason)].append(entry)
    for (source, reason), entries in by_reason.items():
        count = sum(entry.count for entry in entries)
        lines[source].append(tr("Skipped cells: {count}, {reason}", count=count, reason=reason))
        for entry in entries:
            quote = " ".join(entry.text.split())[:_LONGEST_QUOTE]
            lines[source].append(f"  {entry.cells}  {quote}")
    layouts = {sheet.source: f": {sheet.layout}" for sheet in imported.sheets}
    for source in dict.fromkeys([*layouts, *lines]):
        print(f"\n{source}{layouts.get(source, '')}", *lines[source], sep="\n  ")


def reading_rows(imported: Imported) -> Iterator[tuple[object, ...]]:
    for series in (*imported.site.points, *imported.site.loads):
        origins = origins_of(series)
        sources = [str(source) for source in origins.sources]
        remarks = {remark.time: remark.text for remark in series.remarks}
        about = (series.label, _role(series), series.unit)
        columns = (origins.source, series.readings.times, series.readings.values)
        for source, time, value in zip(*(column.tolist() for column in columns), strict=True):
            yield (sources[source], *about, time, value, remarks.get(time, ""))


def _line_starts(series: Series) -> list[str]:
    """For each reading, the fields before its time."""
    about = f"{quoted_field(series.label)},{_role(series)},{quoted_field(series.unit)},"
    if not series.origins:
        return [f",{about}"] * len(series.readings)
    by_source = [f"{quoted_field(str(source))},{about}" for source in series.origins.sources]
    return [by_source[index] for index in series.origins.source.tolist()]


def _line_ends(series: Series) -> list[str]:
    """For each reading, what follows its value."""
    ends = [",\n"] * len(series.readings)
    for remark in series.remarks:
        row = np.searchsorted(series.readings.times, np.datetime64(remark.time))
        ends[row] = f",{quoted_field(remark.text)}\n"
    return ends


def print_readings(imported: Imported) -> None:
    """`reading_rows` as UTF-8 CSV, whatever the console's encoding, and several times as fast as the csv module."""
    sys.stdout.flush()
    out = sys.stdout.buffer
    out.write(f"{','.join(READING_COLUMNS)}\n".encode())
    times = None
    stamps = []
    for series in (*imported.site.points, *imported.site.loads):
        readings = series.readings
        if times is None or not np.array_equal(times, readings.times):  # neighbours mostly share their times
            times = readings.times
            stamps = [f"{stamp}," for stamp in np.datetime_as_string(times).tolist()]
        values = map(repr, readings.values.tolist())
        lines = zip(_line_starts(series), stamps, values, _line_ends(series), strict=False)
        out.write("".join(chain.from_iterable(lines)).encode())
    out.flush()
