"""Each module defines `check(context)`. Its docstring is the rule's page in the manual."""
