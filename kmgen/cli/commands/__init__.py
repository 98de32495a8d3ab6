"""One module per command, each with a click `command`. Only the one in use is imported."""
