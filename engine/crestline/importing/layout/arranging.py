"""Every sheet's tables: as marked, as a logger's format specifies, or as found."""

from collections.abc import Sequence
from dataclasses import dataclass

from crestline.i18n import msg
from crestline.importing.layout.finding import find_counted, find_dated
from crestline.importing.layout.fitting import Fit, fits_of
from crestline.importing.layout.marked import TOA5, is_toa5, marked_table
from crestline.importing.layout.sheet import Sheet
from crestline.importing.layout.table import SheetTable
from crestline.importing.result import Ambiguous, Fate
from crestline.settings.mapping import Mapping
from crestline.site import Source


@dataclass(frozen=True, eq=False)
class Arranged:
    sheet: Sheet
    tables: list[SheetTable]
    rest: Fate  # of the cells that no table claims
    fits: Sequence[Fit] = ()  # the markings that hold for it


def arrange(sheets: Sequence[Sheet], hidden: set[Source], mapping: Mapping) -> list[Arranged]:
    fits = fits_of(mapping.markings, {sheet.source: sheet.grid for sheet in sheets})
    arranged = [_dated(sheet, fits[sheet.source], sheet.source in hidden, mapping) for sheet in sheets]
    dated = any(not table.counted for one in arranged for table in one.tables)
    return [_counted(one, dated, mapping) if one.rest == Fate.NO_TABLE else one for one in arranged]


def _dated(sheet: Sheet, fits: list[Fit], is_hidden: bool, mapping: Mapping) -> Arranged:
    if not sheet.kinds.size:
        return Arranged(sheet, [], Fate.OUTSIDE)
    if any(marking.skip for marking, _ in fits):
        return Arranged(sheet, [], Fate.NOT_WANTED, fits)
    if is_hidden and mapping.hidden_sheets is False:
        return Arranged(sheet, [], Fate.NOT_WANTED)
    if fits:
        return Arranged(sheet, [marked_table(sheet, *fit, mapping) for fit in fits], Fate.OUTSIDE, fits)
    if is_toa5(sheet):
        return Arranged(sheet, [marked_table(sheet, TOA5, 0, mapping)], Fate.OUTSIDE)
    dated, tables = find_dated(sheet, mapping)
    if tables and is_hidden and mapping.hidden_sheets is None:
        raise Ambiguous(
            msg(
                "{place} is a hidden sheet that holds readings. Say whether to read hidden sheets "
                "(--read-hidden or --skip-hidden).",
                place=sheet.source,
            ),
            "hidden_sheets",
            ((True, msg("Read hidden sheets")), (False, msg("Leave them out"))),
        )
    if is_hidden and mapping.hidden_sheets is None:
        return Arranged(sheet, [], Fate.NOT_WANTED)
    return Arranged(dated, tables, Fate.OUTSIDE if tables else Fate.NO_TABLE)


def _counted(arranged: Arranged, others_dated: bool, mapping: Mapping) -> Arranged:
    """Nominal dates are never mixed with real ones."""
    tables = find_counted(arranged.sheet, mapping, guess=not others_dated)
    if tables and others_dated and mapping.first_day is None:
        return Arranged(arranged.sheet, [], Fate.NO_CALENDAR)
    return Arranged(arranged.sheet, tables, Fate.OUTSIDE) if tables else arranged
