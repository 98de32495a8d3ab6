from kmgen.graph.history import note_histories
from kmgen.site.compose import Composer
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
    landed, changed, *_ = histories(repo)["knowledge/a.md"]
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
    assert histories(clone)["knowledge/a.md"] == (None, None, (), True)
    assert "--unshallow" in clone.kmgen("sync", "--backfill").err
    assert clone.read("knowledge/a.md") == "# a\n"


def test_writers_and_landings_across_merges_squashes_renames_and_bots(repo, tmp_path):
    def commit(author, message="Change", day=1):
        repo.git("add", "-A")
        identity = f"--author={author} <{author.lower()}@example.com>"
        when = {"GIT_COMMITTER_DATE": f"2025-01-{day:02}T12:00:00Z"}
        repo.git("commit", "-qm", message, identity, "--date=2020-01-01T12:00:00Z", env=when)

    def add(name, author, *details):
        repo.write(f"knowledge/{name}", f"# {name}\n" + f"{name[::-1]}\n" * 9)
        commit(author, *details)

    def merge(name, option, message, day):
        repo.git("checkout", "-qb", name)
        add(f"{name}.md", "Writer")
        repo.git("checkout", "-q", "main")
        repo.git("merge", option, "--no-commit", name)
        commit("Merger", message or repo.read(".git/SQUASH_MSG"), day)

    repo.write(".mailmap", "Writer <alias@example.com>\n")
    add("no-suffix", "Writer", "Add", 2)
    add("0001-much-rewritten.md", "Alias", "Add", 3)
    add("restored.md", "Writer", "Add", 4)
    add("reused.md", "Merger")
    repo.git("rm", "-q", "knowledge/restored.md", "knowledge/reused.md")
    commit("Merger")
    add("restored.md", "Merger")
    repo.write("knowledge/reused.md", "# Another\n")
    commit("Writer", "Add", 5)
    repo.git("mv", "knowledge/no-suffix", "knowledge/no-suffix.md")
    repo.git("rm", "-q", "knowledge/0001-much-rewritten.md")
    repo.write("knowledge/0002-much-rewritten.md", "# New words\n")
    commit("Merger")
    merge("merged", "--no-ff", "Merge", 6)
    merge("squashed", "--squash", "", 7)
    add("helped.md", "agent[bot]", "Add\n\nCo-authored-by: Alias <alias@example.com>", 8)
    add("automatic.md", "agent[bot]", "Add", 9)
    # A push after `git pull` makes the branch's own history the second parent.
    repo.git("branch", "local")
    add("pulled.md", "Writer", "Add", 10)
    repo.git("checkout", "-q", "local")
    repo.git("merge", "--no-ff", "--no-commit", "main")
    commit("Merger", "Merge branch 'main' of example.com:shop", 11)
    repo.git("branch", "-f", "main")
    add("unmerged.md", "Writer")

    found = {
        path[10:-3]: (each.authors, each.landed and int(each.landed.committed[-2:]))
        for path, each in histories(repo).items()
    }
    days = {"no-suffix": 2, "0002-much-rewritten": 3, "restored": 4, "reused": 5, "merged": 6}
    days |= {"squashed": 7, "helped": 8, "pulled": 10, "unmerged": None}
    assert found == {name: (("Writer",), day) for name, day in days.items()} | {
        "automatic": ((), 9)
    }

    # A partial clone answers from what it has, and fetches nothing.
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = Project(tmp_path / "clone")
    clone.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), ".")
    packs = clone.graph().workspace.repo.fetched_packs
    site = Composer(clone.graph().workspace).compose({"theme": {}}, clone.root)
    assert clone.graph().workspace.repo.fetched_packs == packs
    assert any("By Writer" in page.content for page in site.pages)
    assert not any("By Merger" in page.content for page in site.pages)
    treeless = Project(tmp_path / "treeless")
    treeless.git("clone", "-q", "--filter=tree:0", repo.root.as_uri(), ".")
    assert histories(treeless) == {}
