"""Where the notes are: a workspace and its collections, and the user's registry of them."""
