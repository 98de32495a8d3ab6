"""Bringing all generated text up to date, and merging it."""
