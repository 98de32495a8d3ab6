"""Fetching the notes of other repositories. Reading them is part of `graph`."""
