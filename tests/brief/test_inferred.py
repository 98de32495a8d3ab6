"""Inferred code links: labelled as possible, limited in number, and skipped when noisy."""

import pytest

from tests.codelinks.notes import WORKER, adr, code, lesson, reasons, warned


@pytest.fixture
def repo(repo):
    repo.write(WORKER, code("work"))
    repo.write("src/JobStore.java", code("store"))
    repo.commit()
    return repo


@pytest.mark.parametrize(
    ("body", "file", "how"),
    [
        (f"See [it](../../{WORKER}#L3).", WORKER, "links to"),
        (f"It is in `{WORKER}`.", WORKER, "names"),
        ("Mind worker.py.", WORKER, "names"),
        ("`JobStore` holds them.", "src/JobStore.java", "names"),
    ],
)
def test_a_file_that_the_note_links_or_names_even_after_a_rename(repo, body, file, how):
    note = lesson(repo, "a", body=body)
    assert reasons(repo, file) == {note: f"possible: {how} {file}"}
    repo.commit()
    repo.git("mv", file, "moved.py")
    repo.commit()
    assert reasons(repo, "moved.py") == {note: f"possible: {how} moved.py"}
    assert "Possibly related:" in repo.kmgen("brief", "moved.py").out


def test_a_name_that_two_files_have_means_neither(repo):
    repo.write("lib/worker.py", "other()\n")
    repo.commit()
    lesson(repo, "a", body="Mind worker.py.")
    assert reasons(repo, WORKER) == {}


@pytest.mark.parametrize("merge", ["--no-ff", "--squash"])
def test_the_code_committed_with_a_note(repo, merge):
    repo.git("switch", "-qc", "work")
    note = lesson(repo, "a")
    repo.commit()
    repo.write(WORKER, code("work", 21))
    repo.commit()
    assert reasons(repo, WORKER) == {}
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-commit", merge, "work")
    repo.commit()
    assert reasons(repo, WORKER) == {note: f"possible: landed with {WORKER}"}
    repo.git("mv", note, renamed := note.replace("a.md", "b.md"))
    repo.commit()
    assert list(reasons(repo, WORKER)) == [renamed]


@pytest.mark.parametrize(("notes", "files", "linked"), [(2, 48, 2), (3, 1, 0), (1, 50, 0)])
def test_a_bulk_import_links_nothing(repo, notes, files, linked):
    for number in range(notes):
        lesson(repo, f"l{number}")
    for number in range(files):
        repo.write(f"lib/f{number}.py", f"{number}\n")
    repo.commit()
    assert len(reasons(repo, "lib/f0.py")) == linked


def test_manifests_lock_files_and_prose_link_nothing(repo):
    noise = ["package.json", "app/App.csproj", "build.gradle.kts", "uv.lock", "docs/a.md", "a.png"]
    for path in noise:
        repo.write(path, "1\n")
    lesson(repo, "a", body="See package.json.")
    repo.commit()
    assert reasons(repo, *noise) == {}


def test_a_file_that_changes_with_everything_links_nothing(repo):
    lesson(repo, "a")
    for changes in range(2, 6):
        repo.write(WORKER, code("work", changes))
        repo.commit()
        assert bool(reasons(repo, WORKER)) == (changes < 5)


@pytest.mark.parametrize("governs", [[], ["lib/**"]])
def test_a_note_that_has_governs_is_never_inferred(repo, governs):
    lesson(repo, "a", body=f"See {WORKER}.", governs=governs)
    repo.write(WORKER, "more()\n")
    repo.commit()
    assert reasons(repo, WORKER) == {}


def test_three_at_most_after_the_stated_and_two_signals_first(repo):
    for number in range(1, 5):
        adr(repo, number, body=f"See {WORKER}.")
    title_match = lesson(repo, "echo", "Restart idle workers", f"See {WORKER}.")
    stated = lesson(repo, "stated", governs=["src/**"])
    found = list(reasons(repo, WORKER))
    assert found[:2] == [stated, title_match] and len(found) == 4


def test_an_inferred_link_raises_no_warning(repo):
    adr(repo, 1, body=f"See {WORKER}.", status="Deprecated")
    adr(repo, 2, body=f"See {WORKER}.", touch_budget=[WORKER])
    assert warned(repo, WORKER, "other.py") == []


def test_rewritten_history_is_forgotten(repo):
    note = lesson(repo, "a")
    repo.write(WORKER, "more()\n")
    repo.commit()
    assert list(reasons(repo, WORKER)) == [note]
    repo.git("checkout", "HEAD~", "--", WORKER)
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert reasons(repo, WORKER) == {}
