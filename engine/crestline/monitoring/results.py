"""What checks and forecasts return. None stands for a figure that is not known."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from crestline.arrays import Floats, Mask, Times
from crestline.evaluation.results import Drift
from crestline.i18n import N_, Message
from crestline.settings.checks import Checks, Limits
from crestline.site import Kind, Readings


class Status(StrEnum):
    """Worst first."""

    ALARM = "alarm"
    WATCH = "watch"
    NOT_ASSESSED = "not-assessed"
    NORMAL = "normal"


STATUS_LABELS = {
    Status.ALARM: N_("Alarm"),
    Status.WATCH: N_("Watch"),
    Status.NOT_ASSESSED: N_("Not assessed"),
    Status.NORMAL: N_("Normal"),
}


@dataclass(frozen=True)
class Finding:
    status: Status
    text: Message  # a whole sentence


@dataclass(frozen=True, eq=False)
class Trace:
    """A dam point's accepted readings beside the model frozen on the reference period, with its 95 % band."""

    times: Times
    observed: Floats
    expected: Floats
    lower: Floats
    upper: Floats
    standardised: Floats  # residuals, in standard deviations
    n_reference: int


@dataclass(frozen=True)
class Reach:
    """When a pit point may reach its limit at the present rate."""

    earliest: date
    latest: date | None  # None if the movement may also stop short


@dataclass(frozen=True, eq=False, kw_only=True)
class Assessment:
    point_id: str
    label: str
    group: str
    unit: str
    findings: tuple[Finding, ...]  # worst first; never empty
    severity: float = 0.0  # orders the points of one status
    time: datetime | None = None  # of the latest reading
    value: float | None = None
    initial: float | None = None  # the datum: 0 for cumulative readings, else the first reading
    change: float | None = None  # since the reading before
    cumulative: float | None = None
    rate: float | None = None  # per day
    limits: Limits | None = None
    neighbours: Message | None = None  # whether they moved too
    # Dams only:
    expected: float | None = None
    lower: float | None = None
    upper: float | None = None
    drift: Drift | None = None
    validation_rmse: float | None = None
    validation_r2: float | None = None
    hst_expected: float | None = None
    hst_s: float | None = None  # the customary limits are hst_expected ± 2S and ± 3S
    improbable: tuple[float, float] | None = None  # the small-probability limits
    trace: Trace | None = None
    # Pits only:
    reach: Reach | None = None

    @property
    def status(self) -> Status:
        return self.findings[0].status

    @property
    def reason(self) -> str:
        return " ".join(str(finding.text) for finding in self.findings)


@dataclass(frozen=True, eq=False)
class Overview:
    kind: Kind
    as_of: datetime
    checks: Checks  # with a dam's reference period filled in
    assessments: tuple[Assessment, ...]  # worst first

    @property
    def counts(self) -> Counter[Status]:
        return Counter(assessment.status for assessment in self.assessments)


@dataclass(frozen=True)
class Alarm:
    """An entry in the alarm history. It outlives the reading that raised it."""

    point_id: str
    label: str
    time: datetime  # of the reading
    value: float
    unit: str
    reasons: tuple[Message, ...]
    acknowledged: datetime | None = None
    note: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Forecast:
    point_id: str
    label: str
    unit: str
    model: str
    history: Readings
    times: Times  # empty if no forecast could be made; `assumption` then says why
    predicted: Floats
    lower: Floats
    upper: Floats
    outside: Mask  # the assumed loads lie outside those seen
    assumption: Message
