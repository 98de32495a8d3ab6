"""Create a commit without touching the index, the work tree or a branch, or running hooks."""

import os
import tempfile
from collections.abc import Mapping

from kmgen.core.edit import Content
from kmgen.git.filters import Filters
from kmgen.git.repo import Repo, as_records, as_text

_FILE_MODES = ("100644", "100755")


def commit_files(
    repo: Repo, parent: str, files: Mapping[str, Content], message: str, name: str, email: str
) -> str | None:
    """Commit these files on top of `parent` and return the id, or None if nothing changes.

    Symlinks and submodules are skipped.
    """
    with tempfile.TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        for role in ("AUTHOR", "COMMITTER"):
            env |= {f"GIT_{role}_NAME": name, f"GIT_{role}_EMAIL": email}
        repo.run("read-tree", parent, env=env)
        repo.run("update-index", "-z", "--index-info", stdin=_entries(repo, parent, files), env=env)
        tree = as_text(repo.run("write-tree", env=env)).strip()
    if tree == repo.ask("rev-parse", f"{parent}^{{tree}}"):
        return None
    return as_text(repo.run("commit-tree", tree, "-p", parent, "-m", message, env=env)).strip()


def _entries(repo: Repo, parent: str, files: Mapping[str, Content]) -> bytes:
    modes = {each.partition("\t")[2]: each[:6] for each in repo.records("ls-tree", "-rz", parent)}
    entries, filters = [], Filters(repo)
    filters.of(files)
    for path, data in files.items():
        mode = modes.get(path, _FILE_MODES[0])
        if mode in _FILE_MODES:
            blob = filters.store(path, data or b"")
            entries.append(f"{'0' if data is None else mode} {blob}\t{path}")
    return as_records(entries)
