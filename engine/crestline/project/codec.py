"""Values as JSON and raw arrays. Decoding builds only the types listed here, and runs nothing from the file."""

import json
import struct
from collections.abc import Callable
from dataclasses import fields
from datetime import date, datetime
from enum import Enum
from typing import Any

import numpy as np

from crestline import site
from crestline.evaluation import results
from crestline.i18n import Message
from crestline.importing import grid, result
from crestline.jobs import Search
from crestline.monitoring import results as monitoring
from crestline.project.contents import Project
from crestline.settings.base import Settings
from crestline.settings.checks import Checks, Limits, Scenario
from crestline.settings.mapping import Mapping
from crestline.settings.recipe import Recipe
from crestline.settings.report import ReportOptions
from crestline.statistics.metrics import Metrics

# Each of these is stored as a piece of its own, so that a save writes only what has changed.
PIECES = (
    *(Project, site.Site, site.Point, site.Load, result.SheetView),
    *(results.Run, results.PointResult, monitoring.Overview, monitoring.Forecast),
)
_INLINE = (
    *(Message, Search, Metrics, grid.Grid, result.Cells, result.Skipped, result.Notice),
    *(site.Kind, site.Role, site.Quantity, site.Readings, site.Source, site.Origins),
    *(site.Exclusion, site.Reset, site.LogEntry),
    *(results.Mode, results.Curve, results.ModelResult, results.Estimate, results.Drift),
    *(results.Equation, results.Explanation),
    *(monitoring.Status, monitoring.Finding, monitoring.Trace, monitoring.Reach),
    *(monitoring.Assessment, monitoring.Alarm),
    *(Mapping, Recipe, Checks, Limits, Scenario, ReportOptions),
)
_TYPES: dict[str, Any] = {kind.__name__: kind for kind in (*PIECES, *_INLINE)}
_DTYPES = ("<f8", "<f4", "<i8", "<i4", "|u1", "|b1", "<M8[s]")
_LENGTH = struct.Struct("<Q")


def encode(piece: object, store: Callable[[object], str]) -> bytes:
    """The length of the JSON, the JSON, then the arrays. `store` keeps an inner piece and returns its digest."""
    arrays = bytearray()

    def plain(value: Any) -> Any:
        name = type(value).__name__
        if isinstance(value, Enum):
            return {name: value.value}
        if value is None or isinstance(value, str | bool | int | float):
            return value
        if isinstance(value, tuple):
            return [plain(item) for item in value]
        if isinstance(value, list):
            return {"list": [plain(item) for item in value]}
        if isinstance(value, dict):
            return {"dict": [[plain(key), plain(item)] for key, item in value.items()]}
        if isinstance(value, date):
            return {name: value.isoformat()}
        if isinstance(value, np.generic):
            return plain(value.item())
        if isinstance(value, np.ndarray) and value.dtype.str in _DTYPES:
            start = len(arrays)
            arrays.extend(value.tobytes())
            return {"array": [value.dtype.str, value.shape, start]}
        if _TYPES.get(name) is not type(value):
            raise TypeError(f"A project cannot hold {name}")
        if isinstance(value, Settings):
            return {name: value.model_dump(mode="json")}
        if isinstance(value, PIECES) and value is not piece:
            return {"piece": store(value)}
        return {name: {field.name: plain(getattr(value, field.name)) for field in fields(value)}}

    text = json.dumps(plain(piece), separators=(",", ":")).encode()
    return _LENGTH.pack(len(text)) + text + arrays


def decode(data: bytes, fetch: Callable[[str], object]) -> object:
    end = _LENGTH.size + _LENGTH.unpack_from(data)[0]

    def built(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(built, value))
        if not isinstance(value, dict):
            return value
        ((name, content),) = value.items()
        match name:
            case "list":
                return list(map(built, content))
            case "dict":
                return {built(key): built(item) for key, item in content}
            case "date":
                return date.fromisoformat(content)
            case "datetime":
                return datetime.fromisoformat(content)
            case "piece":
                return fetch(content)
            case "array" if content[0] in _DTYPES:
                return (
                    np.frombuffer(data, content[0], int(np.prod(content[1])), end + content[2])
                    .reshape(content[1])
                    .copy()
                )
        kind = _TYPES[name]
        if issubclass(kind, Enum):
            return kind(content)
        if issubclass(kind, Settings):
            return kind.model_validate(content)
        return kind(**{key: built(item) for key, item in content.items()})

    return built(json.loads(data[_LENGTH.size : end]))
