"""The site's diary, and its instruments' changes of state, as marks on plots."""

from collections.abc import Sequence

import numpy as np

from crestline.i18n import tr
from crestline.presentation.chart import Mark, Plot
from crestline.presentation.formats import printable
from crestline.site import SERVICE_LABELS, Series, Site, Topic

MOST_MARKS = 12  # the latest
LONGEST_TEXT = 24  # characters


def diary_marks(site: Site, series: Sequence[Series], plots: Sequence[Plot]) -> tuple[Mark, ...]:
    """What befell these series or the whole site, within the plots' period."""
    ids = {one.id for one in series}
    events = [entry for entry in site.diary if entry.topic == Topic.EVENT]
    entries = [(entry.day, entry.text) for entry in events if not entry.series_ids or ids & set(entry.series_ids)]
    entries += [
        (change.since, tr("{name}: {value}", name=one.label, value=tr(SERVICE_LABELS[change.state])))
        for one in series
        for change in one.service
    ]
    ends = [trace.x[[0, -1]].astype("datetime64[D]") for plot in plots for trace in plot.traces if len(trace.x)]
    if not entries or not ends:
        return ()
    shown = [(day, text) for day, text in sorted(entries) if np.min(ends) <= np.datetime64(day) <= np.max(ends)]
    return tuple(Mark(np.datetime64(day, "s"), _short(text)) for day, text in shown[-MOST_MARKS:])


def _short(text: str) -> str:
    text = " ".join(printable(text).split())
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"
