"""Which code a note is about: citations, globs, suggestions, drift and forbidden code."""
