"""Read commits' messages, files and diffs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kmgen.git import refs
from kmgen.git.name_status import FileChange, parse_name_status
from kmgen.git.repo import GitError, Repo, as_lines, as_text

_BATCH_SIZE = 5000
_LOG = ("log", "--no-walk=unsorted", "--stdin", "--no-show-signature", "--no-color", "--no-notes")
_DIFF = ("--root", "--diff-merges=first-parent", "--no-ext-diff", "--no-textconv", "--no-relative")


class Commit(NamedTuple):
    id: str
    is_merge: bool
    time: int
    date: str
    author: str
    """`Name <address>`."""
    message: str

    @property
    def short(self) -> str:
        return self.id[:10]


def history(repo: Repo, since: str | None) -> list[str]:
    """Return the commits of HEAD that `since` lacks, newest first."""
    excluded = [] if since is None else [f"^{refs.require_commit(repo, since)}"]
    return _walk(repo, "HEAD", *excluded) if refs.commit_of(repo) else []


def named_by(repo: Repo, revision: str) -> list[str]:
    """Return a commit, a merge with what it merged, or a range's commits. Oldest first."""
    old, dots, new = revision.partition("...") if "..." in revision else revision.partition("..")
    if dots:
        ends = (refs.require_commit(repo, each or "HEAD") for each in (old, new))
        return _walk(repo, "--reverse", "--topo-order", dots.join(ends))
    commit = refs.require_commit(repo, revision)
    is_merge = refs.commit_of(repo, f"{commit}^2")
    return named_by(repo, f"{commit}^..{commit}") if is_merge else [commit]


def _walk(repo: Repo, *arguments: str) -> list[str]:
    return as_text(repo.run("rev-list", *arguments, "--")).split()


def read_commits(repo: Repo, ids: Sequence[str]) -> Iterator[Commit]:
    query = ("-z", "--encoding=UTF-8", "--format=%H%n%P%n%ct%n%as%n%an <%ae>%n%B")
    for request in _requests(ids):
        for entry in repo.run(*_LOG, *query, stdin=request).split(b"\0")[:-1]:
            id_, parents, time, *rest = entry.decode(errors="replace").split("\n", 5)
            yield Commit(id_, " " in parents, int(time or 0), *rest)


def changed_files(repo: Repo, ids: Sequence[str]) -> dict[str, list[FileChange]]:
    """Map commits to their changes. One that this clone can't compare with a parent is left out."""
    boundary, found = set(refs.shallow_boundary(repo)), {}
    query = ("-z", "--name-status", "--no-renames", "--format=%x01%H", *_DIFF)
    for request in _requests([each for each in ids if each not in boundary]):
        for entry in f"\0{as_text(_if_present(repo, query, request))}".split("\0\x01")[1:]:
            commit, *fields = entry.split("\0")
            found[commit] = list(parse_name_status(fields))
    return found


def patch(repo: Repo, ids: Sequence[str], path: str) -> str:
    """Return what the commits did to a file."""
    query = ("--format=", "-p", "--src-prefix=a/", "--dst-prefix=b/", *_DIFF, "--", path)
    found = (_if_present(repo, query, request) for request in _requests(ids))
    return b"".join(found).decode(errors="replace")


def _if_present(repo: Repo, query: Sequence[str], request: bytes) -> bytes:
    """Run `git log`. A partial clone that lacks the objects gives nothing."""
    try:
        return repo.run(*_LOG, *query, stdin=request)
    except GitError:
        if not repo.fetched_packs:
            raise
        return b""


def _requests(ids: Sequence[str]) -> Iterator[bytes]:
    for start in range(0, len(ids), _BATCH_SIZE):
        yield as_lines(ids[start : start + _BATCH_SIZE])
