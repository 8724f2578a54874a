"""Colours that colour-blind readers can tell apart, mostly Okabe and Ito's."""

from itertools import cycle

from crestline.models.registry import MODEL_NAMES, TREND
from crestline.monitoring.results import Status
from crestline.site import Role

BLUE = "#0072B2"
SKY = "#56B4E9"
GREEN = "#009E73"
ORANGE = "#E69F00"
VERMILION = "#D55E00"
PURPLE = "#CC79A7"
GREY = "#7F7F7F"
OLIVE = "#999933"
MAGENTA = "#AA4499"
BROWN = "#A6761D"
INDIGO = "#332288"
WINE = "#882255"

SERIES = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY)
_IN_MODEL_ORDER = (BLUE, VERMILION, PURPLE, GREEN, OLIVE, MAGENTA, SKY, BROWN, ORANGE, GREY, INDIGO, WINE)
MODEL_COLOURS = dict(zip(MODEL_NAMES, cycle(_IN_MODEL_ORDER))) | {TREND: BLUE}
PART_COLOURS = {"water": BLUE, "temperature": VERMILION, "rainfall": GREEN, "ageing": PURPLE}
STATUS_COLOURS = {Status.ALARM: VERMILION, Status.WATCH: ORANGE, Status.NOT_ASSESSED: GREY, Status.NORMAL: GREEN}
LEVEL = SKY
LOAD_COLOURS = {
    Role.LEVEL: LEVEL,
    Role.TAILWATER: BLUE,
    Role.TEMPERATURE: VERMILION,
    Role.RAINFALL: GREEN,
    Role.DEPTH: BROWN,
}
FLAGGED = VERMILION

# For white paper only.
INK = "#222222"
MUTED = "#5F6B76"
ACCENT = "#17456B"
BORDER = "#C9D1D9"
SHADE = "#EAF0F5"
PAPER = "#FFFFFF"
STATUS_TINTS = {
    Status.ALARM: "#F4B79A",
    Status.WATCH: "#FCE9B3",
    Status.NOT_ASSESSED: "#E4E4E4",
    Status.NORMAL: "#D5F0E7",
}
