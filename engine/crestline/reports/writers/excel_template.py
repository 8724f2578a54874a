"""A report in a user's own workbook. Only the cells with tags change, so formats, formulas and print layout stay."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import MergedCell

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.monitoring.results import Status
from crestline.presentation.formats import Cell, Number, cell_text
from crestline.presentation.table import Row, Table
from crestline.reports import templates
from crestline.reports.document import Document, Template
from crestline.reports.tags import TAG, Tag, blocks_of, parsed, tags_in, value_of

# Formulas that start another program or reach the network.
_ACTIVE_FORMULA = re.compile(r"\|[^\"]*!|\b(?:WEBSERVICE|CALL|REGISTER(?:\.ID)?|EXEC|RTD)\s*\(", re.IGNORECASE)


def _opened(template: Template) -> Any:
    content = templates.checked(template)
    try:
        return openpyxl.load_workbook(content, rich_text=True, keep_links=False)
    except (ValueError, KeyError, SyntaxError, OSError, TypeError):
        raise templates.unreadable(template) from None


def _place(template: Template, cell: Any) -> str:
    return f"{template.name} {cell.parent.title}!{cell.coordinate}"


def _tagged(book: Any, template: Template) -> Iterator[tuple[Any, list[Tag]]]:
    for sheet in book.worksheets:
        for cell in list(sheet._cells.values()):  # asking for rows would make every empty cell between them
            place = _place(template, cell)
            text = str(getattr(cell.value, "text", cell.value))
            if cell.data_type == "f" and _ACTIVE_FORMULA.search(re.sub(r'"[^"]*"', "", text)):
                raise CrestlineError(msg("{place} has a formula that would run a program. Remove it.", place=place))
            tags = tags_in(text, place) if cell.data_type == "s" else []
            for tag in tags:
                if tag.is_block and (tag.kind != "table" or text.strip() != tag.written):
                    problem = msg(
                        "In {place}, {tag} cannot be used. A workbook takes values, and a table in a cell to itself.",
                        place=place,
                        tag=tag.written,
                    )
                    raise CrestlineError(problem)
            if tags:
                yield cell, tags


def check_tags(template: Template) -> None:
    list(_tagged(_opened(template), template))


def _put(cell: Any, value: Cell) -> None:
    """Numbers and dates stay such, for the template's formats and formulas. Text never becomes a formula."""
    if isinstance(value, str | Status):
        cell.value = cell_text(value)
        cell.data_type = "s"
    elif isinstance(value, Number):
        cell.value = round(float(value), value.digits)
        if cell.number_format == "General":
            cell.number_format = f"{0:.{value.digits}f}"
    else:
        cell.value = value


def _in_row(tag: Tag, cell: Any, document: Document, place: str) -> Tag:
    """{{row:…}} is of the nearest point that is named to its left."""
    names = {row[0] for row in document.by_point.rows} if document.by_point else set()
    left = (str(cell.parent.cell(cell.row, column).value).strip() for column in range(cell.column - 1, 0, -1))
    name = next((text for text in left if text in names), None)
    if name is None:
        text = msg(
            "{place} has the tag {tag}, but no point of this report is named to its left.", place=place, tag=tag.written
        )
        raise CrestlineError(text)
    return Tag(tag.written, "point", tag.name, name)


def _table_rows(tag: Tag, document: Document) -> list[Row]:
    rows: list[Row] = []
    for table in blocks_of(tag, document, []):
        if isinstance(table, Table):
            rows += [tuple(column.title for column in table.columns)] if table.headed else []
            rows += table.rows
    return rows


def _fill_table(corner: Any, rows: list[Row], place: str) -> None:
    """Into the cells that are there: inserting rows would break the template's formulas."""
    corner.value = None
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            cell = corner.parent.cell(corner.row + down, corner.column + across)
            if isinstance(cell, MergedCell) or cell.value is not None:
                text = msg(
                    "The table at {place} needs {rows} rows and {columns} columns, but {cell} is in use.",
                    place=place,
                    rows=len(rows),
                    columns=max(map(len, rows)),
                    cell=cell.coordinate,
                )
                raise CrestlineError(text)
            _put(cell, value)


def _fill(cell: Any, document: Document, place: str) -> None:
    def value(written: str) -> Cell:
        tag = parsed(written, place)
        return value_of(_in_row(tag, cell, document, place) if tag.kind == "row" else tag, document, place)

    text = str(cell.value).strip()
    _put(cell, value(text) if TAG.fullmatch(text) else TAG.sub(lambda match: cell_text(value(match[0])), text))


def _fill_margins(sheet: Any, document: Document, name: str) -> None:
    for margin in (sheet.oddHeader, sheet.oddFooter):
        for part in (margin.left, margin.center, margin.right):
            if tags_in(part.text or "", name):  # there, & begins a code
                part.text = TAG.sub(
                    lambda tag: cell_text(value_of(parsed(tag[0], name), document, name)).replace("&", "&&"), part.text
                )


def write(document: Document, path: Path, template: Template) -> None:
    book = _opened(template)
    tagged = list(_tagged(book, template))
    if not tagged:
        raise CrestlineError(msg("The template {name} has no tag, so nothing can be put into it.", name=template.name))
    for cell, tags in tagged:
        place = _place(template, cell)
        if tags[0].is_block:
            _fill_table(cell, _table_rows(tags[0], document), place)
        else:
            _fill(cell, document, place)
    for sheet in book.worksheets:
        _fill_margins(sheet, document, template.name)
    book.calculation.fullCalcOnLoad = True
    book.save(path)
