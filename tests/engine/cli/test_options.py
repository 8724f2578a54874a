"""The options that commands share."""

import json
from datetime import date

import pytest
import typer

from crestline.cli.app import app
from crestline.cli.options import mapping_changes

COMMANDS = typer.main.get_command(app).commands
READING_COMMANDS = {
    "inspect": ["a.csv"],
    "readings": ["a.csv"],
    "update": ["p.crestline", "a.csv"],
    "run": ["a.csv", "--out", "out"],
    "forecast": ["a.csv"],
    "check": ["a.csv"],
    "values": ["a.csv"],
    "report": ["a.csv", "--out", "r.pdf"],
}


def changes(command, *options):
    return mapping_changes(COMMANDS[command].make_context(command, [*READING_COMMANDS[command], *options]))


def test_every_command_takes_a_language():
    for command in COMMANDS.values():
        assert any("--lang" in parameter.opts for parameter in command.params), command.name


@pytest.mark.parametrize("command", READING_COMMANDS)
def test_every_reading_option_reaches_the_mapping_and_overrides_the_file(command, tmp_path):
    file = tmp_path / "mapping.json"
    file.write_text(json.dumps({"day_first": True, "units": {"A": "m", "B": "cm"}}))
    options = (
        "--month-first --year-first --decimal-comma --first-day 2024-05-01 --role H=level --unit A=mm "
        "--keep-far-dates --keep-filler --encoding gbk --separator tab --skip-hidden --repeats last"
    )
    assert changes(command) == {}
    assert changes(command, *options.split(), "--mapping", str(file)) == {
        "day_first": False,
        "year_first": True,
        "decimal_comma": True,
        "first_day": date(2024, 5, 1),
        "roles": {"H": "level"},
        "units": {"A": "mm", "B": "cm"},
        "keep_far_dates": True,
        "keep_filler": True,
        "encoding": "gbk",
        "separator": "tab",
        "hidden_sheets": False,
        "repeats": "last",
    }
