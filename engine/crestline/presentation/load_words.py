"""The loads of a period against earlier years, as tables and sentences."""

from datetime import date

from crestline.arrays import decimals_of
from crestline.i18n import N_, tr
from crestline.monitoring.characteristic import Comparison, by_year, compare
from crestline.presentation.formats import Cell, amount, fixed, sentences, with_unit
from crestline.presentation.profile_charts import level_on
from crestline.presentation.scope import Scope
from crestline.presentation.site_tables import characteristic_table
from crestline.presentation.table import Column, Row, Table
from crestline.site import ROLE_LABELS, Load, Role

MOST_YEARS = 10
_ROLES = (Role.LEVEL, Role.TAILWATER, Role.TEMPERATURE, Role.RAINFALL)
_DESIGN_LEVELS = {  # the highest first
    "check_level": N_("It rose above the check flood level of {level} m."),
    "design_level": N_("It rose above the design flood level of {level} m."),
    "normal_level": N_("It rose above the normal water level of {level} m."),
}


def main_loads(scope: Scope) -> list[Load]:
    """One of each role: that which the models go by."""
    return [load for role in _ROLES for load in scope.site.loads_of(role)[:1]]


def load_table(scope: Scope) -> Table:
    loads = main_loads(scope)
    table = characteristic_table(scope.site, loads, *scope.period)
    rows = [(tr(ROLE_LABELS[load.role]), *row[1:]) for load, row in zip(loads, table.rows, strict=True)]
    return Table(tr("The loads against all earlier readings"), table.columns, rows)


def loads_by_year(scope: Scope) -> Table:
    """Rain is given as the sum of what was recorded."""
    heads = [Column("year", tr("Year"))]
    cells: list[dict[int, Cell]] = []
    for load in main_loads(scope):
        years = by_year(scope.readings(load))
        name = with_unit(tr(ROLE_LABELS[load.role]), load.unit)
        if load.role == Role.RAINFALL:
            shown = {tr("Total"): {year: values.mean * values.n for year, values in years.items()}}
        else:
            shown = {
                tr("Maximum"): {year: values.maximum for year, values in years.items()},
                tr("Minimum"): {year: values.minimum for year, values in years.items()},
            }
        for title, values in shown.items():
            heads.append(Column(f"{load.role} {title}", tr("{name}: {value}", name=name, value=title)))
            cells.append({year: fixed(value, _digits(scope, load)) for year, value in values.items()})
    years_shown = sorted(set().union(*cells))[-MOST_YEARS:]
    rows: list[Row] = [(str(year), *(column.get(year) for column in cells)) for year in years_shown]
    return Table(tr("The loads, year by year"), tuple(heads), rows)


def _digits(scope: Scope, load: Load) -> int:
    return decimals_of(scope.site.accepted(load).values, load.unit)


def _size(scope: Scope, load: Load, value: float) -> str:
    return amount(fixed(value, _digits(scope, load)), load.unit)


def _compared(scope: Scope, load: Load) -> Comparison:
    return compare(scope.site.accepted(load), *scope.period)


def _against_earlier(scope: Scope, load: Load) -> list[str]:
    values = _compared(scope, load)
    if not (values.earlier and scope.has_year_before(load)):
        return []
    low = _size(scope, load, values.earlier.minimum)
    high = _size(scope, load, values.earlier.maximum)
    texts = [tr("It passed its earlier maximum of {high}.", high=high)] if values.new_maximum else []
    texts += [tr("It fell below its earlier minimum of {low}.", low=low)] if values.new_minimum else []
    return texts or [tr("It set no record: its earlier range was {low} to {high}.", low=low, high=high)]


def load_text(scope: Scope, load: Load) -> str:
    name = tr(ROLE_LABELS[load.role])
    now = _compared(scope, load).period
    if now is None:
        return tr("{item} was not read in this period.", item=name)
    high = _size(scope, load, now.maximum)
    if load.role == Role.RAINFALL:
        wettest = tr("The heaviest rain recorded was {high}, on {date}.", high=high, date=now.maximum_time.date())
        return sentences([wettest, *_against_earlier(scope, load)])
    text = tr(
        "The {load} lay between {low}, on {low_date}, and {high}, on {high_date}.",
        load=name.lower(),
        low=_size(scope, load, now.minimum),
        low_date=now.minimum_time.date(),
        high=high,
        high_date=now.maximum_time.date(),
    )
    texts = [text, *_against_earlier(scope, load)]
    if load.role == Role.LEVEL and load.unit in ("", "m"):
        levels = {sentence: getattr(scope.options.facts, key) for key, sentence in _DESIGN_LEVELS.items()}
        passed = [tr(text, level=level) for text, level in levels.items() if level is not None and now.maximum > level]
        texts += passed[:1] if scope.options.kind == "yearly" else []  # which alone lists those levels
    return sentences(texts)


def level_in_context(scope: Scope, day: date) -> str:
    """Whether the level, too, set a record on a day when points did."""
    level = level_on(scope.site, day)
    if level is None:
        return ""
    load = scope.site.loads_of(Role.LEVEL)[0]
    values = _compared(scope, load)
    if values.earlier is None or values.period is None:
        return ""
    record = values.earlier.minimum if level < values.earlier.minimum else values.earlier.maximum
    if not values.earlier.minimum <= level <= values.earlier.maximum:
        text = N_("The level that day, {level}, was itself beyond its earlier record of {record}.")
    elif level > values.period.mean:
        text = N_("The level that day, {level}, was below its own record of {record}.")
    else:
        text = N_("The level that day, {level}, was inside its earlier range.")
    return tr(text, level=amount(level, load.unit), record=_size(scope, load, record))
