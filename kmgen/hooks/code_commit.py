"""What the notes have to say about a commit that touches none of them."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from kmgen.codelinks.forbidden import all_bans, forbidden_in_commit
from kmgen.core import paths
from kmgen.core.finding import Finding
from kmgen.git.change import Change
from kmgen.git.snapshot import Snapshot, folders_of
from kmgen.graph.derived import derived, remember
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_LINKED = "linked-files"


def code_findings(workspace: Workspace, snapshot: Snapshot, change: Change) -> list[Finding]:
    if findings := forbidden_in_commit(workspace, snapshot, change):
        from kmgen.checks.engine import finish

        findings = finish(findings, workspace.config)
    gone = frozenset[str]().union(*(each.gone for each in change.differences))
    if gone and any(
        place in gone or not snapshot.exists(place)
        for place in (gone | folders_of(gone)) & _linked(workspace, snapshot).keys()
    ):
        from kmgen.checks.engine import check_commit
        from kmgen.graph.graph import Graph

        findings += check_commit(Graph.load(workspace, snapshot), change, ["broken-link"])
    return findings


def remember_bans(graph: "Graph", snapshot: Snapshot) -> None:
    """So that the first commit of code after one of notes loads no note either."""
    remember(graph.workspace, snapshot, "bans", list(map(tuple, all_bans(graph))))


def touches_root_graph(workspace: Workspace, snapshot: Snapshot, touched: Collection[str]) -> bool:
    """A graph at the repo's root is the Markdown there and the files that it embeds."""
    from kmgen.workspace.membership import Membership

    members = Membership(workspace)
    if any(members.is_document(path) or members.is_private(path) for path in touched):
        return True
    return any(map(_linked(workspace, snapshot).get, touched))


def _linked(workspace: Workspace, snapshot: Snapshot) -> dict[str, bool]:
    return derived(workspace, snapshot, _LINKED, _linked_files)


def _linked_files(graph: "Graph") -> dict[str, bool]:
    """The files and folders beside the notes that they link, and whether any embeds each."""
    from kmgen.notes.note import IMAGE

    linked: dict[str, bool] = {}
    folder = graph.workspace.home.dir
    for document in graph.documents.values():
        for link in document.links:
            place = link.place
            if place and not (paths.is_within(place, folder) if folder else place in graph.notes):
                linked[place] = linked.get(place) or link.form == IMAGE
    return linked
