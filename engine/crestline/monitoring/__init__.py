"""Limits, alarms, characteristic values and forecasts."""
