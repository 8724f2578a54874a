"""The one document model: pages for Word, PDF and the preview, slides, and worksheets. Its texts are final."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from crestline.i18n import Language, tr
from crestline.monitoring.results import Status
from crestline.presentation.chart import Chart
from crestline.presentation.formats import Cell, printable, sentences
from crestline.presentation.table import Row, Table
from crestline.site import Readings

SIGNATURES = "signatures"  # the key of their section and their table


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    new_page: bool = False
    key: str = ""  # by which a template names its section
    number: str = ""  # given by `numbered`

    @property
    def line(self) -> str:
        return f"{self.number}  {self.text}" if self.number else self.text


@dataclass(frozen=True)
class Text:
    text: str
    small: bool = False
    leads: bool = False  # it stays on one page with what follows
    key: str = ""  # by which an edit finds it again; none if it cannot be edited
    is_warning: bool = False

    @property
    def style(self) -> str:
        if self.is_warning:
            return "Warning"
        return "Note" if self.small else "Normal"


@dataclass(frozen=True)
class Figure:
    chart: Chart
    caption: str
    key: str = ""
    leads: bool = False


@dataclass(frozen=True)
class Tiles:
    """How many points have each status."""

    counts: dict[Status, int]


@dataclass(frozen=True)
class Beside:
    """A table, with narrow figures down its right."""

    table: Table
    figures: list[Figure]


Block = Heading | Text | Figure | Tiles | Table | Beside
Images = Mapping[Chart, Path]


@dataclass(frozen=True)
class Slide:
    message: str
    exhibit: Chart | Table | Tiles | None = None
    text: str = ""


@dataclass(frozen=True)
class ReadingRows:
    """Makes its rows only as they are written."""

    series: list[tuple[str, str, Readings]]  # each with its label and unit

    def __iter__(self) -> Iterator[Row]:
        for label, unit, readings in self.series:
            for time, value in zip(readings.times.tolist(), readings.values.tolist(), strict=True):
                yield label, time, value, unit


@dataclass(frozen=True)
class Worksheet:
    name: str
    titles: tuple[str, ...]
    rows: Iterable[Row]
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
class Edition:
    """Which report a document is. The engineer's edits belong to one edition."""

    kind: str
    start: date
    end: date
    language: Language

    def __str__(self) -> str:
        return f"{self.kind} {self.start} {self.end} {self.language}"


@dataclass(frozen=True, eq=False)
class Template:
    """A user's own Word or Excel file, with tags where a report's parts go."""

    name: str  # of the file
    content: bytes

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()


@dataclass
class Document:
    head: Letterhead
    edition: Edition | None = None
    has_cover: bool = False  # and a table of contents
    blocks: list[Block] = field(default_factory=list)
    slides: list[Slide] = field(default_factory=list)
    worksheets: list[Worksheet] = field(default_factory=list)  # the first is a list of facts under the letterhead
    worksheet_charts: list[Chart] = field(default_factory=list)
    values: dict[str, Cell] = field(default_factory=dict)  # for a template, by tag
    by_point: Table | None = None  # likewise; its first column names the points

    def __post_init__(self) -> None:
        self._page_ended = False
        self._place: list[str] = []  # the titles of the chapter and the section that are being written
        self._paragraphs: Counter[str] = Counter()

    def charts(self, suffix: str) -> list[Chart]:
        """The charts that a file with this suffix shows as pictures."""
        if suffix == ".pptx":
            return [slide.exhibit for slide in self.slides if isinstance(slide.exhibit, Chart)]
        if suffix == ".xlsx":
            return []
        inner = (part for block in self.blocks for part in (block.figures if isinstance(block, Beside) else [block]))
        return [block.chart for block in inner if isinstance(block, Figure)]

    def pages(self) -> tuple[list[Block], list[Block]]:
        """What stands on the cover, and the rest. A report with a cover is signed there."""
        signed = [block for block in self.blocks if self.has_cover and getattr(block, "key", "") == SIGNATURES]
        rest = [block for block in self.blocks if not any(block is other for other in signed)]
        return [block for block in signed if isinstance(block, Table)], numbered(rest)

    def end_page(self) -> None:
        self._page_ended = True

    def heading(self, text: str, level: int = 1, key: str = "") -> None:
        self.blocks.append(Heading(printable(text), level, self._page_ended, key))
        self._page_ended = False
        self._place = [*self._place[: level - 1], text]

    def text(self, text: str, small: bool = False, leads: bool = False, subject: str = "") -> None:
        """A paragraph for each line. `subject` tells it from others in its section, whatever their order."""
        place = "/".join([*self._place, subject])
        for line in filter(str.strip, text.splitlines()):
            self._paragraphs[place] += 1
            self.blocks.append(Text(printable(line), small, leads, f"{place}/{self._paragraphs[place]}"))

    def table(self, table: Table, key: str = "") -> None:
        """Add a table that has rows, without its empty columns, and with a unit common to all in its caption."""
        if not table.rows:
            return
        table = table.compact().unit_in_title()
        note = printable(sentences(table.notes)).replace("\n", " ")
        self.blocks.append(replace(table, title=printable(table.title), notes=(note,) if note else (), key=key))

    def figures(self, charts: Iterable[Chart], key: str = "") -> None:
        self.blocks += [Figure(chart, printable(chart.title), key) for chart in charts]

    def beside(self, table: Table, charts: Iterable[Chart]) -> None:
        self.blocks.append(Beside(table, [Figure(chart, printable(chart.title)) for chart in charts]))

    def keep_with_next(self) -> None:
        """So that what is added next cannot begin a page by itself."""
        last = self.blocks[-1]
        if isinstance(last, Text | Figure | Table):
            self.blocks[-1] = replace(last, leads=True)

    def worksheet(self, table: Table, name: str = "") -> None:
        if table.rows:
            titles = tuple(column.title for column in table.columns)
            self.worksheets.append(Worksheet(name or table.title, titles, table.rows, table.notes))


class Numbering:
    """Numbers chapters, sections, tables and figures in the order in which they are printed."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def _next(self, counter: str) -> int:
        self._counts[counter] += 1
        return self._counts[counter]

    def __call__(self, block: Block) -> Block:
        match block:
            case Heading(level=1):
                self._counts["section"] = 0
                return replace(block, number=str(self._next("chapter")))
            case Heading() if self._counts["chapter"]:
                return replace(block, number=f"{self._counts['chapter']}.{self._next('section')}")
            case Table() if block.title:
                return replace(
                    block, title=tr("Table {number}  {title}", number=self._next("table"), title=block.title)
                )
            case Beside():
                return replace(
                    block, figures=[figure for figure in map(self, block.figures) if isinstance(figure, Figure)]
                )
            case Figure():
                caption = tr("Figure {number}  {title}", number=self._next("figure"), title=block.caption)
                return replace(block, caption=caption)
        return block


def numbered(blocks: Iterable[Block]) -> list[Block]:
    return list(map(Numbering(), blocks))
