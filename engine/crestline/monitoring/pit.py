"""Pit checks: the designer's limits on value and rate are the only rules, so they must be there and must have run."""

from crestline.i18n import N_, msg
from crestline.monitoring.evidence import not_assessed
from crestline.monitoring.results import Assessment, Status

NORMAL = N_("The latest reading is within its limits.")


def assess_pit(found: Assessment) -> Assessment:
    if any(finding.status == Status.NOT_ASSESSED for finding in found.findings):
        return found
    if found.limits is None:
        return not_assessed(found, msg("No limit is set for this point."))
    if found.limits.rate is not None and found.rate is None:
        return not_assessed(found, msg("A rate needs two readings."))
    return found
