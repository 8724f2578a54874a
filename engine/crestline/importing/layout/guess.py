"""An automatic reading written as a marking, for the user to start from."""

from crestline.importing.grid import address
from crestline.importing.layout.fitting import name_of
from crestline.importing.layout.headers import Header
from crestline.importing.layout.keys import NAME
from crestline.importing.layout.marked import TOA5, is_toa5
from crestline.importing.layout.records import Body
from crestline.importing.layout.references import written
from crestline.settings.marking import Marking


def marking_of(header: Header, body: Body) -> Marking:
    table = body.table
    if is_toa5(table.sheet):
        return TOA5.model_copy(update={"sheet": name_of(table.sheet.source)})
    across = table.sheet.across
    height, width = table.sheet.kinds.shape
    top = min([table.body.start, *header.heading_rows])
    # An end that is the sheet's own is left open, so that the table may grow.
    last_row = written([table.body.stop - 1], as_rows=not across) if table.body.stop < height else ""
    last_column = written([table.columns.stop - 1], as_rows=across) if table.columns.stop < width or last_row else ""
    corner = address(table.columns.start, top) if across else address(top, table.columns.start)
    end = last_row + last_column if across else last_column + last_row
    dates = [] if table.survey is not None else [table.axis, *([] if body.clock is None else [body.clock])]
    return Marking(
        sheet=name_of(table.sheet.source),
        range=f"{corner}:{end}" if end else corner,
        headings=written(header.heading_rows, as_rows=not across),
        date=",".join(written([column], as_rows=across) for column in dates),
        name=written([column for column, key in body.keys.items() if key == NAME], as_rows=across),
        keys=written([column for column, key in body.keys.items() if key != NAME], as_rows=across),
        unit=written([] if body.unit is None else [body.unit], as_rows=across),
    )
