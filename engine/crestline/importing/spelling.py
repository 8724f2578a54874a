"""Numbers and dates written as text. Where a spelling has two meanings, the rest of the file or the user decides."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import pairwise
from math import isfinite

from crestline.i18n import msg
from crestline.importing.grid import BLANK, CLOCK, DATE, NUMBER, ORDINAL, days_of
from crestline.importing.result import Ambiguous
from crestline.settings.mapping import Mapping

Meaning = tuple[int, float]
Triple = tuple[int, int, int, float]  # the three numbers of a date as written, and the time of day

_MARKS = str.maketrans(dict.fromkeys("−–—‐‑", "-") | dict.fromkeys("\u200b\u200e\u200f\ufeff") | {"。": ".", "’": "'"})
_ANY_MARK = re.compile(f"[{''.join(map(chr, _MARKS))}]")
_POINT = re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:[, ']\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_COMMA = re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d+)(?:,\d*)?|,\d+)(?:[eE][-+]?\d+)?")
_PLAIN = re.compile(r"-?(?:[1-9]\d{0,2}\.(\d{3})|\d{1,15}\.\d+)")  # the commonest texts; 1.234 has two meanings
_MARKED = re.compile(r"(?<=\d) ?[*★!]+$|^[*★]")  # a reading over its limit is often starred
_CLOCK = (
    r"(?:(上午|下午|凌晨|晚上) ?)?(\d{1,2})(?:[:时点h]|(?= ?[ap]m))"
    r"(?:(\d\d?)[:分]?(?:(\d\d?(?:[.,]\d+)?)秒?)?)? ?([ap]m)?"
)
_CLOCK_ALONE = re.compile(_CLOCK)
_CLOCK_AFTER = re.compile(rf"(.*?\d[日号]?)(?:(?<=[日号])|[ t_]|, )\s*{_CLOCK} ?(?:z|utc|gmt)?(?:[-+]\d\d:?(?:\d\d)?)?")
_WEEKDAYS = "mon|tue|wed|thu|fri|sat|sun"
_WEEKDAY = re.compile(rf"\(?(?:(?:星期|周)[一二三四五六日天]|\b(?:{_WEEKDAYS})[a-z]*\b)[.,]?\)?")
_ASIDE = re.compile(r"\(?(?:第 ?\d+ ?[期次]|[复加补]测|加密)\)?|\(mm\)")
_HALVES = {"上午": 9 / 24, "下午": 15 / 24}  # nominal hours, which keep a day's two rounds apart
_TRIPLE = re.compile(r"(\d{1,4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d{1,4}) ?[日号.]?")
_YEAR_MONTH = re.compile(r"((?:19|20)\d\d)(?:[-/](\d\d?)|年(\d\d?)月份?)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"(?<![a-z])({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])")
_COUNTED = "day|survey|cycle|epoch"
_ORDINAL = re.compile(rf"第 ?(\d+) ?[期次天]|(?:{_COUNTED}) ?(\d+)")
# The start of an instrument's code, such as EX3-4. No number, time or date starts like that.
_CODE = re.compile(rf"(?!{'|'.join(_MONTHS)}|{_WEEKDAYS}|{_COUNTED})[a-z]+[ _-]?\d")
_EMBEDDED = re.compile(
    r"(?<![\d.])(?:\d{4} ?[-/.年_] ?\d\d? ?[-/.月_] ?\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|(?:19|20)\d{6}"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d{4}|[A-Za-z]{3,9} \d\d?, \d{4})(?: \d\d?:\d\d)?(?!\d)"
)


def normal(text: str) -> str:
    """Without full-width forms, typographic dashes and runs of space."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = _ANY_MARK.sub(lambda mark: mark[0].translate(_MARKS), text)
    return " ".join(text.split())


def embedded_dates(text: str) -> list[re.Match[str]]:
    return list(_EMBEDDED.finditer(normal(text).replace("_", "-")))


def day(year: int, month: int, day_of_month: int, clock: float = 0.0) -> float | None:
    year += 0 if year >= 100 else 2000 if year < 60 else 1900
    try:
        return days_of(datetime(year, month, day_of_month)) + clock if 1000 <= year < 9999 else None
    except ValueError:
        return None


def _clock(half: str | None, hour: str, minute: str | None, second: str | None, suffix: str | None) -> float | None:
    hours = int(hour)
    if (half or suffix) and hours <= 12:
        hours = hours % 12 + 12 * (half in ("下午", "晚上") or suffix == "pm")
    seconds = hours * 3600 + int(minute or 0) * 60 + float((second or "0").replace(",", "."))
    return seconds / 86400 if seconds <= 86400 else None


def _date(text: str) -> float | Triple | None:
    """Days since 1970, or the bare numbers where their order is open."""
    text = _ASIDE.sub("", _WEEKDAY.sub("", text)).strip()
    clock = 0.0
    if text[-2:] in _HALVES:
        clock = _HALVES[text[-2:]]
        text = text[:-2].strip()
    if timed := _CLOCK_AFTER.fullmatch(text):
        if (part := _clock(*timed.groups()[1:])) is None:
            return None
        text = timed[1]
        clock = part
    if triple := _TRIPLE.fullmatch(text):
        a, b, c = map(int, triple.groups())
        if len(triple[1]) == 4 or "年" in text:
            return day(a, b, c, clock)
        return (a, b, c, clock) if len(triple[1]) <= 2 and len(triple[3]) in (2, 4) else None
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return day(int(compact[1]), int(compact[2]), int(compact[3]), clock)
    if year_month := _YEAR_MONTH.fullmatch(text):
        return day(int(year_month[1]), int(year_month[2] or year_month[3]), 1)
    named = _MONTH.search(text)
    if named and (numbers := re.fullmatch(r"\W*(?:(\d+)(?:st|nd|rd|th)?\W+)?(\d{2,4})", _MONTH.sub(" ", text))):
        first = numbers[1]
        month = _MONTHS.index(named[1]) + 1
        last = int(numbers[2])
        if first is None:
            return day(last, month, 1) if last > 1000 else None
        return day(int(first), month, last, clock) if len(first) == 4 else day(last, month, int(first), clock)
    return None


def formatted(text: str, date_format: str) -> float | None:
    """The days since 1970 of a date that is written as the user says."""
    try:
        return days_of(datetime.strptime(text, date_format).replace(tzinfo=None))
    except (ValueError, re.error):
        return None


def _number(text: str, comma: bool) -> float | None:
    if not (_COMMA if comma else _POINT).fullmatch(text):
        return None
    value = float(re.sub("[. ']" if comma else "[, ']", "", text).replace(",", "."))
    return value if isfinite(value) else None


def meanings(texts: Iterable[str], mapping: Mapping, locate: Callable[[str], str]) -> dict[str, Meaning]:
    """What each text of one file means, leaving out those that are only text. `locate` names a text's cell."""
    known: dict[str, Meaning] = {}
    numbers: dict[str, tuple[float | None, float | None]] = {}  # with a decimal point, and with a decimal comma
    triples: dict[str, Triple] = {}
    for written in texts:
        if len(written) in (10, 16, 19) and written[4] == written[7] == "-" and "1" <= written[0] <= "2":
            try:
                known[written] = DATE, days_of(datetime.fromisoformat(written))
                continue
            except (ValueError, TypeError):
                pass
        if plain := _PLAIN.fullmatch(written):
            numbers[written] = float(written), float(written.replace(".", "")) if plain[1] else None
            continue
        text = normal(written).lower().lstrip("'=").strip('"')
        if _CODE.match(text):
            continue
        signed = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$|^- (?=\d)", r"-\1\2", _MARKED.sub("", text))
        if not written.strip():
            known[written] = BLANK, 0.0
        elif (both := (_number(signed, False), _number(signed, True))) != (None, None):
            numbers[written] = both
        elif (time_alone := _CLOCK_ALONE.fullmatch(text)) and (clock := _clock(*time_alone.groups())) is not None:
            known[written] = CLOCK, clock
        elif text in _HALVES:
            known[written] = CLOCK, _HALVES[text]
        elif ordinal := _ORDINAL.fullmatch(text):
            known[written] = ORDINAL, float(ordinal[1] or ordinal[2])
        elif isinstance(when := _date(text), tuple):
            triples[written] = when
        elif when is not None:
            known[written] = DATE, when
    return known | _settle_numbers(numbers, mapping, locate) | _settle_dates(triples, mapping, locate)


def month_days(
    texts: Iterable[str], mapping: Mapping, month_first: bool, locate: Callable[[str], str]
) -> dict[str, float]:
    """The texts that are a day and a month, as dates in the leap year 2000."""
    days: dict[str, float | None] = {}
    triples: dict[str, Triple] = {}
    for written in texts:
        text, _, clock = normal(written).lower().partition(" ") if ":" in written else (normal(written).lower(), "", "")
        if numbers := re.fullmatch(r"(\d\d?) ?[-/.月] ?(\d\d?) ?[日号.]?", _WEEKDAY.sub("", text).strip()):
            when = _date(f"{numbers[1]}/{numbers[2]}/2000 {clock}")
            if isinstance(when, tuple) and (month_first or "月" in text):
                days[written] = day(2000, when[0], when[1], when[3])
            elif isinstance(when, tuple):
                triples[written] = when
        elif re.search(r"\d", text) and isinstance(when := _date(f"{text} 2000 {clock}"), float):
            days[written] = when
    days |= {text: value for text, (_, value) in _settle_dates(triples, mapping, locate).items()}
    return {text: value for text, value in days.items() if value is not None}


def _vote(both: dict[str, tuple[float | None, float | None]], given: bool | None) -> tuple[bool | None, str | None]:
    """Whether the second way of reading holds, and a text that it matters to. None if the texts do not settle it.

    The user's answer stands unless the file plainly contradicts it, as one of several opened together may.
    """
    open_text = next((text for text, (a, b) in both.items() if a != b and a is not None and b is not None), None)
    first = sum(b is None and a is not None for a, b in both.values())
    second = sum(a is None and b is not None for a, b in both.values())
    proven = True if second > 5 * first else False if first > 5 * second else None
    if given is not None and (proven is None or max(first, second) < max(3, len(both) / 5)):
        return given, open_text
    return proven, open_text


def _settle_numbers(
    both: dict[str, tuple[float | None, float | None]], mapping: Mapping, locate: Callable[[str], str]
) -> dict[str, Meaning]:
    comma, text = _vote(both, mapping.decimal_comma)
    if comma is None and text and any("," in written and ways[1] is not None for written, ways in both.items()):
        raise Ambiguous(
            msg(
                "{place}: {text} may have a decimal comma or a decimal point. "
                "Say which the file uses (--decimal-comma or --decimal-point).",
                place=locate(text),
                text=text,
            ),
            "decimal_comma",
            ((True, msg("Decimal comma: 1.234,5")), (False, msg("Decimal point: 1,234.5"))),
        )
    # A text with one possible meaning keeps it, whatever the rest of the file uses.
    chosen = {text: ways[not comma] if ways[bool(comma)] is None else ways[bool(comma)] for text, ways in both.items()}
    return {text: (NUMBER, value) for text, value in chosen.items() if value is not None}


def _disorder(days: list[float | None]) -> tuple[int, float]:
    """Impossible dates, and the time travelled in going through the rest."""
    return days.count(None), sum(abs(b - a) for a, b in pairwise(d for d in days if d is not None))


def _settle_dates(triples: dict[str, Triple], mapping: Mapping, locate: Callable[[str], str]) -> dict[str, Meaning]:
    both = {text: (day(c, a, b, clock), day(c, b, a, clock)) for text, (a, b, c, clock) in triples.items()}
    chosen: dict[str, float | None] = {}
    short = {text: day(*triple) for text, triple in triples.items() if triple[2] < 100}
    if short and mapping.year_first is None:
        year_last = min(_disorder([both[text][way] for text in short]) for way in (0, 1))
        if _disorder(list(short.values())) < year_last:
            text = next(iter(short))
            raise Ambiguous(
                msg(
                    "{place}: the year in {text} may come first or last. Say which (--year-first or --year-last).",
                    place=locate(text),
                    text=text,
                ),
                "year_first",
                ((True, msg("Year first: 24/03/04 is in 2024")), (False, msg("Year last: 24/03/04 is in 2004"))),
            )
    if mapping.year_first:
        chosen = short
        both = {text: ways for text, ways in both.items() if text not in short}
    day_first, open_text = _vote(both, mapping.day_first)
    if day_first is None and open_text:
        raise Ambiguous(
            msg(
                "{place}: {text} may give the day or the month first. Say which (--day-first or --month-first).",
                place=locate(open_text),
                text=open_text,
            ),
            "day_first",
            ((True, msg("Day first: 03/04 is 3 April")), (False, msg("Month first: 03/04 is 4 March"))),
        )
    chosen |= {text: ways[0] or ways[1] if day_first is None else ways[day_first] for text, ways in both.items()}
    return {text: (DATE, value) for text, value in chosen.items() if value is not None}
