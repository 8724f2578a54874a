"""Colours that colour-blind readers can tell apart, mostly Okabe and Ito's."""

from itertools import cycle

from crestline.models.registry import MODEL_NAMES
from crestline.monitoring.results import Status

BLUE, SKY, GREEN, ORANGE, VERMILION, PURPLE = "#0072B2", "#56B4E9", "#009E73", "#E69F00", "#D55E00", "#CC79A7"
GREY = "#7F7F7F"

SERIES = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY)
OLIVE = "#999933"
MAGENTA = "#AA4499"
BROWN = "#A6761D"
INDIGO = "#332288"
WINE = "#882255"
_IN_MODEL_ORDER = (BLUE, VERMILION, PURPLE, GREEN, OLIVE, MAGENTA, SKY, BROWN, ORANGE, GREY, INDIGO, WINE)
MODEL_COLOURS = dict(zip(MODEL_NAMES, cycle(_IN_MODEL_ORDER)))
PART_COLOURS = {"water": BLUE, "temperature": VERMILION, "rainfall": GREEN, "ageing": PURPLE}
STATUS_COLOURS = {Status.ALARM: VERMILION, Status.WATCH: ORANGE, Status.NOT_ASSESSED: GREY, Status.NORMAL: GREEN}
LEVEL = SKY
FLAGGED = VERMILION

# For white paper only.
INK, MUTED, ACCENT, RULE, SHADE = "#222222", "#5F6B76", "#17456B", "#C9D1D9", "#EAF0F5"
STATUS_TINTS = {
    Status.ALARM: "#F4B79A",
    Status.WATCH: "#FCE9B3",
    Status.NOT_ASSESSED: "#E4E4E4",
    Status.NORMAL: "#D5F0E7",
}
