"""The checks that run before the site is built."""

import html
import re
from collections.abc import Collection

from kmgen.checks import engine
from kmgen.checks.context import CheckContext
from kmgen.checks.scanning import describe, scan_files
from kmgen.core.errors import RejectedError
from kmgen.core.finding import ERROR, Finding, finding, unchecked
from kmgen.core.text import decode
from kmgen.git.content import SKIPPED
from kmgen.graph.graph import Graph
from kmgen.notes.note import Note
from kmgen.sensitive.scanner import find_sensitive
from kmgen.site.catalog import SiteCatalog
from kmgen.site.rendering.body import Body

_REFUSAL = "The site was not built, because it would publish this."
_LONG_WORD = r"[\w-]{16,}"
_LINK_RULES = ("broken-link", "broken-anchor")
_READING_RULES = ("invalid-frontmatter", "invalid-block", "unreadable-file", "unchecked")


def check_site(catalog: SiteCatalog, published: Collection[str]) -> list[Finding]:
    """Return the warnings. Raise if a published file has a secret or can't be scanned."""
    graph = catalog.graph
    scanned = engine.finish(scan_files(graph.workspace, graph.snapshot, published), graph.config)
    if errors := [f for f in scanned if f.severity == ERROR and f.rule != "personal-data"]:
        raise RejectedError(_REFUSAL, errors)
    links = engine.run(CheckContext(graph, documents=published), _LINK_RULES)
    # A note that can't be read counts as a draft, which its author may not know.
    ignored = graph.snapshot.listing.ignored
    problems = (
        unchecked(path, each.message) if each.subject == SKIPPED else each
        for path, note in graph.notes.items()
        for each in note.findings
        if path in graph.shared or (each.rule == "unreadable-file" and path not in ignored)
    )
    unread = engine.finish((each for each in problems if each.rule in _READING_RULES), graph.config)
    left_out = [
        each._replace(message=f"{each.message} Until then, the site leaves it out.")
        if each.path not in published
        else each
        for each in unread
    ]
    return [*left_out, *links, *scanned]


def check_rendered(graph: Graph, note: Note, data: bytes, body: Body) -> None:
    """Raise if rendering assembled a secret that escapes, entities or comments hid in the file."""
    if any(rule == "secret" for _, rule in note.allowed):
        return
    source, shown = decode(data).content, html.unescape(re.sub(r"<[^<>]*>", "", body.html))
    # A word that the file has as it stands was scanned there.
    known = set(re.findall(_LONG_WORD, source))
    lines = (
        line
        for line in dict.fromkeys(f"{shown}\n{body.markdown}".split("\n"))
        if not known.issuperset(re.findall(_LONG_WORD, line))
    )
    text = "\n".join(lines)
    found = [
        describe(note.path, match._replace(line=1))
        for match in (find_sensitive(text, graph.config.patterns) if text else ())
        if match.rule == "secret" and text[match.start : match.end] not in source
    ]
    if errors := [each for each in engine.finish(found, graph.config) if each.severity == ERROR]:
        raise RejectedError(_REFUSAL, errors)


def invalid_svg(path: str) -> Finding:
    message = "The file is not well-formed SVG, so the site leaves it out. Export it again."
    return finding("unreadable-file", path, 1, message)
