"""Everything that a project file's reader relies on. Run this file to write schema-N.json for an unreleased format."""

import json
import re
from dataclasses import fields
from enum import Enum
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import numpy as np

from crestline.importing import grid
from crestline.importing.result import Fate
from crestline.project.schema import FORMAT
from crestline.project.schema.messages import wording_by_id
from crestline.project.schema.tags import TAGS, TYPES
from crestline.settings.base import Settings

SNAPSHOT = Path(__file__).with_name(f"schema-{FORMAT}.json")


def type_name(hint):
    origin = get_origin(hint)
    if origin is np.ndarray or "NDArray" in str(origin):
        return "array"
    if origin:
        name = origin.__name__.replace("UnionType", "Union")
        return f"{name}[{', '.join(map(type_name, get_args(hint)))}]"
    return TAGS.get(hint) or getattr(hint, "__name__", str(hint))


def constraints(schema, parts):
    """A setting's type and range, without its labels, its default or its class's name."""
    if isinstance(schema, list):
        return [constraints(item, parts) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return constraints(parts[schema["$ref"].rpartition("/")[2]], parts)
    if "properties" in schema:
        return {name: constraints(field, parts) for name, field in schema["properties"].items()}
    labels = ("title", "description", "default")
    return {key: constraints(value, parts) for key, value in schema.items() if key not in labels}


def described(kind):
    if issubclass(kind, Enum):
        return {member.value: "member" for member in kind}
    if issubclass(kind, Settings):
        schema = kind.model_json_schema()
        return {name: json.dumps(field) for name, field in constraints(schema, schema.get("$defs")).items()}
    hints = get_type_hints(kind)
    return {field.name: type_name(hints[field.name]) for field in fields(kind)}


def snapshot():
    cell_kinds = ("BLANK", "NUMBER", "TEXT", "DATE", "CLOCK", "ORDINAL", "UNSAVED")
    return {
        "types": {tag: described(kind) for tag, kind in TYPES.items()},
        "cell kinds": {name: getattr(grid, name) for name in cell_kinds},
        "cell fates": {fate.name: fate.value for fate in Fate},
        "messages": {
            key: " ".join(sorted(set(re.findall(r"\{(\w+)\}", wording)))) for key, wording in wording_by_id().items()
        },
    }


if __name__ == "__main__":
    SNAPSHOT.write_text(json.dumps(snapshot(), indent=1, sort_keys=True) + "\n", "utf-8")
