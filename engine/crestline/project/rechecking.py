"""Taking new readings into a project that is open, and when it must be checked again."""

from dataclasses import replace

from crestline.project.contents import Project


def take_in(project: Project, updated: Project) -> Project:
    """Only the readings and the account of their import come from `updated`: runs and settings may have moved on."""
    accounted = replace(project, sheets=updated.sheets, skipped=updated.skipped, notices=updated.notices)
    return accounted.with_site(updated.site)


def is_overtaken(checked: Project, now: Project) -> bool:
    """Whether the readings or the rules changed while a check of `checked` ran, so that it must run again."""
    return now.site is not checked.site or now.checks != checked.checks
