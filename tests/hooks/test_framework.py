"""The hooks of .pre-commit-hooks.yaml, installed by real pre-commit from a git URL."""

import shutil
import sysconfig
from pathlib import Path

import pytest

from tests import tokens
from tests.hooks.notes import (
    ADR,
    NEW,
    OLD,
    README,
    append,
    assert_clean,
    assert_stamped_and_indexed,
    commit,
    committed,
    lesson,
    stage,
)
from tests.project import Project

ROOT = Path(__file__).parents[2]
SHIPPED = ("kmgen", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")


@pytest.fixture
def with_framework(unhooked, tmp_path_factory, monkeypatch):
    shared = tmp_path_factory.getbasetemp() / "published"
    source = Project(shared / "kmgen")
    if not (source.root / ".git").exists():
        for name in SHIPPED:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            copy(ROOT / name, source.root / name)
        source.write(".gitignore", "__pycache__\n")
        source.git("init", "-q")
        source.commit()
    # kmgen is built and installed for real. Its dependencies are borrowed, to need no network.
    monkeypatch.setenv("PYTHONPATH", sysconfig.get_path("purelib"))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(shared / "cache"))
    for option in ("NO_DEPS", "NO_INDEX", "IGNORE_INSTALLED"):
        monkeypatch.setenv(f"PIP_{option}", "1")
    monkeypatch.setenv("PIP_NO_BUILD_ISOLATION", "0")
    monkeypatch.setenv("VIRTUALENV_NO_PERIODIC_UPDATE", "1")
    unhooked.write(
        ".pre-commit-config.yaml",
        f"repos:\n- repo: {source.root.as_uri()}\n  rev: {source.git('rev-parse', 'HEAD')}\n"
        "  hooks: [{id: kmgen-check}, {id: kmgen-scan}, {id: kmgen-sync}]\n",
    )
    unhooked.commit()
    unhooked.run("pre-commit", "install")
    return unhooked


def test_a_commit_fails_on_new_errors_and_all_files_on_any(with_framework):
    stage(with_framework, OLD, lesson("Old", f"[gone](gone.md) {tokens.github_token()}"))
    commit(with_framework, "--no-verify")
    draft = with_framework.write("knowledge/lessons/draft.md", lesson("Draft"))
    stage(with_framework)
    append(with_framework, "src/app.py", "# Not staged.\n")
    staged = with_framework.git("ls-files", "-s")
    output = commit(with_framework, code=1).text
    assert output.count("Failed") == 1 and README in output
    assert with_framework.git("ls-files", "-s") == staged
    with_framework.git("add", NEW, README, ADR)
    commit(with_framework)
    assert_stamped_and_indexed(with_framework)
    assert "Not staged" in with_framework.read("src/app.py")

    stage(with_framework, README, "# Lessons\n")
    commit(with_framework, "--no-verify")
    output = with_framework.run("pre-commit", "run", "--all-files", code=1).text
    assert (
        output.count("Failed") == 3 and "[broken-link]" in output and output.count("[secret]") == 2
    )
    assert "(new.md)" in with_framework.read(README) and "draft" not in with_framework.read(README)
    assert with_framework.read(draft) == lesson("Draft")

    stage(with_framework, NEW, lesson("New", tokens.github_token(1)))
    assert commit(with_framework, code=1).text.count("[secret]") == 2


def test_200_notes_give_the_same_full_readme_every_time(with_framework):
    for number in range(200):
        with_framework.write(f"knowledge/lessons/{number}.md", lesson(f"Lesson {number}", "Text."))
    with_framework.git("add", "-A")
    readmes = set()
    for _ in range(10):
        with_framework.git("checkout", "--", ".")
        with_framework.run("pre-commit", "run", "kmgen-sync", code=1)
        readmes.add(with_framework.read(README))
    assert [readme.count("[Lesson ") for readme in readmes] == [200]
    with_framework.git("checkout", "--", ".")
    with_framework.kmgen("install")
    commit(with_framework)
    assert {committed(with_framework, README)} == readmes
    assert_clean(with_framework)


def test_the_git_hook_stages_nothing_inside_a_framework(unhooked):
    stage(unhooked)
    staged = unhooked.git("ls-files", "-s")
    unhooked.run("kmgen", "hook", "pre-commit", env={"PRE_COMMIT": "1"}, code=3)
    assert unhooked.git("ls-files", "-s") == staged
    assert "(new.md)" in unhooked.read(README)
