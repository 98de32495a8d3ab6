"""Creating and changing notes: new, link, mark, supersede, govern, mv, fixes and init."""
