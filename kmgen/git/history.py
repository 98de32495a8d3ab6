"""The history of notes: their revisions and authors, and the activity in a folder."""

import re
from typing import NamedTuple

from kmgen.core.paths import MARKDOWN_SUFFIXES
from kmgen.git import gitpython, refs
from kmgen.git.change import Change
from kmgen.git.name_status import parse_name_status
from kmgen.git.repo import Repo, as_text


class Commit(NamedTuple):
    id: str
    parent: str
    author: str
    time: str
    """ISO 8601, in the author's time zone."""
    subject: str

    @property
    def date(self) -> str:
        return self.time[:10]

    @property
    def pull_request(self) -> int | None:
        """The pull request number in the subject of a merge or squash commit."""
        found = re.search(r"pull request #(\d+)|\(#(\d+)\)\s*$|\(!(\d+)\)\s*$", self.subject)
        return int(found[found.lastindex or 0]) if found else None


class Revision(NamedTuple):
    commit: Commit | None
    """None where a shallow or partial clone can't tell whether the commit added the file."""
    path: str
    blob: str


class Activity(NamedTuple):
    last_date: str
    recent_commits: int


def markdown_revisions(repo: Repo, *, first_parent: bool = True) -> dict[str, list[Revision]]:
    """Return the revisions of each Markdown file at HEAD, newest first, following renames.

    With `first_parent`, the oldest is the commit that merged the file, not the one that wrote it.
    """
    if refs.commit_of(repo) is None:
        return {}
    boundary = refs.shallow_boundary(repo)
    revisions: dict[str, list[Revision]] = {}
    # Maps an earlier path to the path at HEAD, or to None if that file no longer exists.
    current: dict[str, str | None] = {}
    log, follows_edits = _markdown_log(repo, first_parent)
    for entry in log.split("\x01")[1:]:
        header, *fields = entry.split("\0")
        id_, parents, author, time, subject = header.split("\x02", 4)
        parent = parents.split(" ")[0]
        commit = None if id_ in boundary else Commit(id_, parent, author, time, subject)
        earlier: dict[str, str | None] = {}
        changes = list(parse_name_status(fields))
        # An addition beside a deletion may then be a rename, so the file's origin is unknown.
        unsure = not follows_edits and any(change[0] == "D" for change in changes)
        for status, old, new, blob in changes:
            name = current.get(new, new)
            if name and status != "D":
                known = None if unsure and status == "A" else commit
                revisions.setdefault(name, []).append(Revision(known, new, blob))
            if status in "ADR":
                earlier.setdefault(new, None)
            if status == "R":
                earlier[old] = name
        current.update(earlier)
    return revisions


def former_names(repo: Repo) -> dict[str, str | None]:
    """Map each removed path, committed or not, to its current name, or to None if deleted."""
    uncommitted = Change.uncommitted(repo).differences[0]
    current: dict[str, str | None] = dict.fromkeys(uncommitted.deleted)
    current.update({old: new for new, old in uncommitted.renamed.items()})
    if refs.commit_of(repo):
        log, _ = _log_with_renames(
            repo, "--diff-filter=DR", "--name-status", "--format=", "HEAD", "--"
        )
        for status, old, new, _ in parse_name_status(log.split("\0")):
            current.setdefault(old, current.get(new, new) if status == "R" else None)
    return current


def author_names(repo: Repo) -> set[str]:
    """Return the name of every commit author, on all branches."""
    with gitpython.client(repo) as git:
        log = git.log(all=True, no_show_signature=True, format="%an", stdout_as_string=False)
    return set(log.decode("utf-8", "replace").splitlines())


def merge_requests(repo: Repo) -> dict[str, int]:
    """Map commits to GitLab merge request numbers, which are in the message body."""
    if refs.commit_of(repo) is None:
        return {}
    with gitpython.client(repo) as git:
        log = git.log(
            first_parent=True,
            no_show_signature=True,
            grep="^See merge request",
            format="%x00%H%n%b",
        )
    named = re.findall(r"(?m)\x00(\w+)[^\x00]*^See merge request \S*!(\d+)", log)
    return {commit: int(number) for commit, number in named}


def folder_activity(repo: Repo, folder: str, days: int) -> Activity | None:
    """Return the date of a folder's last commit and its commit count in the last `days`."""
    if refs.commit_of(repo) is None:
        return None
    scope = ("HEAD", "--", folder or ".")
    with gitpython.client(repo) as git:
        date = git.log(*scope, max_count=1, no_show_signature=True, no_follow=True, format="%cs")
        count = git.rev_list(*scope, count=True, since=f"{days}.days.ago")
    return Activity(date, int(count)) if date else None


def blobs_ever_in(repo: Repo, folder: str) -> set[str]:
    """Return the id of every version of every file in a folder's history."""
    options = {"objects": True, "no_object_names": True, "full_history": True}
    with gitpython.client(repo) as git:
        listed = git.rev_list("HEAD", "--", folder or ".", missing="allow-any", **options)
    return set(listed.split())


def _markdown_log(repo: Repo, first_parent: bool) -> tuple[str, bool]:
    order = ["--first-parent", "--diff-merges=first-parent"] if first_parent else ["--topo-order"]
    # Read the whole repository, so that a note moved into the notes folder keeps its history.
    pathspec = [f":(icase)*{suffix}" for suffix in MARKDOWN_SUFFIXES]
    shown = ("--root", "--raw", "--no-abbrev", "--format=%x01%H%x02%P%x02%aN%x02%aI%x02%s")
    return _log_with_renames(repo, *order, *shown, "--no-follow", "HEAD", "--", *pathspec)


def _log_with_renames(repo: Repo, *arguments: str) -> tuple[str, bool]:
    """Return the log, and whether it could find renames with edits."""
    tried = []

    def log(find: str) -> bytes:
        tried.append(find)
        with gitpython.client(repo) as git:
            output: bytes = git.log(
                *(find, "-z", "--no-show-signature", *arguments),
                env={"GIT_LITERAL_PATHSPECS": "0"},
                stdout_as_string=False,
            )
        return output

    return as_text(repo.find_renames(log)), len(tried) == 1
