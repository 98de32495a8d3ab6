"""Files that changed their names, and files that mention a name."""

from collections.abc import Mapping

from kmgen.git import refs
from kmgen.git.change import Change
from kmgen.git.name_status import parse_name_status
from kmgen.git.repo import Repo, as_bytes


def former_names(repo: Repo) -> dict[str, str | None]:
    """For each path that is gone, committed or not: its name current, or None if it was deleted."""
    uncommitted = Change.uncommitted(repo).differences[0]
    current: dict[str, str | None] = dict.fromkeys(uncommitted.deleted)
    current.update({old: new for new, old in uncommitted.renamed.items()})
    if refs.commit_of(repo):
        query = ("log", "-z", "-M", "--diff-filter=DR", "--name-status", "--format=", "HEAD", "--")
        for status, old, new, _ in parse_name_status(repo.records(*query)):
            current.setdefault(old, current.get(new, new) if status == "R" else None)
    return current


def stage_moves(repo: Repo, moves: Mapping[str, str]) -> None:
    """Rename index entries as `git mv` does, so that `commit -a` can't drop a moved note."""
    lines = []
    for row in repo.records("ls-files", "-s", "-z", "--", *moves):
        entry, _, old = row.partition("\t")
        if old in moves and entry.endswith(" 0"):
            lines += [f"0 {'0' * len(entry.split()[1])}\t{old}\0", f"{entry}\t{moves[old]}\0"]
    repo.run("update-index", "-z", "--index-info", stdin=as_bytes("".join(lines)))


def lines_matching(repo: Repo, pattern: str) -> list[tuple[str, int]]:
    """The path and number of each line of text that matches an extended regular expression."""
    found = repo.ask(
        "grep", "-z", "-n", "-I", "-o", "--untracked", "--no-color", "-E", "-e", pattern
    )
    rows = (row.split("\0") for row in (found or "").split("\n"))
    return list(dict.fromkeys((row[0], int(row[1])) for row in rows if len(row) > 2))
