"""The script from which both programs are frozen. The program's name decides which one starts."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if Path(sys.executable).stem.lower() == "crestline":
        from crestline.cli import main
    else:
        from crestline_gui.app import main
    main()
