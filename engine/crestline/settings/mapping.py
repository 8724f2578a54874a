"""The user's corrections to how files are read. They are saved, and reused on next month's workbook."""

from datetime import date
from typing import Any, Literal, Self

from pydantic import Field

from crestline.i18n import N_
from crestline.settings.base import Settings
from crestline.settings.marking import Marking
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
    hidden_sheets: bool | None = Field(
        None, title=N_("Read hidden sheets"), description=N_("If empty, you are asked when one holds readings.")
    )
    repeats: Literal["series", "rounds", "last"] | None = Field(
        None,
        title=N_("Rows that share a date"),
        description=N_("What they are, where many disagree and no column tells them apart. If empty, you are asked."),
    )
    markings: tuple[Marking, ...] = Field(
        (), title=N_("Markings"), description=N_("How tables are laid out, where the guess was wrong.")
    )
    words: dict[Role, tuple[str, ...]] = Field(
        default_factory=dict, title=N_("Own words"), description=N_("Headings that always have a certain role.")
    )
    roles: dict[str, Role] = Field(
        default_factory=dict, title=N_("Roles"), description=N_("What a series is, where the guess was wrong.")
    )
    units: dict[str, str] = Field(
        default_factory=dict, title=N_("Units"), description=N_("The unit of a series. Its values are not converted.")
    )

    def extended(self, changes: dict[str, Any]) -> Self:
        """As `changed`, but roles, units and words are added, and markings replace only those of their own sheets."""
        new = self.changed(changes)
        marked = {marking.sheet for marking in new.markings}
        kept = tuple(marking for marking in self.markings if marking.sheet not in marked)
        joined = {name: getattr(self, name) | getattr(new, name) for name in ("roles", "units", "words")}
        return new.model_copy(update=joined | {"markings": (*new.markings, *kept)})


CHOICE_LABELS = {
    "series": N_("Different points, in the same order each time"),
    "rounds": N_("Several rounds a day"),
    "last": N_("Repeated measurements: keep the last"),
}
