"""What a report says of itself, and what goes into it."""

from datetime import date
from typing import Literal, Self, get_args

from pydantic import Field

from crestline.i18n import N_
from crestline.settings.base import Settings

ReportKind = Literal["model", "periodic", "daily"]
Section = Literal[
    "data",
    "search",
    "metrics",
    "fits",
    "residuals",
    "components",
    "statuses",
    "characteristic",
    "plots",
    "profiles",
    "depths",
    "alarms",
    "forecast",
    "corrections",
    "signatures",
]

REPORT_LABELS: dict[str, str] = {
    "model": N_("Model report"),
    "periodic": N_("Periodic report"),
    "daily": N_("Daily sheet"),
}
LANGUAGE_LABELS = {"auto": N_("Same as the program"), "en": "English", "zh": "简体中文"}
CHOICE_LABELS = REPORT_LABELS | LANGUAGE_LABELS
SECTION_LABELS: dict[str, str] = {
    "data": N_("Data and cleaning"),
    "search": N_("Search and chosen settings"),
    "metrics": N_("Scores"),
    "fits": N_("Fit and prediction"),
    "residuals": N_("Residuals"),
    "components": N_("Components"),
    "statuses": N_("Status of each point"),
    "characteristic": N_("Characteristic values"),
    "plots": N_("History plots"),
    "profiles": N_("Profiles"),
    "depths": N_("Every depth of each borehole"),
    "alarms": N_("Alarm history"),
    "forecast": N_("Forecast"),
    "corrections": N_("Exclusions, resets and log"),
    "signatures": N_("Signatures"),
}
# What each kind may hold. Its summary and its sources and settings cannot be left out.
SECTIONS: dict[str, tuple[Section, ...]] = {
    "model": ("data", "search", "metrics", "fits", "residuals", "components", "forecast", "profiles", "corrections"),
    "periodic": ("statuses", "characteristic", "plots", "profiles", "alarms", "forecast", "corrections", "signatures"),
    "daily": ("alarms", "signatures", "profiles", "depths", "corrections"),
}
FORMATS = {
    ".docx": N_("Word document"),
    ".pdf": N_("PDF document"),
    ".pptx": N_("PowerPoint briefing"),
    ".xlsx": N_("Excel workbook"),
}


class ReportOptions(Settings):
    kind: ReportKind = Field(
        "model",
        title=N_("Report"),
        description=N_("How well the models predict, how the site behaved in a period, or one day's readings."),
    )
    title: str = Field(
        "", max_length=200, title=N_("Title"), description=N_("If empty, the site's name and the kind of report.")
    )
    organisation: str = Field("", max_length=200, title=N_("Organisation"), description=N_("Shown above the title."))
    logo: str = Field(  # base64, so that a project needs no other file
        "", max_length=4_000_000, repr=False, title=N_("Logo"), description=N_("A picture shown above the title.")
    )
    author: str = Field("", max_length=100, title=N_("Prepared by"), description=N_("Who wrote the report."))
    reviewer: str = Field("", max_length=100, title=N_("Reviewed by"), description=N_("Who checks the report."))
    remarks: str = Field(
        "", max_length=20_000, title=N_("Remarks"), description=N_("Your own comments, printed after the summary.")
    )
    start: date | None = Field(
        None,
        title=N_("Period starts"),
        description=N_("Of a periodic report. If empty, it covers a year for a dam and 30 days for a pit."),
    )
    end: date | None = Field(
        None,
        title=N_("Period ends"),
        description=N_("Also the day of a daily sheet. If empty, the day of the latest check."),
    )
    sections: tuple[Section, ...] = Field(
        get_args(Section), title=N_("Sections"), description=N_("The summary and the sources are always included.")
    )
    points: tuple[str, ...] = Field((), title=N_("Points"), description=N_("If empty, every point."))
    language: Literal["auto", "en", "zh"] = Field(
        "auto", title=N_("Language"), description=N_("The language in which the report is written.")
    )

    def undated(self) -> Self:
        """For the next report: yesterday's dates would give it yesterday's alarms."""
        return self.model_copy(update={"start": None, "end": None})
