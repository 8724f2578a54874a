"""`register`, `derive`, `correct`, `diary` and `regress`, which all work on a project."""

import sys
from dataclasses import replace
from datetime import date, datetime
from typing import Annotated

from typer import Argument, Option

from crestline.cli.options import Lang, ProjectPath, day, day_option, only_given, opened_project
from crestline.cli.output import print_csv
from crestline.errors import CrestlineError
from crestline.i18n import msg, set_language
from crestline.presentation.register import TITLES, register_entries
from crestline.project import edits
from crestline.project.register import Entry, entered
from crestline.site import Site, Topic
from crestline.typed import typed_moment

PointName = Annotated[str, Argument(metavar="POINT")]


def _entries(site: Site, text: str) -> list[Entry]:
    """From TARGET:COLUMN=VALUE, where the target is a series, a group, or * for all points."""
    left, equals, value = text.partition("=")
    target, colon, key = left.rpartition(":")
    if not (equals and colon):
        raise CrestlineError(msg("Write {text} as POINT:COLUMN=VALUE.", text=text))
    members = [point.id for point in site.points if target in ("*", point.group)] or [site.named(target).id]
    return [Entry(series_id, key, value) for series_id in members]


def register(
    project: ProjectPath,
    changes: Annotated[
        list[str] | None,
        Option("--set", metavar="POINT:COLUMN=VALUE", help="Repeatable. A group, or *, may stand for the point."),
    ] = None,
    lang: Lang = "en",
) -> None:
    """Print the instrument register as CSV, after any changes to it."""
    set_language(lang)
    opened = opened_project(project)
    if changes:
        opened.keep(
            entered(opened.project, [entry for text in changes for entry in _entries(opened.project.site, text)])
        )
    entries = register_entries(opened.project.site, opened.project.checks)
    print_csv(TITLES, ([entry.get(key) for key in TITLES] for entry in entries))


def derive(
    project: ProjectPath,
    name: PointName,
    formula: Annotated[str | None, Option(help="Such as [TC1-3] - [TC1-4].")] = None,
    unit: Annotated[str | None, Option(help="By default that of the first series in the formula.")] = None,
    group: Annotated[str, Option(help="By default, Derived.")] = "",
    remove: Annotated[bool, Option("--remove", help="Remove the derived point.")] = False,
    lang: Lang = "en",
) -> None:
    """Add a point that is worked out from other series."""
    set_language(lang)
    if bool(formula) == remove:
        raise CrestlineError(msg("Give either --formula or --remove."))
    opened = opened_project(project)
    site = opened.project.site
    site = edits.derive(site, name, formula, unit, group) if formula else edits.remove_derived(site, name)
    opened.keep(opened.project.with_site(site))
    print(site.log[-1].text)


def correct(
    project: ProjectPath,
    name: Annotated[str, Argument(metavar="SERIES")],
    time: Annotated[str, Option(metavar="DATE", help="With its time of day, if the reading has one.")],
    value: Annotated[float, Option(help="The right value.")],
    reason: Annotated[str, Option(help="It is printed in the reports.")],
    lang: Lang = "en",
) -> None:
    """Put a wrong reading right. Its raw value is kept."""
    set_language(lang)
    opened = opened_project(project)
    site = opened.project.site
    site = edits.correct(site, site.named(name).id, typed_moment(time), value, reason)
    opened.keep(opened.project.with_site(site))
    print(site.log[-1].text)


def diary(
    project: ProjectPath,
    text: Annotated[str, Option("--add", metavar="TEXT", help="What happened, or what was seen.")] = "",
    when: Annotated[datetime | None, day_option("By default today.")] = None,
    topic: Annotated[Topic, Option(help="An event is marked on plots; the others go into reports.")] = Topic.EVENT,
    lang: Lang = "en",
) -> None:
    """Print the site's diary as CSV, after adding any entry to it."""
    set_language(lang)
    opened = opened_project(project)
    if text:
        site = edits.note_in_diary(opened.project.site, day(when) or date.today(), text, topic=topic)
        opened.keep(replace(opened.project, site=site))
    entries = opened.project.site.diary
    print_csv(("date", "topic", "text"), ((entry.day, entry.topic, entry.text) for entry in entries))


def regress(
    project: ProjectPath,
    name: PointName,
    factors: Annotated[
        str | None, Option(help="Any of level,past-level,tailwater,season,temperature,rainfall,ageing.")
    ] = None,
    start: Annotated[datetime | None, day_option("By default the first reading.")] = None,
    end: Annotated[datetime | None, day_option("By default the latest reading.")] = None,
    significance: Annotated[float | None, Option(help="Of the F test (0.05).")] = None,
    lang: Lang = "en",
) -> None:
    """Print a stepwise regression as CSV: its coefficients, R, S and the components' shares of the yearly range."""
    from crestline.analysis import exploring
    from crestline.presentation.exploring import regression_text

    set_language(lang)
    opened = opened_project(project).project
    given = {"factors": factors, "start": day(start), "end": day(end), "significance": significance}
    model = exploring.regress(opened.site, name, opened.regression.changed(only_given(given)))
    equation = model.equation
    rows = [("coefficient", *pair) for pair in zip(equation.terms, equation.coefficients, strict=True)]
    rows += [("fit", "n", len(model.times)), ("fit", "R", equation.r), ("fit", "S", equation.s)]
    rows += [("share", *pair) for pair in model.shares.items()]
    print_csv(("kind", "name", "value"), rows)
    print(regression_text(model), file=sys.stderr)
