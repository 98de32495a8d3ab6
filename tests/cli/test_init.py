import tomllib

import pytest


def test_init_says_what_it_did_and_a_second_run_changes_nothing(repo):
    out = repo.kmgen("init").out
    assert "created kmgen.toml" in out
    assert "kmgen new adr" in out
    before = repo.files()
    assert "no files changed" in repo.kmgen("init").out
    assert repo.files() == before
    assert (
        repo.git(
            "check-ignore", "knowledge/me.md", "knowledge/inbox/a", "knowledge/chat-history/a"
        ).count("\n")
        == 2
    )
    assert tomllib.loads(repo.read("kmgen.toml"))["kinds"]["adr"]["require"] == ["title", "status"]
    repo.kmgen("check", "--strict")


def test_adopting_requires_only_existing_fields_and_stamps_nothing(repo):
    record = repo.write("docs/adr/0001-a.md", "# 1. A\n\nNo status, and a [dead link](x.md).\n")
    repo.write("mkdocs.yml", "site_name: Mine\n")
    repo.commit()
    before = repo.files()
    repo.kmgen("init", "--dir", "docs/adr")
    config = tomllib.loads(repo.read("kmgen.toml"))
    assert (config["dir"], config["stamp"], config["kinds"]) == (
        "docs/adr",
        False,
        {"adr": {"require": ["title"]}},
    )
    assert before.items() <= repo.files().items()
    assert "0001-a.md" in repo.read("docs/adr/README.md")
    repo.commit("Adopt kmgen")
    assert list(repo.notes()) == [record]
    assert "already names" in repo.kmgen("init", "--dir", "other", code=2).err


def test_the_root_can_be_the_notes_folder(repo):
    note = repo.write("0001-a.md", "# A\n")
    repo.write("site/copy.md", "# Built\n")
    repo.write(".github/x.md", "# Tooling\n")
    repo.kmgen("init", "--dir", ".")
    assert list(repo.notes()) == [note]
    assert "(0001-a.md)" in repo.read("README.md")


def test_reading_needs_no_init_and_changes_nothing_from_any_folder(repo):
    note = repo.write("docs/adr/0001-a.md", "# A\n")
    repo.write(".gitignore", "mine.md\n")
    ignored = repo.write("docs/adr/mine.md", "[x](gone.md)")
    before = repo.files()
    for cwd, folder in (
        (".", "docs/adr"),
        ("docs", "adr"),
        ("docs", "docs/adr"),
        ("docs/adr", "."),
    ):
        listed = repo.kmgen("list", "--json", "--dir", folder, cwd=cwd).json["notes"]
        assert [each["path"] for each in listed] == [note, ignored]
        repo.kmgen("check", "--strict", "--dir", folder, cwd=cwd)
    assert repo.files() == before


def test_a_damaged_cache_only_costs_time(repo):
    repo.write("knowledge/a.md", "# A\n\n[x](gone.md)")
    before = repo.findings()
    caches = [file for file in (repo.root / ".git/kmgen").rglob("*") if file.is_file()]
    for file in caches:
        file.write_bytes(file.read_bytes()[:-9] + b"garbage!!")
    assert caches
    assert repo.findings() == before


@pytest.mark.parametrize(
    ("config", "says"),
    [
        ("stmap = false", "Did you mean 'stamp'?"),
        ("[rules]\nbroken-links = 'off'", "Did you mean 'broken-link'?"),
        ("[kinds.adr]\nrequire = 'title'", "a list of text"),
        ("rebuild = 'sometimes'", '"default-branch"'),
        ("rules = 1", "must be a table"),
        ("format = 99", "Upgrade kmgen"),
        ("dir = '../elsewhere'", "not a folder of the project"),
        ("dir = []", "or a list"),
        ("dir = ['a', 1]", "or a list"),
        ("dir = 'services/*/adr'", "matches no folder"),
        ("[statuses]\nLive = 'living'", '"accepted"'),
        ("dir = ", "not valid TOML"),
        ("dir = “docs”", "curly quotes"),
        ("dir =\u00a0'docs'", "invisible character U+00A0"),
        (r'dir = "docs\notes"', "with / between its folders"),
        ('exclude = ["café"]'.encode("cp1252"), "Save it as UTF-8"),
        ("[scan.patterns]\na = '('", "scan.patterns.a"),
        ("", "kmgen init"),
    ],
)
def test_a_bad_config_names_the_cause(repo, config, says):
    repo.write("kmgen.toml", config)
    result = repo.kmgen("list", "--json", code=2)
    assert says in result.err
    assert result.out == ""


def test_outside_git_it_writes_the_config_but_no_workflow(folder):
    out = folder.kmgen("init", "--publish").out
    assert "no hooks were installed" in out
    assert "kmgen.toml" in folder.files()
    assert not (folder.root / ".github").exists()


def test_user_with_a_project_option_writes_nothing(folder, home):
    assert "no other option" in folder.kmgen("init", "--user", "--publish", code=2).err
    assert not folder.files() and not (home / ".kmgraph").exists()
