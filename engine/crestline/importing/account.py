"""What the stages of an import say of cells that are not readings. `ledger` draws it all together at the end."""

from dataclasses import dataclass

from crestline.arrays import Ints
from crestline.importing.grid import Codes
from crestline.importing.result import Fate, Notice
from crestline.site import Source

MOST_NOTICES = 50  # of one kind on one sheet

LineIndex = Ints | slice | int


@dataclass(frozen=True, eq=False)
class Claim:
    """A fate for the filled cells `[rows, columns]`, unless an earlier claim gave them one."""

    source: Source
    rows: LineIndex
    columns: LineIndex
    fate: Fate | Codes  # one for all, or one for each
    across: bool  # rows and columns are those of the turned sheet


Account = list[Claim | Notice]
