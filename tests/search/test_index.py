import contextlib
import sqlite3
import subprocess
import sys

import pytest

from kmgen.search import database, indexing
from kmgen.search.search import search
from kmgen.workspace.project import project_workspace
from tests import tokens
from tests.search.notes import Notes

GOTCHAS = """# Gotchas

## Entry Template

Describe the flamingo here.

## Stale lock file

The build hangs on a lock.

```md
## Not an entry
```

## Clock skew

Tokens expire early on a drifting machine.

## Add Your Gotchas Below
"""


def index_file(notes):
    (file,) = (notes.project.root / ".git").rglob("recall-*.db")
    return file


def test_every_query_sees_the_files_as_they_are(notes):
    repo = notes.project
    repo.commit()
    assert notes.names("zebra") == []
    path = notes.add("clock", "Store times in UTC", "A zebra.")
    assert (notes.names("zebra"), notes.names("daylight")) == (["clock"], [])
    repo.git("mv", path, "knowledge/lessons-learned/moved.md")
    assert notes.names("zebra") == ["moved"]
    repo.git("reset", "-q", "--hard")
    assert (notes.names("zebra"), notes.names("daylight")) == ([], ["clock"])
    (repo.root / path).unlink()
    assert notes.names("daylight") == []


def test_only_what_changed_is_indexed_again(notes, monkeypatch):
    notes.project.commit()
    notes.hits("jobs")
    added, add = [], indexing._add
    monkeypatch.setattr(indexing, "_add", lambda *given: (added.append(given[1].path), add(*given)))
    path = notes.add("new", "Zebra")
    assert notes.names("zebra") == ["new"]
    assert added == [path]


def test_a_new_successor_updates_an_unchanged_note(notes):
    notes.adr(1, "Use RabbitMQ", status="superseded")
    notes.project.commit()
    assert notes.names("rabbitmq") == ["ADR-001-x"]
    notes.adr(2, "Use Kafka", front_matter="supersedes: [ADR-1]")
    assert notes.names("rabbitmq") == ["ADR-002-x", "ADR-001-x"]


def test_only_what_a_person_wrote_is_searched(notes):
    block = "<!-- kmgen:backlinks -->\n- [Zebra](retries.md)\n<!-- /kmgen:backlinks -->"
    front_matter = "author: okapi\nrelated_docs: [zebra]\nsummary: A lemur"
    notes.add("a", "A note", f"<!-- giraffe -->\n\n{block}", front_matter)
    notes.project.write("knowledge/README.md", "# Index\n\nzebra\n")
    notes.project.write("knowledge/templates/lesson.md", "# Title\n\nzebra\n")
    notes.project.write("knowledge/me.md", "# Me\n\nzebra\n")
    assert notes.names("zebra giraffe okapi") == []
    assert notes.names("lemur") == ["a"]


def test_a_secret_is_neither_shown_nor_stored(notes):
    token = tokens.github_token()
    notes.add("leak", f"Leak {token}", f"The zebra used {token} once.")
    assert "The zebra used" in notes.text("zebra")
    assert token[4:] not in notes.text("zebra")
    assert token[4:].lower().encode() not in index_file(notes).read_bytes().lower()


def test_drafts_and_ignored_notes_are_found_but_not_shared(notes):
    notes.project.write(".gitignore", "ignored.md\n")
    notes.add("ignored", "Zebra one")
    notes.add("draft", "Zebra two", front_matter="draft: true")
    notes.add("archived", "Zebra three", front_matter="memory: archived")
    assert sorted(notes.names("zebra")) == ["archived", "draft", "ignored"]
    assert "Zebra two (lesson, draft)" in notes.text("zebra")
    hits = search(
        [project_workspace(start=str(notes.project.root))], "zebra", shared_only=True
    ).hits
    assert [hit.title for hit in hits] == ["Zebra three"]


def test_each_entry_of_a_concept_file_is_found_on_its_own(notes):
    notes.project.write("knowledge/concepts/gotchas.md", GOTCHAS)
    assert notes.text("tokens expire").splitlines() == [
        "[project] Clock skew (concept)",
        "  knowledge/concepts/gotchas.md:17",
        "  Tokens expire early on a drifting machine.",
    ]
    assert {hit["title"] for hit in notes.hits("lock skew")} == {"Stale lock file", "Clock skew"}


def test_transcripts_are_searched_only_on_request(notes):
    token = tokens.github_token()
    chat = "## User\n\nGo on with it.\n\n" * 300 + f"## Assistant\n\nThe zebra needs {token}.\n"
    notes.project.write(".gitignore", "chat-history/\n")
    path = notes.project.write("knowledge/chat-history/a.md", f"---\ntitle: Fix CI\n---\n{chat}")
    assert notes.hits("zebra") == []
    (hit,) = notes.hits("zebra go", "--transcripts")
    assert (hit["path"], hit["title"], hit["kind"]) == (path, "Fix CI", "session")
    assert hit["snippet"].startswith("The zebra needs")
    assert token not in hit["snippet"]
    assert sorted(notes.names("zebra daylight", "--transcripts")) == ["a", "clock"]
    assert notes.hits("zebra") == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them(notes, encoding):
    text = "---\r\ntitle: Größe\r\n---\r\n\r\nFirst.\r\n\r\nA zebra café.\r\n"
    notes.project.write("knowledge/größe 日本.MD", text.encode(encoding))
    assert notes.text("zebra").splitlines() == [
        "[project] Größe (note)",
        "  knowledge/größe 日本.MD:7",
        "  A zebra café.",
    ]


def test_broken_files_hide_nothing(notes):
    notes.project.write("knowledge/binary.md", bytes(range(256)) * 4)
    notes.project.write("knowledge/empty.md", "")
    notes.project.write("knowledge/bad.md", "---\ntitle: Cache: the sequel\n---\nA zebra.\n")
    notes.project.write("knowledge/open.md", "---\ntitle: Open\n\nA zebra.\n")
    assert sorted(notes.names("zebra")) == ["bad", "open"]


@pytest.mark.parametrize("damage", [lambda old: b"junk" * 999, lambda old: old[: len(old) // 2]])
def test_a_damaged_index_is_rebuilt(notes, damage):
    notes.hits("jobs")
    file = index_file(notes)
    file.write_bytes(damage(file.read_bytes()))
    assert notes.names("jobs") == ["retries"]


def test_a_locked_index_falls_back_to_memory(notes, monkeypatch):
    notes.hits("jobs")
    monkeypatch.setattr(database, "WAIT_SECONDS", 0)
    with contextlib.closing(sqlite3.connect(index_file(notes))) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert notes.names("jobs") == ["retries"]


def test_concurrent_first_queries_all_succeed(notes):
    command = [sys.executable, "-m", "kmgen", "recall", "jobs"]
    root = notes.project.root
    running = [subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) for _ in range(3)]
    assert all(b"Cap the retries" in each.communicate()[0] for each in running)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_the_index_is_owner_only_and_outside_the_work_tree(notes):
    before = notes.project.files()
    notes.hits("jobs")
    assert notes.project.files() == before
    assert index_file(notes).stat().st_mode & 0o077 == 0


def test_needs_no_repository_and_no_cache(folder, home):
    for name in (".cache", "Library", "kmgen"):
        (home / name).write_text("in the way")
    notes = Notes(folder)
    notes.add("a", "Zebra")
    assert notes.names("zebra") == ["a"]
