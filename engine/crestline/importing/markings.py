"""How a sheet was read: as markings that the user can edit, and in words."""

from crestline.i18n import N_, Message, msg
from crestline.importing.layout.arranging import Arranged
from crestline.importing.layout.fitting import name_of
from crestline.importing.layout.guess import marking_of
from crestline.importing.meaning.extraction import Extract
from crestline.settings.marking import Marking


def markings_of(arranged: Arranged, tables: list[Extract]) -> tuple[Marking, ...]:
    """The markings that fitted the sheet, made its own, or else the guessed ones."""
    name = name_of(arranged.sheet.source)
    as_read = [marking_of(table.header, table.body) for table in tables]
    markings = []
    for at, (marking, shift) in enumerate(arranged.fits):
        if shift and as_read:  # the table has moved since it was marked
            marking = as_read[at].model_copy(update={"date_format": marking.date_format, "values": marking.values})
        markings.append(marking.model_copy(update={"sheet": name, "alike": marking.alike and marking.sheet == name}))
    return tuple(markings or as_read)


def layout_text(arranged: Arranged, tables: list[Extract]) -> Message:
    with_readings = [table for table in tables if table.has_readings]
    if not with_readings:
        return msg("No readings")
    body = with_readings[-1].body
    if body.table.survey is not None:
        layout = msg("One survey, a row for each point")
    elif body.table.sheet.across:
        layout = msg(N_("Counts across the columns") if body.table.counted else N_("Dates across the columns"))
    elif body.keys:
        layout = msg("A long table, a row for each point and time")
    else:
        layout = msg(N_("Counts down the rows") if body.table.counted else N_("Dates down the rows"))
    if len(tables) > 1:
        layout = msg("{layout} ({count} tables)", layout=layout, count=len(tables))
    return msg("{layout}, as marked", layout=layout) if arranged.fits else layout
