"""What the user is told about a whole sheet, or about the whole import."""

from collections.abc import Sequence

import numpy as np

from crestline.i18n import msg
from crestline.importing.grid import NUMBER
from crestline.importing.layout import years
from crestline.importing.layout.arranging import Arranged
from crestline.importing.layout.marked import runs_across
from crestline.importing.meaning.extraction import Extract
from crestline.importing.readers.page import Pages
from crestline.importing.result import Fate, Notice, SheetView
from crestline.settings.marking import Marking
from crestline.site import Site, Source


def on_sheet(arranged: Arranged, tables: list[Extract]) -> list[Notice]:
    sheet = arranged.sheet
    if sheet.named_day is not None and any(table.body.table.survey == sheet.named_day for table in tables):
        return [sheet.notice(0, 0, years.year_added(sheet.named_day, sheet.named_day))]
    was_read = any(table.has_readings for table in tables)
    if not was_read and arranged.rest != Fate.NOT_WANTED and (sheet.kinds == NUMBER).any():
        return [Notice(sheet.source, None, msg("This sheet has numbers, but none was read."))]
    return []


def on_growth(arranged: Arranged, view: SheetView) -> list[Notice]:
    """Numbers that were added to a marked sheet outside its tables may be the newest readings."""
    if not arranged.fits:
        return []
    marking, shift = arranged.fits[0]
    turned = arranged.sheet.turned() if runs_across(marking) else arranged.sheet
    fates = view.fates.T if turned.across else view.fates
    first = max((marking.length or len(fates)) + shift, 0)
    outside = (fates[first:] == Fate.OUTSIDE) & (turned.kinds[first:] == NUMBER)
    if not outside.any():
        return []
    row, column = np.argwhere(outside)[0].tolist()
    text = msg("The sheet has grown since it was marked, and these numbers lie outside its marked tables.")
    return [turned.notice(first + row, column, text)]


def on_site(saved: Pages, site: Site, unmatched: Sequence[str], unused: Sequence[Marking]) -> list[Notice]:
    """`unmatched` are the names in corrections that fit no series, and `unused` the markings that fit no sheet."""
    texts = [msg("A correction names {name}, but no series does.", name=name) for name in unmatched]
    if unused and not unused[0].skip:
        texts.append(msg("The marking made for {name} fits no sheet, and was not used.", name=unused[0].sheet))
    if not site.dated:
        texts.append(msg("There are no dates, only counts. The dates shown are nominal."))
    whole = Source(saved.pages[0].source.file if saved.pages else saved.name)
    passed_over = msg("This file was passed over: it is not a workbook or a text table.")
    return [
        *(Notice(whole, None, text) for text in texts),
        *(Notice(Source(name), None, passed_over) for name in saved.passed_over),
    ]
