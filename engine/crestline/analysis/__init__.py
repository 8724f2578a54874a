"""The jobs that the window, the command line and Python users all call."""
