"""Folders of lessons under other names, records with a folder each, and copies of a template."""

import pytest

TEMPLATE = "# Short title\n\n## Context\n\nSay why.\n\n## Decision\n\nSay what.\n"


@pytest.mark.parametrize(
    ("notes", "path", "kind"),
    [
        ("docs/solutions", "bugs/cap.md", "lesson"),
        ("docs", "postmortems/001-db.md", "lesson"),
        ("incident_retros", "2024-01-02-db/README.md", "lesson"),
        ("docs/adr", "solutions/0001-db.md", "adr"),
        ("docs", "sessions/retros/week.md", "session"),
        ("solutions/notes", "a.md", "note"),
        ("decisions", "2022-04-21-blob-transfer/README.md", "adr"),
    ],
)
def test_the_folder_gives_the_kind(folder, notes, path, kind):
    note = folder.write(f"{notes}/{path}", "# A title\n\nWhat happened.\n")
    assert folder.notes("--dir", notes)[note]["kind"] == kind


def test_a_new_lesson_joins_a_folder_of_solutions(folder):
    folder.write("solutions/bugs/cap.md", "# Cap\n")
    made = folder.kmgen("new", "lesson", "Wait", "--category", "speed", "--dir", "solutions")
    assert made.out == "solutions/speed/wait.md\n"


@pytest.mark.parametrize(
    ("text", "is_copy"),
    [
        (TEMPLATE, True),
        (TEMPLATE.replace("\n", "\r\n"), True),
        (f"---\ncreated: 2024-01-01\n---\n{TEMPLATE}", True),
        (TEMPLATE.replace("Short title", "Use a queue"), True),
        (TEMPLATE.replace("Say what.", "Use a queue."), False),
    ],
)
def test_an_untouched_copy_of_the_template_is_a_placeholder(folder, text, is_copy):
    folder.write("adr/template.md", TEMPLATE)
    copy = folder.write("adr/0001-queue.md", text)
    found = folder.findings("--dir", "adr", rule="placeholder")
    assert [each["path"] for each in found] == [copy] * is_copy
