"""Factors, load regression, splits and metrics."""
