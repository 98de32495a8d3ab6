"""The sentence in which a note cites another, for the other's backlinks."""

import re

from kmgen.core.text import truncate
from kmgen.notes.document import Document
from kmgen.notes.links.finder import body_links
from kmgen.notes.markdown import blank_out, plain_text
from kmgen.sensitive.scanner import Patterns, find_sensitive
from kmgen.site.rendering.targets import Key, key_of

_WINDOW, _MAX_LENGTH = 600, 280
_BOUNDARY = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。！？])|\n[ >]*(?:\n|(?:[-*+|]|#+|\d+[.)]) )"
)


def citing_sentences(document: Document, path: str, patterns: Patterns) -> dict[Key, str]:
    """Return, for each link, the first sentence that has more than the link's own text."""
    spans = [(each.start, each.end) for each in document.body.references]
    # A full stop inside a link or in code ends no sentence.
    masked = _filled(document.prose, [*spans, *document.body.code_spans])
    outside_links = blank_out(document.prose, spans)
    sentences: dict[Key, str] = {}
    for at, link in body_links(document, path):
        if key_of(link) in sentences or link.place == path:
            continue
        first, last = max(at - _WINDOW, 0), min(at + _WINDOW, len(masked))
        start = max((each.end() for each in _BOUNDARY.finditer(masked, first, at)), default=first)
        end = next((each.start() for each in _BOUNDARY.finditer(masked, at + 1, last)), last)
        lines = document.text[document.text.rfind("\n", 0, start) + 1 : end + _WINDOW]
        says_more = len(re.findall(r"[^\W\d]", outside_links[start:end])) > 15
        if says_more and not find_sensitive(lines, patterns):
            sentences[key_of(link)] = _readable(document.prose[start:end])
    return sentences


def _filled(text: str, spans: list[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "x" * (end - start)
    return "".join(characters)


def _readable(markdown: str) -> str:
    labels_only = re.sub(r"(?<!\[)\[([^\[\]]+)\](?:\[[^\]]*\]|\([^)]*$)", r"\1", markdown)
    text = plain_text(labels_only.strip()).replace("**", "").strip("| ").replace(" | ", " · ")
    return truncate(text, _MAX_LENGTH)
