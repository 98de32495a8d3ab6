"""Read the notes that are about to be edited."""

from kmgen.graph.graph import Graph
from kmgen.notes.note import Note
from kmgen.notes.reader import read_note
from kmgen.workspace.workspace import Workspace


def load_with_ignored(workspace: Workspace) -> Graph:
    """Load the work tree with the notes that git ignores, which can be edited and linked too."""
    return Graph.load(workspace, workspace.work_tree(ignored=True))


def parse_note(graph: Graph, path: str, data: bytes) -> Note:
    """Parse bytes as the graph would. A git filter can make its cached offsets wrong for them."""
    folder = graph.workspace.collection_of(path).dir
    return read_note(path, data, folder, graph.config.patterns, graph.config.words)
