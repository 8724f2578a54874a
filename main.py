"""Starts the window."""

from crestline_gui.app import main

if __name__ == "__main__":
    main()
