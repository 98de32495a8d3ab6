"""Notes from commit messages: `new --from` and `mine`."""
