"""Stamping new notes and rebuilding generated text: what the hook and `sync` have in common."""

from collections.abc import Iterable

from kmgen.core.edit import Content, Edit
from kmgen.core.errors import Warn
from kmgen.generate import writer
from kmgen.generate.stamps import Stamp, needs_stamp, stamp_edit
from kmgen.git import refs
from kmgen.git.change import Change
from kmgen.git.repo import Repo
from kmgen.graph.graph import Graph
from kmgen.sync.generated import generated_edits, outcome
from kmgen.workspace.workspace import Workspace


def stamp_edits(graph: Graph, change: Change) -> list[Edit]:
    """Stamps for the notes that the change adds to HEAD, where they have none."""
    repo = graph.workspace.repo
    notes = [graph.notes[path] for path in sorted(change.added) if path in graph.notes]
    notes = list(filter(needs_stamp, notes))
    if not (notes and repo and graph.config.stamp):
        return []
    name, date = refs.author(repo) or (None, None)
    stamp = Stamp(date, name, refs.current_branch(repo), next(iter(change.parents), None))
    return [stamp_edit(note, stamp) for note in notes]


def upkeep_edits(graph: Graph, stamps: Iterable[Edit], *, rebuild: bool) -> list[Edit]:
    """The stamps, then the blocks as they should be once the stamps have dated their notes."""
    stamps = list(stamps)
    if not rebuild:
        return stamps
    return stamps + generated_edits(graph.after(outcome(graph, stamps, on_refusal=lambda _: None)))


def sync(
    workspace: Workspace,
    warn: Warn,
    *,
    write: bool = True,
    backfill: bool = False,
    stamp: bool = True,
) -> dict[str, Content]:
    """Bring the work tree up to date, and return the files that change."""
    with writer.writing(workspace):
        tree = workspace.work_tree()
        graph = Graph.load(workspace, tree)
        stamps = _backfill(graph, workspace.require_repo("--backfill"), warn) if backfill else []
        if stamp and workspace.repo and workspace.config.stamp:
            stamps += stamp_edits(graph, Change.uncommitted(workspace.repo))
        edits = upkeep_edits(graph, stamps, rebuild=workspace.rebuilds_here())
        on_disk = (edit for edit in edits if edit.path not in tree.off_disk)
        before, after = writer.prepare(workspace, on_disk, warn)
        if write:
            writer.write(workspace, before, after)
    return after


def rebuild(workspace: Workspace, warn: Warn) -> dict[str, Content]:
    """Generated text alone, for commands that have just changed notes."""
    return sync(workspace, warn, stamp=False)


def refresh(graph: Graph, warn: Warn) -> dict[str, Content]:
    """The same, but only where kmgen keeps blocks: a folder that is being tried out gets none."""
    return rebuild(graph.workspace, warn) if graph.is_adopted else {}


def _backfill(graph: Graph, repo: Repo, warn: Warn) -> list[Edit]:
    """History does not record branches, so these stamps have none."""
    from kmgen.git.history import markdown_revisions

    revisions = markdown_revisions(repo, first_parent=False)
    edits, unknown = [], 0
    for path, note in graph.notes.items():
        if path in revisions and needs_stamp(note):
            if first := revisions[path][-1].commit:
                edits.append(stamp_edit(note, Stamp(first.date, first.author, None, first.parent)))
            else:
                unknown += 1
    if unknown:
        warn(
            f"This shallow clone can't tell when {unknown} of the notes were written, "
            "so they have no stamp. Run `git fetch --unshallow` first."
        )
    return edits
