"""Find call-outs under the title that retire a record, whatever its status line says."""

import re
from collections.abc import Iterator

from kmgen.core.text import find_or_end
from kmgen.notes.dialects.claims import read_claims
from kmgen.notes.document import Document
from kmgen.notes.markdown import Span

_REACH = 1500
_OPENING = (
    r"(?m)^[ \t]*+(?:>[> ]*(?:\[!\w+\][+-]?)?|(?:!!!|\?\?\?\+?|:::) ?\w+|(?=[^\w\n]*[⚠⛔🚫❌]))"
)


def notices(document: Document, top: int) -> Iterator[Span]:
    """Yield each notice's span, from the retiring clause to the end of its line."""
    start = document.front_matter.body_start
    end = min(top, start + _REACH)
    prose = document.prose
    for opening in re.compile(_OPENING).finditer(prose, start, end):
        at = opening.end()
        line = prose[at : find_or_end(prose, "\n", at)].rstrip()
        is_wrapped = re.search(r"[^\W_],?\n[> ]*$", prose[max(at - 12, 0) : at])
        if is_wrapped and line.lstrip()[:1].islower():
            continue
        for claim in read_claims(line, is_status=False)[:1]:
            if claim.status:
                yield at + claim.start, at + len(line)
