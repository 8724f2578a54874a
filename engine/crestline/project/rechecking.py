"""Taking new readings into a project that is open, and when it must be checked again."""

from dataclasses import dataclass, replace

from crestline.project.contents import Project


@dataclass(frozen=True, eq=False)
class Intake:
    project: Project
    check_due: bool  # the site is monitored, so its new readings are to be judged at once


def take_in(project: Project, updated: Project) -> Intake:
    """Only the readings and the account of their import come from `updated`: runs and settings may have moved on."""
    accounted = replace(project, sheets=updated.sheets, skipped=updated.skipped, notices=updated.notices)
    # Asked of the project as it was, because a new site drops the overview.
    return Intake(accounted.with_site(updated.site), check_due=project.is_monitored)


def is_overtaken(checked: Project, now: Project) -> bool:
    """Whether the readings or the rules changed while a check of `checked` ran, so that it must run again."""
    return now.site is not checked.site or now.checks != checked.checks
