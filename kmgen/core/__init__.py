"""Config, findings, errors, edits and paths, which every other package builds on."""
