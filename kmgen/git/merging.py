"""Merge one file as git would if kmgen's merge driver were not installed."""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Sequence

from kmgen.git import settings
from kmgen.git.repo import Repo, as_bytes, as_text


def project_merge_attribute(repo: Repo, path: str) -> str:
    """Return a file's `merge` attribute as it is without .git/info/attributes."""
    # That file outranks all others, and only another git folder hides it.
    with tempfile.TemporaryDirectory() as folder:
        for name in ("objects", "refs"):
            os.mkdir(os.path.join(folder, name))
        with open(os.path.join(folder, "HEAD"), "wb") as file:
            file.write(b"ref: refs/heads/main\n")
        env = {"GIT_DIR": folder, "GIT_COMMON_DIR": folder, "GIT_WORK_TREE": repo.root}
        env["GIT_INDEX_FILE"] = os.path.join(folder, "index")
        answer = repo.run("check-attr", "-z", "--stdin", "merge", stdin=as_bytes(path), env=env)
    return as_text(answer).split("\0")[2]


def custom_driver(repo: Repo, name: str) -> str | None:
    return settings.value(repo, f"merge.{name}.driver")


def run_driver(repo: Repo, command: str, files: Sequence[str], path: str) -> bool:
    """Run a merge driver on base, ours and theirs, and return whether it merged them cleanly."""
    values = dict(zip("OABPLSXY", (*files, path, "7", "base", "ours", "theirs"), strict=True))
    # Git quotes only the path and the labels, and names the files relative to the root.
    values |= {key: os.path.relpath(values[key], repo.root) for key in "OAB"}
    words = {"%": "%", **{key: shlex.quote(value) for key, value in values.items()}}
    expanded = re.sub("%([%OABPLSXY])", lambda found: words[found[1]], command)
    return subprocess.run(["sh", "-c", expanded], cwd=repo.root).returncode == 0


def merge_favoring(repo: Repo, side: str, files: Sequence[str]) -> bool:
    """Merge base, ours and theirs into ours. `side` is `ours`, `theirs` or `union`."""
    base, ours, theirs = files
    return repo.ask("merge-file", f"--{side}", ours, base, theirs) is not None
