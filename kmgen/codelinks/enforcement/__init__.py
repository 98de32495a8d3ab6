"""Check code against the `enforce` and `forbid` rules of notes.

Every commit of code imports this package, so it must not import the parsers or the scanner.
"""
