"""Convert a note's Markdown to safe HTML and to its Markdown copy."""
