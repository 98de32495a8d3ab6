"""Add and remove entries in settings files, leaving every other byte unchanged."""
