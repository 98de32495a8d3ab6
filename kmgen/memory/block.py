"""The block in `MEMORY.md`: the rules, the decisions in force and the weightiest lessons."""

import re
from collections.abc import Iterator

from kmgen.core.edit import Edit
from kmgen.core.tokens import count_tokens
from kmgen.generate.blocks import Layout, block_edit, is_current
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.blocks import markers

FILE = "MEMORY.md"
_WORDS = ("rule", "decision", "lesson", "concept", "session", "note")
_KIND = rf" · (?:(?:proposed|rejected|deprecated) )?({'|'.join(_WORDS)})"
_HEAD = "## What to know first\n\n`kmgen recall WORDS` finds what is not listed here."
LAYOUT = Layout("memory", _HEAD, rf"- {markup.LINK}{_KIND}(?: — .+)?")


def memory_edits(graph: Graph) -> Iterator[Edit]:
    if has_block(graph):
        document, inner = graph.documents[graph.workspace.home.path(FILE)], block_text(graph)
        if document.editable and not is_current(document, LAYOUT, inner):
            yield block_edit(document.path, LAYOUT, inner)


def has_block(graph: Graph) -> bool:
    document = graph.documents.get(graph.workspace.home.path(FILE))
    return document is not None and LAYOUT.name in dict(document.blocks)


def block_text(graph: Graph) -> str:
    """What stands between the markers. With them, it is within the budget."""
    room = room_for_entries(graph.config.memory_budget)
    return LAYOUT.render(_lines(graph, room)) if room >= 0 else ""


def room_for_entries(budget: int) -> int:
    opening, closing = markers(LAYOUT.name)
    frame = f"{opening}\n{LAYOUT.render([])}\n{closing}\n"
    return budget - count_tokens(frame.replace("\n", "\r\n"))


def memory_text(graph: Graph, budget: int) -> str:
    """The block's lines, with or without a `MEMORY.md`. Links start from the graph's folder."""
    return "\n".join(_lines(graph, budget))


def sort_key(line: str) -> tuple[int, str]:
    """The order of the block, from a line's own text. A stable sort keeps the rules' own order."""
    found = re.match(rf"- {markup.LINK}{_KIND}", line)
    return (_WORDS.index(found[3]), found[2]) if found else (len(_WORDS), line)


def _lines(graph: Graph, budget: int) -> list[str]:
    """In an order that has nothing to do with rank, so that a change of rank moves no line."""
    # Imported here because every commit loads this module, and many repos have no MEMORY.md.
    from kmgen.memory.ranking import chosen_lines

    return sorted(chosen_lines(graph, budget), key=sort_key)
