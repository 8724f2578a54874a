"""Changing the instrument register: what each series is, where it stands, its limits, and whether it is in service."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from crestline import units
from crestline.errors import CrestlineError
from crestline.i18n import Message, msg, speaking, tr
from crestline.instruments.registry import specification_named
from crestline.presentation.register import CHOICES, DETAILS, LIMITS, POSITIONS, TITLES, is_editable
from crestline.project import edits
from crestline.project.contents import Project
from crestline.settings.checks import Limits
from crestline.site import Load, Point, Service, ServiceChange, Site
from crestline.typed import typed_moment, typed_number

MOST_LOGGED = 20  # entries of one change that get a line each


@dataclass(frozen=True)
class Entry:
    """What was typed or pasted into one cell."""

    series_id: str
    key: str  # of the column
    text: str

    @property
    def value(self) -> Any:
        text = self.text.strip()
        if self.key in (*POSITIONS, *LIMITS):
            return typed_number(text) if text else None
        if self.key in ("since", "calibrated"):
            return typed_moment(text).date() if text or self.key == "since" else None
        return _chosen(CHOICES[self.key], text) if self.key in CHOICES else text


def entered(project: Project, entries: Iterable[Entry]) -> Project:
    """All the entries as one change. If one is refused, none is made."""
    site = project.site
    changed: dict[str, Point | Load] = {}
    limits = dict(project.checks.limits)
    corrected: dict[str, dict[str, Any]] = {"roles": {}, "units": {}}  # these hold for later workbooks too
    made = []
    for entry in entries:
        series = changed.get(entry.series_id) or site.series[entry.series_id]
        key = entry.key
        if not is_editable(series, key):
            raise CrestlineError(msg("{series} has no {column} to change.", series=series.label, column=key))
        try:
            value = entry.value
            if key in LIMITS:
                limits[series.label] = _with_limit(limits.get(series.label), series, key, value)
            else:
                changed[series.id] = _with_detail(site, series, key, value)
        except CrestlineError as error:
            raise CrestlineError(msg("{name}: {value}", name=series.label, value=error.message)) from None
        if f"{key}s" in corrected and not series.formula:
            corrected[f"{key}s"][series.id] = value
        made.append((series.label, key, value))
    if not made:
        return project
    lines = [_line(*change) for change in made[:MOST_LOGGED]]
    if len(made) > MOST_LOGGED:
        lines.append(msg("Further entries of the register were changed: {n}.", n=len(made) - MOST_LOGGED))
    for line in lines:
        site = edits.logged(site, line)
    limits = {key: own for key, own in limits.items() if own != Limits(unit=own.unit)}
    return replace(
        project.with_site(edits.with_series(site, changed)),
        mapping=project.mapping.extended(corrected),
        checks=project.checks.model_copy(update={"limits": limits}),
    )


def _chosen(choices: Mapping[Any, str], text: str) -> Any:
    """By its word on the command line, or by its label in either language."""
    for value, label in choices.items():
        with speaking("zh"):
            chinese = tr(label)
        if text.casefold() in (value, label.casefold(), chinese):
            return value
    raise CrestlineError(msg("{text} is not one of the choices.", text=text))


def _with_limit(own: Limits | None, series: Point | Load, key: str, value: float | None) -> Limits:
    """The register shows limits in the point's unit."""
    own = own or Limits(unit=series.unit)
    factor = units.factor(series.unit, own.unit or series.unit) or 1.0
    return own.changed({key: None if value is None else value * factor})


def _with_detail(site: Site, series: Point | Load, key: str, value: Any) -> Point | Load:
    if key == "role":
        return series.in_role(value)
    if key == "instrument" and value and specification_named(value).site != site.kind:
        raise CrestlineError(msg("That kind of instrument belongs to another kind of site."))
    if key in DETAILS:
        return replace(series, **{key: value})
    if key == "formula":
        return replace(series, formula=edits.formula_for(site, series.id, value))
    latest = series.service[-1] if series.service else ServiceChange(date.today(), Service.IN_SERVICE)
    if key == "since":
        changes = [*series.service[:-1], replace(latest, since=value)]
    else:  # a second change on one day puts the first right
        changes = [*(old for old in series.service if old.since != date.today()), ServiceChange(date.today(), value)]
    return replace(series, service=tuple(sorted(changes, key=lambda change: change.since)))


def _line(label: str, key: str, value: Any) -> Message:
    shown = msg(CHOICES[key][value]) if key in CHOICES else "–" if value in (None, "") else value
    return msg("{series}, {column}: set to {value}.", series=label, column=msg(TITLES[key]), value=shown)
