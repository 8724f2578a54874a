"""The set-up script and what decides the products' contents. The builds themselves end in their own self-test."""

import ast
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="concerns Linux alone")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module


def test_the_script_starts_on_the_standard_library_alone(tmp_path):
    command = [sys.executable, "-S", "-E", ROOT / "packaging" / "make.py", "--help"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert {"demo", "test", "linux", "windows"} <= set(shown.split())


def test_a_set_up_is_reused_until_its_recipe_changes_and_a_failed_one_never(script, tmp_path, monkeypatch):
    environment, installs = script("environment"), []

    def run(program, *arguments):
        if "pip" in arguments:
            installs.append(arguments[-1])
            if arguments[-1] == "broken":
                raise subprocess.CalledProcessError(1, "pip")
        else:
            (tmp_path / "bin").mkdir(exist_ok=True)
            (tmp_path / "bin" / "python").touch()

    def prepare(recipe):
        environment.prepare(environment.Program(Path("python")), tmp_path, [recipe], "use", recipe)

    monkeypatch.setattr(environment.Program, "run", run)
    for recipe in ("first", "first", "second"):
        prepare(recipe)
    with pytest.raises(subprocess.CalledProcessError):
        prepare("broken")
    prepare("second")
    assert installs == ["first", "second", "broken", "second"]


def test_one_failed_check_fails_the_test_command_and_the_others_still_run(script, monkeypatch):
    make, ran = script("make"), []

    class Python:
        def run(self, *arguments):
            ran.append(arguments[1])
            if "mypy" in arguments:
                raise subprocess.CalledProcessError(1, "mypy")

    monkeypatch.setattr(make.system, "need_libraries", lambda _: None)
    monkeypatch.setattr(make, "checkout_python", lambda _: Python())
    with pytest.raises(SystemExit, match=r"^Failed: mypy$"):
        make.test()
    assert ran[-1] == "pytest"


@linux_only
def test_only_the_missing_libraries_are_named_to_an_ordinary_user(script, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match=r"(?s)lacks libabsent\.so\.9\..*recommends libabsent9$"):
        script("system").need_libraries({"libc.so.6": "libc6", "libabsent.so.9": "libabsent9"})


def test_the_programs_import_nothing_that_the_products_leave_out(script):
    left_out = tuple(f"{name}." for name in script("contents").UNUSED_MODULES)
    found = set()
    for file in [*ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                found |= {file.name for name in node.names if f"{package}{name.name}.".startswith(left_out)}
    # The cluster needs its extra, the demos ship ready made, and only Python users ask for frames.
    assert found <= {"cluster.py", "synthetic.py", "frames.py"}
    assert {"cluster.py", "frames.py"} <= found


@pytest.mark.parametrize(
    ("place", "kept"),
    [
        ("PySide6/Qt/translations/qtbase_zh_CN.qm", True),
        ("PySide6\\translations\\qtbase_de.qm", False),
        ("PySide6\\plugins\\platforms\\qwindows.dll", True),
        ("PySide6/Qt/plugins/platformthemes/libqgtk3.so", False),
        ("babel/locale-data/zh_Hans_CN.dat", True),
        ("babel/locale-data/fr.dat", False),
        ("crestline_resources/locale/zh_CN/reports.po", True),
        ("ucrtbase.dll", False),
    ],
)
def test_trimming_keeps_both_languages_and_the_screen_driver(script, place, kept):
    assert script("contents").used(place) is kept


def test_only_the_newest_visual_c_library_is_kept(script, monkeypatch):
    contents = script("contents")
    monkeypatch.setattr(contents, "_file_version", {"qt": (14, 29), "python": (14, 44)}.get)
    other = ("numpy.libs/msvcp140-a4c2.dll", "numpy", "BINARY")
    given = [("MSVCP140.dll", "python", "BINARY"), ("PySide6/msvcp140.dll", "qt", "BINARY"), other]
    assert contents.one_visual_c(given) == [other, ("msvcp140.dll", "python", "BINARY")]


def test_the_uninstaller_names_each_file_and_removes_folders_last(script, tmp_path):
    (tmp_path / "lib" / "sub").mkdir(parents=True)
    (tmp_path / "lib" / "sub" / "$a.dll").touch()
    assert script("products").removal_script(tmp_path).splitlines() == [
        r'Delete "$INSTDIR\lib\sub\$$a.dll"',
        r'RMDir "$INSTDIR\lib\sub"',
        r'RMDir "$INSTDIR\lib"',
    ]


@linux_only
def test_the_menu_entry_comes_and_goes_for_a_folder_with_an_awkward_name(tmp_path):
    folder, home = tmp_path / "大坝 监测 $5", tmp_path / "home"
    shutil.copytree(ROOT / "packaging" / "linux", folder)
    (icon := folder / "_internal" / "crestline_resources" / "icon.png").parent.mkdir(parents=True)
    icon.touch()
    variables = {"HOME": str(home), "PATH": os.environ["PATH"]}
    entry, link = home / ".local/share/applications/crestline.desktop", home / ".local/bin/crestline"

    subprocess.run(["sh", folder / "install.sh"], env=variables, check=True)
    commands = [line for line in entry.read_text(encoding="utf-8").splitlines() if line.startswith("Exec=")]
    assert commands == [rf'Exec="{tmp_path}/大坝 监测 \\$5/crestline-gui" %F']
    assert link.readlink() == folder / "crestline"

    subprocess.run(["sh", folder / "install.sh", "--remove"], env=variables, check=True)
    assert not entry.exists() and not link.is_symlink() and icon.exists()
