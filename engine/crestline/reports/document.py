"""The one document model: pages for Word, PDF and the preview, slides, and sheets. All its texts are final."""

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
    rows: Iterable[Row]  # a long sheet makes its rows only as they are written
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
        texts = (self.organisation, self.title, self.subtitle, self.byline)
        return [line for line in zip(texts, ("Subtitle", "Title", "Subtitle", "Note"), strict=True) if line[0]]


@dataclass(frozen=True)
class PagePreview:
    html: str  # dark text for a white page, about 660 pixels wide
    images: dict[str, bytes]  # PNG, by the names that `html` gives as sources


@dataclass
class Document:
    head: Letterhead
    blocks: list[Block] = field(default_factory=list)
    slides: list[Slide] = field(default_factory=list)
    sheets: list[Worksheet] = field(default_factory=list)  # the first is a list of facts under the letterhead
    sheet_charts: list[Chart] = field(default_factory=list)
    _numbers: dict[str, int] = field(default_factory=lambda: dict.fromkeys(("1", "2", "table", "figure"), 0))
    _break: bool = False

    def charts(self, suffix: str) -> list[Chart]:
        """The charts that a file with this suffix shows as pictures."""
        if suffix == ".pptx":
            return [slide.exhibit for slide in self.slides if isinstance(slide.exhibit, Chart)]
        return [] if suffix == ".xlsx" else [block.chart for block in self.blocks if isinstance(block, Figure)]

    def _next(self, counter: str) -> int:
        self._numbers[counter] += 1
        return self._numbers[counter]

    def end_page(self) -> None:
        self._break = True

    def heading(self, text: str, level: int = 1) -> None:
        if level == 1:
            number, self._numbers["2"] = f"{self._next('1')}", 0
        else:
            number = f"{self._numbers['1']}.{self._next('2')}"
        self.blocks.append(Heading(f"{number}  {printable(text)}", level, self._break))
        self._break = False

    def text(self, text: str, small: bool = False) -> None:
        self.blocks += [Text(printable(line), small) for line in text.splitlines() if line.strip()]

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

    def sheet(self, table: Table, name: str = "") -> None:
        if table.rows:
            titles = tuple(column.title for column in table.columns)
            self.sheets.append(Worksheet(name or table.title, titles, table.rows, table.notes))
