"""Turn the rules in `rules.md` into memory lines, skipping any with sensitive data."""

from collections.abc import Iterator

from kmgen.core.text import decode, truncate
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.document import Document
from kmgen.notes.passages import ITEM, PARAGRAPH, Passage, read_sections
from kmgen.sensitive.scanner import Patterns, find_sensitive

FILE = "rules.md"
_MAX_RULE_LENGTH = 300
_MAX_TOPIC_LENGTH = 80


def rule_lines(graph: Graph) -> list[str]:
    path, listing = graph.workspace.home.path(FILE), graph.snapshot.listing
    document = graph.documents.get(path)
    if document is None or document.draft or path in listing.ignored:
        return []
    cache = graph.workspace.cache("rules", (listing.versions[path], graph.config.patterns))
    return cache.get(
        lambda: list(_lines(graph.snapshot.content(path) or b"", graph.config.patterns))
    )


def _lines(data: bytes, patterns: Patterns) -> Iterator[str]:
    text = decode(data)
    document = Document(text.content)
    matches = find_sensitive(document.text, patterns)
    spans = [(match.line, document.line_of(match.end - 1)) for match in matches]

    def is_safe(passage: Passage) -> bool:
        if text.is_legacy and not passage.source.isascii():
            return False
        touched = any(first <= passage.last_line and passage.line <= last for first, last in spans)
        return not touched and not find_sensitive(passage.words, patterns)

    sections = read_sections(document)
    for heading, passages in sections:
        # A heading such as "Never" is part of the meaning of the rules below it.
        topic = truncate(heading.words, _MAX_TOPIC_LENGTH) if heading and is_safe(heading) else ""
        link = markup.link(topic or "Rules", FILE, "")
        introduces = len(sections) > 1 and (heading is None or heading.level == 1)
        prose_counts = not introduces and all(each.kind != ITEM for each in passages)
        lead: list[Passage] = []
        for passage in passages:
            if passage.kind == ITEM or (passage.kind == PARAGRAPH and prose_counts):
                parts = [*lead, passage] if passage.kind == ITEM else [passage]
                if passage.words and all(map(is_safe, parts)):
                    words = truncate(" ".join(each.words for each in parts), _MAX_RULE_LENGTH)
                    yield f"- {link} · rule — {markup.escape(words)}"
            if passage.kind != ITEM:
                lead = [passage] if passage.introduces_next else []
