"""A mapping as a JSON file, which takes the window's markings to the command line and to Python."""

import json
from pathlib import Path

from crestline.errors import CrestlineError
from crestline.files import replacing
from crestline.i18n import msg
from crestline.settings.mapping import Mapping

MOST_BYTES = 5_000_000


def load_mapping(path: Path | str) -> Mapping:
    path = Path(path)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise CrestlineError(msg("{file} is too large to be a mapping.", file=path.name))
        written = json.loads(path.read_bytes())
    except OSError as error:
        raise CrestlineError(msg("{file} cannot be opened: {cause}.", file=path, cause=error.strerror)) from None
    except (ValueError, RecursionError) as error:
        raise CrestlineError(msg("{file} is not a mapping in JSON: {cause}.", file=path.name, cause=error)) from None
    if not isinstance(written, dict):
        raise CrestlineError(msg("{file} is not a mapping in JSON: {cause}.", file=path.name, cause="{ … }"))
    try:
        return Mapping().changed(written)
    except CrestlineError as error:
        raise CrestlineError(msg("{name}: {value}", name=path.name, value=error.message)) from None


def save_mapping(mapping: Mapping, path: Path | str) -> None:
    with replacing(Path(path)) as draft:
        draft.write_text(mapping.model_dump_json(indent=2, exclude_defaults=True) + "\n", "utf-8")
