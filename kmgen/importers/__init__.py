"""Import other tools' graphs, transcripts and memory files."""
