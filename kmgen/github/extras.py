"""Print the extras that the checked-out repository needs, for action.yml to install."""

import contextlib
import os
from collections.abc import Callable

from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.graph.graph import Graph
from kmgen.notes.code_rule import NO_CODE, NO_IMPORT
from kmgen.notes.note import Note
from kmgen.workspace.project import project_workspace

NEEDED_BY: dict[str, Callable[[Note], bool]] = {
    "formats": lambda note: bool(paths.other_format(note.path)),
    "structure": lambda note: any(rule.kind in (NO_IMPORT, NO_CODE) for rule in note.rules),
}


def needed_extras(graph: Graph) -> list[str]:
    return [name for name, needs in NEEDED_BY.items() if any(map(needs, graph.documents.values()))]


if __name__ == "__main__":
    with contextlib.suppress(KmgenError, OSError):  # The step that runs kmgen reports these.
        workspace = project_workspace(start=os.getcwd(), on_discovery=lambda _: None)
        print(",".join(needed_extras(Graph.load(workspace))))
