"""Briefs: the notes and warnings that apply to some files, a change or a plan."""
