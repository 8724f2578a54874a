"""The jobs that open monitoring files."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from crestline.i18n import msg
from crestline.importing.result import Imported
from crestline.jobs import QUIET, Job
from crestline.settings.mapping import Mapping

if TYPE_CHECKING:
    from crestline.importing.preview import Preview

_UNCORRECTED = Mapping()


def open_files(paths: Sequence[Path], mapping: Mapping = _UNCORRECTED, job: Job = QUIET) -> Imported:
    """Read files and folders as one site. Raises `Ambiguous` where only the user can say what a cell means."""
    job.tell(0.0, msg("Reading the files"))
    imported = job.local.call(_read, [Path(path).absolute() for path in paths], mapping)
    job.tell(1.0, msg("Reading the files"))
    return imported


def _read(paths: list[Path], mapping: Mapping) -> Imported:
    from crestline.importing.reading import read_site

    return read_site(paths, mapping)


def preview_files(
    paths: Sequence[Path], mapping: Mapping, earlier: "Preview | None" = None, job: Job = QUIET
) -> "Preview":
    """How the files read with this mapping, or why they are refused. An earlier preview saves opening them again."""
    from crestline.importing.preview import load_leniently, options_of, preview_of

    job.tell(0.0, msg("Reading the files"))
    if earlier and earlier.loaded.options == options_of(mapping):
        return preview_of(earlier.loaded, mapping)
    return preview_of(job.call(load_leniently, [Path(path).absolute() for path in paths], mapping), mapping)
