import datetime

import frontmatter
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kmgen.authoring.note_writer import new_note
from kmgen.core.yaml_writer import Quoted
from kmgen.notes.front_matter import read_front_matter


def test_fields_keep_their_order_and_the_style_of_later_edits():
    tags = ["db", "a, b"]
    fields = {
        "title": "Ship it: 🚀",
        "created": "2026-01-02",
        "tags": tags,
        "aliases": tags,
        "draft": True,
        "git": {"branch": "no", "pr": "12"},
        "checksum": Quoted("abcdef12"),
        "content": "word " * 30 + "end",
    }
    assert new_note(fields, "# Title\n\nText.").decode().splitlines(keepends=True) == [
        "---\n",
        "title: 'Ship it: 🚀'\n",
        "created: 2026-01-02\n",
        'tags: [db, "a, b"]\n',
        'aliases: [db, "a, b"]\n',
        "draft: true\n",
        "git:\n",
        '  branch: "no"\n',
        '  pr: "12"\n',
        'checksum: "abcdef12"\n',
        f"content: {fields['content']}\n",
        "---\n",
        "\n",
        "# Title\n",
        "\n",
        "Text.\n",
    ]


@given(st.text(min_size=1).filter(lambda text: text == text.strip()))
@example("a\n---\nb")
@example("1e3")
@example("null")
@example("it's 🚀 # not a comment")
@example("{content}")
def test_any_text_reads_back_the_same_in_kmgen_and_other_tools(text):
    fields = {"title": text, "tags": [text]}
    written = new_note(fields, "Text.").decode()
    assert frontmatter.parse(written) == (fields, "Text.")
    assert read_front_matter(written).root.plain() == fields


def test_python_frontmatter_writes_a_note_that_has_a_body(folder, monkeypatch):
    written, dumps = [], frontmatter.dumps

    def record(*args, **kwargs):
        written.append(dumps(*args, **kwargs))
        return written[-1]

    monkeypatch.setattr(frontmatter, "dumps", record)
    answer = "---\nTags: [db]\nowner: Ops\n---\n\nUse a pool.\n"
    path = folder.kmgen("new", "adr", "Pool", "--body", "-", stdin=answer).out.strip()
    assert folder.read(path) == written[-1] + "\n"
    assert folder.read(path) == (
        f"---\ntitle: Pool\nstatus: Proposed\ncreated: {datetime.date.today()}\ntags: [db]\n"
        "owner: Ops\n---\n\n# ADR-001: Pool\n\nUse a pool.\n"
    )


def test_a_teams_template_keeps_its_own_layout(folder):
    front_matter = "---\ntitle: Title\n# Who to ask\nteam:   'core'\n---\n"
    folder.write("knowledge/templates/lesson.md", f"{front_matter}\n# Title\n\n## Problem\n")
    path = folder.kmgen("new", "lesson", "Pool", "--body", "-", stdin="Use a pool.").out.strip()
    assert folder.read(path).startswith("---\ntitle: Pool\n# Who to ask\nteam:   'core'\n")
    assert folder.read(path).endswith("# Pool\n\nUse a pool.\n")


@pytest.mark.parametrize(
    ("given_status", "in_body", "status", "ending"),
    [
        ("accepted", "Proposed", "Accepted", "Accepted\n"),
        ("Approved by Ops", "Proposed", "Approved by Ops", "Accepted\n"),
        ("Frobnicated", "Accepted", "Frobnicated", "Accepted\n"),
    ],
)
def test_a_status_in_the_given_front_matter_wins(folder, given_status, in_body, status, ending):
    answer = f"---\nStatus: {given_status}\n---\n\n## Status\n\n{in_body}\n"
    text = folder.read(folder.kmgen("new", "adr", "A", "--body", "-", stdin=answer).out.strip())
    assert frontmatter.loads(text)["status"] == status and text.endswith(ending)


def test_given_front_matter_sets_the_category_and_governs(folder):
    answer = "---\ncategory: debugging\ngoverns: [src/db.py]\n---\n\nUse a pool.\n"
    path = folder.kmgen("new", "lesson", "Pool", "--body", "-", stdin=answer).out.strip()
    assert path == "knowledge/lessons-learned/debugging/pool.md"
    assert frontmatter.loads(folder.read(path))["governs"] == ["src/db.py"]
