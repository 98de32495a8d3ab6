"""The one stemmer and the stop words, for comparing English words."""

import functools
import re

_ENGLISH = """
    a about after again all also am an and any are as at be because been before being but by can
    cant could did didnt do does doesnt doing dont for from had has have having he her here him
    his how i if in into is isnt it its just let may me might my need no not of on onto or our
    please she should so some such than that the their them then there these they this those to
    too us very want was wasnt we were what when where whether which while who why will with
    wont would you your
"""
STOP_WORDS = frozenset(_ENGLISH.split())
_SUFFIX = r"(?<=...)(?:(?<=(.))\1?(?:ing|ed)|ations?|ions?|ie[sd]|es|ly|(?<!s)s|[ey])$"


@functools.lru_cache(4096)
def stem(word: str) -> str:
    """Return the prefix that all forms of a lowercase word share.

    This approximates the index's Porter stemmer, which SQLite does not expose.
    """
    return re.sub(_SUFFIX, "", word)
