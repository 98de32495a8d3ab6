"""The rules, one per file with its documentation, and the engine that runs them."""
