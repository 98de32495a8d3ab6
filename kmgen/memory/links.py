"""Rewrite the links in a memory entry for the draft note that is made from it."""

import re

from kmgen.core import paths
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.document import Document
from kmgen.notes.links import rewriter
from kmgen.notes.links.finder import markdown_links

_URL = r"[A-Za-z][\w+.-]+:|//"


def rebase_links(graph: Graph, body: str, origin: str | None, folder: str) -> str:
    """Make links written in `origin` relative to `folder`. Broken ones become inline code."""
    splices = []
    for reference, link in markdown_links(Document(body), origin or ""):
        if reference.syntax != "Inline" or re.match(_URL, reference.url):
            continue
        is_local = origin and link and link.start >= 0 and paths.is_within(link.place, "")
        if link and is_local and graph.snapshot.exists(link.place):
            address = markup.address(paths.relative(link.place, folder))
            splices.append(rewriter.set_address(body, link, address))
        else:
            splices.append(rewriter.as_code(body, reference))
    return rewriter.rewrite(body, splices)
