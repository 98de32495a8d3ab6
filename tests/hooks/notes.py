"""Notes to commit, and what must hold afterwards."""

import os
import shutil

import pytest

ADR = "knowledge/decisions/ADR-001-queue.md"
OLD = "knowledge/lessons/old.md"
NEW = "knowledge/lessons/new.md"
README = "knowledge/lessons/README.md"


def lesson(title, text="It follows from ADR-1."):
    return f"---\ntitle: {title}\n---\n\n# {title}\n\n{text}\n"


def adr(title, status="Accepted"):
    return f"---\ntitle: {title}\nstatus: {status}\n---\n\n# {title}\n\nWe chose this.\n"


def stage(repo, path=NEW, text=None):
    repo.write(path, text or lesson("New"))
    repo.git("add", "--", path)


def commit(repo, *options, **rest):
    """Commit what is staged."""
    return repo.run("git", "commit", "-qm", "Change", *options, **rest)


def append(repo, path, text):
    repo.write(path, repo.read(path) + text)


def committed(repo, path):
    return repo.run("git", "show", f"HEAD:{path}").out


def configure(repo, line):
    repo.write("kmgen.toml", f"{line}\n")


def script(repo, path, body):
    repo.write(path, f"#!/bin/sh\n{body}\n")
    os.chmod(repo.root / path, 0o755)


def assert_stamped_and_indexed(repo):
    """The last commit has NEW stamped, indexed and linked."""
    assert "branch:" in committed(repo, NEW) or "commit:" in committed(repo, NEW)
    assert "(new.md)" in committed(repo, README)
    assert "../lessons/new.md" in committed(repo, ADR)


def assert_clean(repo):
    # diff-files first: `git status` would refresh the index and hide stale times.
    assert repo.git("diff-files") == ""
    assert repo.git("status", "--porcelain") == ""


needs_proc = pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="git's options need /proc")


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not on PATH")
