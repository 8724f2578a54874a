"""From each format to the next. An upgrade sees JSON alone, so it holds whatever later happens to the classes."""

from collections.abc import Callable
from typing import Any

from crestline.project.schema import FORMAT, format_1

# Takes a tag and its content, whose inner values are upgraded already, and returns the tagged value of the next format.
Upgrade = Callable[[str, Any], dict[str, Any]]

UPGRADES: dict[int, Upgrade] = {1: format_1.upgrade}


def upgraded(piece: Any, file_format: int) -> Any:
    for number in range(file_format, FORMAT):
        piece = _applied(UPGRADES[number], piece)
    return piece


def _applied(upgrade: Upgrade, value: Any) -> Any:
    if isinstance(value, list):
        return [_applied(upgrade, item) for item in value]
    if not isinstance(value, dict):
        return value
    ((tag, content),) = value.items()
    if tag in _SETTINGS:
        return upgrade(tag, content)
    if isinstance(content, dict):
        return upgrade(tag, {name: _applied(upgrade, item) for name, item in content.items()})
    return upgrade(tag, _applied(upgrade, content))


# Settings hold plain JSON with no tags inside. These are their tags in every format so far.
_SETTINGS = {
    *("Mapping", "Recipe", "Checks", "Limits", "Scenario", "ReportOptions"),
    *("mapping", "recipe", "checks", "limits", "scenario", "regression", "report-options"),
}
