"""Charts, tables and number formats as plain data, for the window and the reports alike."""
