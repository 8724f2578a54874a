"""Opening workbooks or a project, updating a project, and finding the steps that need a decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from crestline.analysis.opening import open_files
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.jobs import QUIET, Job
from crestline.project.contents import Project
from crestline.project.store import SUFFIX, ProjectFile
from crestline.project.update import Update, compare
from crestline.settings.mapping import Mapping
from crestline.site import Site


def is_project(path: Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def open_project(
    paths: Sequence[Path], mapping: Mapping | None = None, job: Job = QUIET
) -> tuple[Project, ProjectFile | None]:
    """A saved project with its file, or a new one from workbooks, text files and folders."""
    if not any(map(is_project, paths)):
        mapping = mapping or Mapping()
        return Project.of(open_files(paths, mapping, job), mapping), None
    if len(paths) > 1:
        raise CrestlineError(msg("Open one project at a time. To add workbooks to it, update it."))
    file = ProjectFile(paths[0])
    return file.load(), file


def plan_update(project: Project, paths: Sequence[Path], job: Job = QUIET) -> Update:
    """Read later workbooks with the project's mapping. `project.update.apply` carries the result out.

    If it has questions, give their answers to `project.update.compare` first.
    """
    return compare(project.site, open_files(paths, project.mapping, job))


@dataclass(frozen=True)
class Step:
    point_id: str
    time: datetime  # of the first reading after it
    size: float


def open_steps(site: Site, points: Sequence[str] = ()) -> list[Step]:
    """Sustained steps that the engineer has called neither a movement nor a reset."""
    from crestline.analysis.batch import cases_of, chosen_points
    from crestline.cleaning.shifts import find_steps

    decided = set(site.movements) | {(reset.series_id, reset.time) for reset in site.resets}
    steps = []
    for case in cases_of(site, chosen_points(site, points)):
        covered = case.record.covered()
        mostly_covered = 2 * covered.sum() > len(covered)
        record = case.record[covered] if mostly_covered else case.record
        steps += [Step(case.point_id, record.readings.times[row].item(), size) for row, size in find_steps(record)]
    return [step for step in steps if (step.point_id, step.time) not in decided]
