"""Read a note's title."""

import re

from kmgen.notes.dialects.statements import section_meaning
from kmgen.notes.dialects.vocabulary import LABELS, fold, uncamel
from kmgen.notes.document import Document
from kmgen.notes.markdown import Heading
from kmgen.notes.names import Name

_GENERIC = r"(?:.* )?(?:adr|architectur(?:e|al) decision records?)|title|titel|titre|untitled"
_ADR_NUMBER = (
    r"(?i)^(?:[^\w\[]*|.{0,30}? [-–—] )(?:[a-z]+-){0,2}"
    r"\[?m?adr(?:-[a-z]+)*[-_ #:]*(\d+|[nx]{3,})\b\]?"
)
_PLACEHOLDER = r"(?i)[{\[<]+[^{}\[\]<>]*\b(title|titel|titre|título|name)\b[^{}\[\]<>]*[}\]>]+"


def title_heading(document: Document) -> Heading | None:
    first = document.headings[0] if document.headings else None
    if first and not section_meaning(first) and fold(first.text.partition(":")[0]) not in LABELS:
        opens_file = not document.prose[: first.start].strip()
        if first.level == 1 or opens_file:
            return first
    # After `# Summary`, as in an RFC, the other headings of that level are sections too.
    if first and first.level == 1 and section_meaning(first) in ("summary", "context"):
        return None
    return next((h for h in document.headings[:3] if h.level == 1 and not section_meaning(h)), None)


def opening_title(document: Document, start: int = 0) -> Heading | None:
    """Return the title if it is a level 1 heading with no text between `start` and it."""
    heading = title_heading(document)
    is_first = heading and heading.level == 1 and not document.text[start : heading.start].strip()
    return heading if is_first else None


def is_placeholder(title: str) -> bool:
    """Whether the title is a template placeholder."""
    return bool(re.fullmatch(_PLACEHOLDER, title))


def without_number(title: str, name: Name, *, is_adr: bool) -> str:
    if is_adr:
        stripped = re.sub(_ADR_NUMBER, "", title)
        if stripped == title and name.number is not None:
            stripped = _without_own_number(title, name)
        stripped = re.sub(r"^(?:ADR|Architectur\w+ Decision Record)(?=:| [-–—] )", "", stripped)
        title = (
            title
            if stripped == title
            else stripped.lstrip(" .:：)|-–—·•・∙⋅‧―−‒｜»›→、．\u00a0\u3000")
        )
    return title


def _without_own_number(title: str, name: Name) -> str:
    """Strip the note's own number, or any leading number followed by punctuation."""
    patterns = [rf"(?i)\W*{name.prefix}[-_ ]?(\d{{1,9}})\b"] if name.prefix else []
    for pattern in (*patterns, r"\W*(?:N[ro]\.? )?(\d{1,9})\b(?!\.\d)"):
        if (found := re.match(pattern, title)) and int(found[1]) == name.number:
            return title[found.end() :]
    return re.sub(r"^\W*\d+(?=[.:)] | [-–—] )", "", title)


def choose_title(stated: str, name: Name, stem: str) -> str:
    """Return the stated title, or one made from the file name if it is missing or generic."""
    if (
        stated
        and not is_placeholder(stated)
        and not (re.fullmatch(_GENERIC, fold(stated)) and _is_bare(stated))
    ):
        return stated
    words = re.sub(r"[-_\s]+", " ", name.slug).strip()
    words = words if " " in words or name.number is None else uncamel(words)
    return words[:1].upper() + words[1:] if words else stated or stem


def _is_bare(title: str) -> bool:
    """Match `Acme - Architecture Decision Record`, not `Use architecture decision records`."""
    return bool(re.fullmatch(r"(?i)(.* [-–—] )?(adr|architectur\w+ decision record|\w+)", title))
