"""Gathers the licence of everything that a product bundles. Used by crestline.spec."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from environment import HERE, ROOT

Notice = tuple[Path, Path]  # place under licences/, source file

_LICENCE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)


def _of_wheels(bundled: set[Path]) -> Iterator[Notice]:
    for wheel in metadata.distributions():
        files = {file: Path(str(file.locate())) for file in wheel.files or ()}
        if bundled.isdisjoint(files.values()) and wheel.name.lower() != "pyinstaller":
            continue
        texts = [file for file in files if _LICENCE.search(str(file)) and file.suffix not in (".py", ".pyc", ".pyi")]
        # A wheel with no licence file names its licence in its metadata.
        texts = texts or [file for file in files if file.name == "METADATA"]
        for number, file in enumerate(texts, 1):
            # Flat names, because PyTorch's own nest past the longest path that Windows allows.
            name = f"{number}-{file.parent.name}-{file.name}" if len(texts) > 1 else file.name
            yield Path(f"{wheel.name}-{wheel.version}", name), files[file]


def _of_python(bundled: set[Path]) -> Iterator[Notice]:
    base = Path(sys.base_prefix)
    for text in [*base.glob("LICENSE*.txt"), *Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt")]:
        yield Path("Python", text.name), text
    for record in base.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if not bundled.isdisjoint(base / file for file in package["files"]):
            for text in Path(package["extracted_package_dir"], "info", "licenses").rglob("*"):
                if text.is_file():
                    yield Path(f"{package['name']}-{package['version']}", text.name), text


def _of_system(bundled: set[Path]) -> Iterator[Notice]:
    libraries = [
        f"*/{path.parent.name}/{path.name}"
        for path in bundled
        if ".so" in path.suffixes and path.is_relative_to("/usr/lib") | path.is_relative_to("/lib")
    ]
    if libraries:
        owners = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True, check=True)
        for package in {line.partition(":")[0] for line in owners.stdout.splitlines()}:
            yield Path("system", f"{package}.txt"), Path("/usr/share/doc", package, "copyright")
        # Debian's notices refer to these for the full texts.
        yield from (
            (Path("system", "common-licenses", t.name), t) for t in Path("/usr/share/common-licenses").iterdir()
        )


def write(folder: Path, bundled: set[Path]) -> None:
    shutil.copytree(HERE / "licences", folder, dirs_exist_ok=True)
    own = [(Path(text.parent.name, text.name), text) for text in ROOT.glob("resources/*/*/LICENSE*")]
    for place, source in [*own, *_of_wheels(bundled), *_of_python(bundled), *_of_system(bundled)]:
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / place)
