"""`run` and `forecast`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Context, Option

from crestline.cli.options import (
    Changes,
    ClusterOption,
    Comma,
    DayFirst,
    Encoding,
    FilesArgument,
    FirstDay,
    Hidden,
    Jobs,
    KeepFar,
    KeepFiller,
    KindOption,
    Lang,
    MappingFile,
    Points,
    ProjectPath,
    Repeats,
    Roles,
    Save,
    Separator,
    TableOut,
    UnitsOption,
    YearFirst,
    mapping_changes,
    named_points,
    only_given,
    opened_project,
    pairs,
    running,
    session,
)
from crestline.cli.output import print_csv, report_paths
from crestline.errors import CrestlineError
from crestline.evaluation.results import Run
from crestline.files import check_writable, make_folder
from crestline.i18n import msg, set_language
from crestline.instruments.registry import usual_specification
from crestline.models.registry import MODEL_NAMES, NETWORKS
from crestline.monitoring.results import FORECAST_COLUMNS
from crestline.settings.recipe import PRESETS, Recipe

FEW_READINGS = 3000  # the fast models finish these before workers could start


def _model_names(given: list[str] | None) -> Sequence[str] | None:
    if given is None:
        return None
    return MODEL_NAMES if "all" in given else [name.lower() for name in given]


def run(
    context: Context,
    files: FilesArgument,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the tables and reports.")],
    kind: KindOption = None,
    point: Points = None,
    model: Annotated[
        list[str] | None, Option(metavar="NAME", help=f"Repeatable: {', '.join(MODEL_NAMES)}, or all. By default auto.")
    ] = None,
    train_fraction: Annotated[float | None, Option(help="The share of readings to learn from (0.8).")] = None,
    ahead: Annotated[int | None, Option(help="Readings ahead, in rolling mode (1).")] = None,
    preset: Annotated[
        Literal["default", "paper", "paper-table-1", "comparison"] | None, Option(help="A whole recipe.")
    ] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same result (0).")] = None,
    search_points: Annotated[int | None, Option(metavar="N", help="As published: search on N points.")] = None,
    changes: Changes = None,
    report: Annotated[str, Option(metavar="FORMATS", help="Any of docx,pdf,xlsx,pptx, or none.")] = "xlsx",
    figures: Annotated[str | None, Option(metavar="FORMATS", help="Also save the figures as png,svg.")] = None,
    save: Save = None,
    resume: Annotated[bool, Option("--resume", help="Finish the project's latest run.")] = False,
    lang: Lang = "en",
    day_first: DayFirst = None,
    year_first: YearFirst = None,
    decimal_comma: Comma = None,
    first_day: FirstDay = None,
    roles: Roles = None,
    units: UnitsOption = None,
    keep_far_dates: KeepFar = False,
    keep_filler: KeepFiller = False,
    encoding: Encoding = "",
    separator: Separator = "",
    hidden_sheets: Hidden = None,
    repeats: Repeats = None,
    mapping_file: MappingFile = None,
    jobs: Jobs = None,
    cluster: ClusterOption = None,
) -> None:
    """Train models, score them on held-out readings, and write predictions.csv and metrics.csv."""
    from crestline.analysis import reporting, training

    set_language(lang)
    mapping = mapping_changes(context)
    reports = report_paths(out, report, "model-report")
    formats = figures.lower().split(",") if figures else []
    if not set(formats) <= set(reporting.FIGURE_FORMATS):
        raise CrestlineError(msg("--figures takes png, svg or pdf, not {formats}.", formats=figures))
    opened = session(files, mapping, kind, save)
    site = opened.project.site
    recipe = Recipe().changed(PRESETS[preset]) if preset else opened.project.recipe
    given = {
        "models": _model_names(model),
        "train_fraction": train_fraction,
        "ahead": ahead,
        "seed": seed,
        "flock.search_points": search_points,
    }
    recipe = recipe.changed(only_given(given) | pairs(changes))
    if resume and not opened.project.runs:
        raise CrestlineError(msg("--resume needs a project that holds a run."))
    n_readings = sum(len(chosen.readings) for chosen in named_points(site, point))
    site.chosen_kind()  # a site of unknown kind is refused before the folder is made
    make_folder(out)
    for path in (out / "predictions.csv", out / "metrics.csv", *reports):
        check_writable(path)

    def keep(so_far: Run) -> None:
        opened.keep(opened.project.with_run(so_far))

    blended = usual_specification(site.kind).blended if "auto" in recipe.models else ()
    has_network = any(name in NETWORKS for name in (*recipe.models, *blended))
    light = n_readings <= FEW_READINGS and not (resume or has_network)
    with running(jobs, cluster, light=light) as job:
        if resume:
            done = training.resume(site, opened.project.runs[-1], job, keep)
        else:
            done = training.run(site, recipe, point or (), job, keep)
        for result in done.results:
            print(f"{result.label}: {result.verdict}", *result.notes)
        reporting.write_tables(done, out)
        if not any(result.models for result in done.results):
            raise CrestlineError(done.results[0].verdict)
        material = reporting.Material(site, done, opened.project.overview, episodes=opened.project.episodes)
        reporting.write_report(material, opened.project.report.changed({"kind": "model", "points": ()}), reports, job)
        if figures:
            reporting.export_figures(material, out / "figures", formats, job=job)


def runs(
    project: ProjectPath,
    keep: Annotated[int | None, Option(metavar="N", min=0, help="Remove all but the latest N.")] = None,
    lang: Lang = "en",
) -> None:
    """Print a project's training runs as CSV, after removing old ones. The file gives back their space."""
    set_language(lang)
    opened = opened_project(project)
    if keep is not None:
        opened.keep(replace(opened.project, runs=opened.project.runs[::-1][:keep][::-1]))
    print_csv(("id", "created", "points"), ((one.id, one.created, len(one.results)) for one in opened.project.runs))


def forecast(
    context: Context,
    files: FilesArgument,
    kind: KindOption = None,
    point: Points = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="It is refitted on all readings. By default auto.")
    ] = None,
    days: Annotated[int | None, Option(help="By default as far as the loads go, else 365; 14 on a pit.")] = None,
    loads: Annotated[Literal["workbook", "typical"] | None, Option(help="Where future loads come from.")] = None,
    level: Annotated[list[str] | None, Option(metavar="DATE=LEVEL", help="Repeatable: a level scenario.")] = None,
    name: Annotated[
        str | None,
        Option("--scenario", metavar="NAME", help="One that the project keeps, or the name to keep this under."),
    ] = None,
    out: TableOut = None,
    save: Save = None,
    lang: Lang = "en",
    day_first: DayFirst = None,
    year_first: YearFirst = None,
    decimal_comma: Comma = None,
    first_day: FirstDay = None,
    roles: Roles = None,
    units: UnitsOption = None,
    keep_far_dates: KeepFar = False,
    keep_filler: KeepFiller = False,
    encoding: Encoding = "",
    separator: Separator = "",
    hidden_sheets: Hidden = None,
    repeats: Repeats = None,
    mapping_file: MappingFile = None,
    jobs: Jobs = None,
    cluster: ClusterOption = None,
) -> None:
    """Print a forecast beyond the last reading as CSV. Assumptions go to stderr. An .xlsx file has the peaks too."""
    from crestline.analysis import forecasting, reporting

    set_language(lang)
    mapping = mapping_changes(context)
    opened = session(files, mapping, kind, save)
    project = opened.project
    levels = list(pairs(level).items())
    given = {"model": model, "days": days, "loads": "levels" if levels else loads, "levels": levels or None}
    is_new = name and only_given(given) and all(kept.name != name for kept in project.scenarios)
    scenario = project.scenario_named(name) if name and not is_new else project.scenario
    if only_given(given):  # a kept scenario is changed only if it is named
        scenario = scenario.changed(only_given(given) | {"name": name or ""})
    with running(jobs, cluster) as job:
        forecasts = forecasting.forecast(project.site, scenario, project.recipe, point or (), job, project.latest_run)
    for ahead in forecasts:
        print(f"{ahead.label}: {ahead.assumption}", file=sys.stderr)
    if not any(len(ahead.times) for ahead in forecasts):
        raise CrestlineError(msg("No point could be forecast."))
    if out and out.suffix.lower() == ".xlsx":
        reporting.write_forecasts(project.site, project.checks, forecasts, out)
    else:
        print_csv(FORECAST_COLUMNS, (row for ahead in forecasts for row in ahead.rows()), out)
    opened.keep(project.with_forecasts(scenario, forecasts))
