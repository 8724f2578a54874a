"""What every reader returns."""

from dataclasses import dataclass

from crestline.importing.grid import EXCEL_EPOCH, Grid
from crestline.site import Source


@dataclass(frozen=True, eq=False)
class Page:
    """One sheet of a workbook, or a whole text file, as it was saved."""

    source: Source
    grid: Grid
    epoch: float = EXCEL_EPOCH  # the workbook's serial number 0, in days since 1970
    hidden: bool = False
    encoding: str = ""  # in which a text file was read


@dataclass(frozen=True, eq=False)
class Pages:
    """The files as they were saved."""

    name: str  # of the site
    pages: tuple[Page, ...]
    passed_over: tuple[str, ...] = ()
