"""The columns of numbers that no check has looked at."""

from crestline.i18n import tr
from crestline.instruments.registry import unchecked_series
from crestline.presentation.formats import listed
from crestline.presentation.table import Row, Table, columns
from crestline.site import ROLE_LABELS, Site


def _unchecked(site: Site) -> list[tuple[str, str]]:
    """The name of each, and the reason."""
    unchecked = []
    for load in unchecked_series(site):
        reason = tr("Its role is {role}. If it is a point, correct its role.", role=tr(ROLE_LABELS[load.role]))
        unchecked.append((load.label, reason))
    outside = tr("It stands outside the tables of readings that were found.")
    for entry in site.unread_columns:
        for letter in entry.letters:
            unchecked.append((tr("column {letter} of {source}", letter=letter, source=entry.source), outside))
    return unchecked


def unchecked_notice(site: Site) -> str:
    """Empty if every column was checked."""
    names = [name for name, _ in _unchecked(site)]
    if not names:
        return ""
    first_few = listed(names, most=3)
    return tr("Columns of numbers that were not checked: {count} ({names}).", count=len(names), names=first_few)


def unchecked_table(site: Site, most_names: int | None = None) -> Table:
    """A row for each reason."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in _unchecked(site):
        by_reason.setdefault(reason, []).append(name)
    rows: list[Row] = [
        (listed(names, most_names or len(names)), len(names), reason) for reason, names in by_reason.items()
    ]
    heads = columns(names=tr("Columns"), n=tr("Count"), reason=tr("Reason"))
    return Table(tr("Columns of numbers that were not checked"), heads, rows)


def unchecked_worksheet(site: Site) -> Table:
    """A row for each column."""
    return Table("", columns(name=tr("Columns"), reason=tr("Reason")), _unchecked(site))
