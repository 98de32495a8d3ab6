"""Clones that lack part of the repository, and notes folders that are not where `dir` says."""

import pytest

from kmgen.graph.history import note_histories
from tests.git.test_filters import TOKEN, clone_of, findings, published, site_of
from tests.hooks.notes import ADR, NEW, OLD, README, adr, append, committed, lesson

LONG = "It follows from ADR-1.\n\n" + "".join(f"Line {n} of the story.\n" for n in range(30))


@pytest.fixture
def origin(repo):
    """A history with a rename and an edit in one commit."""
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.write(ADR, adr("Queue").replace("status:", "governs: [app.py]\nstatus:"))
    repo.write("knowledge/lessons/first.md", lesson("Old", LONG))
    repo.write("app.py", "pass\n")
    repo.kmgen("sync")
    repo.commit("Start", date="2024-01-01")
    repo.kmgen("mv", "knowledge/lessons/first.md", OLD)
    append(repo, OLD, "\nOne more line.\n")
    repo.commit("Rename", date="2024-02-01")
    return repo


def packs(clone):
    return sorted((clone.root / ".git/objects/pack").iterdir())


@pytest.mark.parametrize("option", ["--filter=blob:none", "--filter=tree:0", "--depth=1"])
def test_a_clone_without_old_files_works_offline(origin, option):
    clone = clone_of(origin, "clone", option)
    before = packs(clone)
    clone.kmgen("install")
    clone.write(NEW, lesson("New"))
    clone.commit()
    assert "(new.md)" in committed(clone, README) and "(old.md)" in committed(clone, README)
    assert "Queue" in clone.kmgen("brief", "app.py").out
    clone.kmgen("sync")
    # Drift needs the old commits and trees.
    assert findings(clone) == [("unchecked", ADR)] * ("blob" not in option)
    assert clone.git("status", "--porcelain") == ""
    assert packs(clone) == before
    assert site_of(clone).notes == 3


def test_a_sparse_partial_clone_loses_no_entry_and_says_what_it_skipped(origin):
    clone = clone_of(origin, "clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "init", "--cone")  # The default only since git 2.37.
    clone.git("sparse-checkout", "set", "knowledge/lessons")
    before = packs(clone)
    clone.kmgen("install")
    clone.write(NEW, lesson("New"))
    assert "[unchecked]" in clone.commit().text
    assert clone.git("show", "--format=", "--name-only").split() == [README, NEW]
    assert "(new.md)" in committed(clone, README) and "(old.md)" in committed(clone, README)
    append(clone, "app.py", "pass\n")
    assert "were not enforced" in clone.commit().text
    clone.kmgen("sync")
    clone.kmgen("brief", "app.py")
    assert clone.git("status", "--porcelain") == ""
    assert findings(clone) == [("unchecked", ADR), ("unchecked", "knowledge/decisions/README.md")]
    assert packs(clone) == before
    assert "We chose this." in published(site_of(clone))


def test_a_partial_clone_builds_when_its_remote_is_out_of_reach(origin):
    clone = clone_of(origin, "clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "knowledge/lessons")
    clone.git("remote", "set-url", "origin", (origin.root / "gone").as_uri())
    site = site_of(clone)
    assert (site.notes, [(f.rule, f.path) for f in site.problems]) == (1, [("unchecked", ADR)])


def add_submodule(outer, origin, path):
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", origin.root.as_uri(), path)


@pytest.mark.parametrize("notes", ["shared", "shared/knowledge"])
def test_a_notes_folder_in_a_submodule_is_refused(origin, notes):
    outer = clone_of(origin, "outer")
    outer.kmgen("install")
    add_submodule(outer, origin, "shared")
    outer.write("kmgen.toml", f'dir = "{notes}"\n')
    assert "Run kmgen inside it" in outer.commit().text
    for each in (outer, clone_of(outer, "not-checked-out")):
        assert "Run kmgen inside it" in each.kmgen("check", code=2).err
    assert "Checked 2 notes" in outer.kmgen("check", cwd="shared").out


def test_a_submodule_among_the_notes_is_unchecked(origin):
    outer = clone_of(origin, "outer")
    add_submodule(outer, origin, "knowledge/shared")
    assert findings(outer) == [("unchecked", "knowledge/shared")]
    outer.write("kmgen.toml", 'exclude = ["knowledge/shared"]\n')
    assert findings(outer) == []


def test_a_notes_folder_that_was_renamed_is_reported_until_dir_follows(origin):
    origin.kmgen("install")
    origin.git("mv", "knowledge", "notes")
    assert "set `dir`" in origin.commit().text
    append(origin, "notes/lessons/old.md", f"{TOKEN}\n")
    assert "set `dir`" in origin.commit().text
    origin.write("kmgen.toml", 'dir = "knowledge"\n')
    assert "no folder knowledge" in origin.kmgen("check", code=2).err
    # An ignored file keeps the old folder on disk.
    origin.write(".git/info/exclude", ".DS_Store\n")
    origin.write("knowledge/.DS_Store", "")
    assert findings(origin) == [("unchecked", "knowledge")]
    assert origin.findings("--since", "HEAD", rule="unchecked")


def test_a_repository_that_has_no_notes_yet_commits_in_silence(repo):
    repo.kmgen("install")
    repo.write("README.md", "# Hello\n")
    assert repo.commit().text == ""


def test_a_partial_clone_does_not_take_a_rename_for_the_first_commit(origin):
    clone = clone_of(origin, "clone", "--filter=blob:none")
    workspace = clone.graph().workspace
    assert note_histories(workspace)[OLD].landed is None
    online = workspace._replace(repo=workspace.repo.fetching())
    assert note_histories(online)[OLD].landed.date == "2024-01-01"
    assert note_histories(workspace)[OLD].landed.date == "2024-01-01"


@pytest.mark.parametrize("mode", [["--cone", "--sparse-index"], ["--no-cone"]])
def test_a_partial_clone_with_no_note_checked_out(origin, mode):
    origin.write("knowledge/.gitattributes", "*.md text\n")
    origin.write("knowledge/.gitignore", "me.md\n")
    origin.commit()
    clone = clone_of(origin, "clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "init", *mode)
    clone.kmgen("install")
    append(clone, "app.py", "pass\n")
    assert "were not enforced" in clone.commit().text
    clone.kmgen("sync")
    assert {rule for rule, _ in findings(clone)} == {"unchecked"}
    assert clone.git("status", "--porcelain") == ""
    assert site_of(clone).notes == 2


def test_drift_that_a_partial_clone_cannot_measure_is_unchecked(origin):
    for word in ("newer", "newest"):
        origin.write("app.py", "".join(f"{word}_{n} = {n}\n" for n in range(80)))
        origin.commit()
    assert findings(clone_of(origin, "clone", "--filter=blob:none")) == [("unchecked", ADR)]
