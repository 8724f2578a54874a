"""Stored projects stay readable while classes, settings and wording change."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields, is_dataclass, replace
from datetime import date, datetime
from pathlib import Path

import pytest

from crestline.analysis.checking import check
from crestline.evaluation.results import Mode
from crestline.i18n import Message, msg, speaking
from crestline.monitoring.results import Handling, PointLimits, Rule
from crestline.presentation.run_tables import metric_table
from crestline.project.schema import FORMAT, codec, format_1, messages
from crestline.project.schema.tags import TYPES
from crestline.project.schema.upgrades import UPGRADES
from crestline.project.store import ProjectFile
from crestline.settings.base import Settings
from crestline.settings.recipe import Recipe
from crestline.units import Amount
from engine import texts
from engine.project.schema_snapshot import SNAPSHOT, snapshot
from engine.sites import assert_same

OWN_BP = {"bp.layers": "2", "bp.epochs": 3}  # what the stored project had changed


def stored(number, folder):
    return Path(shutil.copy(Path(__file__).with_name(f"format-{number}.crestline"), folder))


def values_in(value):
    inner = ()
    if is_dataclass(value):
        inner = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, tuple | list | dict | Settings):
        inner = value.items() if isinstance(value, dict) else value
    return [value, *(found for item in inner for found in values_in(item))]


def test_a_change_to_what_is_stored_needs_a_new_format():
    """If this format is released: raise FORMAT and write its upgrade. Then run schema_snapshot.py."""
    assert snapshot() == json.loads(SNAPSHOT.read_bytes())
    assert set(UPGRADES) == set(range(1, FORMAT))


def test_every_message_that_can_be_stored_has_an_id():
    assert texts.storable() <= set(messages.id_by_wording())
    assert len(messages.id_by_wording()) == len(messages.wording_by_id())
    assert set(format_1._message_ids().values()) <= set(messages.wording_by_id())


def test_the_stored_project_of_this_format_holds_every_type(tmp_path):
    project = ProjectFile(stored(FORMAT, tmp_path)).load()
    documents = [codec.unpacked(issue.document) for issue in project.issues]
    assert {type(value) for value in values_in([project, documents])} >= set(TYPES.values())


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_project_speaks_chinese_and_is_saved_in_todays_format(tmp_path, number):
    file = ProjectFile(path := stored(number, tmp_path))
    project = file.load()
    worded = [v for v in values_in(project) if isinstance(v, Message) and v.template.strip("{}") not in dict(v.values)]
    assert len(worded) > 15
    for message in worded:
        with speaking("zh"):
            chinese = str(message)
        assert chinese != str(message) or message.template == "MPSO-BP"
    file.save(project)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (FORMAT,)
    assert_same(ProjectFile(path).load(), project)


def test_format_1_keeps_its_alarm_and_limits_and_the_next_check_joins_them(tmp_path):
    project = ProjectFile(stored(1, tmp_path)).load()
    (alarm,) = project.episodes
    assert (alarm.rule, alarm.start, alarm.peak, alarm.handling) == (
        Rule.READING,
        datetime(2020, 1, 5),
        39.75,
        Handling.OPEN,
    )
    assert project.overview.is_outdated and project.overview.assessments[0].limits == PointLimits(size=50)
    with speaking("zh"):
        assert str(project.site.log[0].text) == "始测日期设为 2017-01-01。"
    project = project.acknowledged([alarm], "Duty engineer", "inspected")
    episode = project.with_overview(check(project.site, project.checks)).episodes[-1]
    assert (episode.rule, episode.handling, episode.signatures[0].note) == (Rule.DEPARTURE, "acknowledged", "inspected")


def test_an_acknowledged_alarm_of_format_1_keeps_its_note():
    time = {"datetime": "2024-05-01T00:00:00"}
    alarm = {"point_id": "P", "label": "P", "time": time, "value": 31.0, "unit": "mm", "reasons": []}
    text = json.dumps(
        {"Alarm": alarm | {"acknowledged": {"datetime": "2024-05-02T08:00:00"}, "note": "已复测"}}
    ).encode()
    episode = codec.decode(len(text).to_bytes(8, "little") + text, print, 1)
    (signature,) = episode.signatures
    assert (episode.handling, signature.time, signature.note) == ("acknowledged", datetime(2024, 5, 2, 8), "已复测")


def test_a_message_is_stored_by_its_id_with_typed_values_and_follows_a_rewording(monkeypatch):
    message = msg("{value} has reached the limit of {limit}.", value=Amount(31.256, "mm"), limit=date(2024, 5, 1))
    data = codec.encode(message, print)
    assert b"has reached" not in data
    monkeypatch.setitem(messages.wording_by_id(), "reached-limit", "{value} is past {limit}.")
    assert codec.decode(data, print) == replace(message, template="{value} is past {limit}.")


def test_format_1_keeps_its_runs_settings_and_says_how_its_networks_were_made(tmp_path):
    project = ProjectFile(stored(1, tmp_path)).load()
    (run,) = project.runs
    assert (run.recipe.lstm.units2, run.recipe.bp.batch, run.recipe.as_published) == (200, 20, False)
    assert project.recipe == Recipe().changed(
        {name: getattr(run.recipe, name) for name in ("models", "swarm")} | OWN_BP
    )
    table = metric_table(run.results, Mode.LONG_RANGE)
    assert "Structural + MPSO-BP" in table.cells("model") and any(table.cells("base"))
