"""What goes into a product and what stays out. Used by crestline.spec, inside the build's own Python."""

import re
import subprocess
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: place in the product, source file, kind

UNUSED_MODULES = [
    "pandas",  # only Python users ask for frames
    *("sklearn", "optuna", "dask", "distributed"),
    *(
        f"scipy.{part}"
        for part in ("fft", "integrate", "interpolate", "io", "ndimage", "optimize", "signal", "spatial", "stats")
    ),
    *("tkinter", "readline", "setuptools", "pkg_resources", "pip", "networkx", "jinja2", "fsspec"),
    *("torch._dynamo", "torch._inductor", "torch.onnx", "torch.utils.tensorboard"),
    *("lxml.html", "lxml.isoschematron", "lxml.objectify", "pydoc_data", "pyqtgraph.examples"),
    *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "PIL._avif", "PIL._imagingft", "pyqtgraph.opengl"),
]
# Matplotlib picks these by a file's suffix, which PyInstaller cannot see.
HIDDEN_MODULES = [f"matplotlib.backends.backend_{name}" for name in ("agg", "svg", "pdf")]
HIDDEN_MODULES += ["crestline_gui.self_test"]  # which `self-test` imports by name
# The table of models imports them by name.
_ENGINE = Path(__file__).parents[1] / "engine"
HIDDEN_MODULES += [
    ".".join(path.relative_to(_ENGINE).with_suffix("").parts) for path in _ENGINE.glob("crestline/models/**/[!_]*.py")
]

_UNUSED_FILES = re.compile(
    r"""
      babel/locale-data/(?!(root|en|en_US|zh|zh_CN|zh_Hans|zh_Hans_CN)\.dat$)
    | matplotlib/mpl-data/(sample_data|images|fonts/afm)/
    | matplotlib/mpl-data/fonts/ttf/DejaVu(Serif|SansMono)
    | PySide6/(Qt/)?translations/(?!qt(base)?_(en|zh_CN)\.qm$)
    | PySide6/(Qt/)?plugins/(egldeviceintegrations|generic|networkinformation|tls)/
    | PySide6/.*(opengl32sw|qeglfs|EglFS|qvnc|qlinuxfb|qminimalegl|qvkkhr|qgtk3)
    | PySide6/.*([vV]irtual[kK]eyboard|Qt6Qml|Qt6Quick|q(pdf|icns|tga|wbmp))
    | (api-ms-win-.*|ucrtbase\.dll)$  # part of Windows 10 and later
    """,
    re.VERBOSE,
)
_WITH_SYMBOLS = ("torch", "fontTools", "kiwisolver", "lightgbm", "lxml", "matplotlib", "pydantic_core")
_VISUAL_C = re.compile(r"(msvcp|vcruntime|vcomp|concrt)140(_\w+)?\.dll", re.IGNORECASE)


def used(place: str) -> bool:
    return not _UNUSED_FILES.match(place.replace("\\", "/"))


def strip_symbols(libraries: Path) -> None:
    """Linux only. NumPy, SciPy and Pillow are left alone: their libraries were patched in a way that strip breaks."""
    patterns = ["libpython*", "python3*/**/*.so", *(f"{name}/**/*.so" for name in _WITH_SYMBOLS)]
    subprocess.run(["strip", *(file for pattern in patterns for file in libraries.glob(pattern))], check=True)


def _file_version(path: str) -> tuple[int, int]:
    import pefile

    with pefile.PE(path) as library:
        return library.VS_FIXEDFILEINFO[0].FileVersionMS, library.VS_FIXEDFILEINFO[0].FileVersionLS


def one_visual_c(binaries: list[Entry]) -> list[Entry]:
    """Keep the newest copy of each Visual C++ library, at the top.

    Windows loads one copy of a name, and PyTorch must not be given the older one that Qt brings.
    """
    copies = [entry for entry in binaries if _VISUAL_C.fullmatch(Path(entry[0]).name)]
    newest = {
        Path(place).name.lower(): source for place, source, _ in sorted(copies, key=lambda e: _file_version(e[1]))
    }
    return [entry for entry in binaries if entry not in copies] + [(*copy, "BINARY") for copy in newest.items()]
