"""Notes whose blobs differ from their files, with the real git-lfs and git-crypt."""

import shutil

import pytest

from kmgen.core.errors import RejectedError
from kmgen.site.compose import Composer
from kmgen.site.mkdocs_file import read_settings
from kmgen.workspace.project import project_workspace
from tests.hooks.notes import ADR, NEW, OLD, README, adr, append, committed, lesson, needs
from tests.project import Project

TOKEN = "ghp_" + "Zq8Lr2Vx7Nk4Tb9Wm3Hc6Yd1Fs5Gj0PaUeKo"
LOG = "knowledge/lessons/run.log"
lfs, git_crypt = needs("git-lfs"), needs("git-crypt")


def start(repo, attributes, *setup):
    for command in setup:
        repo.git(*command.split(" ", 2))
    repo.write(".gitattributes", f"{attributes}\n")
    repo.write(ADR, adr("Queue"))
    repo.write(OLD, lesson("Old", "Nothing to cite."))
    repo.kmgen("sync")
    repo.commit("Start")
    repo.kmgen("install")


def clone_of(repo, name, *options):
    clone = Project(repo.root.parent / name)
    clone.git("clone", "-q", *options, repo.root.as_uri(), ".")
    return clone


def site_of(repo):
    workspace = project_workspace(start=str(repo.root))
    return Composer(workspace).compose(read_settings(workspace), repo.root / "docs")


def published(site):
    own = (data for path, data in site.files.items() if not path.startswith("assets/kmgen"))
    return repr([site.pages, [d if isinstance(d, bytes) else d.read_bytes() for d in own]])


def findings(repo):
    """The rule and path of each finding, which must not depend on the cache."""
    warm = repo.findings()
    for cache in (repo.root / ".git/kmgen").glob("*/"):
        shutil.rmtree(cache)
    assert repo.findings() == warm
    return [(each["rule"], each["path"]) for each in warm]


def checked_out(repo, path):
    return repo.run("git", "cat-file", "--filters", f"HEAD:{path}").out


@lfs
def test_a_token_in_an_lfs_file_is_refused_everywhere(repo):
    start(repo, "*.log filter=lfs -text", "lfs install --local")
    repo.write(LOG, f"token {TOKEN}\n")
    repo.write(NEW, lesson("New", "See [the log](run.log)."))
    assert f"{LOG}:1: error [secret]" in repo.commit(code=1).text
    assert ("secret", LOG) in findings(repo)
    with pytest.raises(RejectedError):
        site_of(repo)


@lfs
def test_notes_in_lfs_stay_valid_pointers_and_a_clone_without_lfs_loses_nothing(repo):
    start(repo, "new.md filter=lfs -text\nADR-* filter=lfs -text", "lfs install --local")
    repo.write(NEW, lesson("New"))
    repo.commit()
    assert all(committed(repo, path).startswith("version https://") for path in (NEW, ADR))
    assert "branch: main" in checked_out(repo, NEW) and "new.md" in checked_out(repo, ADR)
    assert "[New](new.md)" in committed(repo, README)
    assert (repo.git("status", "--porcelain"), findings(repo)) == ("", [])

    clone = clone_of(repo, "clone")
    assert findings(clone) == [("unchecked", ADR), ("unchecked", NEW)]
    before = clone.files()
    assert "git lfs pull" in clone.kmgen("sync").err
    assert clone.files() == before
    clone.kmgen("install")
    append(clone, OLD, "\nMore.\n")
    assert "[unchecked]" in clone.commit().text
    assert clone.git("show", "--format=", "--name-only") == OLD
    assert not (clone.root / ".git/lfs/objects").exists()

    clone.git("lfs", "install", "--local", "--skip-repo")
    clone.git("lfs", "pull")
    assert findings(clone) == []


@lfs
def test_an_lfs_pointer_is_not_published_as_an_image(repo):
    start(repo, "*.png filter=lfs -text", "lfs install --local")
    repo.write("knowledge/lessons/flow.png", b"\x89PNG\0 pixels")
    repo.write(NEW, lesson("New", "![Flow](flow.png)"))
    repo.commit()
    assert "pixels" in published(site_of(repo))
    site = site_of(clone_of(repo, "clone"))
    [problem] = site.problems
    assert (problem.rule, problem.path) == ("unchecked", "knowledge/lessons/flow.png")
    assert "git-lfs.github.com" not in published(site)


@pytest.mark.parametrize(
    ("driver", "setup"),
    [
        pytest.param("git-crypt", ["crypt init"], marks=git_crypt),
        ("pack", ["config filter.pack.clean base64", "config filter.pack.smudge base64 -d"]),
    ],
)
def test_an_encrypted_note_is_checked_and_stamped_but_never_quoted(repo, driver, setup):
    start(repo, f"new.* filter={driver}", *setup)
    repo.write("knowledge/MEMORY.md", "# Memory\n")
    repo.write(NEW, lesson("Zebra", f"It follows from ADR-1. {TOKEN}"))
    assert "[secret]" in repo.commit(code=1).text
    repo.write(NEW, lesson("Zebra", "Zebras follow from ADR-1."))
    repo.write("knowledge/lessons/new.txt", "Zebra, in an attachment.\n")
    append(repo, OLD, "\nSee [that](new.md#zebra) and [this](new.txt).\n")
    repo.commit()
    assert "branch: main" in checked_out(repo, NEW) and "Zebra" in checked_out(repo, NEW)
    assert (repo.git("status", "--porcelain"), findings(repo)) == ("", [])
    repo.run("git", "grep", "-a", "Zebra", "HEAD", code=1)
    assert "Zebra" not in published(site_of(repo))

    locked = clone_of(repo, "locked")
    assert findings(locked) == [("unchecked", NEW), ("unchecked", "knowledge/lessons/new.txt")]
    for each in (repo, locked):
        each.kmgen("sync")
        assert each.git("status", "--porcelain") == ""
    assert {each.path for each in site_of(locked).problems} >= {NEW}


@git_crypt
def test_locking_and_unlocking_changes_what_is_checked(repo, tmp_path):
    start(repo, "old.md filter=git-crypt", "crypt init")
    repo.git("crypt", "export-key", str(tmp_path / "key"))
    assert findings(repo) == []
    repo.git("crypt", "lock")
    assert findings(repo) == [("unchecked", OLD)]
    repo.git("crypt", "unlock", str(tmp_path / "key"))
    assert findings(repo) == []


def test_a_filter_that_keeps_the_text_readable_leaves_the_note_shared(repo):
    swap = ["config filter.n.clean sed s/NAME/@N@/", "config filter.n.smudge sed s/@N@/NAME/"]
    start(repo, "*.md filter=n", *swap)
    repo.write(NEW, lesson("New", "NAME did it."))
    repo.commit()
    assert "@N@ did it." in committed(repo, NEW) and "branch: main" in committed(repo, NEW)
    assert "NAME did it." in repo.read(README)
    assert (repo.git("status", "--porcelain"), findings(repo)) == ("", [])


def test_with_ident_a_move_changes_only_the_link(repo):
    start(repo, "*.md ident")
    repo.write(NEW, lesson("New", "$Id$\n\nSee [the old one](old.md) first."))
    repo.commit()
    (repo.root / NEW).unlink()
    repo.git("checkout", NEW)
    before = repo.read(NEW)
    assert "$Id: " in before and not repo.findings()
    repo.kmgen("mv", OLD, "knowledge/lessons/better.md")
    assert repo.read(NEW) == before.replace("old.md", "better.md")


@pytest.mark.parametrize(
    ("attribute", "codec", "newline"),
    [
        ("working-tree-encoding=UTF-16LE", "utf-16-le", "\n"),
        ("working-tree-encoding=UTF-16 text eol=crlf", "utf-16", "\r\n"),
        ("working-tree-encoding=CP1252", "cp1252", "\n"),
        ("text eol=crlf", "utf-8", "\r\n"),
    ],
)
def test_a_declared_encoding_is_read_and_kept(repo, attribute, codec, newline):
    start(repo, f"new.md {attribute}")
    repo.write(NEW, lesson("Größe").replace("\n", newline).encode(codec))
    repo.commit()
    assert "[Größe](new.md)" in committed(repo, README)
    assert "branch: main" in committed(repo, NEW)
    assert repo.files()[NEW].decode(codec) == committed(repo, NEW).replace("\n", newline)
    assert (repo.git("status", "--porcelain"), findings(repo)) == ("", [])


@pytest.mark.parametrize("joint", ["\\_", "&#95;", "_<!-- -->"])
def test_a_token_that_only_rendering_assembles_is_not_published(repo, joint):
    repo.write(NEW, lesson("New", f"First.\n\nUse {TOKEN.replace('_', joint)} here."))
    with pytest.raises(RejectedError):
        site_of(repo)


def test_attributes_cost_a_commit_of_notes_one_process_and_one_of_code_none(repo, tmp_path):
    def lookups(path, text):
        repo.write(path, text)
        repo.git("add", "-A")
        trace = tmp_path / f"trace-{len(text)}"
        repo.git("commit", "-qm", "Change", env={"GIT_TRACE": str(trace)})
        return trace.read_text().count("git check-attr")

    start(repo, "* text=auto")
    assert lookups("knowledge/more/new.md", lesson("New")) == 1
    assert lookups("app.py", "pass\n") == 0


@git_crypt
def test_a_new_note_in_an_encrypted_folder_is_not_indexed(repo):
    start(repo, "knowledge/concepts/z* filter=git-crypt", "crypt init")
    repo.kmgen("new", "concept", "Zebra", "--link", "ADR-1")
    assert [path for path, data in repo.files().items() if b"Zebra" in data] == [
        "knowledge/concepts/zebra.md"
    ]


@git_crypt
def test_forbidden_code_is_found_in_an_encrypted_file(repo):
    start(repo, "*.py filter=git-crypt", "crypt init")
    rule = "governs: [app.py]\nforbid: ['eval\\(']\nstatus:"
    repo.write(ADR, adr("Queue").replace("status:", rule))
    repo.write("app.py", "pass\n")
    repo.commit()
    append(repo, "app.py", "eval(text)\n")
    assert "app.py:2: error" in repo.commit(code=1).text


@git_crypt
def test_an_encrypted_decision_reaches_no_brief_rule_file_or_memory(repo):
    start(repo, "ADR-002* filter=git-crypt", "crypt init")
    repo.kmgen("setup", "cursor")
    repo.write("knowledge/MEMORY.md", "# Memory\n")
    rule = "governs: [app.py]\nforbid: [eval]\nmemory: pinned\nstatus:"
    secret = repo.write("knowledge/decisions/ADR-002-x.md", adr("Zebra").replace("status:", rule))
    repo.write(ADR, adr("Queue").replace("status:", "governs: [app.py]\nstatus:"))
    repo.write("app.py", "pass\n")
    assert "are not enforced" in repo.commit().text
    assert any(path.startswith(".cursor/rules/kmgen-ADR-001") for path in repo.files())
    assert [path for path, data in repo.files().items() if b"Zebra" in data] == [secret]
    brief = repo.kmgen("brief", "--since", "HEAD~").out
    assert "Queue" in brief and "Zebra" not in brief


@git_crypt
def test_a_locked_record_raises_no_false_alarm(repo):
    start(repo, "ADR-001* filter=git-crypt", "crypt init")
    new = repo.write("knowledge/decisions/ADR-002-log.md", adr("Log"))
    repo.kmgen("supersede", ADR, new)
    repo.commit()
    locked = clone_of(repo, "locked")
    assert (findings(repo), findings(locked)) == ([], [("unchecked", ADR)])
    assert "[unchecked]" in locked.kmgen("scan").text


@lfs
def test_lfs_in_a_linked_worktree_with_a_commit_of_one_path(repo):
    start(repo, "*.md filter=lfs -text", "lfs install --local")
    repo.git("worktree", "add", "-q", "../linked")
    linked = Project(repo.root.parent / "linked")
    linked.git("add", linked.write("knowledge/more/new.md", lesson("New")))
    linked.git("commit", "-qm", "Add", "knowledge/more/new.md")
    assert "[New](new.md)" in linked.read("knowledge/more/README.md")
    assert linked.git("status", "--porcelain") == ""
    assert "OK" in linked.git("lfs", "fsck", "--pointers")


@git_crypt
def test_a_repository_that_is_wholly_encrypted_is_still_checked(repo):
    repo.write("kmgen.toml", "stamp = false\n")
    start(repo, "* filter=git-crypt\n.gitattributes !filter", "crypt init")
    repo.write(NEW, lesson("New", "[Gone](gone.md)"))
    assert "[broken-link]" in repo.commit(code=1).text
    repo.write(NEW, lesson("New"))
    assert (repo.commit().text, checked_out(repo, NEW)) == ("", lesson("New"))


@git_crypt
def test_a_move_never_decrypts_a_note(repo):
    start(repo, "old* filter=git-crypt", "crypt init")
    assert "`git-crypt` filter" in repo.kmgen("mv", OLD, NEW, code=2).err
    renamed = "knowledge/lessons/older.md"
    assert OLD in clone_of(repo, "locked").kmgen("mv", OLD, renamed, code=2).err
    repo.kmgen("mv", OLD, renamed)
    repo.commit()
    assert committed(repo, renamed).startswith("\0GITCRYPT")


@lfs
def test_rules_are_enforced_as_soon_as_lfs_brings_their_note(repo):
    start(repo, "ADR-* filter=lfs -text", "lfs install --local")
    repo.write(ADR, adr("Queue").replace("status:", "governs: [app.py]\nforbid: [eval]\nstatus:"))
    repo.commit()
    clone = clone_of(repo, "clone")
    clone.kmgen("install")
    clone.write("app.py", "pass\n")
    assert "were not enforced" in clone.commit().text
    clone.git("lfs", "install", "--local", "--skip-repo")
    clone.git("lfs", "pull")
    append(clone, "app.py", "eval(text)\n")
    refusal = clone.commit(code=1).text
    assert "app.py:2: error" in refusal and "were not enforced" not in refusal


@git_crypt
def test_a_link_neither_quotes_an_encrypted_title_nor_misses_it_when_locked(repo):
    start(repo, "new.md filter=git-crypt", "crypt init")
    repo.write(NEW, lesson("Zebra"))
    repo.write(OLD, "# Old\n")
    repo.kmgen("link", OLD, NEW)
    assert [path for path, data in repo.files().items() if b"Zebra" in data] == [NEW]
    append(repo, OLD, "\nSee [[Zebra]].\n")
    repo.commit()
    assert (findings(repo), findings(clone_of(repo, "locked"))) == ([], [("unchecked", NEW)])


def test_a_move_shares_nothing_that_git_was_told_to_leave_out(repo):
    repo.write(".gitignore", "mine*\n")
    repo.write(OLD, lesson("Old"))
    repo.commit()
    mine = repo.write("knowledge/lessons/mine.md", lesson("Mine"))
    assert "would share it" in repo.kmgen("mv", mine, "plan.md", code=2).err
    repo.kmgen("mv", mine, "mine-2.md")
    repo.git("update-index", "--skip-worktree", OLD)
    repo.kmgen("mv", OLD, NEW)
    assert repo.git("ls-files", "-v", NEW) == f"S {NEW}"


def test_a_note_with_a_conflict_is_not_moved(repo):
    blob = repo.git("hash-object", "-w", repo.write(OLD, lesson("Old")))
    stages = "".join(f"100644 {blob} {stage}\t{OLD}\n" for stage in (2, 3))
    repo.git("update-index", "--index-info", stdin=stages)
    assert "has a conflict" in repo.kmgen("mv", OLD, NEW, code=2).err


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_text_under_a_binary_name_is_scanned(repo, codec):
    start(repo, "")
    dump = repo.write("knowledge/lessons/dump.pdf", f"token {TOKEN}\n".encode(codec))
    repo.write("knowledge/lessons/flow.png", b"\x89PNG\0 pixels")
    repo.write(NEW, lesson("New", "See [the dump](dump.pdf) and ![the flow](flow.png)."))
    assert f"{dump}:1: error [secret]" in repo.commit(code=1).text
    assert ("secret", dump) in findings(repo)
    assert "Not scanned: 1 binary file." in repo.kmgen("scan", code=1).out
    with pytest.raises(RejectedError):
        site_of(repo)
