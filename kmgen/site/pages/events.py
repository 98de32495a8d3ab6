"""The commits that a note's page shows as its history."""

from typing import NamedTuple

from kmgen.git import refs
from kmgen.git.history import Commit, merge_requests
from kmgen.git.remotes import Host
from kmgen.git.repo import Repo
from kmgen.site.rebuild_cache import RebuildCache


class CommitEvent(NamedTuple):
    date: str
    author: str
    commit: str
    commit_url: str
    pull_request: str
    pull_request_url: str


class CommitEvents:
    def __init__(self, repo: Repo | None, host: Host | None, rebuild_cache: RebuildCache) -> None:
        self._host, self._sign = host, "#"
        self._requests: dict[str, int] = {}
        if repo and host and host.product == "gitlab":
            self._sign = "!"
            self._requests = rebuild_cache.get(
                CommitEvents, refs.commit_of(repo), lambda: merge_requests(repo)
            )

    def of(self, commit: Commit | None) -> CommitEvent | None:
        if commit is None:
            return None
        host, number = self._host, self._requests.get(commit.id) or commit.pull_request
        return CommitEvent(
            commit.date,
            # Some people use their email address as their git name.
            " ".join(word for word in commit.author.split() if "@" not in word),
            commit.id[:7],
            host.commit(commit.id) if host else "",
            f"{self._sign}{number}" if number else "",
            host.pull_request(number) if host and number else "",
        )
