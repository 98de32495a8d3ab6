"""Everything that kmgen generates from the notes."""

from collections.abc import Callable, Iterable

from kmgen.core import paths
from kmgen.core.edit import Content, Edit, plan
from kmgen.core.errors import Warn
from kmgen.core.terminal import pluralize
from kmgen.generate.backlinks import backlink_edits
from kmgen.generate.indexes import index_edits
from kmgen.generate.rule_files import rule_file_edits
from kmgen.git.content import GIT_CRYPT_HEADER, LOCKED
from kmgen.git.snapshot import folders_of
from kmgen.graph.graph import Graph
from kmgen.graph.store import why_skipped
from kmgen.memory.block import memory_edits


def generated_edits(graph: Graph) -> list[Edit]:
    """Return an edit for each file whose generated text may be stale."""
    filters, graph = graph.snapshot.filters, _as_listed(graph)
    # An unlocked clone must generate what a locked one does, so encrypted files are not read.
    encrypted = filters.encrypted(graph.snapshot.listing.converted)
    graph = graph.after(dict.fromkeys(encrypted & graph.documents.keys(), GIT_CRYPT_HEADER))
    edits = list(index_edits(graph))
    if absent := absent_documents(graph):
        # Any other block could lose a line about a note that this clone can't read.
        incomplete = folders_of(absent)
        edits = [edit for edit in edits if paths.folder_of(edit.path) not in incomplete]
    else:
        edits += [*backlink_edits(graph), *memory_edits(graph), *rule_file_edits(graph)]
    encrypted = filters.encrypted({edit.path for edit in edits})
    return [edit for edit in edits if edit.path not in encrypted]


def _as_listed(graph: Graph) -> Graph:
    """At format 1, blocks know only Markdown, as they do in the clones of older versions."""
    others = filter(paths.other_format, graph.documents) if graph.config.format == 1 else ()
    return graph.after(dict.fromkeys(others))


def absent_documents(graph: Graph) -> list[str]:
    """Return the documents that other clones can quote, but whose text this one lacks."""
    flagged = (note for note in graph.documents.values() if note.findings)
    absent = [note.path for note in flagged if why_skipped(note) not in (None, LOCKED.reason)]
    return sorted(set(absent) - graph.snapshot.filters.encrypted(absent))


def warn_if_incomplete(graph: Graph, warn: Warn) -> None:
    """Say that some generated text is not rebuilt, because this clone lacks notes."""
    if absent := absent_documents(_as_listed(graph)):
        warn(
            f"[unchecked] Generated text that depends on {pluralize(len(absent), 'unread file')} "
            f"was left as it is. {absent[0]}: {why_skipped(graph.documents[absent[0]])}"
        )


def with_generated_edits(graph: Graph, stamps: list[Edit]) -> list[Edit]:
    """Return the stamps, then edits for the generated text, which shows the dates they add."""
    return stamps + generated_edits(graph.after(outcome(graph, stamps, on_refusal=lambda _: None)))


def outcome(
    graph: Graph, edits: Iterable[Edit], on_refusal: Callable[[str], None] | None = None
) -> dict[str, Content]:
    """Return the files that the edits would change in the graph's snapshot."""
    edits = list(edits)
    return plan(edits, graph.snapshot.contents({edit.path for edit in edits}), on_refusal)
