"""Whatever goes wrong, no note is damaged and the next commit works."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from kmgen.core.paths import DOCUMENT_SUFFIXES
from tests.hooks.notes import (
    ADR,
    README,
    adr,
    append,
    assert_clean,
    assert_stamped_and_indexed,
    commit,
    committed,
    lesson,
    script,
    stage,
)

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
HOOK = ("kmgen", "hook", "pre-commit")


@pytest.fixture
def bare_path(tmp_path):
    """As in a GUI client: git and a shell, and nothing else."""
    (tmp_path / "bin").mkdir()
    for tool in ("git", "sh"):
        os.symlink(shutil.which(tool), tmp_path / "bin" / tool)
    return {"PATH": str(tmp_path / "bin")}


def move_python(repo, to):
    launcher = repo.read(".git/kmgen-hook")
    assert sys.executable in launcher
    repo.write(".git/kmgen-hook", launcher.replace(sys.executable, str(to)))


def test_a_bare_path_and_a_folder_called_kmgen(hooked, bare_path):
    hooked.write("kmgen/__init__.py", "raise SystemExit('the wrong one')")
    stage(hooked)
    commit(hooked, env=bare_path)
    assert_stamped_and_indexed(hooked)


def test_a_kmgen_that_moved_is_found_on_path(hooked):
    move_python(hooked, "/gone/python")
    stage(hooked)
    commit(hooked)
    assert_stamped_and_indexed(hooked)


def test_a_windows_path_in_the_cause_is_shown_as_it_is(hooked, bare_path):
    move_python(hooked, hooked.root / ".git/python")
    script(hooked, ".git/python", r"printf %s 'C:\tmp\cache is full' >&2; exit 1")
    stage(hooked)
    assert r"C:\tmp\cache is full" in commit(hooked, env=bare_path, code=1).text


@pytest.mark.parametrize(
    "python", [None, "echo Traceback >&2; echo Boom >&2; exit 1", "kill -9 $$"]
)
def test_without_kmgen_only_notes_are_refused(hooked, bare_path, python):
    move_python(hooked, hooked.root / ".git/python")
    if python:
        script(hooked, ".git/python", python)
    stage(hooked, "src/app.py", "pass\n")
    assert len(commit(hooked, env=bare_path).text.splitlines()) == 1
    stage(hooked)
    output = commit(hooked, env=bare_path, code=1).text
    assert "--no-verify" in output and "kmgen install" in output and "Traceback" not in output
    hooked.git("reset", "-q", "--hard")
    hooked.git("switch", "-q", "--orphan", "pages")
    stage(hooked, "index.html", "Hello")
    assert commit(hooked, env=bare_path).text == ""


@pytest.mark.parametrize("line", ["dir = 'my notes'", '"dir"="my notes/" # "x"\r', 'dir = "."'])
def test_without_kmgen_the_configured_folder_is_guarded(hooked, bare_path, line):
    move_python(hooked, "/gone/python")
    hooked.write("kmgen.toml", f'# dir = "no"\n{line}\n[scan.patterns]\ndirect-id = "x"\n')
    stage(hooked, "my notes/a.md")
    assert "could not check" in commit(hooked, env=bare_path, code=1).text


@pytest.mark.parametrize("learned_by", ["install", "hook"])
@pytest.mark.parametrize(
    ("config", "guarded"),
    [
        ('exclude = [\n  "redirects/",\n]', "knowledge"),
        ('dir = [\n  "knowledge",\n  "my notes",\n]', "my notes"),
        ('dir = ["knowledge", "services/*/adr"]', "services/new/adr"),
    ],
)
def test_without_kmgen_the_recorded_folders_are_guarded(
    hooked, bare_path, config, guarded, learned_by
):
    stage(hooked, "kmgen.toml", config)
    stage(hooked, "my notes/a.md")
    stage(hooked, "services/old/adr/a.md")
    if learned_by == "install":
        hooked.kmgen("install")
    commit(hooked, *(["--no-verify"] if learned_by == "install" else []))
    move_python(hooked, "/gone/python")
    stage(hooked, "redirects/README.md")
    commit(hooked, env=bare_path)
    stage(hooked, f"{guarded}/run.log")
    assert "could not check" in commit(hooked, env=bare_path, code=1).text


def test_without_kmgen_a_config_it_has_not_seen_guards_all_documents(hooked, bare_path):
    move_python(hooked, "/gone/python")
    stage(hooked, "kmgen.toml", 'dir = "elsewhere"')
    assert "could not check" in commit(hooked, env=bare_path, code=1).text
    commit(hooked, "--no-verify")
    stage(hooked, "src/app.py", "pass\n")
    commit(hooked, env=bare_path)
    for suffix in DOCUMENT_SUFFIXES:
        stage(hooked, f"elsewhere/a{suffix}")
        commit(hooked, env=bare_path, code=1)
        hooked.git("rm", "-qf", f"elsewhere/a{suffix}")


@pytest.mark.parametrize("kept", [0, 2, 40])
def test_a_corrupt_cache_costs_only_time(hooked, kept):
    stage(hooked, "knowledge/lessons/first.md")
    commit(hooked)
    files = [file for file in (hooked.root / ".git/kmgen").rglob("*") if file.is_file()]
    assert files
    for file in files:
        file.write_bytes(file.read_bytes()[:kept] + b"\xff" * (kept // 2))
    stage(hooked)
    commit(hooked)
    assert_stamped_and_indexed(hooked)


@posix_only
@pytest.mark.parametrize("where", ["blob", "work tree"])
def test_a_full_disk_changes_nothing(hooked, where):
    append(hooked, ADR, "\nPadding.\n" * 3000)
    if where == "blob":
        hooked.git("add", ADR)
    stage(hooked)
    before = hooked.files(), hooked.git("ls-files", "-s")
    limited = "trap '' XFSZ; ulimit -f 16; exec git commit -qm Full"
    assert "File too large" in hooked.run("sh", "-c", limited, code=1).text
    assert (hooked.files(), hooked.git("ls-files", "-s")) == before
    commit(hooked)
    assert_stamped_and_indexed(hooked)


def test_an_index_that_stays_locked_rolls_the_work_tree_back(hooked):
    stage(hooked)
    before = hooked.files()
    hooked.write(".git/index.lock", "")
    assert "index.lock" in hooked.run(*HOOK, code=2).err
    assert hooked.files() == before


def test_a_lock_left_by_a_killed_hook_is_no_obstacle(hooked):
    stage(hooked)
    hooked.write(".git/index.lock.lock", "")
    commit(hooked, "-a")
    assert_stamped_and_indexed(hooked)


def test_two_at_once(hooked):
    stage(hooked)
    both = [subprocess.Popen(HOOK, cwd=hooked.root, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [each.wait() for each in both] == [0, 0]
    commit(hooked)
    assert_stamped_and_indexed(hooked)
    assert committed(hooked, README).count("(new.md)") == 1
    assert_clean(hooked)


@posix_only
def test_killed_at_random_moments(hooked):
    moments, written = random.Random(0), {}
    for round_ in range(6):
        for number in range(10):
            path = f"knowledge/lessons/{round_}/{number}.md"
            written[hooked.write(path, lesson(f"Lesson {number}"))] = f"# Lesson {number}\n"
        hooked.git("add", "-A")
        hook = subprocess.Popen(HOOK, cwd=hooked.root, stdout=subprocess.DEVNULL)
        # Nothing can be damaged before the first write.
        while hook.poll() is None and not (hooked.root / path).with_name("README.md").exists():
            time.sleep(0.0005)
        time.sleep(moments.uniform(0, 0.02))
        hook.send_signal(signal.SIGKILL)
        hook.wait()
        for path, heading in written.items():
            assert f"{heading}\nIt follows from ADR-1.\n" in hooked.read(path)
        assert adr("Queue").partition("\n\n")[2] in hooked.read(ADR)
        # A git process that the hook started outlives it, and may still hold the index's lock.
        deadline = time.monotonic() + 10
        while (result := commit(hooked, code=None)).code:
            assert "index.lock" in result.err and time.monotonic() < deadline, result.text
            time.sleep(0.05)
        assert_clean(hooked)
    hooked.kmgen("sync", "--check")
    assert "created:" in committed(hooked, path)
