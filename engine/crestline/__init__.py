"""Crestline predicts and checks the deformation of dams and foundation pits."""

__version__ = "0.1.0"
