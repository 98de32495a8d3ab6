"""The one stemmer, for comparing English words outside the full-text index."""

import functools
import re

_SUFFIX = r"(?<=...)(?:(?<=(.))\1?(?:ing|ed)|ations?|ions?|ie[sd]|es|ly|(?<!s)s|[ey])$"


@functools.lru_cache(4096)
def stem(word: str) -> str:
    """Return the prefix that all forms of a lowercase word share.

    This approximates the index's Porter stemmer, which SQLite does not expose.
    """
    return re.sub(_SUFFIX, "", word)
