"""Virtual environments, made on first use and kept until what they were made from changes."""

import os
import runpy
import subprocess
import sys
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
# Outside the checkout: a Wine prefix links to the whole disk, and PyTorch's deep folders need a short path on Windows.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "crestline-build"
MANIFEST = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
SETTINGS = tomllib.loads(MANIFEST)
LOCK = "packaging/lock.txt"  # the version of everything in a product
VERSION: str = runpy.run_path(str(ROOT / SETTINGS["tool"]["hatch"]["version"]["path"]))["__version__"]
SOURCES = [(ROOT / package).parent for package in SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]


@dataclass(frozen=True)
class Program:
    """An executable, with the launcher (Wine) and the environment variables that it needs."""

    path: Path
    launcher: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)

    def run(self, *arguments: str | Path) -> None:
        command = [*self.launcher, str(self.path), *map(str, arguments)]
        relay = subprocess.PIPE if self.launcher else None  # under Wine, Python cannot start with a file as its output
        with subprocess.Popen(
            command,
            cwd=ROOT,
            env=os.environ | self.variables,
            stdin=subprocess.DEVNULL,
            stdout=relay,
            stderr=relay and subprocess.STDOUT,
        ) as process:
            for line in process.stdout or ():
                print(line.decode(errors="replace").rstrip(), flush=True)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)


THIS_PYTHON = Program(Path(sys.executable))


def prepare(base: Program, folder: Path, requirements: list[str], purpose: str, recipe: str) -> Program:
    """The Python of `folder`. It counts as ready only once pip has finished, so a broken set-up is tried again."""
    python = replace(base, path=folder / ("Scripts/python.exe" if base.path.suffix.lower() == ".exe" else "bin/python"))
    stamp, wanted = folder / f"ready-for-{purpose}", f"{folder}\n{recipe}".encode()
    if not (python.path.exists() and stamp.exists() and stamp.read_bytes() == wanted):
        print(f"Setting up {folder}. This takes a few minutes, once.", flush=True)
        stamp.unlink(missing_ok=True)
        base.run("-m", "venv", folder)
        python.run("-m", "pip", "install", "--no-compile", *requirements)
        _link_sources(folder)
        stamp.write_bytes(wanted)
    return python


def _link_sources(folder: Path) -> None:
    """Python 3.11 reads an editable install's paths in the system's code page, which garbles a Chinese folder name."""
    for pattern in ("Lib/site-packages", "lib/python*/site-packages"):
        for link in folder.glob(f"{pattern}/*crestline.pth"):
            link.write_text(
                "".join(os.path.relpath(source, link.parent) + "\n" for source in SOURCES), encoding="ascii"
            )


def checkout_python(extra: str = "") -> Program:
    return prepare(THIS_PYTHON, ROOT / ".venv", ["-e", f".[{extra}]" if extra else "."], extra or "use", MANIFEST)


def build_python(base: Program, product: str) -> Program:
    """Holds the run-time libraries and PyInstaller alone, so that no test tool can slip into a product."""
    project = SETTINGS["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["build"]
    locked = ["--constraint", LOCK, *requirements]
    return prepare(
        base, CACHE / product / "venv", locked, "build", "\n".join([*requirements, (ROOT / LOCK).read_text()])
    )
