"""The Crestline desktop window."""
