"""`self-test`: proves that an installation is whole."""

from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from crestline.analysis.keeping import open_project
from crestline.cli.options import Lang, running
from crestline.errors import CrestlineError
from crestline.i18n import Message, msg, set_language, tr
from crestline.project.store import ProjectFile
from crestline.settings.report import FORMATS, ReportOptions
from crestline_resources import DEMOS

_SMALLEST_FILE = 1000  # bytes; a smaller report or figure is empty
_QUICK = {
    "models": "auto,ssa-lstm,mpso-bp",
    "flock.size": 4,
    "flock.iterations": 1,
    "bp.epochs": 20,
    "cleaning.wavelet": True,
}


def _passed(holds: bool, step: Message) -> None:
    if not holds:
        raise CrestlineError(msg("Failed: {step}", step=step))
    print(tr("Passed: {step}", step=step), flush=True)


def _draws_a_plot() -> bool:
    """By name, and on a worker: the engine imports no Qt, and Qt aborts its process if it cannot start."""
    return bool(resolve_name("crestline_gui.self_test:draws_a_plot")())


def self_test(lang: Lang = "en") -> None:
    """Import a demo, train both networks on worker processes, write every report format, and start Qt."""
    from crestline.analysis import checking, reporting, training

    set_language(lang)
    with running(jobs=2) as job, TemporaryDirectory() as folder:
        project, _ = open_project([DEMOS["dam"]], job=job)
        site = project.site
        _passed(len(site.points) > 1, msg("importing the synthetic dam"))
        run = training.run(site, project.recipe.changed(_QUICK), [site.points[0].id], job)
        models = run.results[0].models
        scores = [curve.test.r2 or 0 for model in models.values() for curve in model.curves.values()]
        _passed("ssa-lstm" in models and min(scores) > 0, msg("training SSA-LSTM and MPSO-BP"))
        overview = checking.check(site, job=job)
        _passed(all(assessment.trace for assessment in overview.assessments), msg("checking every point"))
        path = Path(folder, "self-test.crestline")
        ProjectFile(path).save(project.with_run(run).with_overview(overview))
        _passed(ProjectFile(path).load().runs[0].id == run.id, msg("saving and opening a project"))
        material = reporting.Material(site, run, overview)
        paths = [Path(folder, f"report{suffix}") for suffix in FORMATS]
        reporting.write_report(material, ReportOptions(language="zh"), paths, job)
        paths += reporting.export_figures(material, Path(folder), ("svg",), job=job)
        written = all(file.stat().st_size > _SMALLEST_FILE for file in paths)
        _passed(written, msg("writing Word, PDF, PowerPoint, Excel and figures"))
        _passed(job.call(_draws_a_plot), msg("drawing a plot as the window does"))
