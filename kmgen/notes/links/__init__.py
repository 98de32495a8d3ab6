"""Find and rewrite links in Markdown."""
