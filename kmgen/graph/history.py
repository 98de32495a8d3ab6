"""When each note was added and last changed, from git history, which outranks its stamp."""

from functools import partial
from typing import Any, NamedTuple

from kmgen.core import paths
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.core.text import NotTextError, decode
from kmgen.git import refs
from kmgen.git.history import Commit, Revision, markdown_revisions
from kmgen.git.repo import Repo
from kmgen.workspace.workspace import Workspace


class NoteHistory(NamedTuple):
    """A commit is None if it lies beyond what a shallow or partial clone can tell."""

    landed: Commit | None
    changed: Commit | None
    """The last change by a person: one to a block or a stamp alone does not count."""


def note_histories(workspace: Workspace) -> dict[str, NoteHistory]:
    """Return the history of each document at HEAD. Cached until HEAD moves."""
    head = workspace.repo and refs.commit_of(workspace.repo)
    if not workspace.repo or not head:
        return {}
    cache = workspace.cache("history", (head, refs.history_reach(workspace.repo)))
    rows = cache.get(partial(_rows, workspace.repo, workspace.dirs))
    return {path: NoteHistory(*(r and Commit(*r) for r in pair)) for path, pair in rows.items()}


def _rows(repo: Repo, folders: tuple[str, ...]) -> dict[str, Any]:
    everywhere = markdown_revisions(repo).items()
    revisions = {path: found for path, found in everywhere if paths.is_within_any(path, folders)}
    changed = _last_changes(repo, revisions)
    pairs = {path: (found[-1].commit, changed[path]) for path, found in revisions.items()}
    return {path: [commit and tuple(commit) for commit in pair] for path, pair in pairs.items()}


def _last_changes(repo: Repo, revisions: dict[str, list[Revision]]) -> dict[str, Commit | None]:
    """Find each file's last commit that changed hand-written text. Blobs are read in batches."""
    changed = {path: found[0].commit for path, found in revisions.items()}
    pending = {path: found for path, found in revisions.items() if len(found) > 1}
    digests: dict[str, int | None] = {}
    while pending:
        blobs = list({r.blob for found in pending.values() for r in found[:2]} - digests.keys())
        contents = repo.read_blobs(blobs, MAX_FILE_BYTES)
        digests.update(zip(blobs, map(_digest, contents), strict=True))
        same = {
            path: found[1:]
            for path, found in pending.items()
            if digests[found[0].blob] == digests[found[1].blob] is not None
        }
        changed.update({path: found[0].commit for path, found in same.items()})
        pending = {path: found for path, found in same.items() if len(found) > 1}
    return changed


def _digest(data: bytes | int | None) -> int | None:
    if not isinstance(data, bytes):
        return None
    # `brief` reads cached histories, and should not wait for the Markdown parser to be imported.
    from kmgen.notes import digests, document

    try:
        return digests.note_digest(document.Document(decode(data).content))
    except NotTextError:
        return None
