"""The job that opens monitoring files."""

from collections.abc import Sequence
from pathlib import Path

from crestline.i18n import msg
from crestline.importing.result import Imported
from crestline.jobs import QUIET, Job
from crestline.settings.mapping import Mapping

_UNCORRECTED = Mapping()


def open_files(paths: Sequence[Path], mapping: Mapping = _UNCORRECTED, job: Job = QUIET) -> Imported:
    """Read files and folders as one site. Raises `Ambiguous` where only the user can say what a cell means."""
    job.tell(0.0, msg("Reading the files"))
    imported = job.call(_read, [Path(path).absolute() for path in paths], mapping)
    job.tell(1.0, msg("Reading the files"))
    return imported


def _read(paths: list[Path], mapping: Mapping) -> Imported:
    from crestline.importing.reading import read_site

    return read_site(paths, mapping)
