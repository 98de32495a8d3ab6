"""`mv`, `renumber` and the link repairs of `check --fix`."""

import pytest

from kmgen.authoring.relinking import splice_edit
from kmgen.core.errors import UnsafeEditError
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.core.text import Splice

DIR = "knowledge/decisions"
QUEUE, OTHER = f"{DIR}/0001-queue.md", f"{DIR}/0002-other.md"


@pytest.fixture
def notes(repo):
    repo.write(QUEUE, "# ADR-0001: Queue\n\nStatus: Accepted\n")
    repo.write(OTHER, "# Other\n")
    return repo


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[0001-queue](./0001-queue.md#a)", "[0001-bus](./0001-bus.md#a)"),
        (f"[x](/{QUEUE})", f"[x](/{DIR}/0001-bus.md)"),
        ("[x](0001-queue.html)", "[x](0001-bus.html)"),
        ("[[0001-queue|x]]", "[[0001-bus|x]]"),
        ('<a href="0001-queue.md">x</a>', '<a href="0001-bus.md">x</a>'),
        ("[a][q] [b][q]\n\n[q]: 0001-queue.md", "[a][q] [b][q]\n\n[q]: 0001-bus.md"),
        ("`0001-queue.md`", "`0001-queue.md`"),
    ],
)
def test_mv_keeps_the_style_of_a_link(notes, before, after):
    notes.write(OTHER, f"# Other\n\n{before}\n")
    notes.kmgen("mv", QUEUE, "0001-bus.md")
    assert notes.read(OTHER).startswith(f"# Other\n\n{after}\n")


def test_mv_into_a_folder_updates_links_in_the_note_and_outside(notes):
    notes.write(QUEUE, "# Queue\n\n[x](0002-other.md)\n")
    notes.write("README.md", f"[x]({QUEUE})\n")
    notes.write("main.py", f"# {QUEUE}\n")
    notes.commit()
    assert "main.py:1" in notes.kmgen("mv", QUEUE, f"{DIR}/old/").text
    assert "[x](../0002-other.md)" in notes.read(f"{DIR}/old/0001-queue.md")
    assert notes.read("README.md") == f"[x]({DIR}/old/0001-queue.md)\n"


def test_mv_to_a_new_number_renumbers(notes):
    notes.write(OTHER, "---\nrelated: [ADR-1]\n---\n# Other\n\nSee ADR-0001 and [[ADR-1]].\n")
    notes.kmgen("mv", QUEUE, f"{DIR}/0007-queue")
    assert notes.read(f"{DIR}/0007-queue.md").startswith("# ADR-0007: Queue")
    assert "[ADR-7]\n---\n# Other\n\nSee ADR-0007 and [[ADR-7]]." in notes.read(OTHER)


def test_a_link_in_an_invalid_note_is_reported_and_not_edited(notes):
    invalid = "---\na: b: c\n---\n[x](0001-queue.md)\n"
    notes.write(OTHER, invalid)
    assert "could not be rewritten safely" in notes.kmgen("mv", QUEUE, "0001-bus.md").text
    assert notes.read(OTHER) == invalid


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("mv", QUEUE, OTHER), "already exists"),
        (("mv", QUEUE, "0002-queue.md"), "has the number 2"),
        (("mv", QUEUE, "../elsewhere/a.md"), "outside the notes folder"),
        (("mv", QUEUE, "README.md"), "not be recognized as a note"),
        (("mv", QUEUE, "0001-größe.md"), "check --fix"),
        (("renumber", "1", "1"), "already"),
        (("renumber", "knowledge/lessons/a.md"), "has no number"),
    ],
)
def test_a_refused_move_changes_nothing(notes, arguments, cause):
    notes.write("knowledge/lessons/a.md", b"# Caf\xe9\n\n[[0001-queue]]\n")
    before = notes.files()
    assert cause in notes.kmgen(*arguments, code=2).err
    assert notes.files() == before


def test_fix_follows_renames_but_not_deletions(notes):
    notes.write(f"{DIR}/0003-gone.md", "# Something unrelated that was deleted\n")
    notes.write(OTHER, "# Other\n\n[a](0001-queue.md) [[0001-queue]] [b](0003-gone.md)\n")
    notes.commit()
    notes.git("mv", QUEUE, f"{DIR}/0001-bus.md")
    notes.git("rm", f"{DIR}/0003-gone.md")
    notes.commit()
    notes.kmgen("check", "--fix", code=None)
    assert "[a](0001-bus.md) [[0001-bus]] [b](0003-gone.md)" in notes.read(OTHER)


def test_fix_without_history_uses_the_only_file_of_that_name(folder):
    folder.write(QUEUE, "# Queue\n")
    folder.write(OTHER, "# Other\n\n[a](old/0001-queue.md)\n")
    folder.kmgen("check", "--fix")
    assert "[a](0001-queue.md)" in folder.read(OTHER)


def test_a_file_that_changed_meanwhile_is_not_overwritten():
    with pytest.raises(UnsafeEditError, match="changed"):
        splice_edit("a.md", b"old", [Splice(0, 3, "new")]).change(b"edited")


def test_mv_keeps_a_wikilink_unambiguous(notes):
    notes.write("knowledge/lessons/cache.md", "# Cache\n")
    notes.write("knowledge/concepts/old.md", "# Old\n")
    notes.write(OTHER, "# Other\n\n[[cache]]\n")
    notes.kmgen("mv", "knowledge/concepts/old.md", "cache.md")
    assert "[[lessons/cache]]" in notes.read(OTHER)


def test_mv_updates_a_relative_path_in_front_matter(notes):
    notes.write(OTHER, "---\nrelated: ../decisions/0001-queue.md\n---\n# Other\n")
    notes.kmgen("mv", QUEUE, f"{DIR}/old/")
    assert "related: old/0001-queue.md\n" in notes.read(OTHER)


def test_fix_skips_a_link_that_it_cannot_write(notes):
    legacy = b"# Caf\xe9\n\n[[0001-queue]]\n"
    notes.write(OTHER, legacy)
    notes.write("kmgen.toml", '[rules]\nnot-utf8 = "off"\n')
    notes.commit()
    notes.git("mv", QUEUE, f"{DIR}/0001-größe.md")
    notes.commit()
    assert "it is not UTF-8" in notes.kmgen("check", "--fix", code=None).err
    assert notes.files()[OTHER] == legacy


def test_a_record_with_an_oversized_attachment_is_not_half_moved(notes):
    notes.write(f"{DIR}/0003-db/README.md", "# 3. DB\n\nStatus: Accepted\n")
    notes.write(f"{DIR}/0003-db/a.png", bytes(MAX_FILE_BYTES + 1))
    before = notes.files()
    assert "too large" in notes.kmgen("renumber", "3", "9", code=2).err
    assert notes.files() == before
