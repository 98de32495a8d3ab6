"""Each module has a click `command`, or several as `NAME_command`. Only one is imported."""
