"""The user's corrections to how files are read. They are saved, and reused on next month's workbook."""

from datetime import date

from pydantic import Field

from crestline.i18n import N_
from crestline.settings.base import Settings
from crestline.site import Role


class Mapping(Settings):
    encoding: str = Field(
        "",
        max_length=40,
        title=N_("Text encoding"),
        description=N_("Such as utf-8 or gbk. If empty, the file decides."),
    )
    separator: str = Field(
        "",
        max_length=5,
        title=N_("Separator"),
        description=N_("The mark between the cells of a text file, or tab or space. If empty, the file decides."),
    )
    day_first: bool | None = Field(
        None, title=N_("Day before month"), description=N_("Whether 03/04/2024 is 3 April. If empty, the file decides.")
    )
    year_first: bool | None = Field(
        None, title=N_("Two-digit year first"), description=N_("Whether 24/03/04 is 4 March 2024.")
    )
    decimal_comma: bool | None = Field(
        None, title=N_("Decimal comma"), description=N_("Whether 1,234 is just above one. If empty, the file decides.")
    )
    first_day: date | None = Field(
        None,
        title=N_("First day"),
        description=N_("The date of day 0 or of survey 1, where a file counts instead of giving dates."),
    )
    keep_far_dates: bool = Field(
        False, title=N_("Keep far-off dates"), description=N_("Also read rows whose year looks mistyped.")
    )
    keep_filler: bool = Field(
        False,
        title=N_("Keep filler"),
        description=N_("Also read rows of zeros, copied rows and logger placeholders such as -9999."),
    )
    roles: dict[str, Role] = Field(
        default_factory=dict, title=N_("Roles"), description=N_("What a series is, where the guess was wrong.")
    )
    units: dict[str, str] = Field(
        default_factory=dict, title=N_("Units"), description=N_("The unit of a series. Its values are not converted.")
    )
