import frontmatter
import pytest

from tests import tokens
from tests.memory.notes import MEMORY, adr, listed

OUTSIDE = """# Memory

## Preferences

- Use pnpm, never npm
- **Run the linter first** — it is quick
  - and it fixes things

## Gotchas

### Redis drops idle connections

**Created:** 2026-01-01

- Fix: keep them alive

```sh
# no heading
redis-cli config set timeout 0
```
"""
TITLES = ["Use pnpm, never npm", "Run the linter first", "Redis drops idle connections"]


@pytest.fixture
def graph(repo):
    adr(repo, 1)
    return repo


def pull(project, *arguments, code=0):
    """The drafts that were made, by path."""
    made = project.kmgen("memory", "pull", *arguments, code=code).out.splitlines()
    return {path: frontmatter.loads(project.read(path)) for path in made}


def titles(drafts):
    return [draft["title"] for draft in drafts.values()]


def test_entries_outside_the_block_become_drafts_that_pass_check(graph):
    graph.write(MEMORY, OUTSIDE)
    graph.kmgen("memory", "init")
    before = graph.read(MEMORY)
    drafts = pull(graph)
    assert titles(drafts) == TITLES
    for path, draft in drafts.items():
        assert path.startswith("knowledge/lessons-learned/")
        assert draft["draft"] is True and draft["source"].startswith(f"{MEMORY}#")
    text = "\n".join(draft.content for draft in drafts.values())
    assert "- and it fixes things" in text and "# no heading\nredis-cli" in text
    assert graph.read(MEMORY) == before
    graph.kmgen("sync")
    assert listed(graph) == ["ADR-001-choice"]
    graph.kmgen("check", "--strict")


def test_a_new_memory_has_nothing_to_pull(graph):
    graph.kmgen("memory", "init")
    assert "Nothing new" in graph.kmgen("memory", "pull").err


@pytest.mark.parametrize(
    "saved_again",
    [
        OUTSIDE,
        OUTSIDE.replace("\n", "\r\n").encode("utf-16"),
        OUTSIDE.replace("- Use pnpm, never", "* Use pnpm,\n  never"),
        OUTSIDE.replace("## Preferences", "## Habits"),
    ],
)
def test_nothing_is_pulled_twice(graph, saved_again):
    first = pull(graph, graph.write("CLAUDE.md", OUTSIDE))
    assert len(first) == 3
    assert pull(graph, graph.write("AGENTS.md", saved_again)) == {}


def test_an_entry_is_not_pulled_again_with_its_accents_decomposed(graph):
    assert len(pull(graph, graph.write("m.md", "- Caf\u00e9 rules\n"))) == 1
    assert pull(graph, graph.write("m.md", "- Cafe\u0301 rules\n")) == {}


def test_an_entry_is_not_pulled_again_after_its_draft_moves(graph, home):
    (home / "m.md").write_text("- Use pnpm, never npm\n")
    [path] = pull(graph, home / "m.md")
    graph.write(path, graph.read(path).replace("draft: true\n", "").replace("pnpm", "yarn"))
    graph.git("add", "-f", path)  # It came from a personal file, so git ignores it.
    graph.kmgen("mv", path, "knowledge/lessons-learned/tools.md")
    assert pull(graph, home / "m.md") == {}


def test_of_an_entry_that_grew_only_the_new_part_is_pulled(graph):
    pull(graph, graph.write("m.md", OUTSIDE))
    [draft] = pull(graph, graph.write("m.md", OUTSIDE + "\nAlso seen on staging.\n")).values()
    assert "staging" in draft.content and "keep them alive" not in draft.content


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Same thing\n- Same thing\n", ["Same thing"]),
        ("1. One thing\n2. [x] Another\n", ["One thing", "Another"]),
        ("A first thought. And more.\n\nA second one\n", ["A first thought", "A second one"]),
        ("## Slow builds\n\n### Problem\n\nSlow.\n\n### Fix\n\nCache.\n", ["Slow builds"]),
        ("---\nname: Testing\ndescription: Real git\n---\n\n- a\n- b\n", ["Testing"]),
        ("Before a release:\n\n- tag\n- push\n", ["Before a release"]),
        (
            "- Cache: the sequel #2\n- 日本語のメモ\n- no\n",
            ["Cache: the sequel #2", "日本語のメモ", "no"],
        ),
        ("- README\n- ???\n", ["README", "???"]),
        ("# Memory\n\n## Empty\n\n---\n\n<!-- hint -->\n", []),
        ("", []),
    ],
)
def test_what_makes_an_entry(graph, text, expected):
    drafts = pull(graph, graph.write("m.md", text))
    assert titles(drafts) == expected
    assert drafts.keys() <= graph.notes().keys()


def test_a_note_of_the_same_name_is_kept(graph):
    mine = graph.write("knowledge/lessons-learned/general/use-pnpm.md", "# Use pnpm\n")
    assert mine not in pull(graph, graph.write("m.md", "- Use pnpm\n"))
    assert graph.read(mine) == "# Use pnpm\n"


def test_links_still_lead_where_they_did_or_become_text(graph):
    graph.write("docs/a.md", "# A\n")
    [draft] = pull(graph, graph.write("docs/m.md", "- Read [this](a.md), [that](no.md)\n")).values()
    assert draft.content.endswith("Read [this](../../../docs/a.md), `[that](no.md)`")


def test_an_entry_with_a_secret_stays_behind_and_the_rest_are_pulled(graph):
    token = tokens.github_token()
    graph.write("m.md", f"- Safe one\n- Deploy with {token}\n- Safe two\n")
    result = graph.kmgen("memory", "pull", "m.md", code=1)
    assert len(result.out.splitlines()) == 2
    assert "m.md:2: not pulled. [secret]" in result.err and token not in result.text
    assert [path for path, data in graph.files().items() if token.encode() in data] == ["m.md"]


def test_no_part_of_a_key_with_a_blank_line_in_it_is_pulled(graph):
    key = tokens.private_key().replace("-----\n", "-----\nProc-Type: 4,ENCRYPTED\n\n", 1)
    drafts = pull(graph, graph.write("m.md", f"{key}\n\nA safe thought\n"), code=1)
    assert titles(drafts) == ["A safe thought"]


def test_what_comes_from_elsewhere_lands_in_an_ignored_inbox(graph, home):
    graph.commit()
    (home / "m.md").write_text(OUTSIDE, "utf-8")
    drafts = pull(graph, home / "m.md")
    assert titles(drafts) == TITLES
    assert all(path.startswith("knowledge/inbox/") for path in drafts)
    assert all(draft["source"].startswith("m.md#") for draft in drafts.values())
    assert graph.git("status", "--porcelain", "-uall") == "?? knowledge/.gitignore"
    assert pull(graph, home / "m.md") == {}


@pytest.mark.parametrize("path", ["CLAUDE.local.md", "knowledge/me.md"])
def test_entries_from_a_private_file_go_to_the_inbox(graph, path):
    graph.write(".gitignore", "*.local.md\n")
    assert list(pull(graph, graph.write(path, "- Private\n"))) == ["knowledge/inbox/private.md"]


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("knowledge/.gitignore", "/me.md\nchat-history/\ninbox/\n!inbox/\n", "would not ignore"),
        ("kmgen.toml", 'exclude = ["inbox/"]\n', "excluded"),
    ],
)
def test_nothing_is_pulled_into_an_unsafe_inbox(graph, home, path, content, cause):
    graph.write(path, content)
    (home / "m.md").write_text("- Private\n")
    assert cause in graph.kmgen("memory", "pull", home / "m.md", code=2).err
    assert not (graph.root / "knowledge/inbox").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\x00\x01\x00\x00", "not text"), (b"- a\n<!-- kmgen:memory -->\n", "m.md:2")],
)
def test_an_unreadable_file_is_named(graph, content, cause):
    assert cause in graph.kmgen("memory", "pull", graph.write("m.md", content), code=2).err


def test_a_missing_file_or_a_folder_is_named(graph):
    assert "kmgen memory init" in graph.kmgen("memory", "pull", code=2).err
    assert "no file gone.md" in graph.kmgen("memory", "pull", "gone.md", code=2).err
    assert "is a folder" in graph.kmgen("memory", "pull", "knowledge", code=2).err


def test_an_entry_that_fails_the_checks_does_not_stop_the_others(graph):
    graph.write("kmgen.toml", '[rules]\nbroken-anchor = "error"\n')
    graph.write(MEMORY, "- Use pnpm\n- See [[ADR-1#nowhere]]\n- Run the linter\n")
    assert titles(pull(graph, code=1)) == ["Use pnpm", "Run the linter"]
