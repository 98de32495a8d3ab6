"""Find the globs that a note's author has already written, outside `governs`."""

import re
from collections import Counter

from kmgen.notes.front_matter import read_front_matter

_MAX_GLOBS = 50
_MAX_LENGTH = 200


def in_files_field(text: str) -> list[str]:
    """Return the globs of the `files` field, which is archgate's word for `governs`."""
    field = read_front_matter(text).root.get("files")
    written = [item.text for item in field.items] if field else []
    usable = [each for each in written if 0 < len(each) <= _MAX_LENGTH and each.isprintable()]
    return [glob for each in usable[:_MAX_GLOBS] for glob in _without_braces(each)]


def in_code_spans(text: str) -> list[str]:
    """Return the globs such as `src/**/*.ts` in the text, the most repeated first."""
    spans = re.findall(r"`([\w.][\w./*-]{0,200})`", text)
    globs = Counter(span for span in spans if "*" in span and "/" in span)
    return [glob for glob, _ in globs.most_common(3)]


def _without_braces(glob: str) -> list[str]:
    """Expand `*.{ts,js}`, as .gitignore has no braces."""
    globs = [glob]
    while len(globs) <= _MAX_GLOBS and (found := re.search(r"\{([^{}]*)\}", globs[0])):
        choices = found[1].split(",")
        globs = [each.replace(found[0], choice, 1) for each in globs for choice in choices]
    return globs
