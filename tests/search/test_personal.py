import pytest


@pytest.fixture
def personal(notes, home):
    notes.project.kmgen("init", "--user")
    folder = home.resolve() / ".kmgraph"
    (folder / "mine.md").write_text("# My jobs\n\nA zebra runs the jobs.\n")
    return folder


def scopes(notes, *options):
    return sorted(hit["scope"] for hit in notes.hits("jobs", *options))


def test_all_searches_both_and_labels_them(notes, personal):
    paths = {hit["scope"]: hit["path"] for hit in notes.hits("jobs", "--all")}
    assert paths == {
        "project": "knowledge/lessons-learned/retries.md",
        "personal": (personal / "mine.md").as_posix(),
    }
    text = notes.text("jobs", "--all")
    assert "[project] Cap the retries" in text
    assert "[personal] My jobs" in text


def test_one_collection_at_a_time(notes, personal):
    assert scopes(notes) == ["project"]
    assert scopes(notes, "--user") == ["personal"]
    assert "Omit --user" in notes.text("jobs", "--all", "--user", code=2)


def test_nothing_personal_is_kept_in_the_repo(notes, personal):
    assert notes.names("zebra", "--all") == ["mine"]
    files = [file for file in notes.project.root.rglob("*") if file.is_file()]
    assert not [file for file in files if b"zebra" in file.read_bytes()]


def test_only_the_personal_config_sets_defaults(notes, personal):
    notes.project.write("kmgen.toml", "[recall]\nall = true\nsemantic = true\nmodel = '/none'\n")
    assert scopes(notes) == ["project"]
    (personal / "kmgen.toml").write_text("[recall]\nall = true\n")
    assert scopes(notes) == ["personal", "project"]
    assert scopes(notes, "--project") == ["project"]
    assert scopes(notes, "--user") == ["personal"]


def test_a_broken_personal_config_stops_only_what_needs_it(notes, personal):
    (personal / "kmgen.toml").write_text("[recall\n")
    assert scopes(notes) == ["project"]
    assert str(personal / "kmgen.toml") in notes.text("jobs")
    assert str(personal / "kmgen.toml") in notes.text("jobs", "--all", code=2)


def test_all_with_only_one_of_the_collections(notes, home):
    assert scopes(notes, "--all") == ["project"]
    assert "kmgen init --user" in notes.text("jobs", "--all")
    notes.project.kmgen("init", "--user")
    notes.project.kmgen("new", "lesson", "My jobs", "--user")
    for folder in (home, home / ".kmgraph"):
        found = notes.project.kmgen("recall", "jobs", "--all", "--json", cwd=folder).json
        assert [hit["scope"] for hit in found["results"]] == ["personal"]


def test_a_named_collection(notes, home):
    notes.project.kmgen("graphs", "add", "billing", "knowledge")
    text = notes.project.kmgen("recall", "jobs", "--named", "billing", cwd=home).out
    assert "[billing] Cap the retries" in text
    assert scopes(notes, "--named", "billing") == ["project"]


def test_a_missing_folder_is_named(repo):
    assert "There is no folder knowledge" in repo.kmgen("recall", "jobs", code=2).err
