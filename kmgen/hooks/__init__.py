"""The git hooks and the merge driver, and their installer."""
