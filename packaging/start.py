"""The script from which both programs are frozen. The program's name decides which one starts."""

import ctypes
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.platform == "linux":
        # A viewer opened on a report must load the system's libraries, not ours. Workers find ours again.
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    if Path(sys.executable).stem.lower() == "crestline":
        from crestline.cli import main
    else:
        from crestline_gui.app import main

        if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
            # Qt aborts on asking Wine 8 for the desktop's colours.
            from PySide6.QtGui import QGuiApplication

            QGuiApplication.setDesktopSettingsAware(False)
    main()
