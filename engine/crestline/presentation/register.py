"""The instrument register and the site's diary, as tables."""

from collections.abc import Iterable
from typing import Any

from crestline.i18n import N_, tr
from crestline.instruments.registry import SPECIFICATIONS, specification_of
from crestline.monitoring.limits import applied_limits
from crestline.monitoring.results import PointLimits
from crestline.presentation.formats import Cell, listed
from crestline.presentation.table import Column, Row, Table, columns
from crestline.settings.checks import Checks
from crestline.site import (
    QUANTITY_LABELS,
    ROLE_LABELS,
    SERVICE_LABELS,
    TOPIC_LABELS,
    WORKS,
    DiaryEntry,
    Load,
    Point,
    Role,
    Service,
    Site,
    Stage,
)

TITLES = {
    "name": N_("Series"),
    "role": N_("Role"),
    "unit": N_("Unit"),
    "instrument": N_("Kind"),
    "quantity": N_("Quantity"),
    "positive": N_("Positive direction"),
    "group": N_("Group"),
    "location": N_("Location"),
    "block": N_("Dam block"),
    "chainage": N_("Chainage (m)"),
    "elevation": N_("Elevation (m)"),
    "depth": N_("Depth (m)"),
    "size": N_("Limit on size"),
    "rate": N_("Limit per day"),
    "lower": N_("Lower limit"),
    "upper": N_("Upper limit"),
    "state": N_("State"),
    "since": N_("State since"),
    "n": N_("Count"),
    "first": N_("From"),
    "last": N_("To"),
    "formula": N_("Formula"),
    "gauge": N_("Read with"),
    "calibrated": N_("Calibrated on"),
    "datum": N_("Datum (m)"),
}
POSITIONS = ("chainage", "elevation", "depth", "datum")
DETAILS = (
    "unit",
    "instrument",
    "quantity",
    "positive",
    "group",
    "location",
    "block",
    "gauge",
    "calibrated",
    *POSITIONS,
)
LIMITS = ("size", "rate", "lower", "upper")
CHOICES: dict[str, dict[Any, str]] = {
    "role": ROLE_LABELS,
    "instrument": {"": N_("Automatic"), **{one.name: one.label for one in SPECIFICATIONS}},
    "quantity": QUANTITY_LABELS,
    "state": SERVICE_LABELS,
}
OF_IMPORT = ("name", "role", "unit", "n", "first", "last")  # the columns that say what a file held


def is_editable(series: Point | Load, key: str) -> bool:
    if isinstance(series, Load):
        return key in ("role", "unit") or (key == "location" and series.role in WORKS)
    return key in (*DETAILS, *LIMITS, "state", "since", "formula" if series.formula else "role")


def in_register_order(site: Site) -> list[Point | Load]:
    """The loads in use come first, and other columns last."""
    in_use = [load for load in site.loads if load.role != Role.OTHER]
    others = [load for load in site.loads if load.role == Role.OTHER]
    return [*in_use, *site.points, *others]


def register_entries(site: Site, checks: Checks) -> list[dict[str, Any]]:
    """For each series, its values by column. Limits are those in force, in the point's unit."""
    applied = applied_limits(site, checks)
    entries = []
    for series in in_register_order(site):
        days = series.readings.times[[0, -1]].astype("datetime64[D]").tolist() if len(series.readings) else [None] * 2
        entry = {
            "name": series.label,
            "unit": series.unit,
            "n": len(series.readings),
            "first": days[0],
            "last": days[1],
        }
        entry["role"] = series.role if isinstance(series, Load) else Role.POINT
        entry["location"] = series.location
        if isinstance(series, Point):
            limits = applied[series.id].limits or PointLimits()
            entry |= {key: getattr(series, key) for key in DETAILS} | {key: getattr(limits, key) for key in LIMITS}
            entry["instrument"] = specification_of(site, series).name if site.kind else ""
            entry["state"] = series.service[-1].state if series.service else Service.IN_SERVICE
            entry["since"] = series.service[-1].since if series.service else None
            entry["formula"] = site.formula_text(series)
        entries.append(entry)
    return entries


def register_table(site: Site, checks: Checks, keys: tuple[str, ...] = tuple(TITLES)) -> Table:
    def cell(key: str, value: Any) -> Cell:
        if value is not None and key in CHOICES:
            return tr(CHOICES[key][value])
        shown: Cell = float(f"{value:.10g}") if isinstance(value, float) else value
        return shown

    rows = [tuple(cell(key, entry.get(key)) for key in keys) for entry in register_entries(site, checks)]
    return Table(tr("Instrument register"), tuple(Column(key, tr(TITLES[key])) for key in keys), rows)


def diary_table(site: Site, entries: Iterable[DiaryEntry]) -> Table:
    rows: list[Row] = []
    for entry in entries:
        labels = [site.series[key].label for key in entry.series_ids]
        rows.append(
            (entry.day, tr(TOPIC_LABELS[entry.topic]), listed(labels, most=6) or tr("The whole site"), entry.text)
        )
    heads = columns(day=tr("Date"), topic=tr("Topic"), points=tr("Points"), text=tr("What happened"))
    return Table(tr("Diary"), heads, rows)


def stage_table(stages: Iterable[Stage]) -> Table:
    rows: list[Row] = [
        (
            stage.day,
            stage.zone or tr("The whole site"),
            stage.depth,
            tr("Planned") if stage.is_planned else tr("Done"),
            stage.note,
        )
        for stage in stages
    ]
    heads = columns(
        "depth",
        day=tr("Date"),
        zone=tr("Zone"),
        depth=tr("Dug to (m)"),
        planned=tr("Progress"),
        note=tr("Struts and notes"),
    )
    return Table(tr("Stages of the works"), heads, rows)
