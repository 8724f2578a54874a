"""Cells to tables: where the dates run, what the headings say, and whose reading each row is."""
