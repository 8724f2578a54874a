"""Prediction models behind one contract."""
