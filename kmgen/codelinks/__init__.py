"""Links between notes and code: citations, globs, suggestions, drift and enforcement."""
