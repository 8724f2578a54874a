"""A piece of a project as JSON and raw arrays. Decoding builds only tagged types, and runs nothing from the file."""

import json
import struct
import zlib
from collections.abc import Callable
from dataclasses import fields
from datetime import date, datetime
from enum import Enum
from typing import Any

import numpy as np

from crestline.i18n import Message
from crestline.presentation.formats import Number, fixed
from crestline.project.schema import FORMAT
from crestline.project.schema.messages import id_by_wording, wording_by_id
from crestline.project.schema.tags import PIECES, TAGS, TYPES
from crestline.project.schema.upgrades import upgraded
from crestline.settings.base import Settings

_DTYPES = ("<f8", "<f4", "<i8", "<i4", "|u1", "|b1", "<M8[s]")
_LENGTH = struct.Struct("<Q")


def encode(piece: object, store: Callable[[object], str]) -> bytes:
    """The length of the JSON, the JSON, then the arrays. `store` keeps an inner piece and returns its digest."""
    arrays = bytearray()

    def plain(value: Any) -> Any:
        if tag := TAGS.get(type(value)):
            return {"piece": store(value)} if tag in PIECES and value is not piece else {tag: content(value)}
        match value:
            case Number():
                return {"number": [float(value), value.digits]}
            case None | str() | int() | float():
                return value
            case tuple():
                return [plain(item) for item in value]
            case Message():
                key = id_by_wording().get(value.template)
                named = {"id": key} if key else {"wording": value.template}
                return {"message": named | {"values": plain(value.values)}}
            case list():
                return {"list": [plain(item) for item in value]}
            case dict():
                return {"dict": [[plain(key), plain(item)] for key, item in value.items()]}
            case datetime():
                return {"datetime": value.isoformat()}
            case date():
                return {"date": value.isoformat()}
            case bytes():
                return {"bytes": plain(np.frombuffer(value, np.uint8))}
            case np.datetime64():
                return {"moment": str(value)}
            case np.generic():
                return plain(value.item())
            case np.ndarray() if value.dtype.str in _DTYPES:
                start = len(arrays)
                arrays.extend(value.tobytes())
                return {"array": [value.dtype.str, value.shape, start]}
        raise TypeError(f"A project cannot hold {type(value).__name__}")

    def content(value: Any) -> Any:
        if isinstance(value, Enum):
            return value.value
        if isinstance(value, Settings):
            return value.model_dump(mode="json")
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}

    text = json.dumps(plain(piece), separators=(",", ":")).encode()
    return _LENGTH.pack(len(text)) + text + arrays


def decode(data: bytes, fetch: Callable[[str], object], file_format: int = FORMAT) -> object:
    """`fetch` gives an inner piece by its digest."""
    end = _LENGTH.size + _LENGTH.unpack_from(data)[0]

    def built(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(built, value))
        if not isinstance(value, dict):
            return value
        ((tag, content),) = value.items()
        match tag:
            case "list":
                return list(map(built, content))
            case "dict":
                return {built(key): built(item) for key, item in content}
            case "number":
                return fixed(*content)
            case "bytes":
                return built(content).tobytes()
            case "moment":
                return np.datetime64(content)
            case "date":
                return date.fromisoformat(content)
            case "datetime":
                return datetime.fromisoformat(content)
            case "message":
                wording = wording_by_id()[content["id"]] if "id" in content else content["wording"]
                return Message(wording, built(content["values"]))
            case "piece":
                return fetch(content)
            case "array" if content[0] in _DTYPES:
                dtype, shape, start = content
                return np.frombuffer(data, dtype, int(np.prod(shape)), end + start).reshape(shape).copy()
        kind = TYPES[tag]
        if issubclass(kind, Enum):
            return kind(content)
        if issubclass(kind, Settings):
            return kind.model_validate(content)
        return kind(**{name: built(item) for name, item in content.items()})

    return built(upgraded(json.loads(data[_LENGTH.size : end]), file_format))


def packed(value: object) -> bytes:
    """With its format's number, for a value that is kept inside a piece but decoded only when it is needed."""
    return _LENGTH.pack(FORMAT) + zlib.compress(encode(value, store=repr))


def unpacked(data: bytes) -> Any:
    return decode(zlib.decompress(data[_LENGTH.size :]), fetch=str, file_format=_LENGTH.unpack_from(data)[0])
