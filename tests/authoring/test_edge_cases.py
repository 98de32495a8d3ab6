"""Less common layouts, and the edits that are refused."""

import pytest

OLD, NEW = "adr/0001-old.md", "adr/0002-new.md"


def kmgen(project, *arguments, **options):
    return project.kmgen(*arguments, "--dir", "adr", **options)


@pytest.mark.parametrize(
    ("old", "arguments", "message"),
    [
        ("---\ntitle: [\n---\n# Old\n", ["link", OLD, NEW], "kmgen check"),
        ("# Old\n", ["link", OLD, "ADR-1"], "Name two notes"),
        ("# Old\n", ["link", OLD, NEW, "--as", "?"], "caused-by"),
        ("---\nsuperseded_by: ADR-2\n---\n", ["mark", OLD, "accepted"], "successor"),
        ("---\nstate: >\n  Under\n  review\n---\n", ["mark", OLD, "accepted"], "by hand"),
        ("```\nAn open fence\n", ["link", OLD, NEW], "add it by hand"),
    ],
)
def test_a_refused_edit_changes_nothing(folder, old, arguments, message):
    folder.write(OLD, old)
    folder.write(NEW, "# New\n")
    before = folder.files()
    assert message in kmgen(folder, *arguments, code=2).err
    assert folder.files() == before


@pytest.mark.parametrize(
    ("source", "target", "relation"), [(NEW, OLD, "supersedes"), (OLD, NEW, "superseded by")]
)
def test_a_supersede_link_updates_both_records(folder, source, target, relation):
    folder.write(OLD, "# Old\n\nStatus: Accepted\n")
    folder.write(NEW, "# New\n\nStatus: Proposed\n")
    assert "still proposed" in kmgen(folder, "link", source, target, "--as", relation).err
    kmgen(folder, "mark", NEW, "accepted")
    assert "Status: Superseded by [ADR-0002: New](0002-new.md)" in folder.read(OLD)
    assert "Supersedes [ADR-0001: Old](0001-old.md)" in folder.read(NEW)


def test_a_name_that_no_wikilink_can_hold_gets_a_markdown_link(folder):
    folder.write(OLD, "---\ntitle: Old\n---\n")
    folder.write("adr/0002-c#.md", "# Sharp\n")
    kmgen(folder, "link", OLD, "ADR-2")
    assert "[ADR-0002: Sharp](0002-c%23.md)" in folder.read(OLD)


def test_a_record_with_no_title_gets_its_status_at_the_top(folder):
    folder.write(OLD, "Text.\n")
    kmgen(folder, "mark", OLD, "accepted")
    assert folder.read(OLD) == "Status: Accepted\n\nText.\n"


@pytest.mark.parametrize(
    ("template", "start"), [("Why?\n", "# Pool\n\nWhy?\n"), (b"\0\0\0", "---\ntitle: Pool\n")]
)
def test_a_template_with_no_title_or_no_text_still_gives_a_note(folder, template, start):
    folder.write("knowledge/templates/lesson.md", template)
    assert folder.read(folder.kmgen("new", "lesson", "Pool").out.strip()).startswith(start)


def test_kmgraphs_lesson_names_are_followed(folder):
    folder.write("knowledge/lessons-learned/Lessons_Learned_Retries.md", "# Retries\n")
    path = folder.kmgen("new", "lesson", "Pool size").out.strip()
    assert path == "knowledge/lessons-learned/Lessons_Learned_Pool_Size.md"


def test_a_lone_subfolder_of_records_gets_the_next_one(folder):
    folder.write("adr/backend/0001-old.md", "# Old\n\nStatus: Accepted\n")
    assert kmgen(folder, "new", "adr", "Pool").out.strip() == "adr/backend/0002-pool.md"


def test_a_warning_is_shown_and_the_note_is_still_written(folder):
    result = folder.kmgen("new", "lesson", "Pool", "--body", "-", stdin="See [[nowhere]].")
    assert "nowhere" in result.err and "[[nowhere]]" in folder.read(result.out.strip())


@pytest.mark.parametrize(
    ("template", "headings"),
    [
        ("## Why\n", ["# Cap it", "## Why"]),
        ("## Why\n\n## How\n", ["# Cap it", "## Why", "## How"]),
        ("---\ntags: []\n---\n## Why\n", ["## Why"]),
        ("## Title\n\n## Why\n", ["# Cap it", "## Why"]),
        ("## {{title}}\n\n## Why\n", ["# Cap it", "## Why"]),
        ("## A lesson\n\n### Why\n", ["# Cap it", "### Why"]),
    ],
)
def test_a_templates_first_section_is_not_taken_for_its_title(folder, template, headings):
    folder.write("knowledge/templates/lesson-template.md", template)
    text = folder.read(folder.kmgen("new", "lesson", "Cap it").out.strip())
    assert [line for line in text.splitlines() if line.startswith("#")] == headings
    assert "Cap it" in text


def test_a_body_replaces_a_templates_first_section(folder):
    folder.write("knowledge/templates/lesson-template.md", "---\ntags: []\n---\n## Why\n\nSay.\n")
    folder.write("body.md", "## Fix\n\nCap it.\n")
    text = folder.read(folder.kmgen("new", "lesson", "Cap it", "--body", "body.md").out.strip())
    assert "## Fix" in text and "Why" not in text
