"""Print the packages of the extras that the notes need, for action.yml to install."""

import contextlib
import os
from collections.abc import Callable

from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.git.trust import trusting
from kmgen.github.requirements import for_extras
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.notes.code_rule import NO_CODE, NO_IMPORT
from kmgen.notes.note import Note
from kmgen.sources.fetch import fetch
from kmgen.workspace.project import project_workspace

NEEDED_BY: dict[str, Callable[[Note], bool]] = {
    "formats": lambda note: bool(paths.other_format(note.path)),
    "structure": lambda note: any(rule.kind in (NO_IMPORT, NO_CODE) for rule in note.rules),
}


def needed_extras(graph: Graph) -> list[str]:
    return [name for name, needs in NEEDED_BY.items() if any(map(needs, graph.documents.values()))]


def _extras_of(folder: str) -> list[str]:
    workspace = project_workspace(start=folder, on_discovery=lambda _: None)
    fetched = fetch(workspace, lambda *_: None) if workspace.config.sources else []
    extras = needed_extras(with_sources(Graph.load(workspace)))
    for each in fetched:
        if each.warnings:
            # The task fetches it again, with the extras, and reports what is still wrong.
            os.remove(each.source.manifest)
    return extras


if __name__ == "__main__":
    # The step that runs kmgen reports these errors.
    with contextlib.suppress(KmgenError, OSError), trusting(os.getcwd()):
        for requirement in for_extras(_extras_of(os.getcwd())):
            print(requirement)
