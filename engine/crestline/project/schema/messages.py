"""The id under which each message is stored, so that an old project speaks in today's words, in either language.

To reword a message, change its entry in the list as well. An entry stays for as long as a project may hold its id.
"""

import json
from functools import cache

from crestline_resources import ROOT

FOLDER = ROOT / "schema"


@cache
def wording_by_id() -> dict[str, str]:
    wording: dict[str, str] = json.loads((FOLDER / "messages.json").read_bytes())
    return wording


@cache
def id_by_wording() -> dict[str, str]:
    return {wording: key for key, wording in wording_by_id().items()}
