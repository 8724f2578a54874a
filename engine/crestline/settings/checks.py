"""How points are checked, and what a forecast assumes."""

from datetime import date
from typing import Literal

from pydantic import Field

from crestline.i18n import N_
from crestline.settings.base import Settings
from crestline.settings.recipe import ModelName

BOUNDS = frozenset({"upper", "lower", "size", "rate"})  # the fields of Limits that have a unit


class Limits(Settings):
    """The designer's limits for all points, a group or a point. Crestline ships none.

    A point takes each field that is not given from its group, and then from the limits for all points.
    """

    upper: float | None = Field(None, title=N_("Upper limit"), description=N_("The highest allowed cumulative value."))
    lower: float | None = Field(None, title=N_("Lower limit"), description=N_("The lowest allowed cumulative value."))
    size: float | None = Field(
        None, gt=0, title=N_("Limit on size"), description=N_("The largest allowed movement in the adverse direction.")
    )
    rate: float | None = Field(
        None, gt=0, title=N_("Limit per day"), description=N_("The largest allowed rate in the adverse direction.")
    )
    unit: str = Field(
        "",
        max_length=20,
        title=N_("Unit"),
        description=N_("The unit of these limits, which are converted to each point's. If empty, the points' own."),
    )
    adverse: Literal["both", "positive", "negative"] | None = Field(
        None, title=N_("Adverse direction"), description=N_("The sign of the movement that the limits guard against.")
    )
    from_first: bool | None = Field(
        None,
        title=N_("Count from the first reading"),
        description=N_("For readings that are not yet cumulative, such as elevations."),
    )
    warning: float | None = Field(
        None, gt=0, le=1, title=N_("Warning fraction"), description=N_("A point is watched from this share of a limit.")
    )
    persistence: int | None = Field(
        None,
        ge=1,
        le=30,
        title=N_("Persistence"),
        description=N_("A rate above the warning fraction in this many readings in a row is an alarm."),
    )


class Reference(Settings):
    """The reference period of a group or a point. An end that is not given is the group's, and then the site's."""

    start: date | None = Field(None, title=N_("From"), description=N_("The first day of its own reference period."))
    until: date | None = Field(None, title=N_("To"), description=N_("The last day of its own reference period."))


class Checks(Settings):
    reference_from: date | None = Field(
        None,
        title=N_("Reference period starts"),
        description=N_("If empty: up to six years before its end, without a gauge's first year or an earlier gauge."),
    )
    reference_until: date | None = Field(
        None,
        title=N_("Reference period ends"),
        description=N_("The model learns normal behaviour up to this date, and judges the readings after it."),
    )
    stale_after: float = Field(
        3.0,
        ge=1,
        le=100,
        title=N_("Stale after (intervals)"),
        description=N_("A point is not assessed once this many of its usual intervals pass without a reading."),
    )
    customary: bool = Field(
        False,
        title=N_("Also apply the 2S and 3S limits"),
        description=N_("Watch beyond 2S and alarm beyond 3S of the HST regression. Expect more false alarms."),
    )
    small_probability: bool = Field(
        False,
        title=N_("Also apply the small-probability limits"),
        description=N_("Alarm beyond the value that the reference years' annual extremes make improbable."),
    )
    probability: float = Field(
        0.01,
        ge=0.0001,
        le=0.1,
        title=N_("Annual probability"),
        description=N_("The chance per year of passing a small-probability limit."),
    )
    limits: dict[str, Limits] = Field(
        default_factory=dict,
        title=N_("Designer's limits"),
        description=N_("By point label, else by group, else under * for all points."),
    )
    references: dict[str, Reference] = Field(
        default_factory=dict,
        title=N_("Own reference period"),
        description=N_("By point label, else by group."),
    )

    def before(self, day: date) -> "Checks":
        """For a look at an earlier day: without the reference periods that had not ended by then."""
        if self.reference_until and self.reference_until >= day:
            return self.model_copy(update={"reference_from": None, "reference_until": None, "references": {}})
        ended = {key: own for key, own in self.references.items() if (own.until or own.start or date.min) < day}
        return self.model_copy(update={"references": ended})


class Scenario(Settings):
    name: str = Field(
        "", max_length=60, title=N_("Name"), description=N_("A scenario with a name is kept in the project.")
    )
    model: ModelName = Field("auto", title=N_("Model"), description=N_("It is refitted on all the readings."))
    days: int | None = Field(
        None,
        ge=1,
        le=7320,
        title=N_("Days ahead"),
        description=N_("If empty: as far as the workbook's loads go, else a year for a dam and 14 days for a pit."),
    )
    loads: Literal["workbook", "typical", "levels"] = Field(
        "workbook",
        title=N_("Future loads"),
        description=N_("Where the workbook's loads end, a typical year takes over."),
    )
    levels: tuple[tuple[date, float], ...] = Field(
        (),
        title=N_("Level scenario"),
        description=N_("Dates and reservoir levels, joined by straight lines; the last level is held."),
    )


CHOICE_LABELS = {
    "both": N_("Both"),
    "positive": N_("Positive"),
    "negative": N_("Negative"),
    "workbook": N_("From the workbook"),
    "typical": N_("A typical year"),
    "levels": N_("A level scenario"),
}
