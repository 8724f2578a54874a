"""The register of issued reports. Each keeps its document, so that later readings cannot change its numbers."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.reports.document import Template

FIRST_NUMBER = "001"


@dataclass(frozen=True, eq=False, kw_only=True)
class Issue:
    kind: str
    number: str
    title: str
    start: date
    end: date
    time: datetime  # when it was issued
    fingerprints: dict[str, str]  # the SHA-256 of each file, by its name
    templates: tuple[Template, ...]
    document: bytes  # as `schema.codec.packed` gives it, so that opening a project need not decode a year's reports


def fingerprint(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise CrestlineError(msg("Cannot read {name}: {cause}.", name=path.name, cause=error.strerror)) from None


def next_number(issues: Sequence[Issue], kind: str) -> str:
    """The last of that kind with its final digits counted on, so that JC-2024-09 is followed by JC-2024-10."""
    taken = [issue.number for issue in issues if issue.kind == kind]
    number = taken[-1] if taken else FIRST_NUMBER
    while number in taken:
        digits = re.search(r"[0-9]+(?=[^0-9]*$)", number)
        if digits is None:
            number += "-2"
        else:
            number = number[: digits.start()] + str(int(digits[0]) + 1).zfill(len(digits[0])) + number[digits.end() :]
    return number


def numbered_issue(issues: Sequence[Issue], kind: str | None, number: str) -> Issue:
    matching = [issue for issue in issues if issue.number == number and kind in (None, issue.kind)]
    if len(matching) > 1:
        raise CrestlineError(msg("Several kinds of report have the number {number}. Give the type.", number=number))
    if not matching:
        raise CrestlineError(msg("No report was issued with the number {number}.", number=number))
    return matching[0]


def issue_of(issues: Sequence[Issue], path: Path) -> Issue | None:
    """The one that this very file was issued as, whatever it is now called."""
    own = fingerprint(path)
    return next((issue for issue in issues if own in issue.fingerprints.values()), None)
