"""The base of all settings. A field's title is its label and its description is its tooltip."""

import re
from copy import deepcopy
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from crestline.errors import CrestlineError
from crestline.i18n import N_, Message, msg

_CAUSES = {
    "greater_than_equal": N_("it must be at least {ge}"),
    "greater_than": N_("it must be above {gt}"),
    "less_than_equal": N_("it must be at most {le}"),
    "less_than": N_("it must be below {lt}"),
    "literal_error": N_("it must be one of {expected}"),
    "enum": N_("it must be one of {expected}"),
    "date_from_datetime_parsing": N_("it must be a date such as 2024-03-15"),
    "extra_forbidden": N_("there is no such setting"),
}


def _cause(error: Any) -> Message:
    if error["type"] == "value_error":
        return msg(str(error["ctx"]["error"]))
    return msg(_CAUSES.get(error["type"], N_("it is not a value of the right kind")), **error.get("ctx", {}))


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def changed(self, changes: dict[str, Any]) -> Self:
        """A validated copy. Keys are dotted paths, such as `cleaning.gaussian`; a list may be given as text."""
        values = self.model_dump()
        for path, value in deepcopy(changes).items():
            *sections, name = path.split(".")
            section = values
            for key in sections:
                if not isinstance(section.get(key), dict):
                    raise CrestlineError(msg("There is no setting {name}.", name=path))
                section = section[key]
            listed = isinstance(value, str) and isinstance(section.get(name), tuple)
            section[name] = [item for item in re.split(r"[,，;\s]+", value) if item] if listed else value
        try:
            return self.model_validate(values)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            name = ".".join(map(str, error["loc"]))
            raise CrestlineError(
                msg("Setting {name} cannot be {value}: {cause}.", name=name, value=error["input"], cause=_cause(error))
            ) from None
