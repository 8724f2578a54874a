"""The simple models that every other is compared with."""
