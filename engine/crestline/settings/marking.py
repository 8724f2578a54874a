"""How the user says that a table is laid out, where the automatic reading is wrong."""

import re
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field

from crestline.i18n import N_
from crestline.settings.base import Settings

_COLUMN = "[A-Z]{1,3}"
_ROW = r"[1-9]\d{0,6}"
_LINES = rf"(?:{_COLUMN}(?::{_COLUMN})?(?:,{_COLUMN}(?::{_COLUMN})?)*|{_ROW}(?::{_ROW})?(?:,{_ROW}(?::{_ROW})?)*)"


def _written_as(pattern: str, cause: str) -> AfterValidator:
    def tidied(text: str) -> str:
        text = re.sub(r"[\s$]", "", text).upper().replace("，", ",").replace("：", ":").replace("-", ":")
        if text and not re.fullmatch(pattern, text):
            raise ValueError(cause)
        return text

    return AfterValidator(tidied)


Area = Annotated[
    str,
    _written_as(
        rf"{_COLUMN}{_ROW}(?::(?:{_COLUMN}(?:{_ROW})?|{_ROW}))?", N_("it must be a range such as A3:F40, or A3:F")
    ),
]
Lines = Annotated[str, _written_as(_LINES, N_("it must be columns such as B or C:F, or rows such as 2 or 1:3"))]
LinesOrCell = Annotated[
    str, _written_as(rf"{_LINES}|{_COLUMN}{_ROW}", N_("it must be a column such as A, a row such as 2, or one cell"))
]


class Marking(Settings):
    """Letters are columns and numbers are rows. The dates run down if `date` is a column, and across if it is a row."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # a row, or a sheet called 2024, may be typed without quotes

    sheet: str = Field(
        "", title=N_("Sheet"), description=N_("The sheet's name, or a text file's. If empty, every sheet.")
    )
    alike: bool = Field(
        False, title=N_("Use for all sheets like this"), description=N_("Those that have the same headings.")
    )
    skip: bool = Field(False, title=N_("Do not read this sheet"), description=N_("For summaries, charts and notes."))
    range: Area = Field(
        "",
        title=N_("Table range"),
        description=N_("With its headings. Leave out the last row, as in A3:F, to read to the end."),
    )
    headings: Lines = Field("", title=N_("Headings"), description=N_("The rows that say what each column holds."))
    date: LinesOrCell = Field(
        "",
        title=N_("Dates"),
        description=N_(
            "A column or a row; date and time, or year, month and day, as A,B,C; or the cell that dates a survey."
        ),
    )
    date_format: str = Field(
        "",
        max_length=60,
        title=N_("Date format"),
        description=N_("Only for unusual dates: %Y is the year, %m the month, %d the day, %H:%M the time."),
    )
    name: Lines = Field("", title=N_("Point names"), description=N_("The column or row that names each point."))
    keys: Lines = Field(
        "", title=N_("Further keys"), description=N_("Columns that tell one point's series apart, such as a direction.")
    )
    unit: Lines = Field("", title=N_("Units"), description=N_("The column or row that gives the units."))
    values: Lines = Field("", title=N_("Values"), description=N_("If empty, every other column of numbers."))
    # What the sheet held when it was marked, by which the marking finds its table in a later copy.
    landmarks: dict[str, str] = Field(default_factory=dict)  # headings by their cells
    length: int | None = Field(None, ge=0)  # rows, or columns where the dates run across
    filled: int | None = Field(None, ge=0)  # cells
