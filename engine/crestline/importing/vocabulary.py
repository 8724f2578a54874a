"""The vocabulary that ships as data, and the loads that a heading may name."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from crestline.site import Role
from crestline_resources import ROOT

_DATA: dict[str, Any] = tomllib.loads((ROOT / "vocabulary.toml").read_text("utf-8"))
_IGNORED = frozenset(_DATA["ignored"])
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_LOADS = (Role.TAILWATER, Role.LEVEL, Role.TEMPERATURE, Role.RAINFALL, Role.DEPTH, Role.FACE)

TABLE_WORDS: dict[str, str] = _DATA["table"]
OwnWords = Mapping[Role, Sequence[str]]


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text))).replace("ß", "ss")


def _key(heading: str) -> frozenset[str]:
    return frozenset(_WORD.findall(without_accents(heading.casefold()))) - _IGNORED


_PATTERNS = {name: re.compile("|".join(_DATA[name]["patterns"]).replace(" ", " ?")) for name in (*_LOADS, "any_level")}
_WORDS = {_key(word): name for name in (*_LOADS, "any_level") for word in _DATA[name]["words"]}


@lru_cache(maxsize=65536)
def _meaning(heading: str) -> str | None:
    for name, pattern in _PATTERNS.items():
        if pattern.fullmatch(heading):
            return name
    return _WORDS.get(_key(heading))


def own_role(heading: str, own: OwnWords) -> Role | None:
    """The role for which the user has listed this heading."""
    return next((role for role, words in own.items() if _key(heading) and _key(heading) in map(_key, words)), None)


def load_role(heading: str) -> Role | None:
    """For a heading that `words.bare` has tidied."""
    meaning = _meaning(heading)
    return meaning if isinstance(meaning, Role) else None


def is_any_level(heading: str) -> bool:
    return _meaning(heading) == "any_level"
