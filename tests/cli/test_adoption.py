"""`init` in a repository that already has records."""

import tomllib

import pytest

QUEUE, RETRIES = "docs/adr/0001-queue.md", "docs/adr/0002-retries.md"
TABLE = "# Decisions\n\n| [Queue](0001-queue.md) |\n|---|\n| [Retries](0002-retries.md) |\n"


@pytest.fixture
def team(repo):
    repo.write(QUEUE, "# 1. Use a queue\n\nStatus: Accepted\n")
    repo.write(RETRIES, "# 2. Cap retries\n\nStatus: Accepted\n\nSee [it](0001-queue.md).\n")
    return repo


def config(repo):
    return tomllib.loads(repo.read("kmgen.toml"))


def test_plain_init_adopts_what_it_finds_and_edits_no_record(team):
    before, result = team.files(), team.kmgen("init")
    assert "Found docs/adr" in result.err and "Adopted 2 notes in docs/adr." in result.out
    stated = config(team)
    assert (stated["format"], stated["dir"]) == (2, ["knowledge", "docs/adr"])
    assert before.items() <= team.files().items()
    assert "knowledge/rules.md" in team.files()
    assert "no files changed" in team.kmgen("init").out
    team.kmgen("check", "--strict")
    assert team.kmgen("new", "adr", "Shard").out == "docs/adr/0003-shard.md\n"
    assert team.kmgen("new", "lesson", "Wait").out.startswith("knowledge/")


def test_dir_adopts_those_folders_alone(team):
    team.write("api/docs/adr/0001-rest.md", "# 1. REST\n")
    team.write("web/docs/adr/0001-html.md", "# 1. HTML\n")
    out = team.kmgen("init", "--dir", "docs/adr", "--dir", "api/docs/adr").out
    assert config(team)["dir"] == ["docs/adr", "api/docs/adr"]
    assert "web/docs/adr also contains records" in out


@pytest.mark.parametrize("options", [(), ("--dir", "docs/adr")])
def test_a_dry_run_names_exactly_the_files_that_init_changes(team, options):
    team.write("docs/adr/README.md", "# Decisions\n")
    before, lines = team.files(), team.kmgen("init", "--dry-run", *options).out.splitlines()
    assert team.files() == before and not (team.root / ".git/hooks/pre-commit").exists()
    team.kmgen("init", *options)
    named = {line.split()[2] for line in lines if line.startswith(("would create", "would update"))}
    assert named == {path for path, _ in team.files().items() - before.items()}


def test_a_config_without_dir_gets_one_and_keeps_its_keys(team):
    team.write("kmgen.toml", "#:schema x\nbacklinks = 'none'\n[rules]\ndrift = 'off'\n")
    team.kmgen("init")
    assert team.read("kmgen.toml").startswith('#:schema x\ndir = ["knowledge", "docs/adr"]\n')
    assert (config(team)["backlinks"], config(team)["rules"]) == ("none", {"drift": "off"})


@pytest.mark.parametrize("options", [(), ("--dir", "docs/adr")])
@pytest.mark.parametrize(
    ("name", "text"), [("README.md", TABLE), ("toc.md", TABLE), ("index.md", "# Log\n")]
)
def test_no_index_is_added_beside_the_teams(team, name, text, options):
    team.write(f"docs/adr/{name}", text)
    before = team.files()
    team.kmgen("init", *options)
    assert before.items() <= team.files().items()
    assert [p for p in team.files().keys() - before.keys() if p.endswith("adr/README.md")] == []
    if not options:
        team.kmgen("new", "lesson", "Wait")
        team.kmgen("sync")
        assert "kmgen:index" in team.read("knowledge/README.md")


@pytest.mark.parametrize(
    ("setting", "with_block"),
    [
        ("all", [QUEUE, RETRIES, "k/lessons/a.md"]),
        ("lessons", [RETRIES, "k/lessons/a.md"]),
        ("none", []),
    ],
)
def test_backlinks_chooses_the_links(team, setting, with_block):
    team.write("k/lessons/a.md", "# A\n\nSee ADR-2.\n")
    team.write("kmgen.toml", f"dir = ['k', 'docs/adr']\nbacklinks = '{setting}'\nindex = false")
    team.kmgen("sync")
    assert sorted(path for path, data in team.files().items() if b"kmgen:" in data) == with_block


def test_a_folder_that_was_synced_before_keeps_its_blocks(team):
    team.kmgen("sync", "--dir", "docs/adr")
    before = team.files()
    team.kmgen("init", "--dir", "docs/adr")
    assert before.items() <= team.files().items()
    assert b"kmgen:" in before[QUEUE]


def test_with_rebuild_never_only_sync_writes_blocks(team):
    team.write("kmgen.toml", 'dir = "docs/adr"\nrebuild = "never"\n')
    team.kmgen("init")
    team.kmgen("mark", "ADR-1", "deprecated")
    assert not [path for path in team.files() if "kmgen:index" in team.read(path)]
    team.kmgen("sync")
    assert "kmgen:index" in team.read("docs/adr/README.md")
