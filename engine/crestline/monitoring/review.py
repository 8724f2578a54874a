"""What a period's readings say of one point, for the analysis in a report."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from crestline.arrays import YEAR, decimals_of, stride_for, to_days
from crestline.cleaning.outliers import flag_gross
from crestline.errors import CrestlineError
from crestline.evaluation.regression import StatisticalModel, statistical_model
from crestline.monitoring.characteristic import Characteristic, compare
from crestline.monitoring.convergence import Ageing, ageing_of
from crestline.monitoring.records import NewRecord, Verdict, new_records
from crestline.monitoring.results import Assessment, FindingKind
from crestline.settings.regression import Regression
from crestline.site import Point, Role, Site
from crestline.statistics.loads import Loads
from crestline.statistics.record import record_of

FITTED_YEARS = 5  # up to the period's end
FEWEST_YEARS = 1.9  # two seasons, to tell the level from the temperature
MOST_FITTED = 2000  # readings; a logger's are thinned evenly
GOOD_FIT = 0.8  # R; below it the components' shares are not quoted
_OF_GAUGES = (FindingKind.STUCK, FindingKind.REPLACED)  # a regression would fit the gauge's faults


@dataclass(frozen=True, eq=False)
class Review:
    point: Point
    assessment: Assessment | None
    digits: int  # of its readings
    values: Characteristic | None  # None if it was not read in the period
    records: list[NewRecord]
    ageing: Ageing
    model: StatisticalModel | None

    @property
    def verdict(self) -> Verdict | None:
        """On the graver of its records."""
        return min((record.verdict for record in self.records), key=list(Verdict).index, default=None)

    @property
    def is_well_fitted(self) -> bool:
        return self.model is not None and self.model.equation.r >= GOOD_FIT

    @property
    def is_reliable(self) -> bool:
        """Whether its range can stand for the structure's."""
        is_stuck = self.assessment is not None and self.assessment.is_stuck
        return self.values is not None and self.values.n > 1 and not is_stuck and self.verdict != Verdict.LONE


def review(
    site: Site, point: Point, assessment: Assessment | None, period: tuple[date, date], loads: Loads | None
) -> Review:
    """With no `loads`, no regression is fitted."""
    start, end = period
    readings = site.accepted(point)
    values = compare(readings, start, end)
    is_fitted = values.period and not any(
        finding.kind in _OF_GAUGES for finding in (assessment.findings if assessment else ())
    )
    return Review(
        point=point,
        assessment=assessment,
        digits=decimals_of(readings.values, point.unit),
        values=values.period,
        records=new_records(readings, values, start, assessment),
        ageing=ageing_of(assessment),
        model=_model(site, point, loads, end) if loads and is_fitted else None,
    )


def _model(site: Site, point: Point, loads: Loads, end: date) -> StatisticalModel | None:
    last = float(to_days(np.datetime64(end + timedelta(days=1))))
    record, _ = record_of(site, point, loads, before=last)
    record = record[record.covered() & (record.days >= last - FITTED_YEARS * YEAR)]
    if not len(record) or np.ptp(record.days) < FEWEST_YEARS * YEAR or record.days[-1] < last - YEAR / 2:
        return None
    record = record[:: stride_for(len(record), MOST_FITTED)]
    seeps = Role.TAILWATER in record.specification.loads  # so it lags the level, and feels the rain
    factors = (*Regression().factors, *(("past-level", "tailwater", "rainfall") if seeps else ()))
    try:
        return statistical_model(record[~flag_gross(record)], Regression.model_validate({"factors": factors}))
    except CrestlineError:
        return None
