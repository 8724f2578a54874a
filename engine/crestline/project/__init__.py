"""The .crestline file."""
