"""Sparrow search, PSO, MPSO and random search over a box."""
