"""Crestline predicts and checks the deformation of dams and foundation pits. See docs/python.md."""

__version__ = "0.1.0"
