"""Markdown syntax beyond GitHub's, translated into what the parser reads."""
