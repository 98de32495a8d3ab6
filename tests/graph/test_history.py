from kmgen.graph.history import note_histories
from tests.project import Project

BODY = "# A\n\n" + "Some words that stay.\n" * 10


def histories(project):
    return note_histories(project.graph().workspace)


def test_history_follows_renames_and_ignores_stamps_and_blocks(repo):
    repo.write("docs/a.md", BODY)
    repo.commit("Add a (#4)", date="2024-01-01")
    repo.write("docs/a.md", BODY + "More.\n")
    repo.commit(date="2024-02-01")
    repo.git("mv", "docs", "knowledge")
    repo.commit(date="2024-03-01")
    repo.write("knowledge/b.md", "[[a]]")
    repo.kmgen("sync", "--backfill")
    repo.commit(date="2026-01-01")
    landed, changed = histories(repo)["knowledge/a.md"]
    assert (landed.date, landed.pull_request, changed.date) == ("2024-01-01", 4, "2024-02-01")
    assert "created: 2024-01-01\nauthor: Test Author\n" in repo.read("knowledge/a.md")


def test_a_near_copy_of_a_template_is_dated_by_its_own_commit(repo):
    repo.write("knowledge/template.md", BODY)
    repo.commit(date="2024-01-01")
    path = repo.write("knowledge/copy.md", BODY + "Filled in.\n")
    repo.commit(date="2026-01-01")
    repo.kmgen("sync", "--backfill")
    assert repo.notes()[path]["date"] == "2026-01-01"
    assert repo.git("rev-parse", "HEAD~")[:8] in repo.read(path)


def test_a_shallow_clone_knows_no_dates(repo, tmp_path):
    for name, date in (("a", "2024-01-01"), ("b", "2025-01-01")):
        repo.write(f"knowledge/{name}.md", f"# {name}\n")
        repo.commit(date=date)
    clone = Project(tmp_path / "clone")
    clone.git("clone", "-q", "--depth=1", repo.root.as_uri(), ".")
    assert histories(clone)["knowledge/a.md"] == (None, None)
    assert "--unshallow" in clone.kmgen("sync", "--backfill").err
    assert clone.read("knowledge/a.md") == "# a\n"
