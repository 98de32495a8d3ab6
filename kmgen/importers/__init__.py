"""Bringing other tools' graphs and transcripts into notes."""
