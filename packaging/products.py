"""The Linux archive and the Windows installer. Each passes its self-test before it is packed."""

import os
import platform
import shutil
import sys
import tarfile
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import system
import wine
from environment import CACHE, HERE, ROOT, THIS_PYTHON, VERSION, Program, build_python

DIST = ROOT / "dist"


def _freeze(base: Program, product: str) -> Path:
    python, folder = build_python(base, product), DIST / product / "crestline"
    work = CACHE / product / "work"
    shutil.rmtree(work, ignore_errors=True)
    python.run(
        *("-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"),
        *("--distpath", folder.parent, "--workpath", work, HERE / "crestline.spec"),
    )
    # Without the build's search path, which could hide a library that was left out.
    replace(base, path=folder / f"crestline{python.path.suffix}", variables=base.variables | {"WINEPATH": ""}).run(
        "self-test"
    )
    return folder


def _announce(product: Path, folder: Path) -> None:
    unpacked = sum({file.st_ino: file.st_size for file in map(Path.lstat, folder.rglob("*"))}.values())
    print(f"Built {product}: {product.stat().st_size / 1e6:.0f} MB, {unpacked / 1e6:.0f} MB unpacked.")


def _for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member


def linux(quick: bool) -> None:
    if platform.system() != "Linux":
        sys.exit("The Linux archive is built on Linux.")
    system.need_libraries(system.ALWAYS | system.ON_SCREEN)
    system.need_programs({"objdump": "binutils"})
    folder = _freeze(THIS_PYTHON, "linux")
    shutil.copytree(HERE / "linux", folder, dirs_exist_ok=True)
    product = DIST / f"crestline-{VERSION}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(product, "w:gz", compresslevel=1 if quick else 6) as archive:
        archive.add(folder, f"crestline-{VERSION}", filter=_for_anyone)
    _announce(product, folder)


def removal_script(folder: Path) -> str:
    """NSIS lines that remove what was installed and nothing else: each file by name, a folder only when empty."""
    lines = []
    for path in sorted(folder.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(folder).parts).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def _makensis() -> Program:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    found = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if not found:
        sys.exit(
            "The installer is made with NSIS 3. Install it and run this command again:\n    winget install NSIS.NSIS"
        )
    return Program(Path(found))


def windows(quick: bool) -> None:
    with nullcontext(THIS_PYTHON) if platform.system() == "Windows" else wine.windows_python() as base:
        makensis = _makensis()
        folder = _freeze(base, "windows")
    work, product = CACHE / "windows" / "work" / "crestline", DIST / f"crestline-{VERSION}-windows-setup.exe"
    (work / "remove.nsh").write_text(removal_script(folder), encoding="utf-8-sig")
    values = {
        "VERSION": VERSION,
        "FILES": folder / "*",
        "ICON": work / "crestline.ico",
        "REMOVAL": work / "remove.nsh",
        "OUTPUT": product,
        "COMPRESSOR": "zlib" if quick else "lzma",
    }
    makensis.run("-V2", "-INPUTCHARSET", "UTF8", *(f"-D{k}={v}" for k, v in values.items()), HERE / "installer.nsi")
    _announce(product, folder)
