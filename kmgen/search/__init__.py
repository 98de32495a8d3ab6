"""Finding a note from the words that someone has."""
