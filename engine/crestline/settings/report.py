"""What a report says of itself, and what goes into it."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, Literal, Self, get_args

from pydantic import Field

from crestline.i18n import N_
from crestline.settings.base import Settings
from crestline.site import Stage

ReportKind = Literal["model", "periodic", "yearly", "monthly", "daily", "weekly", "notice"]
PeriodName = Literal["last-month", "last-year", "this-week", "this-stage"]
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
    "yearly": N_("Yearly report"),
    "monthly": N_("Monthly report"),
    "daily": N_("Daily report"),
    "weekly": N_("Weekly or stage report"),
    "notice": N_("Alarm notice"),
}
ONE_DAY_KINDS = ("daily", "notice")
CALENDAR_KINDS: dict[str, Literal["Y", "M"]] = {"yearly": "Y", "monthly": "M"}  # with the unit of their periods
PERIOD_LABELS: dict[PeriodName, str] = {
    "last-month": N_("Last month"),
    "last-year": N_("Last year"),
    "this-week": N_("This week"),
    "this-stage": N_("This stage of the works"),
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
    "yearly": ("plots", "profiles", "components", "alarms", "forecast", "corrections", "signatures"),
    "monthly": ("plots", "signatures"),
    "weekly": ("plots", "profiles", "alarms", "corrections", "signatures"),
    "notice": ("plots", "signatures"),
    "daily": ("alarms", "signatures", "profiles", "depths", "corrections"),
}
FORMATS = {
    ".docx": N_("Word document"),
    ".pdf": N_("PDF document"),
    ".pptx": N_("PowerPoint briefing"),
    ".xlsx": N_("Excel workbook"),
}


def named_period(name: PeriodName, today: date, stages: Sequence[Stage] = ()) -> tuple[date | None, date | None]:
    """Its first and last day, where the name fixes them."""
    if name == "this-stage":
        return max((stage.day for stage in stages if not stage.is_planned), default=None), None
    if name == "this-week":
        return today - timedelta(days=today.weekday()), today
    if name == "last-year":
        return date(today.year - 1, 1, 1), date(today.year - 1, 12, 31)
    end = today.replace(day=1) - timedelta(days=1)
    return end.replace(day=1), end


def _text(title: str, description: str, longest: int = 200) -> Any:
    return Field("", max_length=longest, title=title, description=description)


def _metres(title: str) -> Any:
    return Field(None, title=title, description=N_("In metres. If empty, it is left out."))


class Facts(Settings):
    """What only the user knows of the project. It is typed once, and whatever is empty is left out."""

    dam_type: str = _text(N_("Type of dam"), N_("Such as concrete gravity dam."))
    river: str = _text(N_("River and place"), N_("Where the dam stands."))
    completed: str = _text(N_("Completed"), N_("When it was completed, or first filled."))
    height: float | None = _metres(N_("Greatest height (m)"))
    crest_level: float | None = _metres(N_("Crest level (m)"))
    crest_length: float | None = _metres(N_("Crest length (m)"))
    normal_level: float | None = _metres(N_("Normal water level (m)"))
    design_level: float | None = _metres(N_("Design flood level (m)"))
    check_level: float | None = _metres(N_("Check flood level (m)"))
    client: str = _text(N_("Client"), N_("Who the works are for."))
    supervisor: str = _text(N_("Supervisor"), N_("The firm that supervises the works."))
    contractor: str = _text(N_("Contractor"), N_("The firm that builds."))
    description: str = _text(N_("Description"), N_("Of the project, in your own words."), longest=20_000)


PARTIES = ("client", "supervisor", "contractor")  # the facts of a pit


class Edit(Settings):
    """The engineer's wording of one paragraph of one report."""

    edition: str
    key: str
    generated: str  # the paragraph as it stood, by which a later change of its numbers shows
    text: str


class ReportOptions(Settings):
    kind: ReportKind = Field(
        "model",
        title=N_("Report"),
        description=N_("How well the models predict, how the site behaved in a period, or one day's readings."),
    )
    title: str = _text(
        N_("Title"), N_("If empty, the site's name and the kind of report. {year} and {month} are filled in.")
    )
    titles: dict[ReportKind, str] = Field({}, title=N_("Title"), description=N_("Those typed for the other kinds."))
    number: str = _text(N_("Report number"), N_("If empty, an issued report takes the next number."), longest=40)
    organisation: str = Field("", max_length=200, title=N_("Organisation"), description=N_("Shown above the title."))
    logo: str = Field(  # base64, so that a project needs no other file
        "", max_length=4_000_000, repr=False, title=N_("Logo"), description=N_("A picture shown above the title.")
    )
    author: str = Field("", max_length=100, title=N_("Prepared by"), description=N_("Who wrote the report."))
    checker: str = _text(N_("Checked by"), N_("Who checks its numbers."), longest=100)
    reviewer: str = _text(N_("Reviewed by"), N_("Who reviews the report."), longest=100)
    approver: str = _text(N_("Approved by"), N_("Who approves the report."), longest=100)
    facts: Facts = Field(Facts(), title=N_("Project facts"), description=N_("Typed once, and kept."))
    edits: tuple[Edit, ...] = Field((), title=N_("Edited"), description=N_("Paragraphs in your own words."))
    remarks: str = Field(
        "", max_length=20_000, title=N_("Remarks"), description=N_("Your own comments, printed after the summary.")
    )
    start: date | None = Field(
        None,
        title=N_("Period starts"),
        description=N_("If empty, the latest year or month. A periodic report of a pit covers 30 days."),
    )
    end: date | None = Field(
        None,
        title=N_("Period ends"),
        description=N_("Also the day of a daily report. If empty, the day of the latest check."),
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
        return self.model_copy(update={"start": None, "end": None, "number": ""})

    def for_round(self, kind: str) -> Self:
        """For the latest round of the whole site, without an earlier report's remarks."""
        return self.undated().changed({"points": (), "remarks": ""}).of_kind(kind)

    def of_kind(self, kind: str) -> Self:
        """With that kind's own title."""
        titles = {name: title for name, title in (self.titles | {self.kind: self.title}).items() if title}
        others = {name: title for name, title in titles.items() if name != kind}
        title = next((title for name, title in titles.items() if name == kind), "")
        return self.changed({"kind": kind, "title": title, "titles": others})
