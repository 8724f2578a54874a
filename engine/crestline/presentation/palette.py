"""Colours that colour-blind readers can tell apart, mostly Okabe and Ito's."""

from crestline.monitoring.results import Status

BLUE, SKY, GREEN, ORANGE, VERMILION, PURPLE = "#0072B2", "#56B4E9", "#009E73", "#E69F00", "#D55E00", "#CC79A7"
GREY = "#7F7F7F"

SERIES = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY)
MODEL_COLOURS = {
    "auto": BLUE,
    "ssa-lstm": VERMILION,
    "lstm": PURPLE,
    "mpso-bp": GREEN,
    "pso-bp": "#999933",
    "bp": "#AA4499",
    "structural": SKY,
    "trees": "#A6761D",
    "hst": ORANGE,
    "last-value": GREY,
}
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
