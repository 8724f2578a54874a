"""Bytes to cells: a reader for each file format."""
