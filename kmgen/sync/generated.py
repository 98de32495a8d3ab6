"""Everything that kmgen generates from the notes."""

from collections.abc import Callable, Iterable

from kmgen.core.edit import Content, Edit, plan
from kmgen.generate.backlinks import backlink_edits
from kmgen.generate.indexes import index_edits
from kmgen.generate.rule_files import rule_file_edits
from kmgen.graph.graph import Graph
from kmgen.memory.block import memory_edits


def generated_edits(graph: Graph) -> list[Edit]:
    """Return an edit for each file whose generated text may be stale."""
    lists = [*index_edits(graph), *backlink_edits(graph)]
    return [*lists, *memory_edits(graph), *rule_file_edits(graph)]


def with_generated_edits(graph: Graph, stamps: list[Edit]) -> list[Edit]:
    """Return the stamps, then edits for the generated text, which shows the dates they add."""
    return stamps + generated_edits(graph.after(outcome(graph, stamps, on_refusal=lambda _: None)))


def outcome(
    graph: Graph, edits: Iterable[Edit], on_refusal: Callable[[str], None] | None = None
) -> dict[str, Content]:
    """Return the files that the edits would change in the graph's snapshot."""
    edits = list(edits)
    return plan(edits, graph.snapshot.contents({edit.path for edit in edits}), on_refusal)
