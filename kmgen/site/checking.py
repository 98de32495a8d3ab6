"""Check what a site is about to publish. A secret stops the build."""

import re
from collections.abc import Collection

from kmgen.checks import engine
from kmgen.checks.context import CheckContext
from kmgen.checks.scanning import describe, scan_files
from kmgen.core import paths
from kmgen.core.errors import RejectedError
from kmgen.core.finding import ERROR, Finding, unchecked
from kmgen.core.text import decode
from kmgen.git.content import SKIPPED
from kmgen.graph.graph import Graph
from kmgen.notes.note import Note
from kmgen.sensitive.scanner import find_sensitive
from kmgen.site.catalog import SiteCatalog
from kmgen.site.rendering.body import Body
from kmgen.site.rendering.inline import text_of
from kmgen.site.sources import without_sources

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
    graph = without_sources(graph)
    scanned = [each for each in scanned if not graph.workspace.source_of(each.path)]
    links = engine.run(CheckContext(graph, documents=published), _LINK_RULES)
    # A note that can't be read counts as a draft, which its author may not know.
    ignored = graph.snapshot.listing.ignored
    problems = (
        unchecked(path, each.message, subject=paths.name_of(path))._replace(cause=each.cause)
        if each.subject == SKIPPED
        else each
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
    return [*engine.merge_by_cause(left_out, graph.config), *links, *scanned]


def check_rendered(graph: Graph, note: Note, data: bytes, body: Body) -> None:
    """Raise if rendering assembled a secret that escapes, entities or comments hid in the file."""
    if any(rule == "secret" for _, rule in note.allowed):
        return
    source, shown = decode(data).content, text_of(body.html)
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
