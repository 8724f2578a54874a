import ast
import re
from pathlib import Path

from babel.messages.pofile import read_po

from crestline.i18n import CATALOGUE, msg, speaking, tr

ROOT = Path(__file__).parents[2]


def templates():
    found = {}
    for path in sorted([*(ROOT / "engine").rglob("*.py"), *(ROOT / "gui").rglob("*.py")]):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            marked = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "msg", "N_")
            if marked and isinstance(node.args[0], ast.Constant):
                found[node.args[0].value] = path.name
    return found


def translations():
    with CATALOGUE.open("rb") as file:
        return {entry.id: entry.string for entry in read_po(file) if entry.id and entry.string}


def test_every_text_is_translated_and_no_translation_is_left_over():
    assert set(templates()) == set(translations())


def test_translations_keep_their_placeholders():
    for english, chinese in translations().items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", chinese)), english


def test_a_stored_message_speaks_its_readers_language():
    message = msg("Kind of site: {kind}.", kind=msg("Dam"))
    with speaking("zh"):
        assert str(message) == "工程类型：大坝。"
    assert str(message) == "Kind of site: Dam."


def test_users_text_is_neither_translated_nor_expanded():
    with speaking("zh"):
        assert tr("Group {name}", name="Dam {name} {0.__class__}") == "分组 Dam {name} {0.__class__}"
