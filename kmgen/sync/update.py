"""Stamping new notes and rebuilding generated text in the work tree."""

from kmgen.core.config import FORMAT
from kmgen.core.edit import Content, Edit
from kmgen.core.errors import Warn
from kmgen.generate import writer
from kmgen.generate.stamps import Stamp, needs_stamp, stamp_edit, stamp_edits
from kmgen.git.change import Change
from kmgen.git.repo import Repo
from kmgen.git.revisions import markdown_revisions
from kmgen.graph.graph import Graph
from kmgen.graph.history import authors_of
from kmgen.sync.generated import warn_if_incomplete, with_generated_edits
from kmgen.sync.upgrade import upgrade_edit
from kmgen.workspace.workspace import Workspace


def sync(
    workspace: Workspace,
    warn: Warn,
    *,
    write: bool = True,
    backfill: bool = False,
    stamp: bool = True,
    upgrade: bool = False,
) -> dict[str, Content]:
    """Bring the work tree up to date, and return the files that change."""
    with writer.writing(workspace):
        # Planned first and on its own: if the config can't be edited, no block may change.
        old_config, new_config = writer.prepare(workspace, [upgrade_edit()] if upgrade else [])
        if upgrade:
            workspace = workspace._replace(config=workspace.config._replace(format=FORMAT))
        tree = workspace.work_tree()
        graph = Graph.load(workspace, tree)
        stamps = _backfill(graph, workspace.require_repo("--backfill"), warn) if backfill else []
        if stamp and workspace.repo and workspace.config.stamp:
            stamps += stamp_edits(graph, Change.uncommitted(workspace.repo))
        edits = stamps
        if workspace.rebuilds_here():
            warn_if_incomplete(graph, warn)
            edits = with_generated_edits(graph, stamps)
        on_disk = (edit for edit in edits if edit.path not in tree.sparse_paths)
        before, after = writer.prepare(workspace, on_disk, warn, tree.filters)
        before, after = before | old_config, after | new_config
        if write:
            writer.write(workspace, before, after)
    return after


def rebuild(workspace: Workspace, warn: Warn) -> dict[str, Content]:
    """Update generated text without stamping, after a command has changed notes."""
    return {} if workspace.config.rebuild == "never" else sync(workspace, warn, stamp=False)


def refresh(graph: Graph, warn: Warn) -> dict[str, Content]:
    """Run `rebuild`, unless the folder has not adopted kmgen yet."""
    return rebuild(graph.workspace, warn) if graph.is_adopted else {}


def _backfill(graph: Graph, repo: Repo, warn: Warn) -> list[Edit]:
    """Return edits that stamp committed notes from git history, which records no branch."""
    revisions = markdown_revisions(repo.fetching(), graph.workspace.dirs)
    authors = authors_of(repo, revisions)
    edits, unknown = [], 0
    for path, note in graph.notes.items():
        if path in revisions and needs_stamp(note):
            if first := revisions[path][-1].commit:
                stamp = Stamp(first.date, ", ".join(authors.get(path, ())), None, first.parent)
                edits.append(stamp_edit(note, stamp, graph.config.patterns))
            else:
                unknown += 1
    if unknown:
        warn(
            f"This shallow clone can't tell when {unknown} of the notes were written, "
            "so they have no stamp. Run `git fetch --unshallow` first."
        )
    return edits
