"""Remove links that a model invented, which would stop its note from being saved."""

import datetime

from kmgen.authoring.compose import Draft, compose
from kmgen.core.text import Splice
from kmgen.graph.graph import Graph
from kmgen.notes.document import Document
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.links import rewriter
from kmgen.notes.links.finder import markdown_links
from kmgen.workspace.workspace import Workspace


def without_dead_links(workspace: Workspace, draft: Draft) -> tuple[Draft, list[str]]:
    """Unlink broken links and drop fields that hold one. Return the draft and their targets."""
    graph = Graph.load(workspace)
    path, data = compose(graph, draft, datetime.date.today().isoformat(), lambda: ())
    graph = graph.after({path: data})
    if (note := graph.documents.get(path)) is None:
        return draft, []
    dead = [link for link in note.links if link.definite and not graph.resolve(note, link)]
    text = data.decode()
    broken_fields = {
        key
        for key, node in read_front_matter(text).fields.items()
        for link in dead
        if text.count("\n", 0, node.key_start) < link.line <= text.count("\n", 0, node.end - 1) + 1
    }
    body, targets = draft.body or "", {link.target for link in dead}
    splices: list[Splice] = []
    for reference, link in markdown_links(Document(body), path):
        if link and link.target in targets:
            if reference.syntax in ("Inline", "WikiLink"):
                splices.append(rewriter.as_text(body, reference, keep_alt=True))
            else:
                splices += rewriter.unlink(body, reference, link)
    fields = {key: value for key, value in draft.fields.items() if key not in broken_fields}
    body = rewriter.rewrite(body, splices)
    return draft._replace(body=body, fields=fields), sorted(targets)
