"""The checks that run before the site is built."""

from collections.abc import Collection

from kmgen.checks import engine
from kmgen.checks.context import CheckContext
from kmgen.checks.scanning import scan_files
from kmgen.core.errors import RejectedError
from kmgen.core.finding import ERROR, Finding, finding
from kmgen.site.catalog import SiteCatalog

_LINK_RULES = ("broken-link", "broken-anchor")
_READING_RULES = ("invalid-frontmatter", "invalid-block", "unreadable-file")


def check_site(catalog: SiteCatalog, published: Collection[str]) -> list[Finding]:
    """Return the warnings. Raise if a published file has a secret or can't be scanned."""
    graph = catalog.graph
    scanned = engine.finish(scan_files(graph.workspace, graph.snapshot, published), graph.config)
    if errors := [f for f in scanned if f.severity == ERROR and f.rule != "personal-data"]:
        raise RejectedError("The site was not built, because it would publish this.", errors)
    links = engine.run(CheckContext(graph, documents=published), _LINK_RULES)
    # A note that can't be read counts as a draft, which its author may not know.
    ignored = graph.snapshot.listing.ignored
    problems = (
        each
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


def invalid_svg(path: str) -> Finding:
    message = "The file is not well-formed SVG, so the site leaves it out. Export it again."
    return finding("unreadable-file", path, 1, message)
