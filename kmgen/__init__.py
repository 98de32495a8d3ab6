"""Keeps decision records and lessons in order. No Python name here is public."""

__version__ = "0.2.0"
