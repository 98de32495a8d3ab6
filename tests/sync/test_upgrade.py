import pytest

from kmgen.sync.merge import with_merged_blocks

README, MEMORY = "knowledge/decisions/README.md", "knowledge/MEMORY.md"
RECORD = """---
status: Approved
governs: ["*.toml"]
---
# Queues

## Decision

Currently we poll.

Use Kafka.
"""


@pytest.fixture
def old(folder):
    folder.write("kmgen.toml", "format = 1\n")
    folder.write("knowledge/decisions/0001-a.md", RECORD)
    folder.write(
        "knowledge/decisions/0002-b.md", "---\nstatus: Living\namends: [ADR-1]\n---\n# B\n"
    )
    folder.write(README, "# Ours\n\nBy hand.\n")
    folder.write(MEMORY, "# Memory\n\n<!-- kmgen:memory -->\n<!-- /kmgen:memory -->\n")
    folder.kmgen("sync")
    return folder


def test_blocks_change_only_with_the_upgrade(old):
    assert "**accepted** — Currently we poll.\n" in old.read(README)
    assert "**Living**\n" in old.read(README)
    assert "decision — Currently we poll.\n" in old.read(MEMORY)
    assert old.kmgen("list", "--json").json["notes"][0]["summary"] == "Use Kafka."
    before = old.files()
    assert "kmgen.toml" in old.kmgen("sync", "--upgrade", "--check", code=1).text
    assert old.files() == before

    old.kmgen("sync", "--upgrade")
    after = old.files()
    assert {path for path in after if after[path] != before[path]} == {"kmgen.toml", README, MEMORY}
    assert old.read(README).startswith("# Ours\n\nBy hand.\n")
    assert "**Approved** — Use Kafka. (amended by ADR-0002)\n" in old.read(README)
    assert "decision — Use Kafka. (amended by ADR-0002)\n" in old.read(MEMORY)
    old.kmgen("sync", "--check")
    old.kmgen("sync", "--upgrade")
    assert old.files() == after


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (None, b"format = 2\n"),
        (b"# Ours\r\nformat   = 1 # old\r\n", b"# Ours\r\nformat   = 2 # old\r\n"),
        (b'\xef\xbb\xbf"format" = 1', b'\xef\xbb\xbf"format" = 2'),
        (b"#:schema s.json\nstamp = false\n", b"#:schema s.json\nformat = 2\nstamp = false\n"),
        (b'[fields]\nformat = "kind"\n', b'format = 2\n[fields]\nformat = "kind"\n'),
        (b'name = """\nformat = 1\n"""\n', b'format = 2\nname = """\nformat = 1\n"""\n'),
    ],
)
def test_only_the_format_changes_in_the_config(folder, config, expected):
    folder.write("knowledge/a.md", "# A\n")
    if config:
        folder.write("kmgen.toml", config)
    folder.kmgen("sync", "--upgrade")
    assert folder.files()["kmgen.toml"] == expected


@pytest.mark.parametrize("path", [README, MEMORY])
def test_an_upgraded_block_merges_with_one_at_format_1(old, path):
    base = old.files()[path]
    old.write("knowledge/decisions/0003-c.md", "# C\n\nStatus: accepted\n")
    old.kmgen("sync")
    theirs = old.files()[path]
    (old.root / "knowledge/decisions/0003-c.md").unlink()
    old.kmgen("sync", "--upgrade")
    ours = old.files()[path]
    old.write("knowledge/decisions/0003-c.md", "# C\n\nStatus: accepted\n")
    old.kmgen("sync")
    for sides in ((ours, theirs), (theirs, ours)):
        assert with_merged_blocks(path, (base, *sides), lambda: 2000)[1] == old.files()[path]


@pytest.mark.parametrize(("number", "heading"), [(1, "# Adrs\n"), (2, "# ADRs\n")])
def test_format_2_spells_acronyms_and_adds_no_readme_beside_an_index(folder, number, heading):
    folder.write("kmgen.toml", f'format = {number}\ndir = ["adrs", "docs"]\n')
    for path in ("adrs/0001-a.md", "docs/decisions/0001-a.md"):
        folder.write(path, RECORD)
    folder.write("docs/index.md", "# Welcome\n")
    folder.kmgen("sync")
    assert (folder.root / "adrs/README.md").read_text().startswith(heading)
    assert (folder.root / "docs/README.md").exists() == (number == 1)


def test_an_example_loses_its_backlink_only_at_format_2(old):
    old.write("knowledge/guide.md", '# Guide\n\nName it like "ADR-001: Choosing a database".\n')
    record = old.root / "knowledge/decisions/0001-a.md"
    old.kmgen("sync")
    assert "guide.md" in record.read_text()
    old.kmgen("sync", "--upgrade")
    assert "guide.md" not in record.read_text()
