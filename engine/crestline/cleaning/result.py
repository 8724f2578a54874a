"""What cleaning returns."""

from dataclasses import dataclass

from crestline.arrays import Mask
from crestline.site import Readings


@dataclass(frozen=True, eq=False)
class Cleaned:
    raw: Readings
    flagged: Mask  # over `raw`
    cleaned: Readings  # without flagged readings, or with them and missed ones interpolated
