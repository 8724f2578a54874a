"""A Windows Python on Linux: conda-forge's CPython under Wine."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import system
from environment import CACHE, Program

HOME = CACHE / "windows"
PYTHON, PREFIX = HOME / "python", HOME / "wine"
_WINE = Program(
    Path("wine"),
    variables={
        "WINEPREFIX": str(PREFIX),
        "WINEARCH": "win64",
        "WINEDEBUG": "-all",
        # No offers to download Mono and Gecko, and no entries in the builder's own menu.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        "WINEPATH": f"Z:{PYTHON};Z:{PYTHON / 'Library' / 'bin'}".replace("/", "\\"),
        "LC_ALL": "C.UTF-8",
        "KMP_AFFINITY": "disabled",  # PyTorch's OpenMP otherwise asks for NUMA details that Wine 8 cannot give
    },
)


def _settle() -> None:
    replace(_WINE, path=Path("wineserver")).run("--wait")


def _set_up() -> None:
    if not shutil.which("micromamba"):
        sys.exit("Building for Windows on Linux needs micromamba, to fetch a Windows Python from conda-forge.")
    Program(Path("micromamba")).run(
        *("create", "--yes", "--root-prefix", HOME / "mamba", "--prefix", PYTHON, "--platform", "win-64"),
        *("--override-channels", "--channel", "conda-forge", "python=3.11"),
    )
    # Conda also makes lib/ beside Lib/, which Windows programs cannot tell apart.
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)
    _WINE.run("wineboot", "--init")
    _WINE.run("winecfg", "-v", "win10")
    _settle()
    libraries = PREFIX / "drive_c" / "windows" / "system32"
    # Libraries written in Rust draw random numbers through a DLL that Wine 8 lacks: forward that one call.
    if not (missing := libraries / "bcryptprimitives.dll").exists():
        (exports := HOME / "exports.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        Program(Path("ld")).run("-m", "i386pep", "--shared", "--entry", "0", exports, "-o", missing)
    # Wine's own C runtime lacks the complex functions that NumPy and SciPy call.
    shutil.copy(PYTHON / "ucrtbase.dll", libraries)
    _WINE.run("reg", "add", r"HKCU\Software\Wine\DllOverrides", "/v", "ucrtbase", "/d", "native,builtin", "/f")


@contextmanager
def windows_python() -> Iterator[Program]:
    system.need_programs({"wine": "wine", "makensis": "nsis", "ld": "binutils"})
    if not (ready := HOME / "ready").exists():
        _set_up()
        ready.touch()
    yield Program(PYTHON / "python.exe", ("wine",), _WINE.variables)
    _settle()
