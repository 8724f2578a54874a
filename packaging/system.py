"""What the system itself must supply: installed when running as root on Debian or Ubuntu, otherwise named."""

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Callable

# Shared library: its Debian package.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgomp.so.1": "libgomp1",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libxkbcommon.so.0": "libxkbcommon0",
}
ON_SCREEN = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
VISUAL_C = ("msvcp140.dll", "vcomp140.dll")  # which PyTorch and LightGBM need, and Python does not bring


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _need(packages: dict[str, str], present: Callable[[str], object]) -> None:
    if sys.platform == "linux" and (missing := {name: owner for name, owner in packages.items() if not present(name)}):
        install = ["apt-get", "install", "-y", "--no-install-recommends", *missing.values()]
        if os.geteuid() != 0 or not shutil.which("apt-get"):
            sys.exit(
                f"This system lacks {', '.join(missing)}.\n"
                f"Install them and run this command again. On Debian or Ubuntu:\n    sudo {' '.join(install)}"
            )
        subprocess.run(["apt-get", "update"], check=False)  # one dead source need not stop the install
        subprocess.run(install, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, check=True)


def need_libraries(packages: dict[str, str]) -> None:
    if sys.platform == "win32" and not all(map(_loads, VISUAL_C)):
        sys.exit(
            "This system lacks the Microsoft Visual C++ Redistributable (x64).\n"
            "Install it and run this command again:\n    winget install Microsoft.VCRedist.2015+.x64"
        )
    _need(packages, _loads)


def need_programs(packages: dict[str, str]) -> None:
    _need(packages, shutil.which)
