"""Turn a model's answer into the body and fields of a new note."""
