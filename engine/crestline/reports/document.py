"""The one document model: pages for Word, PDF and the preview, slides, and worksheets. Its texts are final."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from crestline.i18n import tr
from crestline.monitoring.results import Status
from crestline.presentation.chart import Chart
from crestline.presentation.formats import printable, sentences
from crestline.presentation.table import Row, Table


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    new_page: bool = False


@dataclass(frozen=True)
class Text:
    text: str
    small: bool = False
    leads: bool = False  # it stays on one page with what follows


@dataclass(frozen=True)
class Figure:
    chart: Chart
    caption: str


@dataclass(frozen=True)
class Tiles:
    """How many points have each status."""

    counts: dict[Status, int]


Block = Heading | Text | Figure | Tiles | Table
Images = Mapping[Chart, Path]


@dataclass(frozen=True)
class Slide:
    message: str
    exhibit: Chart | Table | Tiles | None = None
    text: str = ""


@dataclass(frozen=True)
class Worksheet:
    name: str
    titles: tuple[str, ...]
    rows: Iterable[Row]  # a long worksheet makes its rows only as they are written
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Letterhead:
    title: str
    subtitle: str
    byline: str
    organisation: str
    author: str
    logo: bytes  # PNG, or empty

    def lines(self) -> list[tuple[str, str]]:
        """Each text with the name of its style."""
        lines = [
            (self.organisation, "Subtitle"),
            (self.title, "Title"),
            (self.subtitle, "Subtitle"),
            (self.byline, "Note"),
        ]
        return [(text, style) for text, style in lines if text]


@dataclass(frozen=True)
class PagePreview:
    html: str  # dark text for a white page, about 660 pixels wide
    images: dict[str, bytes]  # PNG, by the names that `html` gives as sources


@dataclass
class Document:
    head: Letterhead
    blocks: list[Block] = field(default_factory=list)
    slides: list[Slide] = field(default_factory=list)
    worksheets: list[Worksheet] = field(default_factory=list)  # the first is a list of facts under the letterhead
    worksheet_charts: list[Chart] = field(default_factory=list)
    _numbers: Counter[str] = field(default_factory=Counter)  # of the latest chapter, section, table and figure
    _page_ended: bool = False

    def charts(self, suffix: str) -> list[Chart]:
        """The charts that a file with this suffix shows as pictures."""
        if suffix == ".pptx":
            return [slide.exhibit for slide in self.slides if isinstance(slide.exhibit, Chart)]
        if suffix == ".xlsx":
            return []
        return [block.chart for block in self.blocks if isinstance(block, Figure)]

    def _next(self, counter: str) -> int:
        self._numbers[counter] += 1
        return self._numbers[counter]

    def end_page(self) -> None:
        self._page_ended = True

    def heading(self, text: str, level: int = 1) -> None:
        if level == 1:
            number = str(self._next("chapter"))
            self._numbers["section"] = 0
        else:
            number = f"{self._numbers['chapter']}.{self._next('section')}"
        self.blocks.append(Heading(f"{number}  {printable(text)}", level, new_page=self._page_ended))
        self._page_ended = False

    def text(self, text: str, small: bool = False, leads: bool = False) -> None:
        self.blocks += [Text(printable(line), small, leads) for line in text.splitlines() if line.strip()]

    def table(self, table: Table) -> None:
        """Add a table that has rows, without its empty columns, and with a unit common to all in its caption."""
        if not table.rows:
            return
        table = table.compact().unit_in_title()
        title = tr("Table {number}  {title}", number=self._next("table"), title=table.title) if table.title else ""
        note = printable(sentences(table.notes)).replace("\n", " ")
        self.blocks.append(replace(table, title=printable(title), notes=(note,) if note else ()))

    def figures(self, charts: Iterable[Chart]) -> None:
        for chart in charts:
            caption = tr("Figure {number}  {title}", number=self._next("figure"), title=chart.title)
            self.blocks.append(Figure(chart, printable(caption)))

    def worksheet(self, table: Table, name: str = "") -> None:
        if table.rows:
            titles = tuple(column.title for column in table.columns)
            self.worksheets.append(Worksheet(name or table.title, titles, table.rows, table.notes))
