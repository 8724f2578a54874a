"""Taking in a user's template. One that could run code, or fetch anything when opened, is refused."""

import io
import re
import zipfile
from pathlib import Path

from crestline.errors import CrestlineError
from crestline.files import check_suffix
from crestline.i18n import msg
from crestline.reports.document import Template

SUFFIXES = (".docx", ".xlsx")
LARGEST = 20  # MB
LARGEST_UNPACKED = 200  # MB
_ACTIVE_PART = re.compile(r"vba|activex|embeddings/.*\.bin$|macrosheet|externallink|connections\.xml", re.IGNORECASE)
_ACTIVE_LINK = re.compile(rb'relationships/(?:oleObject|aFChunk|frame|subDocument|control)"')
_ACTIVE_FIELD = re.compile(r"\b(?:DDE|DDEAUTO|INCLUDETEXT|INCLUDEPICTURE|LINK|IMPORT|MACROBUTTON|DATABASE)\b", re.I)
_FIELD_CODE = re.compile(r'<w:instrText[^>]*>([^<]*)|w:instr="([^"]*)|<w:fldChar')


def template_at(path: Path) -> Template:
    check_suffix(path, SUFFIXES)
    try:
        with path.open("rb") as file:
            return Template(path.name, file.read(LARGEST * 2**20 + 1))
    except OSError as error:
        raise CrestlineError(msg("Cannot read {name}: {cause}.", name=path.name, cause=error.strerror)) from None


def unreadable(template: Template) -> CrestlineError:
    text = msg("{name} cannot be read as a template. Save it again from Word or Excel.", name=template.name)
    return CrestlineError(text)


def checked(template: Template) -> io.BytesIO:
    """Its content, if that is safe to open."""
    too_large = msg("The template {name} is larger than {most} MB.", name=template.name, most=LARGEST)
    if len(template.content) > LARGEST * 2**20:
        raise CrestlineError(too_large)
    try:
        with zipfile.ZipFile(io.BytesIO(template.content)) as package:
            if sum(part.file_size for part in package.infolist()) > LARGEST_UNPACKED * 2**20:
                raise CrestlineError(too_large)
            active = [name for name in package.namelist() if _is_active(name, package)]
    except (zipfile.BadZipFile, NotImplementedError, RuntimeError):  # the last for one that has a password
        raise unreadable(template) from None
    if active:
        text = msg(
            "The template {name} has a macro, an embedded object or a link to another file, in {part}. Remove it.",
            name=template.name,
            part=active[0],
        )
        raise CrestlineError(text)
    return io.BytesIO(template.content)


def _is_active(name: str, package: zipfile.ZipFile) -> bool:
    if name.endswith(".rels"):
        return bool(_ACTIVE_LINK.search(package.read(name)))
    if name.startswith("word/") and name.endswith(".xml"):
        # Word splits a field's code over runs at will.
        pieces = _FIELD_CODE.findall(package.read(name).decode(errors="replace"))
        if _ACTIVE_FIELD.search("".join(in_run or f" {whole} " for in_run, whole in pieces)):
            return True
    return bool(_ACTIVE_PART.search(name))
