"""Parse Markdown files into Notes, and edit them in place."""
