"""What a stepwise regression may choose from."""

from datetime import date
from typing import Literal

from pydantic import Field

from crestline.i18n import N_
from crestline.settings.base import Settings

Factors = Literal["level", "past-level", "tailwater", "season", "temperature", "rainfall", "ageing"]
FACTOR_LABELS: dict[Factors, str] = {
    "level": N_("Reservoir level: h to h⁴"),
    "past-level": N_("Its means over the past 60 days"),
    "tailwater": N_("Tailwater level"),
    "season": N_("Season: two harmonics"),
    "temperature": N_("Temperature, over the past 60 days"),
    "rainfall": N_("Rainfall, over the past 60 days"),
    "ageing": N_("Ageing: θ and ln θ"),
}


class Regression(Settings):
    factors: tuple[Factors, ...] = Field(
        ("level", "season", "temperature", "ageing"),
        title=N_("Factors"),
        description=N_("Those whose load the site lacks are left out."),
    )
    start: date | None = Field(None, title=N_("From"), description=N_("If empty, from the first reading."))
    end: date | None = Field(None, title=N_("To"), description=N_("If empty, to the latest reading."))
    significance: float = Field(
        0.05,
        gt=0,
        le=0.5,
        title=N_("Significance level"),
        description=N_("A factor enters, and stays, only if its F test passes at this level."),
    )
