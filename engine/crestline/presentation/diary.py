"""The site's diary, its stages, and its instruments' changes of state, as marks on plots."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from crestline.arrays import time_of
from crestline.i18n import tr
from crestline.presentation.chart import Mark, Plot
from crestline.presentation.formats import printable
from crestline.site import SERVICE_LABELS, Series, Site, Topic
from crestline.statistics.works import SAME_STAGE, depths_dug, stages_of

MOST_MARKS = 12  # the latest
LONGEST_TEXT = 24  # characters


def diary_marks(
    site: Site, series: Sequence[Series], plots: Sequence[Plot], with_planned: bool = False
) -> tuple[Mark, ...]:
    """What befell these series or the whole site, within the plots' period."""
    ids = {one.id for one in series}
    events = [entry for entry in site.diary if entry.topic == Topic.EVENT]
    entries = [(entry.day, entry.text) for entry in events if not entry.series_ids or ids & set(entry.series_ids)]
    entries += [
        (change.since, tr("{name}: {value}", name=one.label, value=tr(SERVICE_LABELS[change.state])))
        for one in series
        for change in one.service
    ]
    for one in series[:1]:
        entries += _stages(site, one, with_planned)
    ends = [trace.x[[0, -1]].astype("datetime64[D]") for plot in plots for trace in plot.traces if len(trace.x)]
    if not entries or not ends:
        return ()
    shown = [(day, text) for day, text in sorted(entries) if np.min(ends) <= np.datetime64(day) <= np.max(ends)]
    return tuple(Mark(np.datetime64(day, "s"), _short(text)) for day, text in shown[-MOST_MARKS:])


def _stages(site: Site, series: Series, with_planned: bool) -> list[tuple[date, str]]:
    """Those that were typed or worded, and the last day of each spell of digging that only a column of depths gives."""
    stages = [stage for stage in stages_of(site, series) if with_planned or not stage.is_planned]
    texts = {}
    for stage in stages:
        parts = [
            tr("Planned") if stage.is_planned else "",
            "" if stage.depth is None else f"{stage.depth:g} m",
            stage.note,
        ]
        texts[stage.day] = " ".join(filter(None, parts))
    depths = depths_dug(site, series)
    steps = [day for before, day in pairwise(depths) if depths[day] != depths[before]]
    for day, following in pairwise([*steps, np.inf]):
        when = time_of(np.array([day]), 0).date()
        if following - day > SAME_STAGE and not any(abs((when - known).days) <= SAME_STAGE for known in texts):
            texts[when] = f"{depths[day]:g} m"
    return list(texts.items())


def _short(text: str) -> str:
    text = " ".join(printable(text).split())
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"
