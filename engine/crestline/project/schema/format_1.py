"""The upgrade from format 1, which named each type by its class and each message by its English wording."""

import json
import re
from functools import cache
from typing import Any

from crestline.project.schema.messages import FOLDER

# Every other tag is the class's name in lower case, with hyphens between its words.
_RENAMED = {"SheetView": "sheet", "Kind": "site-kind", "Trace": "check-trace"}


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
    return {_tag(name): content}
