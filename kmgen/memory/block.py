"""The generated block in `MEMORY.md`: rules, decisions in force and the top-ranked lessons."""

import re
from collections.abc import Iterator

from kmgen.core.edit import Edit
from kmgen.core.text import count_tokens
from kmgen.generate.blocks import Layout, block_edit, is_current
from kmgen.generate.provenance import Provenance
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.blocks import markers

FILE = "MEMORY.md"
_WORDS = ("rule", "decision", "lesson", "concept", "session", "note")
_KIND = rf" · (?:(?:proposed|rejected|deprecated) )?({'|'.join(_WORDS)})"
_HEAD = "## What to know first\n\n`kmgen recall WORDS` finds what is not listed here."
LAYOUT = Layout("memory", _HEAD, rf"- {markup.LINK}{_KIND}(?: — .+)?")


def memory_edits(graph: Graph) -> Iterator[Edit]:
    """Yield an edit for the block if it exists and is out of date."""
    if has_block(graph):
        document, inner = graph.documents[graph.workspace.home.path(FILE)], block_text(graph)
        if document.editable and not is_current(document, LAYOUT, inner):
            provenance = Provenance(graph.workspace, graph.snapshot.commit)
            yield block_edit(document.path, LAYOUT, inner, provenance=provenance)


def has_block(graph: Graph) -> bool:
    document = graph.documents.get(graph.workspace.home.path(FILE))
    return document is not None and LAYOUT.name in dict(document.blocks)


def block_text(graph: Graph) -> str:
    """Return the text between the markers. The budget includes the markers."""
    room = room_for_entries(graph.config.memory_budget)
    return LAYOUT.render(_lines(graph, room)) if room >= 0 else ""


def room_for_entries(budget: int) -> int:
    """Return the tokens that are left after the markers and the heading."""
    opening, closing = markers(LAYOUT.name)
    frame = f"{opening}\n{LAYOUT.render([])}\n{closing}\n"
    return budget - count_tokens(frame.replace("\n", "\r\n"))


def memory_text(graph: Graph, budget: int) -> str:
    """Return the block's entries, even with no `MEMORY.md`. Links start at the notes folder."""
    return "\n".join(_lines(graph, budget))


def sort_key(line: str) -> tuple[int, str]:
    """Order lines by kind, then by link. All rules share a key, so they keep their order."""
    found = re.match(rf"- {markup.LINK}{_KIND}", line)
    return (_WORDS.index(found[3]), found[2]) if found else (len(_WORDS), line)


def _lines(graph: Graph, budget: int) -> list[str]:
    """Return the chosen lines, sorted independently of rank so that reranking moves no line."""
    # Imported here because every commit loads this module, and many repos have no MEMORY.md.
    from kmgen.memory.ranking import chosen_lines

    return sorted(chosen_lines(graph, budget), key=sort_key)
