"""The first-parent history of all files, which drift and code link suggestions read.

`brief` runs this in assistants' hooks, so it calls git directly rather than import GitPython.
"""

from collections.abc import Sequence
from typing import NamedTuple

from kmgen.git import refs
from kmgen.git.name_status import FileChange, parse_name_status
from kmgen.git.repo import GitError, Repo, as_text
from kmgen.git.status import as_pathspec

_PLAIN = ("-z", "--no-ext-diff", "--no-textconv", "--no-color")


class Step(NamedTuple):
    commit: str
    parent: str
    changes: list[FileChange]


class LineChange(NamedTuple):
    old: str
    new: str
    added: int
    removed: int


def steps_between(repo: Repo, old: str, new: str) -> list[Step] | None:
    """Return the commits after `old`, or None if it is no first-parent ancestor of `new`."""
    if old == new:
        return []
    if not refs.is_ancestor(repo, old, new):
        return None
    steps = all_steps(repo, f"{old}..{new}")
    return steps if steps[0].parent == old else None


def all_steps(repo: Repo, revisions: str) -> list[Step]:
    """Return the commits of `revisions`, oldest first. A merge includes all that it merged."""
    walk = ("--first-parent", "--diff-merges=first-parent", "--root", "--no-show-signature")
    query = (*walk, "--name-status", "--format=%x01%H %P", *_PLAIN, revisions, "--")
    log, steps = as_text(repo.find_renames(lambda find: repo.run("log", find, *query))), []
    for entry in log.split("\x01")[1:]:
        head, *fields = entry.split("\0")
        commit, parent = head.split(" ")[:2]
        steps.append(Step(commit, parent, list(parse_name_status(fields))))
    return steps[::-1]


def renames(repo: Repo, old: str, new: str) -> dict[str, str]:
    """Map each path renamed between two commits to its new path."""
    query = ("-r", "--name-status", "--diff-filter=R", *_PLAIN, old, new)
    found = as_text(repo.find_renames(lambda find: repo.run("diff-tree", find, *query)))
    return {change.old: change.new for change in parse_name_status(found.split("\0"))}


def line_changes(repo: Repo, old: str | None, new: str, under: Sequence[str]) -> list[LineChange]:
    """Count changed lines per text file, ignoring whitespace. With no `old`, all are added."""
    old = old or refs.empty_tree(repo)
    query = ("diff-tree", "-r", "-M", "-w", "--numstat", *_PLAIN, old, new)
    records, changes = iter(repo.records(*query, "--", *as_pathspec(under))), []
    for record in records:
        added, removed, path = record.split("\t", 2)
        names = (path, path) if path else (next(records), next(records))
        if added != "-":
            changes.append(LineChange(*names, int(added), int(removed)))
    return changes


def tracked_files_with(repo: Repo, word: str, commit: str | None) -> set[str] | None:
    """Return the text files that contain a word, ignoring case, or None if the search fails."""
    options = ("-z", "-l", "-I", "-i", "-F", "--no-color", "--no-recurse-submodules")
    try:
        found = repo.records("grep", *options, "-e", word, *filter(None, [commit]), "--")
    except GitError as error:
        # `git grep` fails with no message when nothing matches.
        return set() if str(error).endswith("failed: ") else None
    return {path.removeprefix(f"{commit}:") for path in found} if commit else set(found)
