"""The upgrade from format 1, which named each type by its class and each message by its English wording."""

import json
import re
from functools import cache
from typing import Any

from crestline.project.schema.messages import FOLDER

# Every other tag is the class's name in lower case, with hyphens between its words.
_RENAMED = {"SheetView": "sheet", "Kind": "site-kind", "Trace": "check-trace"}

_PER_POINT: dict[str, dict[str, Any]] = {
    "lstm": {"rate": 0.005, "epochs": 20, "batch": 10, "units1": 100, "units2": 200},
    "ranges": {"rate": [0.001, 0.01], "epochs": [50, 200], "batch": [1, 80], "units1": [20, 200], "units2": [20, 200]},
    "bp": {"layers": [10], "rate": 0.005, "epochs": 300, "batch": 20},
    "flock": {"size": 20, "iterations": 10},
}


@cache
def _message_ids() -> dict[str, str]:
    ids: dict[str, str] = json.loads((FOLDER / "format-1-messages.json").read_bytes())
    return ids


@cache
def _tag(name: str) -> str:
    return _RENAMED.get(name) or re.sub("(?<=[a-z])(?=[A-Z])", "-", name).lower()


def upgrade(name: str, content: Any) -> dict[str, Any]:
    match name:
        case "Message":
            wording = content.pop("template")
            content |= {"id": _message_ids()[wording]} if wording in _message_ids() else {"wording": wording}
        case "Alarm":
            return {"episode": _episode(content)}
        case "Assessment" if content["limits"]:
            content["limits"] = {"point-limits": content["limits"]["limits"]}
        case "Overview":
            content |= {"latest": {"date": content["as_of"]["datetime"][:10]}}
        case "Project":
            content["episodes"] = content.pop("alarms")
            _renew(content["recipe"]["recipe"])
        case "Recipe":
            content["as_published"] = not content.pop("on_base")
    return {_tag(name): content}


def _renew(recipe: dict[str, Any]) -> None:
    """The next run's settings. Those left at the papers' sizes would make a site's shared network take hours."""
    for section, usual in _PER_POINT.items():
        if not recipe["as_published"]:
            recipe[section] = {name: value for name, value in recipe[section].items() if value != usual.get(name)}


def _episode(alarm: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept an alarm for each reading. The next check joins those of one breach."""
    signature = {"time": alarm["acknowledged"], "name": "", "note": alarm["note"], "closes": False}
    return {
        **{name: alarm[name] for name in ("point_id", "label", "unit", "reasons")},
        **dict.fromkeys(("start", "peak_time", "end"), alarm["time"]),
        "rule": {"rule": "reading"},
        "peak": alarm["value"],
        "ongoing": False,
        "handling": {"handling": "acknowledged" if alarm["acknowledged"] else "open"},
        "signatures": [{"signature": signature}] if alarm["acknowledged"] else [],
    }
