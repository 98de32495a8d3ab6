"""Full-text and semantic search of notes."""
