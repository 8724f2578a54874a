import re

from babel.messages.pofile import read_po

from crestline.i18n import CATALOGUE, msg, speaking, tr
from crestline.project.schema.messages import wording_by_id
from engine import texts


def translations():
    with CATALOGUE.open("rb") as file:
        return {entry.id: entry.string for entry in read_po(file) if entry.id and entry.string}


def test_every_text_is_translated_and_no_translation_is_left_over():
    assert texts.in_source() | set(wording_by_id().values()) == set(translations())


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
        assert tr("Group {name}", name="Dam {name} {0.__class__}") == "监测项目 Dam {name} {0.__class__}"
