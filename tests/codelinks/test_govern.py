"""`kmgen govern` and `kmgen new --governs`."""

import pytest

from tests.codelinks.notes import WORKER, adr, code


@pytest.fixture
def repo(repo):
    for path in (WORKER, "src/queue/store.py", "src/web/[id].py", "src/web/a.py", "src/web/b.py"):
        repo.write(path, code("work"))
    repo.commit()
    return repo


def governs(repo, note):
    return repo.graph().notes[note].governs


def test_globs_are_added_once_and_nothing_else_changes(repo):
    before = "---\r\n# keep\r\ntitle:  Queue\r\n---\r\n\r\nText.\r\n"
    note = repo.write("knowledge/decisions/ADR-001-queue.md", before)
    repo.kmgen("govern", "ADR-1", "src/queue/**")
    repo.kmgen("govern", "ADR-1", "*.py", "src/queue/**")
    assert governs(repo, note) == ("src/queue/**", "*.py")
    after = repo.read(note)
    assert after.startswith(before[:28]) and after.endswith(before[28:])
    assert repo.kmgen("govern", "ADR-1", "*.py").text.count("Nothing") == 1
    assert repo.read(note) == after


@pytest.mark.parametrize(
    ("given", "cwd", "glob"),
    [
        ("src/queue/", ".", "src/queue/**"),
        ("worker.py", "src/queue", WORKER),
        ("../queue", "src/web", "src/queue/**"),
        ("src/web/[id].py", ".", "src/web/\\[id].py"),
        ("src/queue/**", "src/web", "src/queue/**"),
    ],
)
def test_a_path_that_the_shell_completed_starts_at_the_root(repo, given, cwd, glob):
    note = adr(repo, 1)
    assert repo.kmgen("govern", "ADR-1", given, cwd=cwd).err == ""
    assert governs(repo, note) == (glob,)


@pytest.mark.parametrize("glob", ["", "../other/**", "a\nb", "!"])
def test_an_invalid_glob_is_refused(repo, glob):
    note = adr(repo, 1)
    assert "not a valid glob" in repo.kmgen("govern", "ADR-1", glob, code=2).err
    assert governs(repo, note) is None


def test_another_tools_globs_are_kept_and_a_dead_one_is_named(repo):
    note = adr(repo, 1, scope=["src/web/**"])
    assert "matches no file" in repo.kmgen("govern", "ADR-1", "lib/**").err
    assert governs(repo, note) == ("src/web/**", "lib/**")


def test_without_a_terminal_suggestions_change_nothing(repo):
    adr(repo, 1, body=f"See {WORKER} and store.py.")
    repo.commit()
    repo.write("src/web/a.py", "# ADR-1\n")
    before = repo.files()
    result = repo.kmgen("govern", "ADR-1")
    assert [line.split()[0] for line in result.out.splitlines()] == ["src/web/a.py", "src/queue/**"]
    assert "cites it" in result.out and "kmgen govern ADR-1 src/web/a.py" in result.err
    assert repo.files() == before


def test_new_writes_globs_or_suggests_them_from_the_change(repo):
    for path in (WORKER, "src/queue/store.py", "package.json"):
        repo.write(path, "changed()\n")
    result = repo.kmgen("new", "lesson", "Cap the retries")
    note = result.out.strip()
    assert f"kmgen govern {note} 'src/queue/**'\n" in result.err
    assert governs(repo, note) is None
    result = repo.kmgen("new", "adr", "Use a queue", "--governs", "src/**")
    assert governs(repo, result.out.strip()) == ("src/**",) and "govern" not in result.err
