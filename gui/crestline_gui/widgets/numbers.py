"""Numbers that the user types."""

import math

from crestline.errors import CrestlineError
from crestline.i18n import msg


def number(text: str) -> float:
    """As typed or pasted, in half-width or full-width characters."""
    from crestline.importing.spelling import normal

    try:
        if math.isfinite(value := float(normal(text).replace("。", ".").replace("_", " "))):
            return value
    except ValueError:
        pass
    raise CrestlineError(msg("{text} is not a number. Use a point for decimals.", text=text))
