"""Queries of the log: former names, authors, merge requests and the activity in a folder."""

import re
from typing import NamedTuple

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
    committed: str
    """The day that it was committed, which a rebase or a squash makes later than `time`."""
    is_merge: bool

    @property
    def date(self) -> str:
        return self.time[:10]

    @property
    def pull_request(self) -> int | None:
        """The pull request number in the subject of a merge or squash commit."""
        found = re.search(r"pull request #(\d+)|\(#(\d+)\)\s*$|\(!(\d+)\)\s*$", self.subject)
        return int(found[found.lastindex or 0]) if found else None


class Activity(NamedTuple):
    last_date: str
    recent_commits: int


def former_names(repo: Repo) -> dict[str, str | None]:
    """Map each removed path, committed or not, to its current name, or to None if deleted."""
    uncommitted = Change.uncommitted(repo).differences[0]
    current: dict[str, str | None] = dict.fromkeys(uncommitted.deleted)
    current.update({old: new for new, old in uncommitted.renamed.items()})
    if refs.commit_of(repo):
        log, _ = log_with_renames(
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


def log_with_renames(repo: Repo, *arguments: str) -> tuple[str, bool]:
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
