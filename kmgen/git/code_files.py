"""Look up and search files anywhere in the repository."""

from collections.abc import Iterable

from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.git.filters import attributes
from kmgen.git.repo import Repo, as_text
from kmgen.git.status import as_pathspec


def contents_at(repo: Repo, commit: str, wanted: Iterable[str]) -> dict[str, bytes]:
    """Read some files of a commit without listing its tree."""
    names = [path for path in wanted if "\n" not in path]
    ids = {path: f"{commit}:{path}" for path in names}
    if repo.fetched_packs:
        # Only an object id can be tested for presence without fetching it.
        listed = repo.records("ls-tree", "-rz", commit, "--", *as_pathspec(names)) if names else []
        rows = (row.split("\t", 1) for row in listed)
        ids = {path: info.split()[2] for info, path in rows if path in ids and info[:3] != "160"}
    blobs = repo.read_blobs(ids.values(), MAX_FILE_BYTES)
    return {path: data for path, data in zip(ids, blobs, strict=True) if isinstance(data, bytes)}


def vendored_or_generated(repo: Repo, candidates: Iterable[str]) -> set[str]:
    """Return the files that .gitattributes marks as vendored or generated."""
    wanted = list(candidates)
    return {
        path
        for path, name, value in (attributes(repo, wanted) if wanted else ())
        if name in ("linguist-vendored", "linguist-generated") and value in ("set", "true")
    }


def last_commit(repo: Repo, path: str) -> str | None:
    """Return the last commit that changed a path."""
    return repo.ask("rev-list", "-1", "HEAD", "--", path)


def tracked_files(repo: Repo, path: str) -> list[str]:
    """Return the files in the index at or under a path."""
    return repo.records("ls-files", "-z", "--", path or ".")


def all_files(repo: Repo) -> list[str]:
    """Return the tracked files, and the untracked ones that are not ignored."""
    return repo.records("ls-files", "-z", "-c", "-o", "--exclude-standard")


def is_in_commit(repo: Repo, commit: str, path: str) -> bool:
    """Return whether a commit has this file or folder."""
    return bool(repo.ask("ls-tree", commit, "--", path))


def lines_matching(repo: Repo, pattern: str) -> list[tuple[str, int]]:
    """Return the path and number of each line that matches an extended regular expression."""
    found = repo.ask(
        "grep", "-z", "-n", "-I", "-o", "--untracked", "--no-color", "-E", "-e", pattern
    )
    rows = (row.split("\0") for row in (found or "").split("\n"))
    return list(dict.fromkeys((row[0], int(row[1])) for row in rows if len(row) > 2))


def lines_added(
    repo: Repo, commits: Iterable[str], wanted: Iterable[str]
) -> list[dict[str, list[str]]]:
    """Return, for each commit in the history that changed these files, the lines each gained."""
    options = ("--full-history", "-p", "-U0", "--text", "--no-renames", "--no-textconv")
    plain = ("--no-prefix", "--no-ext-diff", "--no-color", "--no-show-signature", "--no-follow")
    query = ("-c", "core.quotePath=false", "log", "--format=tformat:commit", *options, *plain)
    found: list[dict[str, list[str]]] = []
    added: list[str] = []
    previous = ""
    for line in as_text(repo.run(*query, *commits, "--", *wanted)).split("\n"):
        if line == "commit":
            found.append({})
        elif line.startswith("+++ ") and previous.startswith("--- "):
            added = found[-1].setdefault(line[4:].rstrip("\t"), [])
        elif line.startswith("+"):
            added.append(line[1:])
        previous = line
    return found
