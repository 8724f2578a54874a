"""The gettext catalogue that every text a user sees goes through."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import cache
from numbers import Integral
from typing import Literal

from crestline.units import Amount
from crestline_resources import ROOT

Language = Literal["en", "zh"]
CATALOGUE = ROOT / "locale" / "zh_CN" / "crestline.po"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_MOST_ADDED = 2  # decimals

_default: Language = "en"
_override: ContextVar[Language | None] = ContextVar("language", default=None)


def set_language(code: Language) -> None:
    global _default
    _default = code


def language() -> Language:
    return _override.get() or _default


@contextmanager
def speaking(code: Language) -> Iterator[None]:
    """Use another language in this thread alone, as a report does."""
    token = _override.set(code)
    try:
        yield
    finally:
        _override.reset(token)


@cache
def _chinese() -> dict[str, str]:
    from babel.messages.pofile import read_po

    with CATALOGUE.open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}


def timed(when: date) -> bool:
    return isinstance(when, datetime) and when.time() != time()


def moment(when: date) -> str:
    """The day, and the time of day if there is one."""
    return when.strftime("%Y-%m-%d %H:%M" if timed(when) else "%Y-%m-%d")


def written(value: object) -> str:
    if isinstance(value, date):
        return moment(value)
    return f"{value:.12g}" if type(value) is float else str(value)


def tr(template: str, /, **values: object) -> str:
    """Translate now and fill the plain `{name}` placeholders."""
    text = _chinese().get(template, template) if language() == "zh" else template
    return _PLACEHOLDER.sub(lambda placeholder: written(values.get(placeholder[1], placeholder.group())), text)


def N_(template: str) -> str:
    """Mark a constant for the catalogue; `tr` translates it where it is shown."""
    return template


@dataclass(frozen=True)
class Message:
    """A text that is stored or crosses processes untranslated; `str` gives it in the reader's language."""

    template: str
    values: "tuple[tuple[str, Value], ...]" = ()

    def __str__(self) -> str:
        return tr(self.template, **dict(self.values))


Value = Message | Amount | date | int | float | str


def _typed(value: object) -> Value:
    """Numbers and dates stay what they are, so that a stored message follows later ways of writing them."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    if isinstance(value, float):
        return float(value)
    return value if isinstance(value, Message | Amount | date) else str(value)


def with_decimals(message: Message, decimals: int) -> Message:
    """Its amounts all written alike: as the readings are, or more finely if the smallest would otherwise show as 0."""
    sizes = [abs(value.value) for _, value in message.values if isinstance(value, Amount) and 0 < abs(value.value) < 1]
    needed = min(max([decimals, *(math.ceil(-math.log10(size)) for size in sizes)]), decimals + _MOST_ADDED)

    def rewritten(value: Value) -> Value:
        if isinstance(value, Amount):
            return replace(value, decimals=needed)
        return with_decimals(value, decimals) if isinstance(value, Message) else value

    return replace(message, values=tuple((name, rewritten(value)) for name, value in message.values))


def msg(template: str, /, **values: object) -> Message:
    return Message(template, tuple((name, _typed(value)) for name, value in values.items()))
