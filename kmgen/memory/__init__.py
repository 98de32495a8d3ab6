"""MEMORY.md: its generated block, and reading the entries that people add to memory files."""
