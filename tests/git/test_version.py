import os
import shutil

import pytest


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for git is a shell script")
def test_an_old_git_is_refused_by_name(repo, tmp_path, monkeypatch):
    repo.write("knowledge/a.md", "# A\n")
    old = tmp_path / "bin/git"
    old.parent.mkdir()
    real = shutil.which("git")
    old.write_text(f'#!/bin/sh\n[ "$1" = version ] || exec {real} "$@"\necho git version 2.9.5\n')
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(old.parent), prepend=os.pathsep)
    refusal = "kmgen needs git 2.34 or later, but this is git version 2.9.5."
    assert refusal in repo.kmgen("install", code=2).err
