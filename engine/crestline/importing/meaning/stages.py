"""The stages of the works, from a column of words beside the readings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crestline.importing import words
from crestline.importing.account import Account
from crestline.importing.grid import TEXT, moment_of
from crestline.importing.layout.headers import Header
from crestline.importing.layout.records import Body
from crestline.importing.result import Fate
from crestline.site import Stage, with_stages


def stage_columns(header: Header, textual: Sequence[int]) -> list[int]:
    return [at for at in textual if any(words.STAGE.fullmatch(words.bare(part)) for part in header.headings[at].parts)]


def stages_in(body: Body, columns: Sequence[int], zone: str) -> tuple[tuple[Stage, ...], Account]:
    """One for each day on which the words change."""
    sheet = body.table.sheet
    stages = []
    account: Account = []
    for column in columns:
        for records in body.groups:
            is_worded = sheet.kinds[records.rows, column] == TEXT
            account.append(sheet.claim_cells(records.rows[is_worded], column, Fate.LABEL))
            for at in np.flatnonzero(is_worded).tolist():
                note = sheet.text(records.rows[at], column)
                if not words.DITTO.fullmatch(note) and note.strip("-/—"):
                    stages.append(Stage(moment_of(records.days[at]).date(), note=note, zone=zone))
    return with_stages((), stages), account


def of_site(by_table: Sequence[tuple[Stage, ...]]) -> tuple[Stage, ...]:
    """They hold for the whole site, unless two sheets say different things of one day."""
    stages = [stage for own in by_table for stage in own]
    differ = len({(stage.day, stage.note) for stage in stages}) > len({stage.day for stage in stages})
    return with_stages((), [stage if differ else replace(stage, zone="") for stage in stages])
