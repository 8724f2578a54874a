"""The contest between models: scores, bands and the verdict."""
