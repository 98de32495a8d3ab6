"""Words without their endings, to tell whether two short texts speak of one thing."""

import re
from collections.abc import Iterable


def stems(words: Iterable[str]) -> set[str]:
    return {re.sub(r"(?<=...)(?:ies|ing|es|ed|(?<!s)s|[ey])$", "", word) for word in words}
