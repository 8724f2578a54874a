"""An import as far as it gets, for the user to review. A refusal is part of the result, and the sheets still show."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing.grid import Codes
from crestline.importing.ledger import origins_by_source
from crestline.importing.readers.files import raw_page, read_pages
from crestline.importing.readers.page import Page, Pages
from crestline.importing.reading import load, nothing_read, understand
from crestline.importing.result import Ambiguous, Imported, SheetView, Use
from crestline.settings.mapping import Mapping
from crestline.settings.marking import Marking
from crestline.site import Role, Source

MOST_QUESTIONS = 6


@dataclass(frozen=True, eq=False)
class Loaded:
    saved: Pages
    options: tuple[object, ...]  # the part of the mapping on which the cells depend
    refusal: CrestlineError | None


@dataclass(frozen=True, eq=False)
class Preview:
    mapping: Mapping
    loaded: Loaded
    sheets: tuple[SheetView, ...]
    refusal: CrestlineError | None
    imported: Imported | None = None  # None while it is refused
    markings: dict[Source, tuple[Marking, ...]] = field(default_factory=dict)  # as given, or else as guessed
    uses: dict[Source, Codes] = field(default_factory=dict)  # the `Use` of each reading


def options_of(mapping: Mapping) -> tuple[object, ...]:
    return mapping.encoding, mapping.separator, mapping.decimal_comma


def load_leniently(paths: Sequence[Path], mapping: Mapping) -> Loaded:
    """Raises only if the file at fault cannot even be shown."""
    refusals: list[CrestlineError] = []

    def read_or_show(path: Path, name: str, mapping: Mapping) -> list[Page]:
        try:
            return list(read_pages(path, name, mapping))
        except CrestlineError as error:
            page = raw_page(path, name, mapping)
            if page is None:
                raise
            refusals.append(error)
            return [page]

    saved = load(paths, mapping, read_or_show, count_by_file=True)
    return Loaded(saved, options_of(mapping), refusals[0] if refusals else None)


def preview_of(loaded: Loaded, mapping: Mapping) -> Preview:
    if loaded.refusal:
        return Preview(mapping, loaded, _unread(loaded.saved), loaded.refusal)
    try:
        imported = understand(loaded.saved, mapping)
    except CrestlineError as refusal:
        return Preview(mapping, loaded, _unread(loaded.saved), refusal, markings=_guessed(loaded, mapping, refusal))
    if cause := nothing_read(loaded.saved, imported):
        return Preview(mapping, loaded, imported.sheets, CrestlineError(cause), markings=imported.markings)
    return Preview(mapping, loaded, imported.sheets, None, imported, imported.markings, _uses(imported))


def _unread(saved: Pages) -> tuple[SheetView, ...]:
    return tuple(
        SheetView(page.source, msg("Not read"), page.grid, np.zeros_like(page.grid.kinds)) for page in saved.pages
    )


def _guessed(loaded: Loaded, mapping: Mapping, refusal: CrestlineError) -> dict[Source, tuple[Marking, ...]]:
    """Where the tables are does not depend on the answer to a question, so any answer will do to find them."""
    with suppress(CrestlineError):
        for _ in range(MOST_QUESTIONS):
            if not isinstance(refusal, Ambiguous):
                break
            mapping = mapping.changed({refusal.setting: refusal.choices[-1][0]})
            try:
                return understand(loaded.saved, mapping).markings
            except Ambiguous as further:
                refusal = further
    return {}


def _uses(imported: Imported) -> dict[Source, Codes]:
    by_use = defaultdict(list)
    for series in imported.site.loads:
        by_use[Use.OTHER if series.role == Role.OTHER else Use.LOAD].append(series)
    uses = {sheet.source: np.full(sheet.shape, Use.POINT, np.uint8) for sheet in imported.sheets}
    for use, loads in by_use.items():
        for source, all_origins in origins_by_source(loads).items():
            for origins in all_origins:
                uses[source][origins.row, origins.column] = use
    return uses
