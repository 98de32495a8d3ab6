"""reStructuredText and AsciiDoc, converted to Markdown in memory so that one reader serves all."""
