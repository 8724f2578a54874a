"""What a series measures and along which axis, as far as its name, headings, sheet and file say."""

import re
import unicodedata
from functools import lru_cache

from crestline.site import Series

_MEASURES = {
    "vertical": r"沉降|下沉|沉陷|隆起|垂直|竖向|水准|settle|subsid|heave|vertical|levelling",
    "horizontal": r"水平|侧向|测斜|引张线|垂线|horizontal|lateral|inclinom|pendulum",
    "convergence": r"收敛|converg",
    "opening": r"裂缝|接缝|测缝|开合|crack|joint",
    "tilt": r"倾斜|倾角|tilt",
    "water": r"水位|水头|渗压|水压|扬压|测压|piezo|uplift|water[ _-]?level|groundwater|pore",
    "flow": r"流量|渗漏|渗流|量水堰|seepage|leak|flow|discharge",
    "force": r"轴力|锚索|拉力|force",
    "strain": r"应变|应力|strain|stress",
}
_AXES = {
    "stream": r"上下游|顺河|顺水|径向|纵向|radial|upstream|downstream|[ud]/s|longitudinal",
    "cross": r"左右岸|横河|切向|横向|tangential|transverse|\bl[-/]r\b",
    "north": r"南北|北向|north",
    "east": r"东西|东向|east",
} | {letter: rf"(?<![a-z])[dδu]?{letter}(?![a-z])" for letter in "xyz"}
_EXTREME = re.compile(
    r"(?P<lowest>日?最低|(?:(?<![a-z])|(?<=^t))m[ií]n(?:i|imum|imale?|ima|imo)?(?![a-su-z]|t.))"
    r"|日?最高|(?:(?<![a-z])|(?<=^t))m[aá]x(?:i|imum|imale?|ima|imo)?(?![a-su-z]|t.)",
    re.IGNORECASE,
)


@lru_cache(maxsize=8192)
def measures_in(text: str) -> frozenset[str]:
    return frozenset(measure for measure, pattern in _MEASURES.items() if re.search(pattern, text, re.IGNORECASE))


def extreme_in(heading: str) -> tuple[str, str]:
    """Whether a heading names the day's "lowest" or "highest" of something, and the heading without that word."""
    extreme = _EXTREME.search(heading)
    if extreme is None:
        return "", heading
    rest = heading[: extreme.start()] + heading[extreme.end() :]
    return "lowest" if extreme["lowest"] else "highest", " ".join(rest.replace("_", " ").split())


def measures_of(series: Series) -> tuple[frozenset[str], str]:
    """The measures that the nearest text names, and that text. Both are empty if no text names any."""
    sources = series.origins.sources if series.origins else ()
    texts = (series.name, *series.headings, series.group, *(s.sheet for s in sources), *(s.file for s in sources))
    return next(((measures, text) for text in texts if (measures := measures_in(text))), (frozenset(), ""))


def axis_of(series: Series) -> frozenset[str]:
    """The words and letters that tell one channel of an instrument from another: P1 X from P1 Y, or P1N from P1E."""
    name = unicodedata.normalize("NFKC", series.name).casefold()
    text = " ".join([name, *series.headings[:1]]).casefold()
    axes = frozenset(axis for axis, pattern in _AXES.items() if re.search(pattern, text))
    if not axes and (channel := re.search(r"\d[ _-]?d?([a-ln-z])$", name)):  # a final m is a depth's unit
        return frozenset([channel[1]])
    return axes
