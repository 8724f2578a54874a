"""Excel, with real numbers and dates, frozen headings and native charts. Text is never taken for a formula."""

import io
import math
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from crestline.arrays import Floats
from crestline.i18n import timed, tr
from crestline.monitoring.results import Status
from crestline.presentation.chart import Chart, Plot, Trace
from crestline.presentation.formats import Cell, Number, cell_text, printable, text_width
from crestline.presentation.palette import ACCENT, MUTED, RULE, SHADE, STATUS_TINTS
from crestline.presentation.table import Row
from crestline.reports.document import Document, Images, Letterhead, Worksheet
from crestline.reports.layout import wrapped
from crestline.reports.writers.pictures import LOGO_BOX, pixels, within

MOST_ROWS = 1_000_000  # of one sheet; the rest go on in the next
MOST_CHARTS = 100
_CHART_ROWS = 18
_WIDEST = 47  # ems of a column; longer text wraps
_DECIMALS = "0.0000"  # of a number that has none of its own


class _Book:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.file = Workbook(path, {"constant_memory": True, "tmpdir": scratch})
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}
        self._plain = self.look(num_format=_DECIMALS)

    def look(self, **properties: Any) -> Any:
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self.file.add_format({"valign": "vcenter", **properties})
        return self._formats[key]

    def put(self, page: Any, row: int, cells: Row, **look: Any) -> None:
        for column, cell in enumerate(cells):
            if type(cell) is float and not look:  # most cells of a long sheet
                if math.isfinite(cell):
                    page.write_number(row, column, cell, self._plain)
            elif isinstance(cell, float):
                if math.isfinite(cell):
                    shown = f"{0:.{cell.digits}f}" if isinstance(cell, Number) else _DECIMALS
                    page.write_number(row, column, float(cell), self.look(num_format=shown, **look))
            elif isinstance(cell, int):
                page.write_number(row, column, cell, self.look(**look))
            elif isinstance(cell, date):
                shown = "yyyy-mm-dd hh:mm" if timed(cell) else "yyyy-mm-dd"
                page.write_datetime(row, column, cell, self.look(**{"num_format": shown, "align": "center"} | look))
            elif cell:
                tint = {"bg_color": STATUS_TINTS[cell]} if isinstance(cell, Status) else {}
                text = _text(cell_text(cell) if tint else cell)
                page.write_string(
                    row,
                    column,
                    text,
                    self.look(**tint | (look or {"indent": 1, "text_wrap": _is_long(text)})),
                )

    def start(self, name: str, titles: tuple[str, ...], sample: list[Row]) -> Any:
        """A sheet with a frozen heading, and columns as wide as the sample needs."""
        page = self.file.add_worksheet(name[:31])
        for column, title in enumerate(titles):
            cells = max((text_width(_sampled(row[column])) for row in sample), default=0)
            page.set_column(column, column, 4 + 1.8 * min(max(cells, min(text_width(title) + 1, 9)), _WIDEST))
        page.set_row(0, 48 if max(map(text_width, titles)) > 16 else 32)
        heading = {"bold": True, "text_wrap": True, "bg_color": SHADE, "font_color": ACCENT, "bottom": 1}
        self.put(page, 0, titles, align="center", **heading)
        page.freeze_panes(1, 1)
        page.repeat_rows(0)
        page.repeat_columns(0)
        _fit_to_paper(page, math.ceil(len(titles) / 17))
        return page


@lru_cache(4096)
def _text(text: str) -> str:
    text = printable(text)
    return f"{text} " if text.endswith("</r>") else text  # XlsxWriter would pass <r>…</r> through as markup


def _is_long(text: str) -> bool:
    return text_width(text) > _WIDEST


def _sampled(cell: Cell) -> str:
    return f"{cell:.5f}" if type(cell) is float else cell_text(cell)


def _height(lines: int) -> int:
    return min(409, 4 + 15 * lines)


def _fit_to_paper(page: Any, across: int = 1) -> None:
    page.set_paper(9)
    page.set_landscape()
    page.fit_to_pages(across, 0)


def _add_front(book: _Book, head: Letterhead, sheet: Worksheet) -> None:
    page, row = book.file.add_worksheet(sheet.name), 0
    page.hide_gridlines(2)
    page.set_column(0, 0, 30)
    page.set_column(1, 1, 110)
    _fit_to_paper(page)
    if head.logo:
        page.set_row(0, LOGO_BOX[1] + 6)
        page.write_blank(0, 0, None, book.look())
        scale = within(head.logo, *LOGO_BOX)[0] / pixels(head.logo)[0] * 96 / 72
        page.insert_image(0, 0, "logo.png", {"image_data": io.BytesIO(head.logo), "x_scale": scale, "y_scale": scale})
        row = 1
    for text, style in head.lines():
        page.set_row(row, 30 if style == "Title" else 18)
        book.put(page, row, (text,), **({"font_size": 18, "bold": True} if style == "Title" else {}), font_color=ACCENT)
        row += 1
    for cells in sheet.rows:
        row += 1
        page.set_row(row, _height(max(len(wrapped(cell_text(cells[1]), 54)), len(wrapped(cell_text(cells[0]), 16)))))
        book.put(page, row, cells, text_wrap=True, align="left", bottom=1, bottom_color=RULE)


def _add_sheet(book: _Book, sheet: Worksheet) -> None:
    rows, part = iter(sheet.rows), 1
    while sample := list(islice(rows, min(300, MOST_ROWS))):
        page = book.start(sheet.name if part == 1 else f"{sheet.name[:26]} {part}", sheet.titles, sample)
        for row, cells in enumerate(chain(sample, islice(rows, MOST_ROWS - len(sample))), 1):
            if long := [cell for cell in cells if isinstance(cell, str) and _is_long(cell)]:
                page.set_row(row, _height(max(len(wrapped(text, _WIDEST - 3)) for text in long)))
            book.put(page, row, cells)
        page.autofilter(0, 0, row, len(sheet.titles) - 1)
        for below, note in enumerate(sheet.notes, 2):
            book.put(page, row + below, (note,), font_color=MUTED)
        part += 1


def _series(panel: Plot) -> Iterator[tuple[Trace, Floats]]:
    for trace in panel.traces:
        if trace.style != "bars" and np.isfinite(trace.y).any():
            yield from ((trace, y) for y in (trace.y, trace.upper) if y is not None)
    first = panel.traces[0]
    for rule in panel.rules if len(first.x) else ():
        line = Trace(rule.label, first.x[[0, -1]], np.full(2, rule.value), rule.colour, "dashed")
        yield from [(line, line.y)] if rule.label else []


def _native_chart(book: _Book, data: Any, row: int, chart: Chart, panel: Plot) -> tuple[Any, int]:
    """A chart of one panel, whose numbers go into `data` from `row` on, and the next free row."""
    native, hidden = book.file.add_chart({"type": "scatter", "subtype": "straight"}), []
    for index, (trace, y) in enumerate(_series(panel)):
        first = row
        for values in zip(trace.x.tolist(), y.tolist(), strict=True):
            book.put(data, row, (chart.title, trace.label or panel.y_label, *values))
            row += 1
        marked = trace.style in ("dots", "crosses", "rings")
        paint = {"color": trace.colour}
        line = paint | ({"width": 0.5, "dash_type": "dash"} if trace.style in ("band", "dashed") else {"width": 1.25})
        native.add_series(
            {
                "name": [data.name, first, 1],  # from a cell, because a name such as =A1 would be a formula
                "name_data": [_text(trace.label or panel.y_label)],
                "categories": [data.name, first, 2, row - 1, 2],
                "values": [data.name, first, 3, row - 1, 3],
                "line": {"none": True} if marked else line,
                "marker": {"type": "circle", "size": 2, "fill": paint, "border": paint} if marked else {"type": "none"},
            }
        )
        if y is trace.upper:
            hidden.append(index)
    small = {"name_font": {"size": 9, "bold": False}, "label_position": "low"}
    across: dict[str, Any] = {"name": _literal(panel.x_label), **small}
    if panel.downward:
        across["label_position"] = "high"
    if not panel.x_label:
        times = np.concatenate([trace.x for trace, _ in _series(panel)]).astype("datetime64[D]")
        days = (times - np.datetime64("1899-12-30")).astype(int)
        across |= {"num_format": "yyyy-mm-dd", "min": int(days.min()), "max": int(days.max()) + 1}
    grid = {"visible": True, "line": {"color": RULE, "width": 0.5}}
    native.set_x_axis(across)
    native.set_y_axis(
        {
            "name": _literal(panel.y_label),
            "reverse": panel.downward,
            "major_gridlines": grid,
            "num_format": "General",
            **small,
        }
    )
    native.set_title({"name": _literal(chart.title), "name_font": {"size": 11}})
    native.set_legend({"position": "bottom", "delete_series": hidden})
    native.set_size({"width": 900, "height": 20 * (_CHART_ROWS - 1)})
    return native, row


def _literal(text: str) -> str:
    """XlsxWriter takes a title shaped like Sheet!A1 for a reference."""
    return printable(text).replace("!", "！")


def _add_charts(book: _Book, charts: list[Chart]) -> None:
    panels = [(chart, panel) for chart in charts for panel in chart.panels[: None if chart.side_by_side else 1]]
    panels = [(chart, panel) for chart, panel in panels if any(_series(panel))]
    if not panels:
        return
    page = book.file.add_worksheet(tr("Charts"))
    page.hide_gridlines(2)
    _fit_to_paper(page)
    page.set_portrait()
    data = book.start(tr("Chart data"), (tr("Chart"), tr("Curve"), "x", "y"), [("x" * 40, "x" * 24, "x" * 16, "x" * 9)])
    row = 1
    for shown, (chart, panel) in enumerate(panels):
        if shown == MOST_CHARTS or row + sum(len(y) for _, y in _series(panel)) > MOST_ROWS:
            book.put(page, shown * _CHART_ROWS + 1, (tr("The report lists {count} more.", count=len(panels) - shown),))
            break
        native, row = _native_chart(book, data, row, chart, panel)
        page.insert_chart(shown * _CHART_ROWS, 0, native)
        book.put(page, (shown + 1) * _CHART_ROWS - 1, (chart.note,), font_color=MUTED)
    page.set_h_pagebreaks(list(range(0, _CHART_ROWS * min(len(panels), MOST_CHARTS), 3 * _CHART_ROWS)[1:]))


def write(document: Document, images: Images, path: Path) -> None:
    with TemporaryDirectory(dir=path.parent) as scratch:
        book = _Book(path, Path(scratch))
        book.file.set_properties({"title": document.head.title, "author": document.head.author})
        _add_front(book, document.head, document.sheets[0])
        for sheet in document.sheets[1:]:
            _add_sheet(book, sheet)
        _add_charts(book, document.sheet_charts)
        try:
            book.file.close()
        except FileCreateError as error:
            raise error.args[0] from None
