"""Stamps, indexes, backlinks and rule files as edits, and the writer that applies edits."""
