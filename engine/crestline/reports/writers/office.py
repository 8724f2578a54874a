"""What Word and PowerPoint files have in common."""

from datetime import UTC, datetime
from typing import Any

from crestline.reports.document import Letterhead

LATIN_FONT = "Arial"
CHINESE_FONT = "Microsoft YaHei"
_LONGEST_PROPERTY = 255  # letters; the libraries refuse more


def describe(properties: Any, head: Letterhead) -> None:
    """Replace the file properties that come with the library's template."""
    properties.title = head.title[:_LONGEST_PROPERTY]
    properties.author = head.author
    properties.last_modified_by = ""
    properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
