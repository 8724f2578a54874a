"""Reports, previews, figure files and result tables. The drawing and document libraries load only on the workers."""

import base64
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import TYPE_CHECKING

import numpy as np

from crestline import i18n
from crestline.arrays import Bytes
from crestline.errors import CrestlineError
from crestline.evaluation.results import Run
from crestline.files import check_suffix, check_writable, explained, make_folder, replacing, safe_names
from crestline.i18n import Language, msg
from crestline.jobs import QUIET, Job
from crestline.monitoring.evidence import still_holds
from crestline.monitoring.history import followed_up
from crestline.monitoring.results import Episode, Forecast, Overview, Status
from crestline.presentation.chart import Chart
from crestline.presentation.scope import Scope
from crestline.reports import csv_files, publishing
from crestline.reports.document import Document, Template
from crestline.reports.templates import SUFFIXES, template_at
from crestline.settings.checks import Checks
from crestline.settings.report import CALENDAR_KINDS, FORMATS, ReportOptions
from crestline.site import Site

if TYPE_CHECKING:
    from crestline.reports.writers.html import PagePreview

FIGURE_FORMATS = ("png", "svg", "pdf")
REPORT_DPI = 240
EXPORT_DPI = 300
PREVIEW_DPI = 177  # two pixels to each of the preview's, for a dense screen
# The shares of a report's progress at which its steps end.
_COMPOSED = 0.15
_DRAWN = 0.75
_COMPOSED_FOR_EXPORT = 0.05


@dataclass(frozen=True, eq=False)
class Material:
    """What a report is made from."""

    site: Site
    run: Run | None = None
    overview: Overview | None = None
    forecasts: Sequence[Forecast] = ()
    episodes: Sequence[Episode] = ()  # a project's alarm history
    checks: Checks | None = None  # for the limits beside a forecast, if there is no overview
    templates: Sequence[Template] = ()  # at most one for each format

    def scope(self, options: ReportOptions) -> Scope:
        checks = self.overview.checks if self.overview else self.checks or Checks()
        # It crosses to a worker, so it holds nothing large that its kind of report does not show.
        run = self.run if options.kind == "model" else None
        overview = self.overview and replace(self.overview, frozen=())
        if overview and run:
            overview = replace(overview, assessments=tuple(a for a in overview.assessments if a.status == Status.ALARM))
        return Scope(self.site, options, run, overview, self.forecasts, self.episodes, checks=checks)


def write_tables(run: Run, folder: Path) -> list[Path]:
    """Write predictions.csv and metrics.csv into `folder`, which is made if need be."""
    make_folder(folder)
    paths = [folder / name for name in csv_files.TABLES]
    for path in paths:
        with replacing(path) as draft:
            csv_files.write_table(path.name, run, draft)
    return paths


def write_forecasts(site: Site, checks: Checks, forecasts: Sequence[Forecast], path: Path, job: Job = QUIET) -> None:
    """An Excel workbook of the peaks, every value with its loads, and the plots."""
    check_suffix(path, [".xlsx"])
    check_writable(path)
    with _scratch(path) as scratch:
        made = Path(scratch, "forecasts.xlsx")
        job.local.call(publishing.write_forecasts, site, checks, forecasts, made, i18n.language())
        _deliver([made], [path])


def read_drawing(path: Path) -> Bytes:
    """A PNG or JPEG file as the picture of a `Drawing`."""
    from crestline.reports.writers.pictures import DRAWING_PIXELS, as_png

    return np.frombuffer(as_png(path, DRAWING_PIXELS), np.uint8)


def read_template(path: Path) -> Template:
    """Its tags are checked too, so that a wrong one is named now."""
    template = template_at(path)
    if template.suffix == ".xlsx":
        from crestline.reports.writers.excel_template import check_tags
    else:
        from crestline.reports.writers.word_template import check_tags
    check_tags(template)
    return template


def write_example_template(path: Path) -> None:
    from crestline.reports.example_template import write_example_document, write_example_workbook

    check_suffix(path, SUFFIXES)
    with replacing(path) as draft:
        write = write_example_workbook if path.suffix.lower() == ".xlsx" else write_example_document
        write(draft)


def report_name(material: Material, options: ReportOptions) -> str:
    """A dated name for its file, without a suffix."""
    from crestline.reports.sections import file_name

    with i18n.speaking(_language(options)):
        return file_name(material.scope(options))


def read_logo(path: Path) -> str:
    """A picture file as the value of `ReportOptions.logo`."""
    from crestline.reports.writers.pictures import as_logo

    return base64.b64encode(as_logo(path)).decode()


def _language(options: ReportOptions) -> Language:
    return i18n.language() if options.language == "auto" else options.language


def _is_checked(material: Material, options: ReportOptions) -> bool:
    """Whether the material's check is up to date, of the period's last day, and of all the report's points."""
    overview = material.overview
    if overview is None or overview.is_outdated or options.end not in (None, overview.as_of.date()):
        return False
    assessed = {assessment.point_id for assessment in overview.assessments}
    return assessed.issuperset(material.scope(options).points)


def _checks_for(scope: Scope) -> Checks:
    """A year is judged by a model that has seen none of it, if there is a year of readings before it to learn from."""
    checks = scope.checks.before(scope.options.end) if scope.options.end else scope.checks
    eve = scope.period[0] - timedelta(days=1)
    has_past = checks.reference_from is None and any(map(scope.has_year_before, scope.points.values()))
    if scope.options.kind == "yearly" and has_past and (checks.reference_until or date.max) > eve:
        return checks.model_copy(update={"reference_until": eve})
    return checks


def _carried_on(material: Material, end: date | None) -> Material:
    """A period often ends a few days after its last reading. If nothing turns stale by then, no new check is needed."""
    overview = material.overview
    if not (overview and end and overview.is_current and overview.as_of.date() < end):
        return material
    if not still_holds(material.site, overview.checks, overview.as_of.date(), end):
        return material
    return replace(material, overview=replace(overview, as_of=datetime.combine(end, time())))


def _checked(material: Material, options: ReportOptions, job: Job) -> Material:
    """With the statuses as they stood when the period ended: those of another day would not be the period's."""
    checks = _checks_for(material.scope(options))
    if material.overview and material.overview.checks == checks:
        material = _carried_on(material, options.end)
        if _is_checked(material, options):
            return material
    from crestline.analysis.checking import check

    frozen = material.overview.frozen if material.overview else ()
    overview, episodes = followed_up(check(material.site, checks, options.end, job, frozen), material.episodes)
    return replace(material, overview=overview, episodes=episodes)


def _statuses_before(material: Material, day: date, job: Job) -> dict[str, Status]:
    eve = ReportOptions(kind="daily", end=day - timedelta(days=1))
    overview = _checked(material, eve, job).overview
    return {assessment.point_id: assessment.status for assessment in overview.assessments} if overview else {}


@contextmanager
def _scratch(target: Path) -> Iterator[str]:
    """A folder for work in progress, removed even when a cancelled worker leaves files in it."""
    with explained(target), TemporaryDirectory(prefix="crestline-", ignore_cleanup_errors=True) as folder:
        yield folder


def _scope(material: Material, options: ReportOptions, job: Job) -> Scope:
    job.tell(0, msg("Putting the report together"))
    scope = material.scope(options)
    _ = scope.points, scope.period  # a wrong point or period is refused before any long step
    if options.kind not in scope.specification.reports:
        kinds = ", ".join(scope.specification.reports)
        raise CrestlineError(
            msg("That kind of report is not made for this kind of site. Choose from: {kinds}.", kinds=kinds)
        )
    if options.kind in CALENDAR_KINDS:
        start, end = scope.period
        options = options.model_copy(update={"start": start, "end": end})
    if options.kind == "monthly":
        material = _checked(material, options, job.part(0, 0.5))
        earlier = _statuses_before(material, scope.period[0], job.part(0.5, 1))
        scope = replace(material.scope(options), earlier_statuses=earlier)
    elif options.kind != "model":
        scope = _checked(material, options, job).scope(options)
    elif material.run:
        from crestline.analysis.training import out_of_date

        scope = replace(scope, outdated=frozenset(out_of_date(material.site, material.run)))
    return scope


def warm_up(job: Job) -> None:
    """Have the workers start and load matplotlib, while this process gets the report's material ready."""
    if job.workers:
        for _ in range(job.workers.count):
            job.workers.submit(publishing.load_drawing)


def _compose(material: Material, options: ReportOptions, job: Job) -> Document:
    return job.local.call(publishing.finished, _scope(material, options, job), _language(options))


def _draw(charts: dict[Chart, list[Path]], dpi: int, titled: bool, job: Job) -> None:
    calls = ((chart, paths, dpi, titled) for chart, paths in charts.items())
    for done, _ in enumerate(job.local.map(publishing.draw, calls), start=1):
        job.tell(done / len(charts), msg("Drawing figure {done} of {total}", done=done, total=len(charts)))


def _pictures(document: Document, suffixes: Sequence[str], folder: str, dpi: int, job: Job) -> dict[Chart, Path]:
    charts = dict.fromkeys(chart for suffix in suffixes for chart in document.charts(suffix))
    images = {chart: Path(folder, f"figure{number}.png") for number, chart in enumerate(charts)}
    _draw({chart: [path] for chart, path in images.items()}, dpi, titled=False, job=job)
    return images


def _deliver(made: Sequence[Path], paths: Sequence[Path]) -> None:
    for source, path in zip(made, paths, strict=True):
        with replacing(path) as draft:
            shutil.copyfile(source, draft)


def _write_workbook(material: Material, options: ReportOptions, path: Path, job: Job) -> None:
    """It has no pictures to draw, so its millions of cells need never leave their worker."""
    scope = _scope(material, options, job.part(0, _COMPOSED))
    job.tell(_COMPOSED, msg("Writing {name}", name=path.name))
    with _scratch(path) as scratch:
        made = Path(scratch, "report.xlsx")
        job.local.call(publishing.write_workbook, scope, made, _language(options))
        job.tell(1, msg("Writing {name}", name=path.name))
        _deliver([made], [path])


def _check_paths(paths: Sequence[Path]) -> None:
    for path in paths:
        check_suffix(path, FORMATS)
        check_writable(path)


def write_report(material: Material, options: ReportOptions, paths: Sequence[Path], job: Job = QUIET) -> None:
    """One report in the format of each path's suffix. No file is touched until all are ready."""
    _check_paths(paths)
    if [path.suffix.lower() for path in paths] == [".xlsx"] and not material.templates:
        _write_workbook(material, options, paths[0], job)
    elif paths:
        written_document(material, options, paths, job)


def written_document(material: Material, options: ReportOptions, paths: Sequence[Path], job: Job = QUIET) -> Document:
    """As `write_report`, and returns what it wrote."""
    _check_paths(paths)
    document = _compose(material, options, job.part(0, _COMPOSED))
    write_document(document, material.templates, paths, job.part(_COMPOSED, 1))
    return document


def write_document(document: Document, templates: Sequence[Template], paths: Sequence[Path], job: Job = QUIET) -> None:
    assert document.edition
    _check_paths(paths)
    suffixes = [path.suffix.lower() for path in paths]
    with _scratch(paths[0]) as scratch:
        images = _pictures(document, suffixes, scratch, REPORT_DPI, job.part(0, _DRAWN))
        made = [Path(scratch, f"report{number}{suffix}") for number, suffix in enumerate(suffixes)]
        calls = ((document, images, file, document.edition.language, templates) for file in made)
        written = job.local.map(publishing.write, calls)
        for done, path in enumerate(paths):
            job.tell(_DRAWN + (1 - _DRAWN) * done / len(paths), msg("Writing {name}", name=path.name))
            next(written)
        job.tell(1, msg("Writing {name}", name=paths[-1].name))
        _deliver(made, paths)


def preview(material: Material, options: ReportOptions, job: Job = QUIET) -> "PagePreview":
    """The pages of the report, for a QTextBrowser that is given the images as resources."""
    from crestline.reports.writers import html

    document = job.local.call(publishing.compose, _scope(material, options, job.part(0, _COMPOSED)), _language(options))
    with _scratch(Path(gettempdir())) as scratch:
        files = _pictures(document, [".pdf"], scratch, PREVIEW_DPI, job.part(_COMPOSED, 1))
        images = {name: files[chart].read_bytes() for chart, name in html.picture_names(document).items()}
    return html.preview(document, images, options)


def export_figures(
    material: Material,
    folder: Path,
    formats: Sequence[str] = ("png", "svg"),
    points: Sequence[str] = (),
    language: Language | None = None,
    job: Job = QUIET,
) -> list[Path]:
    """The figures of the model report, or without a run those of the periodic report, named by their titles."""
    if unknown := set(formats) - set(FIGURE_FORMATS):
        raise CrestlineError(msg("Figures cannot be saved as {name}. Choose png, svg or pdf.", name=min(unknown)))
    make_folder(folder)
    if material.run and not points:  # named, so that none goes without its figures
        points = [point.id for point in material.site.points]
    options = ReportOptions(
        kind="model" if material.run else "periodic", points=tuple(points), language=language or "auto"
    )
    charts = _compose(material, options, job.part(0, _COMPOSED_FOR_EXPORT)).charts(".pdf")
    names = safe_names(chart.title.replace(": ", " - ") for chart in charts)
    with _scratch(folder) as scratch:
        made = {}
        for number, chart in enumerate(charts):
            made[chart] = [Path(scratch, f"{number}.{suffix}") for suffix in formats]
        _draw(made, EXPORT_DPI, titled=True, job=job.part(_COMPOSED_FOR_EXPORT, 1))
        paths = [folder / f"{name}.{suffix}" for name in names for suffix in formats]
        _deliver([file for files in made.values() for file in files], paths)
    return paths
