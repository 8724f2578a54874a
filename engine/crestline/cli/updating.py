"""`update`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from crestline.analysis.keeping import plan_update
from crestline.cli.options import (
    Comma,
    DayFirst,
    Encoding,
    FirstDay,
    Hidden,
    KeepFar,
    KeepFiller,
    KindOption,
    Lang,
    MappingFile,
    Repeats,
    Roles,
    Separator,
    UnitsOption,
    YearFirst,
    mapping_changes,
    mention_skipped,
    require_project,
    session,
)
from crestline.errors import CrestlineError
from crestline.i18n import msg, set_language, tr
from crestline.presentation.formats import listed, with_unit
from crestline.project.contents import Project
from crestline.project.questions import Answer, Question
from crestline.project.update import Addition, Update, apply, changed_text, compare, redated_text
from crestline.site import Site

MOST_SHOWN = 12  # new readings of one series that are printed; queried ones always are
MOST_NAMED = 20  # series that are new, or absent
EVERY = ("all", "*")


AcceptChanges = Annotated[
    bool | None, Option("--accept-changes/--keep-old", help="What to do about old values that have changed.")
]


def _names(option: str, text: str) -> Any:
    return Option(option, metavar="NAME|all", help=f"Repeatable: {text}", rich_help_panel="Answers to its questions")


def update(
    context: Context,
    project: Annotated[Path, Argument(help="The project file. It is made if it does not exist.")],
    files: Annotated[list[Path], Argument(metavar="FILE...", help="The later workbooks.")],
    accept: AcceptChanges = None,
    append: Annotated[list[str] | None, _names("--append", "it is the same series; a unit is converted.")] = None,
    separate: Annotated[list[str] | None, _names("--separate", "it is another series.")] = None,
    leave_out: Annotated[list[str] | None, _names("--leave-out", "do not take the doubtful readings.")] = None,
    kind: KindOption = None,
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
) -> None:
    """Add what is new in a workbook to a project, and list it. Changed values and doubtful series are asked about."""
    set_language(lang)
    mapping = mapping_changes(context)
    require_project(project)
    if not project.exists():
        points = session(files, mapping, kind, save=project).project.site.points
        print(tr("Made {name}. Points: {points}.", name=project.name, points=len(points)))
        return
    opened = session([project], {}, kind)
    current = replace(opened.project, mapping=opened.project.mapping.extended(mapping))
    given = {Answer.APPEND: append or [], Answer.SEPARATE: separate or [], Answer.LEAVE_OUT: leave_out or []}
    plan = _settled_plan(current, files, accept, given)
    opened.keep(apply(current, plan, bool(accept)))
    for addition in plan.additions:
        print(_addition_text(addition))
    _print_outcome(current.site, plan, accept)


def take_workbooks(project: Project, files: list[Path], accept: bool | None) -> Project:
    """Only what is queried is listed. A doubt is refused, to be answered with `update`."""
    plan = _settled_plan(project, files, accept, {})
    _print_outcome(project.site, plan, accept)
    return apply(project, plan, bool(accept))


def _settled_plan(current: Project, files: list[Path], accept: bool | None, given: dict[Answer, list[str]]) -> Update:
    plan = plan_update(current, files)
    answers = {}
    for question in plan.questions:
        if answer := _answer(question, given):
            answers[question.series_id] = answer
    if answers:
        plan = compare(current.site, plan.incoming, answers)
    mention_skipped(plan.incoming)
    for question in plan.questions:
        print(question.text, file=sys.stderr)
    if plan.questions:
        text = msg(
            "Series in doubt: {n}. Nothing was saved; answer with --append, --separate or --leave-out, "
            "followed by the series' name or all.",
            n=len(plan.questions),
        )
        raise CrestlineError(text)
    for change in plan.changes:
        print(changed_text(change))
    if plan.changes and accept is None:
        text = msg(
            "Old values that have changed: {n}. Nothing was saved; add --accept-changes or --keep-old.",
            n=len(plan.changes),
        )
        raise CrestlineError(text)
    return plan


def _answer(question: Question, given: dict[Answer, list[str]]) -> Answer | None:
    """The answer that names the series, or else the one for all."""
    for wanted in ((question.label.casefold(), question.series_id.casefold()), EVERY):
        for answer, names in given.items():
            if any(name.casefold() in wanted for name in names):
                return answer
    return None


def _addition_text(addition: Addition) -> str:
    shown = addition.readings[-MOST_SHOWN:]
    texts = []
    if len(shown) < len(addition.readings):
        texts.append(tr("{count} earlier ones", count=len(addition.readings) - len(shown)))
    for time, value in zip(shown.times.tolist(), shown.values.tolist(), strict=True):
        texts.append(tr("{value} on {date}", value=value, date=time))
    return tr("{name}: {value}", name=with_unit(addition.series, addition.unit), value=listed(texts))


def _print_outcome(site: Site, plan: Update, accept: bool | None) -> None:
    changed = len(plan.changes) if accept else 0
    for addition in plan.additions:
        for row, query in addition.queries.items():
            text = tr(
                "Queried, but taken: {series}, {date}, {value}. {query}",
                series=addition.series,
                date=addition.readings.times[row].item(),
                value=float(addition.readings.values[row]),
                query=query,
            )
            print(text)
    for redatings in plan.redated.values():
        for redating in redatings:
            print(redated_text(redating))
    for name in site.briefly_named(plan.unread):
        labels = [point.label for point in site.boreholes.get(name, ())] or [name]
        entry = next(plan.unread[label] for label in labels if label in plan.unread)
        print(tr("{name}: {value}", name=name, value=entry.message))
    print(tr("Readings added: {added}; changed: {changed}.", added=plan.added, changed=changed))
    if plan.new_series:
        print(tr("New: {names}", names=listed(plan.new_series, MOST_NAMED)))
    if plan.absent:
        print(tr("Not in this workbook: {names}", names=listed(site.briefly_named(plan.absent), MOST_NAMED)))
