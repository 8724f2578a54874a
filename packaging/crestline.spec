# One folder with both programs, which share their libraries. Run by `python packaging/make.py linux|windows`.
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)

import contents
import notices
import torch
from environment import HERE, ROOT, SOURCES
from PIL import Image

if torch.version.cuda or torch.version.hip:
    sys.exit(f"{sys.prefix} holds a GPU build of PyTorch. Delete that folder, and see PyTorch in docs/installing.md.")

RESOURCES = ROOT / "resources" / "crestline_resources"
ICON = Path(workpath, "crestline.ico")
Image.open(RESOURCES / "icon.png").save(ICON)
WINDOWS = sys.platform == "win32"
FOLDER = Path(DISTPATH, "crestline")

found = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(source) for source in SOURCES],
    datas=[
        (str(file), str(file.parent.relative_to(RESOURCES.parent)))
        for file in RESOURCES.rglob("*")
        if file.is_file() and file.suffix not in (".py", ".pyc")
    ],
    hiddenimports=contents.HIDDEN_MODULES,
    excludes=contents.UNUSED_MODULES,
    hookspath=[str(HERE / "hooks")],
    hooksconfig={"matplotlib": {"backends": "Agg"}},
    # Their templates are found through paths such as parts/../templates, so the folders must exist.
    module_collection_mode={"docx": "pyz+py", "pptx": "pyz+py"},
)
binaries = contents.one_visual_c([entry for entry in found.binaries if contents.used(entry[0])])
datas = [entry for entry in found.datas if contents.used(entry[1] if entry[2] == "SYMLINK" else entry[0])]
modules = PYZ(found.pure)
# Without this start-up hook, Matplotlib keeps its list of fonts, and does not scan them anew in every worker.
scripts = [script for script in found.scripts if script[0] != "pyi_rth_mplconfig"]
programs = [
    EXE(
        modules,
        scripts,
        name=name,
        console=name == "crestline",
        icon=str(ICON) if WINDOWS else None,
        exclude_binaries=True,
        upx=False,
    )
    for name in (["crestline", "crestline-gui"] if WINDOWS else ["crestline"])
]
COLLECT(*programs, binaries, datas, name=FOLDER.name, upx=False)
if not WINDOWS:
    # Linux has no windowed kind of program, so one file serves under both names.
    (FOLDER / "crestline-gui").hardlink_to(FOLDER / "crestline")
    contents.strip_symbols(FOLDER / "_internal")
notices.write(FOLDER / "licences", {Path(entry[1]) for entry in [*found.pure, *binaries, *datas]})
