"""Start-up, in the order that a frozen, windowed build needs."""

import multiprocessing
import os
import sys
from pathlib import Path


def main() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    multiprocessing.freeze_support()
    from crestline_gui.launch import launch  # not at the top: every worker process imports this module

    sys.exit(launch(sys.argv[1:]))
