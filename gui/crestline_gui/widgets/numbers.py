"""Numbers that the user types."""

import math
from contextlib import suppress

from crestline.errors import CrestlineError
from crestline.i18n import msg


def number(text: str) -> float:
    """As typed or pasted, in half-width or full-width characters."""
    from crestline.importing.spelling import normal

    plain = normal(text).replace("。", ".").replace("_", " ")  # Python would read 1_0 as 10
    with suppress(ValueError):
        value = float(plain)
        if math.isfinite(value):
            return value
    raise CrestlineError(msg("{text} is not a number. Use a point for decimals.", text=text))
