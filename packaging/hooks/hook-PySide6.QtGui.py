"""Drops unused Qt plug-ins before their own libraries, such as all of GTK, are gathered."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

from contents import used

hiddenimports, _plugins, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in _plugins if used(f"{folder}/{Path(source).name}")]
