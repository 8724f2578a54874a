"""What a figure shows, as plain data: matplotlib draws it, and Excel gets it as a native chart."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from crestline.arrays import Bytes, Floats, Times

Style = Literal[
    "line", "dashed", "readings", "dots", "crosses", "rings", "bars", "band",
    "discs", "diamonds", "triangles", "halos",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Trace:
    label: str  # empty to stay out of the legend
    x: Times | Floats  # for bars, their edges
    y: Floats  # for a band, its lower edge
    colour: str
    style: Style = "line"
    upper: Floats | None = None


@dataclass(frozen=True)
class GuideLine:
    """A horizontal line, such as zero or a limit."""

    value: float
    colour: str
    label: str = ""


@dataclass(frozen=True)
class Label:
    """A text that is centred on a place in a plot with no dates."""

    x: float
    y: float
    text: str
    colour: str = ""


@dataclass(frozen=True)
class Mark:
    """Something that happened, as a vertical line with a few words."""

    time: np.datetime64
    text: str


@dataclass(frozen=True, eq=False)
class Plot:
    y_label: str
    traces: list[Trace]
    height: float = 2.0  # inches
    x_label: str = ""  # none for dates
    rules: tuple[GuideLine, ...] = ()
    downward: bool = False  # a depth profile
    labels: tuple[Label, ...] = ()
    picture: Bytes | None = None  # a PNG file that lies behind the square from 0 to 1
    has_axes: bool = True


@dataclass(frozen=True, eq=False)
class Chart:
    """Plots stacked over one axis, or side by side."""

    title: str
    panels: list[Plot]
    side_by_side: bool = False
    divider: tuple[np.datetime64, str] | None = None  # a vertical line: its time and label
    period: tuple[np.datetime64, np.datetime64, str] | None = None  # a shaded stretch: its start, end and label
    marks: tuple[Mark, ...] = ()
    width: float = 1.0  # of a page's
    note: str = ""  # printed inside the figure, so that it travels with it
