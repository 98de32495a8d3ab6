"""Who wrote each note, and when it landed and last changed, from git history."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from kmgen.core.files import read_if_present
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.core.text import NotTextError, decode
from kmgen.git import refs
from kmgen.git.authors import writers
from kmgen.git.history import Commit
from kmgen.git.repo import Repo
from kmgen.git.revisions import Revision, markdown_revisions
from kmgen.workspace.workspace import Workspace


class NoteHistory(NamedTuple):
    """What a shallow or partial clone can't tell is None, or empty."""

    landed: Commit | None = None
    """The commit that brought it to the default branch."""
    changed: Commit | None = None
    """The last change by a person: one to a block or a stamp alone does not count."""
    authors: tuple[str, ...] = ()
    on_default_branch: bool = False
    """Whether the default branch has it at this path."""


def note_histories(workspace: Workspace) -> dict[str, NoteHistory]:
    """Return the history of each document at HEAD. Cached until HEAD moves."""
    repo = workspace.repo
    if not repo or not (head := refs.commit_of(repo)):
        return {}
    mailmap = read_if_present(workspace.absolute(".mailmap"))
    key = head, refs.default_tips(repo), refs.history_reach(repo), mailmap
    rows = workspace.cache("history", key).get(partial(_rows, repo, workspace.dirs))
    return {
        path: NoteHistory(landed and Commit(*landed), changed and Commit(*changed), *rest)
        for path, (landed, changed, *rest) in rows.items()
    }


def last_changes(workspace: Workspace) -> dict[str, Commit]:
    """Return `NoteHistory.changed` alone, which needs no look at merged branches."""
    repo = workspace.repo
    if not repo or not (head := refs.commit_of(repo)):
        return {}

    def rows() -> dict[str, Any]:
        found = _last_changes(repo, markdown_revisions(repo, workspace.dirs, first_parent=True))
        return {path: tuple(commit) for path, commit in found.items() if commit}

    cache = workspace.cache("last-changes", (head, refs.history_reach(repo)))
    return {path: Commit(*row) for path, row in cache.get(rows).items()}


def authors_of(repo: Repo, revisions: Mapping[str, list[Revision]]) -> dict[str, tuple[str, ...]]:
    """Return who wrote each file. It has no entry if only a merge is known to have added it."""
    oldest = {path: found[-1] for path, found in revisions.items()}
    first = {
        path: each.commit.id
        for path, each in oldest.items()
        if each.is_addition and each.commit and not each.commit.is_merge
    }
    names = writers(repo, first.values())
    return {path: tuple(names[commit]) for path, commit in first.items()}


def _rows(repo: Repo, folders: tuple[str, ...]) -> dict[str, Any]:
    revisions = markdown_revisions(repo, folders)
    authors = authors_of(repo, revisions)
    since_landing = {path: _since_landing(found) for path, found in revisions.items()}
    rows = {}
    for path, changed in _last_changes(repo, since_landing).items():
        found = [each for each in since_landing[path] if each.on_default_branch]
        landed = found[-1].commit if found and found[-1].is_addition else None
        commits = (each and tuple(each) for each in (landed, changed))
        rows[path] = (*commits, authors.get(path, ()), bool(found) and found[0].path == path)
    return rows


def _since_landing(found: list[Revision]) -> list[Revision]:
    landings = [at for at, each in enumerate(found) if each.is_addition and each.on_default_branch]
    return found[: landings[-1] + 1] if landings else found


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
