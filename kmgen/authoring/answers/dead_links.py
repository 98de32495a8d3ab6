"""Links that a model made up, which would keep its note from being saved."""

import datetime
from urllib.parse import unquote

from kmgen.authoring.compose import Draft, compose
from kmgen.core.text import Splice, decode
from kmgen.graph.graph import Graph
from kmgen.notes.document import Document
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.markdown import plain_text
from kmgen.workspace.workspace import Workspace


def without_dead_links(workspace: Workspace, draft: Draft) -> tuple[Draft, list[str]]:
    """In the text their words stay. A field that holds one is left out. Returns the targets too."""
    graph = Graph.load(workspace)
    path, data = compose(graph, draft, datetime.date.today().isoformat(), lambda: ())
    graph = graph.after({path: data})
    if (note := graph.documents.get(path)) is None:
        return draft, []
    dead = [link for link in note.links if link.firm and not graph.resolve(note, link)]
    text = data.decode()
    spoiled = {
        key
        for key, node in read_front_matter(text).fields.items()
        for link in dead
        if text.count("\n", 0, node.key_start) < link.line <= text.count("\n", 0, node.end - 1) + 1
    }
    body, targets = draft.body or "", {link.target for link in dead}
    splices: list[Splice] = []
    for link in Document(body).body.references:
        outside_the_last = not splices or link.start >= splices[-1].end
        if unquote(link.url).partition("#")[0] in targets and outside_the_last:
            words = plain_text(body[link.start : link.end].removeprefix("!"))
            splices.append(Splice(link.start, link.end, words))
    fields = {key: value for key, value in draft.fields.items() if key not in spoiled}
    body = decode(body.encode()).splice(splices).decode()
    return draft._replace(body=body, fields=fields), sorted(targets)
