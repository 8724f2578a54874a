"""The output of `crestline inspect` and `crestline readings`."""

import sys
from collections import defaultdict
from itertools import chain, repeat

import numpy as np

from crestline.i18n import tr
from crestline.importing.result import Imported, Skipped
from crestline.reports.csv_files import quoted_field
from crestline.site import KIND_LABELS, ROLE_LABELS, Load, Role, Series, Source


def _role(series: Series) -> Role:
    return series.role if isinstance(series, Load) else Role.POINT


def print_inspection(imported: Imported) -> None:
    """What was understood on each sheet, and what was skipped and why."""
    site = imported.site
    kind = tr(KIND_LABELS[site.kind]) if site.kind else tr("no reservoir level found")
    print(tr("{name}: {kind}. Points: {points}.", name=site.name, kind=kind, points=len(site.points)))
    lines: dict[Source, list[str]] = defaultdict(list)
    for series in (*site.points, *site.loads):
        span = tr("No readings")
        if len(series.readings):
            first, last = np.datetime_as_string(series.readings.times[[0, -1]], "D")
            span = tr("readings: {count}, {first} to {last}", count=len(series.readings), first=first, last=last)
        unit = f" [{series.unit}]" if series.unit else ""
        if place := ", ".join(filter(None, (series.location, series.block))):
            span += f"; {place}"
        if series.origins:
            lines[series.origins.sources[0]].append(f"{tr(ROLE_LABELS[_role(series)])}: {series.label}{unit}; {span}")
    for notice in imported.notices:
        lines[notice.source].append(tr("Note {cells}: {text}", cells=notice.cells or "", text=notice.text))
    by_reason: dict[tuple[Source, str], list[Skipped]] = defaultdict(list)
    for entry in imported.skipped:
        by_reason[entry.source, str(entry.reason)].append(entry)
    for (source, reason), entries in by_reason.items():
        lines[source].append(tr("Skipped cells: {count}, {reason}", count=sum(e.count for e in entries), reason=reason))
        lines[source] += [f"  {entry.cells}  {' '.join(entry.text.split())[:60]}" for entry in entries]
    layouts = {sheet.source: f": {sheet.layout}" for sheet in imported.sheets}
    for source in dict.fromkeys([*layouts, *lines]):
        print(f"\n{source}{layouts.get(source, '')}", *lines[source], sep="\n  ")


def print_readings(imported: Imported) -> None:
    """Every reading as UTF-8 CSV, whatever the console's encoding."""
    sys.stdout.flush()
    out = sys.stdout.buffer
    out.write(b"source,series,role,unit,time,value,remark\n")
    times, stamps = None, []
    for series in (*imported.site.points, *imported.site.loads):
        readings, origins = series.readings, series.origins
        if times is None or not np.array_equal(times, readings.times):
            times, stamps = readings.times, [f"{stamp}," for stamp in np.datetime_as_string(readings.times).tolist()]
        about = f"{quoted_field(series.label)},{_role(series)},{quoted_field(series.unit)},"
        starts = [f"{quoted_field(str(source))},{about}" for source in (origins.sources if origins else [""])]
        begun = map(starts.__getitem__, origins.source.tolist()) if origins else repeat(starts[0])
        ends = [",\n"] * len(readings)
        for remark in series.remarks:
            ends[np.searchsorted(readings.times, np.datetime64(remark.time))] = f",{quoted_field(remark.text)}\n"
        rows = zip(begun, stamps, map(repr, readings.values.tolist()), ends, strict=False)
        out.write("".join(chain.from_iterable(rows)).encode())
    out.flush()
