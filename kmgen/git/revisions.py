"""Follow each Markdown file back through merges and renames, in one pass over the log."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kmgen.core import paths
from kmgen.git import refs
from kmgen.git.history import Commit, log_with_renames
from kmgen.git.name_status import FileChange, parse_name_status
from kmgen.git.repo import GitError, Repo, as_lines, as_text

_FORMAT = "--format=%x01%H%x02%P%x02%aN%x02%aI%x02%cs%x02%s"


class Revision(NamedTuple):
    commit: Commit | None
    """None where a shallow or partial clone can't tell whether the commit added the file."""
    path: str
    blob: str
    is_addition: bool
    """Whether the commit's first parent lacks the file."""
    on_default_branch: bool
    """Whether the commit was once the tip of the default branch."""


_Lane = dict[str, list[list[Revision]]]
"""The files being followed into one commit: by their path there, their revisions so far."""


def markdown_revisions(
    repo: Repo, folders: Sequence[str] = ("",), *, first_parent: bool = False
) -> dict[str, list[Revision]]:
    """Return the revisions of each Markdown file that HEAD has in `folders`, newest first.

    They go past the merge that added a file to the commit that wrote it, unless `first_parent`.
    """
    if (head := refs.commit_of(repo)) is None:
        return {}
    listed = repo.records("ls-tree", "-rz", "--name-only", head, "--", *(f or "." for f in folders))
    files = list(filter(paths.is_document, listed))
    # Read the whole repository, so that a note moved into the notes folder keeps its history.
    pathspec = [f":(icase)*{suffix}" for suffix in paths.DOCUMENT_SUFFIXES]
    try:
        found = _walk(repo, head, files, pathspec, first_parent)
        if earlier := _places_before_markdown(repo, found):
            pathspec += [f":(literal){place}" for place in earlier]
            found = _walk(repo, head, files, pathspec, first_parent)
    except GitError:
        # A clone made with `--filter=tree:0` lacks the old trees, and so knows no history.
        if repo.may_fetch or not repo.fetched_packs:
            raise
        return {}
    return found


def _walk(
    repo: Repo, head: str, files: list[str], pathspec: list[str], first_parent: bool
) -> dict[str, list[Revision]]:
    order = ["--first-parent"] if first_parent else ["--topo-order", "--full-history", "--sparse"]
    shown = ("--diff-merges=first-parent", "--root", "--raw", "--no-abbrev", _FORMAT, "--no-follow")
    log, follows_edits = log_with_renames(repo, *order, *shown, head, "--", *pathspec)
    revisions: dict[str, list[Revision]] = {path: [] for path in files}
    lanes: dict[str, _Lane] = {head: {path: [found] for path, found in revisions.items()}}
    boundary, default = set(refs.shallow_boundary(repo)), _DefaultBranch(repo, head)
    for commit, parents, changes in _entries(log):
        on_default = default.visit(commit, parents)
        lane = lanes.pop(head if first_parent else commit.id, {})
        # An addition beside a deletion may then be a rename, so the file's origin is unknown.
        unsure = not follows_edits and any(change.status == "D" for change in changes)
        earlier: _Lane = {}
        merged: _Lane = {}
        for status, old, new, blob in changes:
            for found in lane.pop(new, ()) if status != "D" else ():
                # Before the commit that added it, only the same text is the same file, restored.
                if _is_complete(found) and found[-1].blob != blob:
                    continue
                is_known = commit.id not in boundary and not (unsure and status == "A")
                found.append(
                    Revision(commit if is_known else None, new, blob, status == "A", on_default)
                )
                is_merged = status == "A" and commit.is_merge
                (merged if is_merged else earlier).setdefault(old, []).append(found)
        lane = _joined(lane, earlier)
        if first_parent:
            lanes[head] = lane
            continue
        for parent, followed in zip(parents, (lane, merged), strict=False):
            lanes[parent] = _joined(lanes.get(parent, {}), followed)
    return {path: found for path, found in revisions.items() if found}


def _is_complete(found: list[Revision]) -> bool:
    """Whether the revisions reach the commit that wrote the file, and not only its merge."""
    if not found:
        return False
    oldest = found[-1]
    return oldest.is_addition and not (oldest.commit and oldest.commit.is_merge)


def _joined(one: _Lane, other: _Lane) -> _Lane:
    """Move the smaller lane into the larger, which keeps the walk linear."""
    small, large = sorted((one, other), key=len)
    for path, followed in small.items():
        large.setdefault(path, []).extend(followed)
    return large


class _DefaultBranch:
    def __init__(self, repo: Repo, head: str) -> None:
        tips = refs.default_tips(repo) or [head]
        self._commits = set(as_text(repo.run("rev-list", "--first-parent", *tips, "--")).split())
        name = re.escape(refs.default_branch(repo))
        self._pull = re.compile(
            rf"Merge (?:remote-tracking )?branch '(?:(?:origin|upstream)/)?{name}'"
        )

    def visit(self, commit: Commit, parents: list[str]) -> bool:
        """Return whether a commit was the branch's tip. Children must come before parents."""
        if commit.id not in self._commits:
            return False
        # After `git pull` and a push, what the branch held before is the second parent.
        self._commits.update(parents if self._pull.match(commit.subject) else parents[:1])
        return True


def _entries(log: str) -> Iterator[tuple[Commit, list[str], list[FileChange]]]:
    for entry in re.split(r"\x01(?=[0-9a-f]{40,64}\x02)", log)[1:]:
        header, *fields = entry.split("\0")
        id_, listed, author, time, committed, subject = header.split("\x02", 5)
        parents = listed.split()
        commit = Commit(
            id_, "".join(parents[:1]), author, time, subject, committed, len(parents) > 1
        )
        yield commit, parents, _with_renames_by_name(list(parse_name_status(fields)))


def _with_renames_by_name(changes: list[FileChange]) -> list[FileChange]:
    """Pair a deleted and an added file of one name: a rename with too large an edit for git."""
    named: dict[str, list[FileChange]] = {}
    for change in changes:
        if change.status in "AD":
            named.setdefault(_name(change.new), []).append(change)
    for group in named.values():
        if sorted(change.status for change in group) == ["A", "D"]:
            added, deleted = sorted(group)
            group[:] = [added._replace(status="R", old=deleted.old)]
    others = [change for change in changes if change.status not in "AD"]
    return others + [change for group in named.values() for change in group]


def _name(path: str) -> str:
    """Return a file's name without number or suffix. One word is too common without its folder."""
    bare = re.sub(r"\.\w+$", "", path)
    name = re.sub(r"^(?:adr)?[\W\d_x]*[-_ ]", "", paths.name_of(bare).lower())
    return name if re.search(r"\w[-_ ]\w", name) else bare


def _places_before_markdown(repo: Repo, revisions: dict[str, list[Revision]]) -> set[str]:
    """Return where files were that became Markdown by a rename, which the pathspec hides."""
    added = [each for found in revisions.values() for each in found if each.is_addition]
    ids = {each.commit.id for each in added if each.commit}
    names = {_name(each.path) for each in added}
    query = ("-r", "-z", "--name-only", "--no-commit-id", "--no-renames", "--diff-filter=D")
    deleted = as_text(repo.run("diff-tree", "--stdin", *query, stdin=as_lines(ids)))
    return {
        paths.folder_of(path) or path
        for path in deleted.split("\0")
        if path and not paths.is_document(path) and _name(path) in names
    }
