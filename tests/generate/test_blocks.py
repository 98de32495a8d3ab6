import itertools
import re
import shutil
from urllib.parse import unquote

import mdformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmgen.core.errors import UnsafeEditError
from kmgen.generate import indexes
from kmgen.generate.blocks import block_edit
from kmgen.notes import markup
from kmgen.notes.blocks import find_blocks, markers
from kmgen.notes.markdown import parse_body, plain_text
from tests.tokens import github_token

ADR = "knowledge/decisions/ADR-001-queue.md"
LESSON = "knowledge/lessons-learned/db/größe (1).md"
README = "knowledge/lessons-learned/db/README.md"
ADR_TEXT = "---\nstatus: Accepted\n---\n\n# Use a queue\n"
SUMMARY = (
    "The pool ran dry under load, and every request waited for a connection until it timed out."
)


@pytest.fixture
def synced(folder):
    folder.write(ADR, ADR_TEXT)
    folder.write(
        LESSON,
        f'---\ntitle: "a_b [c] *d*"\ndate: 2026-03-01\ntags: [db]\n---\n\n{SUMMARY} See ADR-1.\n',
    )
    folder.kmgen("sync")
    return folder


def test_each_folder_gets_a_readme_with_a_line_a_note(synced):
    link = r"[a_b \[c\] \*d\*](gr%C3%B6%C3%9Fe%20%281%29.md)"
    line = f"- {link} · 2026-03-01 · `db` — {SUMMARY} See ADR-1."
    assert line in synced.read(README).split("\n")
    assert "- [ADR-001: Use a queue](ADR-001-queue.md) · **accepted**\n" in synced.read(
        "knowledge/decisions/README.md"
    )
    assert "- [lessons-learned/](lessons-learned/README.md)" in synced.read("knowledge/README.md")


def test_a_link_shows_at_both_ends_and_goes_with_its_last_byte(synced):
    for path, other in ((ADR, LESSON), (LESSON, ADR)):
        [address] = re.findall(r"\]\((\S+)\) · ", synced.read(path))
        assert (synced.root / path).parent.joinpath(
            unquote(address)
        ).resolve() == synced.root / other
    (synced.root / LESSON).unlink()
    synced.kmgen("sync", "--check", code=1)
    synced.kmgen("sync")
    assert synced.read(ADR) == ADR_TEXT
    assert sorted(synced.files()) == ["knowledge/README.md", ADR, "knowledge/decisions/README.md"]


def test_a_second_sync_changes_nothing(synced):
    before = synced.files()
    synced.kmgen("sync")
    synced.kmgen("sync", "--check")
    assert (synced.files(), synced.findings()) == (before, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_hand_written_readme_keeps_every_byte(folder, encoding):
    mine = "# Café\r\n\r\nNo final newline".encode(encoding)
    folder.write("knowledge/readme.md", mine)
    folder.write("knowledge/a.md", "# 日本")
    folder.kmgen("sync")
    written = folder.files()["knowledge/readme.md"]
    assert written.startswith(mine)
    assert "日本" in plain_text(written.decode(encoding))
    folder.kmgen("sync", "--check")


@pytest.mark.parametrize(
    "line",
    [
        "Read this first!",
        "- [Wiki](https://example.com)",
        "- [Other](../x.md) - mine",
        "  an indented remark",
        "## Mine",
    ],
)
def test_a_line_written_inside_a_block_moves_below_it(synced, line):
    before = synced.read(README)
    synced.write(README, before.replace("\n\n<!-- /kmgen", f"\n{line}\n\n<!-- /kmgen"))
    synced.kmgen("sync")
    assert synced.read(README) == f"{before}\n{line}\n"


def test_conflict_markers_inside_a_block_are_removed(synced):
    before = synced.read(README)
    conflict = "<<<<<<< HEAD\n- [B](b.md) · 2026-01-01\n=======\n>>>>>>> side\n<!-- /kmgen"
    synced.write(README, before.replace("<!-- /kmgen", conflict))
    synced.kmgen("sync")
    assert synced.read(README) == before


def test_blocks_are_as_formatters_would_leave_them(synced):
    synced.write(README, mdformat.text(synced.read(README)))
    synced.write("knowledge/lessons-learned/db/new.md", "# New & 100% a_b\n")
    synced.kmgen("sync")
    assert mdformat.text(synced.read(README)) == synced.read(README)
    if not shutil.which("prettier"):
        pytest.skip("Prettier is not installed")
    synced.run(shutil.which("prettier"), "--check", "knowledge")


def test_a_reshaped_block_is_fresh_and_leaves_nothing_behind_when_it_changes(synced):
    before = synced.read(README)
    wrapped = mdformat.text(before, options={"wrap": 40}).replace("- [", "* [")
    synced.write(README, wrapped)
    synced.kmgen("sync", "--check")
    synced.write(LESSON, synced.read(LESSON).replace("2026-03-01", "2026-03-02"))
    synced.kmgen("sync")
    assert synced.read(README) == before.replace("03-01", "03-02")


def test_drafts_and_sensitive_lines_reach_no_block(folder):
    folder.write(ADR, ADR_TEXT)
    folder.write("knowledge/a.md", "---\ndraft: true\n---\n# Hush\n\nADR-1")
    folder.write(
        "knowledge/b.md",
        f'---\ndraft: "false"\n---\n# Key {github_token(1)}\n\n'
        f"Use {github_token(2)} <!-- kmgen: allow secret -->",
    )
    folder.kmgen("sync")
    assert "- [Key \\[redacted\\]](b.md)\n" in folder.read("knowledge/README.md")
    assert "Hush" not in folder.read("knowledge/README.md") + folder.read(ADR)


@pytest.mark.parametrize(
    "text", ["# A\n\n```\nopen fence", "<!-- kmgen:backlinks -->\n", "---\na: b: c\n---\n"]
)
def test_a_file_that_can_not_hold_a_block_stays_as_it_is(folder, text):
    folder.write(ADR, text)
    folder.write(LESSON, "ADR-1")
    folder.kmgen("sync")
    assert folder.read(ADR) == text
    assert "ADR-001-queue.md" in folder.read(LESSON)


def test_a_side_branch_rebuilds_nothing_under_default_branch(repo):
    repo.write("kmgen.toml", 'rebuild = "default-branch"')
    repo.write(ADR, ADR_TEXT)
    repo.commit()
    assert repo.findings(rule="stale-generated")
    repo.git("switch", "-qc", "side")
    repo.kmgen("sync", "--check")
    assert repo.findings() == []


@given(
    st.text(
        st.characters(exclude_categories=["C", "Z"]) | st.sampled_from("_*&#;[]`<>\\~ a"),
        min_size=1,
    )
)
def test_any_title_stays_text(title):
    title = " ".join(title.split()) or "x"
    assert plain_text(markup.link(title, "a.md", "")) == title


@given(
    st.lists(
        st.sampled_from(["# T", "", "text", "- item", "> quote", "<div>", "    code", "a | b"])
    )
)
def test_a_block_changes_only_its_own_span_and_only_once(lines):
    text = "".join(f"{line}\n" for line in lines).encode()
    add = block_edit("a.md", indexes.LAYOUT, indexes.LAYOUT.render(["- [A](a.md)"])).change
    assert add(text).startswith(text)
    assert add(add(text)) == add(text)
    assert block_edit("a.md", indexes.LAYOUT, None).change(add(text)) == text


def test_markers_are_found_without_the_parser_as_with_it():
    starts = ["", "`a\n", "``\n", "- `a\n", "> `a\n", "    a\n", "<pre>\n", "~~~\n", "- ```\n"]
    for start, indent in itertools.product(starts, ["", "  ", "   ", "    ", "\t"]):
        text = start + "".join(f"{indent}{each}\n" for each in markers("index")) + "b` ``\n"
        body = parse_body(text)
        assert find_blocks(text) == find_blocks(text, [*body.code_blocks, *body.code_spans])


def test_a_missing_file_is_created_only_from_a_preamble():
    inner = indexes.LAYOUT.render(["- [A](a.md)"])
    assert block_edit("README.md", indexes.LAYOUT, inner).change(None) is None
    assert block_edit("README.md", indexes.LAYOUT, None, "# T\n").change(None) is None
    assert block_edit("README.md", indexes.LAYOUT, inner, "# T\n").change(None).startswith(b"# T\n")


def test_unpaired_markers_refuse_the_edit():
    with pytest.raises(UnsafeEditError, match="don't pair up"):
        block_edit("README.md", indexes.LAYOUT, None).change(b"<!-- kmgen:index -->\nMine.\n")
