"""Outliers, gaps and denoising. Raw readings are never altered."""
