"""Which files are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from crestline.errors import CrestlineError
from crestline.i18n import msg

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".et", ".ods", ".xml", ".csv", ".tsv", ".txt", ".dat")
XML_WORKBOOK = "urn:schemas-microsoft-com:office:spreadsheet"  # the namespace of Excel 2003 XML
OPENING = 4096  # bytes or characters, within which a file shows its format

# What office programs and file managers leave behind. Nobody expects these to be read.
_CLUTTER_PREFIXES = ("~$", ".")
_CLUTTER_NAMES = ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx")


@dataclass(frozen=True)
class Listing:
    files: dict[Path, str]  # each once, with its name; where names collide, with the folders that tell them apart
    passed_over: tuple[str, ...] = ()  # the other files of the folders


def list_files(paths: Sequence[Path]) -> Listing:
    files: list[Path] = []
    others: dict[Path, str] = {}
    several_folders = sum(path.is_dir() for path in paths) > 1
    for path in paths:
        if not path.is_dir():
            files.append(path.resolve())
            continue
        contents = sorted(file for file in path.rglob("*") if file.is_file() and not _is_clutter(file.name))
        wanted = [file.resolve() for file in contents if _is_readable(file)]
        if not wanted:
            raise CrestlineError(msg("The folder {folder} holds no workbook or text table.", folder=path))
        files += wanted
        for file in contents:
            within = file.relative_to(path)
            if not any(map(_is_clutter, within.parts)):
                name = path.resolve().name / within if several_folders else within
                others.setdefault(file.resolve(), name.as_posix())
    if not files:
        raise CrestlineError(msg("No file was given."))
    names = _names(list(dict.fromkeys(files)))
    return Listing(names, tuple(name for file, name in others.items() if file not in names))


def _names(files: list[Path]) -> dict[Path, str]:
    depth = 1
    while len({file.parts[-depth:] for file in files}) < len(files):
        depth += 1
    return {file: "/".join(file.parts[-depth:]) for file in files}


def _is_clutter(name: str) -> bool:
    return name.startswith(_CLUTTER_PREFIXES) or name.lower() in _CLUTTER_NAMES


def _is_readable(file: Path) -> bool:
    """Most XML files are settings of some program, which must not stop their folder from opening."""
    if file.suffix.lower() != ".xml":
        return file.suffix.lower() in SUFFIXES
    try:
        with file.open("rb") as stream:
            opening = stream.read(OPENING)
    except OSError:
        return False
    return XML_WORKBOOK.encode() in opening.replace(b"\0", b"")  # UTF-16 has a zero beside each letter
