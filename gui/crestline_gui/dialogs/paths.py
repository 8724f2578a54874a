"""File dialogs that start where the last one ended."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from crestline.files import safe_name
from crestline.i18n import tr
from crestline.importing.readers.folders import SUFFIXES
from crestline.project.store import SUFFIX
from crestline_gui.appearance import preferences
from crestline_gui.dialogs.messages import confirm

PICTURES = (".png", ".jpg", ".jpeg", ".bmp")
_DATA = " ".join(f"*{suffix}" for suffix in SUFFIXES)


def _start() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(preferences().value("folder", documents))


def _remember(folder: Path) -> None:
    preferences().setValue("folder", str(folder))


def to_open(parent: QWidget, projects: bool) -> list[Path]:
    kinds = f"{tr('Workbooks and projects')} ({_DATA} *{SUFFIX})" if projects else f"{tr('Workbooks')} ({_DATA})"
    names, _ = QFileDialog.getOpenFileNames(parent, tr("Open"), _start(), f"{kinds};;{tr('All files')} (*)")
    if names:
        _remember(Path(names[0]).parent)
    return [Path(name) for name in names]


def file_to_open(parent: QWidget, kind: str, suffixes: Sequence[str]) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    names, _ = QFileDialog.getOpenFileNames(parent, tr("Open"), _start(), f"{kind} ({patterns})")
    return Path(names[0]) if names else None


def dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def folder(parent: QWidget) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, tr("Choose a folder"), _start())
    if name:
        _remember(Path(name))
    return Path(name) if name else None


def to_save(parent: QWidget, name: str, suffix: str, kind: str) -> Path | None:
    suggested = str(Path(_start(), safe_name(name) + suffix))
    chosen, _ = QFileDialog.getSaveFileName(parent, tr("Save as"), suggested, f"{kind} (*{suffix})")
    if not chosen:
        return None
    path = Path(chosen if chosen.lower().endswith(suffix) else chosen + suffix)
    replaces_unasked = path != Path(chosen) and path.exists()  # the dialog asked only about the name as typed
    if replaces_unasked and not confirm(parent, tr("Replace {name}?", name=path.name), tr("Replace")):
        return None
    _remember(path.parent)
    return path
