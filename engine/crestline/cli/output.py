"""Machine-read output, which is never translated."""

import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum
from pathlib import Path

from typer import Exit

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.monitoring.results import Overview, Status
from crestline.reports.plain_tables import write_csv, write_rows
from crestline.settings.report import FORMATS


class ExitCode(IntEnum):
    ALARM = 1
    BAD_INPUT = 2
    NOT_ASSESSED = 3
    UNEXPECTED_ERROR = 70  # EX_SOFTWARE of sysexits.h
    CANCELLED = 130  # as a shell reports Ctrl+C


def exit_by_status(overview: Overview, is_silent: bool) -> None:
    if overview.counts[Status.ALARM]:
        raise Exit(ExitCode.ALARM)
    if overview.counts[Status.NOT_ASSESSED] or is_silent:
        raise Exit(ExitCode.NOT_ASSESSED)


def print_csv(header: Iterable[str], rows: Iterable[Sequence[object]], out: Path | None = None) -> None:
    """Or write it to `out`."""
    if out:
        write_rows(header, rows, out)
    else:
        write_csv(header, rows, sys.stdout)


def report_paths(folder: Path, formats: str, name: str) -> list[Path]:
    suffixes = [] if formats == "none" else [f".{word.strip().lower()}" for word in formats.split(",")]
    if not set(suffixes) <= set(FORMATS):
        raise CrestlineError(msg("--report takes docx, pdf, xlsx, pptx or none, not {formats}.", formats=formats))
    return [folder / f"{name}{suffix}" for suffix in dict.fromkeys(suffixes)]
