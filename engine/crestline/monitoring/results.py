"""What checks and forecasts return. None stands for a figure that is not known."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

import numpy as np

from crestline import frames
from crestline.arrays import Floats, Mask, Times
from crestline.evaluation.results import Drift
from crestline.i18n import N_, Message, msg, speaking
from crestline.instruments.registry import SPECIFICATIONS, usual_specification
from crestline.instruments.specification import Specification
from crestline.settings.checks import Checks, Scenario
from crestline.site import Kind, Readings, Role, Unread

# Of the CSV that `check` and `forecast` print, and of the frames that match it.
CHECK_COLUMNS = {
    "point": frames.TEXT,
    "status": frames.TEXT,
    "group": frames.TEXT,
    "unit": frames.TEXT,
    "time": frames.TIME,
    "value": frames.NUMBER,
    "expected": frames.NUMBER,
    "lower": frames.NUMBER,
    "upper": frames.NUMBER,
    "change": frames.NUMBER,
    "cumulative": frames.NUMBER,
    "rate": frames.NUMBER,
    "drift": frames.NUMBER,
    "drift_margin": frames.NUMBER,
    "reach_from": frames.TIME,
    "reach_to": frames.TIME,
    "reason": frames.TEXT,
    "neighbours": frames.TEXT,
    "finding": frames.TEXT,
    "since": frames.TIME,
    "size": frames.NUMBER,
    "event": frames.TEXT,
    "drift_from": frames.TIME,
    "from_neighbours": frames.NUMBER,
    "chance_7": frames.NUMBER,
    "chance_14": frames.NUMBER,
}
FORECAST_COLUMNS = {
    "point": frames.TEXT,
    "model": frames.TEXT,
    "time": frames.TIME,
    "predicted": frames.NUMBER,
    "lower": frames.NUMBER,
    "upper": frames.NUMBER,
    "outside": frames.FLAG,
    "level": frames.NUMBER,
}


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


class FindingKind(StrEnum):
    LIMIT = "limit"
    RATE = "rate"
    STEP = "step"
    SPIKE = "spike"
    DRIFT = "drift"
    ACCELERATING = "accelerating"
    STUCK = "stuck"
    REPLACED = "replaced"
    CUSTOMARY = "customary"  # the 2S, 3S and small-probability limits
    NEW_LOADS = "new-loads"
    # Why a point is not assessed:
    UNREADABLE = "unreadable"
    STALE = "stale"
    OUT_OF_SERVICE = "out-of-service"
    WEAK_MODEL = "weak-model"
    SHORT_RECORD = "short-record"
    NO_MODEL = "no-model"
    MISSING_LOAD = "missing-load"
    NO_LIMIT = "no-limit"


MOVEMENTS = (FindingKind.STEP, FindingKind.SPIKE, FindingKind.DRIFT, FindingKind.ACCELERATING)


@dataclass(frozen=True)
class Finding:
    status: Status
    text: Message  # a whole sentence
    earlier: bool = False  # it comes from an episode before the latest reading
    kind: FindingKind | None = None  # none for a remark, or for a sentence that adds to the one before
    since: datetime | None = None  # the first reading that shows it
    size: float | None = None  # signed, in the point's unit; per day for a rate
    growing: bool | None = None
    halfway: datetime | None = None  # of a gradual movement, which is far surer than its onset


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: list(Status).index(finding.status)))


@dataclass(frozen=True)
class PointLimits:
    """The designer's limits as they hold for one point, in its unit. `settings.checks.Limits` explains the fields."""

    upper: float | None = None
    lower: float | None = None
    size: float | None = None
    rate: float | None = None
    adverse: str = "both"
    from_first: bool = False
    warning: float = 0.8
    persistence: int = 3

    @property
    def signs(self) -> tuple[int, ...]:
        """The adverse directions."""
        return {"both": (1, -1), "positive": (1,), "negative": (-1,)}[self.adverse]

    @property
    def bounds(self) -> list[tuple[int, float]]:
        """The tightest limit on the value in each direction that has one, after the sign of that direction."""
        bounds = []
        for sign, given in ((1, self.upper), (-1, self.lower)):
            sized = sign * self.size if self.size and sign in self.signs else None
            if candidates := [sign * bound for bound in (given, sized) if bound is not None]:
                bounds.append((sign, sign * min(candidates)))
        return bounds


class Rule(StrEnum):
    """What an episode broke, which also says what its peak is."""

    LIMIT = "limit"
    RATE = "rate"
    DEPARTURE = "departure"
    READING = "reading"  # an alarm of one reading, from a project of format 1


RULE_LABELS = {
    Rule.LIMIT: N_("Cumulative"),
    Rule.RATE: N_("Rate per day"),
    Rule.DEPARTURE: N_("Departure from expected"),
    Rule.READING: N_("Reading"),
}


class Handling(StrEnum):
    OPEN = "open"
    ACKNOWLEDGED = "acknowledged"
    CLOSED = "closed"
    NOT_RAISED = "not-raised"  # brief, or over before the checks began


HANDLING_LABELS = {
    Handling.OPEN: N_("Not acknowledged"),
    Handling.ACKNOWLEDGED: N_("Acknowledged"),
    Handling.CLOSED: N_("Closed"),
    Handling.NOT_RAISED: N_("Over before the checks began"),
}


@dataclass(frozen=True)
class Signature:
    """Who acknowledged or closed an episode, when, and what they found or did."""

    time: datetime
    name: str
    note: str
    closes: bool


@dataclass(frozen=True, kw_only=True)
class Episode:
    """One breach of one rule at one point. Once it is in a project's history, it outlives its readings."""

    point_id: str
    label: str
    unit: str
    rule: Rule
    start: datetime  # the first reading in breach
    peak_time: datetime
    peak: float
    end: datetime  # the last reading in breach
    ongoing: bool  # that is the latest reading that could be judged
    reasons: tuple[Message, ...]  # at the peak
    kind: FindingKind | None = None
    size: float | None = None  # of a departure, as its first reason gives it
    breached: datetime | None = None  # the last reading at which a departure was beyond doubt, as it may fade slowly
    brief: bool = False  # a lone spike, or a slight departure that soon came back
    handling: Handling = Handling.NOT_RAISED
    signatures: tuple[Signature, ...] = ()

    def reaches(self, time: datetime) -> bool:
        """Whether it was in breach at that time or later, or at the latest reading."""
        breached = self.breached or self.end
        return breached >= time or (self.ongoing and breached == self.end)

    @property
    def key(self) -> tuple[str, Rule, datetime, datetime]:
        return self.point_id, self.rule, self.start, self.peak_time


@dataclass(frozen=True, eq=False)
class Expectation:
    """A dam point's accepted readings beside the model frozen on the reference period, with its 95 % band."""

    times: Times
    observed: Floats
    expected: Floats
    lower: Floats
    upper: Floats
    standardised: Floats  # residuals, in standard deviations
    n_reference: int  # the row after the reference period
    first_reference: int = 0
    from_neighbours: Floats | None = None  # given the witnesses' readings of the same survey


@dataclass(frozen=True, eq=False)
class Estimates:
    """What the neighbours suggest for surveys that left a point out. These are never taken for readings."""

    times: Times
    values: Floats
    margins: Floats  # half-widths at 95 %


@dataclass(frozen=True, eq=False)
class Speeds:
    """The rates of an accelerating movement, over a few equal parts of it."""

    times: Times
    per_day: Floats

    @property
    def rising(self) -> bool:
        before, lately = self.per_day[-2:] * np.sign(self.per_day.sum())
        return bool(lately > max(before, 0))


@dataclass(frozen=True)
class Neighbourhood:
    order: int = 0  # of the point in its site
    near: tuple[str, ...] = ()  # the ids of the points that stand near it or move with it
    chainage: float | None = None
    elevation: float | None = None
    place: str = ""  # its block, or its location in words
    moved: tuple[str, ...] = ()  # the labels of those that moved too
    still: tuple[str, ...] = ()  # and of those that did not


@dataclass(frozen=True, eq=False, kw_only=True)
class FrozenModel:
    """What a point's reference period taught; see `monitoring.frozen`. Arrays run over that period's readings."""

    point_id: str
    fingerprint: str  # of the version, the specification, and the readings and loads of the period
    response: dict[str, Floats]
    ageing: Floats
    steps: tuple[tuple[float, float], ...]  # the day and the size of each
    days: Floats
    residuals: Floats
    scatter: Floats  # the residuals less their slow wander
    baseline: int  # readings that a step is measured from
    usual_sizes: Floats  # a standard deviation for each sign
    validation_rmse: float


@dataclass(frozen=True)
class Reach:
    """When a pit point may reach its limit, by its forecast."""

    earliest: date
    latest: date | None  # None if the movement may also stop short
    within_week: float | None = None  # the chance that it is past its limit by then; format 1 has none
    within_fortnight: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Assessment:
    point_id: str
    label: str
    group: str
    unit: str
    findings: tuple[Finding, ...]  # worst first; never empty
    decimals: int = 2  # of its readings
    severity: float = 0.0  # orders the points of one status
    time: datetime | None = None  # of the latest reading
    value: float | None = None
    initial: float | None = None  # the datum: 0 for cumulative readings, else the first reading
    change: float | None = None  # since the reading before
    cumulative: float | None = None
    rate: float | None = None  # per day
    limits: PointLimits | None = None
    remark: str = ""  # written beside the latest reading
    unread: Unread | None = None  # the newest entry, if it gave no reading
    episodes: tuple[Episode, ...] = ()  # as the readings show them, oldest first; the history knows their handling
    neighbours: Message | None = None  # whether they moved too
    neighbourhood: Neighbourhood = Neighbourhood()
    instrument: str = ""  # the name of its specification
    event: str = ""  # the id of the worst that it belongs to
    speeds: Speeds | None = None  # if it is accelerating
    # With a reference period:
    expected: float | None = None
    lower: float | None = None
    upper: float | None = None
    from_neighbours: float | None = None  # what their readings suggest for the latest
    missed: Estimates | None = None
    drift: Drift | None = None
    validation_rmse: float | None = None
    validation_r2: float | None = None
    hst_expected: float | None = None
    hst_s: float | None = None  # the customary limits are hst_expected ± 2S and ± 3S
    improbable: tuple[float, float] | None = None  # the small-probability limits
    trace: Expectation | None = None
    # With limits:
    reach: Reach | None = None

    @property
    def status(self) -> Status:
        return self.findings[0].status

    @property
    def texts(self) -> list[Message]:
        """Of its findings, but for one that an earlier alarm's text quotes."""
        quoted = [value for finding in self.findings if finding.earlier for _, value in finding.text.values]
        return [finding.text for finding in self.findings if finding.text not in quoted]

    @property
    def reason(self) -> str:
        return " ".join(map(str, self.texts))

    @property
    def is_stuck(self) -> bool:
        return any(finding.kind == FindingKind.STUCK for finding in self.findings)

    def row(self) -> frames.RowValues:
        """In the order of CHECK_COLUMNS. Programs read it, so it is always in English."""
        kinds = dict.fromkeys(finding.kind.value for finding in self.findings if finding.kind)
        worst = next((finding for finding in self.findings if finding.since), self.findings[0])
        with speaking("en"):
            return (
                self.label,
                self.status.value,
                self.group,
                self.unit,
                self.time,
                self.value,
                self.expected,
                self.lower,
                self.upper,
                self.change,
                self.cumulative,
                self.rate,
                self.drift.per_year if self.drift else None,
                self.drift.margin if self.drift else None,
                self.reach.earliest if self.reach else None,
                self.reach.latest if self.reach else None,
                self.reason,
                str(self.neighbours or ""),
                ";".join(kinds),
                worst.since,
                worst.size,
                self.event,
                self.drift.start if self.drift else None,
                self.from_neighbours,
                self.reach.within_week if self.reach else None,
                self.reach.within_fortnight if self.reach else None,
            )


class Cause(StrEnum):
    """What an event looks like. It is a first reading of the evidence, for the engineer to confirm."""

    STRUCTURE = "structure"
    INSTRUMENT = "instrument"
    UNCLEAR = "unclear"


@dataclass(frozen=True, kw_only=True)
class Event:
    """Findings that share place, onset and direction."""

    id: str  # E1 is the worst of its check
    status: Status
    kind: FindingKind
    point_ids: tuple[str, ...]  # worst first
    since: datetime
    size: float | None  # the largest
    unit: str
    growing: bool | None
    cause: Cause
    what: tuple[Message, ...]  # where, since when, how much, and whether it grows
    why: Message  # the cause, and the reason for thinking so
    actions: tuple[Message, ...]

    @property
    def sentences(self) -> tuple[Message, ...]:
        return *self.what, self.why, *self.actions


@dataclass(frozen=True, eq=False)
class Overview:
    kind: Kind
    as_of: datetime
    checks: Checks  # with a dam's reference period filled in
    assessments: tuple[Assessment, ...]  # worst first
    latest: date  # the day of the site's latest reading
    fresh_until: date | None = None  # after this day the whole site counts as no longer read
    specifications: dict[str, str] = field(default_factory=dict)  # those that it went by, as text under their names
    events: tuple[Event, ...] = ()  # worst first
    frozen: tuple[FrozenModel, ...] = ()  # the models that it went by

    @property
    def specification(self) -> Specification:
        """The one that speaks for the whole site."""
        return usual_specification(self.kind)

    @property
    def is_outdated(self) -> bool:
        """Whether it was made by a version that judged otherwise."""
        current = {specification.name: specification.as_text() for specification in SPECIFICATIONS}
        return not (self.specifications and self.specifications.items() <= current.items())

    @property
    def is_current(self) -> bool:
        """Whether it saw every reading, unlike a check as of an earlier day."""
        return self.as_of.date() >= self.latest

    def silence(self, today: date) -> Message | None:
        """How old the data is, if the whole site has stopped reporting."""
        if self.fresh_until is None or not self.is_current or today <= self.fresh_until:
            return None
        return msg(
            "The latest reading, of {date}, is {days} days old. These statuses say nothing about today.",
            date=self.latest,
            days=(today - self.latest).days,
        )

    @property
    def counts(self) -> Counter[Status]:
        return Counter(assessment.status for assessment in self.assessments)

    def to_frame(self) -> frames.Frame:
        """A row for each point, as `crestline check` prints it."""
        return frames.of_rows(CHECK_COLUMNS, (assessment.row() for assessment in self.assessments))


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
    loads: dict[Role, Floats] = field(default_factory=dict)  # as assumed at `times`
    scenario: Scenario | None = None  # format 1 kept only the latest

    def rows(self) -> list[frames.RowValues]:
        """In the order of FORECAST_COLUMNS."""
        levels = self.loads.get(Role.LEVEL, np.full(len(self.times), np.nan))
        arrays = (self.times, self.predicted, self.lower, self.upper, self.outside.astype(int), levels)
        return [(self.label, self.model, *row) for row in zip(*(array.tolist() for array in arrays), strict=True)]

    def to_frame(self) -> frames.Frame:
        """A row for each future time, as `crestline forecast` prints it."""
        return frames.of_rows(FORECAST_COLUMNS, self.rows())
