import os

import pytest

from kmgen.core.edit import Edit, create
from kmgen.core.errors import KmgenError, UnsafeEditError
from kmgen.generate import writer


@pytest.fixture
def workspace(folder):
    folder.write("knowledge/a/old.md", "old")
    return folder.graph().workspace


def test_a_file_that_changed_meanwhile_rolls_everything_back(folder, workspace):
    edits = [create("knowledge/b/new.md", b"new"), Edit("knowledge/a/old.md", lambda _: b"ours")]
    before, after = writer.prepare(workspace, edits)
    folder.write("knowledge/a/old.md", "theirs")
    with pytest.raises(KmgenError, match=r"old\.md could not be written: it changed"):
        writer.write(workspace, before, after)
    assert folder.files() == {"knowledge/a/old.md": b"theirs"}
    assert not (folder.root / "knowledge/b").exists()


def test_an_interrupt_rolls_everything_back(folder, workspace, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    edits = [Edit("knowledge/a/old.md", lambda _: b"new"), Edit("other.md", lambda _: None)]
    folder.write("other.md", "other")
    before = folder.files()
    with monkeypatch.context() as patch:
        patch.setattr(
            os, "unlink", lambda p, real=os.unlink: (interrupt if "other" in p else real)(p)
        )
        with pytest.raises(KeyboardInterrupt):
            writer.apply(workspace, edits)
    assert folder.files() == before


def test_a_deletion_removes_empty_folders_but_no_collection(folder, workspace):
    folder.write("docs/adr/x.md", "x")
    edits = [Edit(path, lambda _: None) for path in folder.files()]
    writer.apply(workspace.with_dirs("knowledge", "docs/adr"), edits)
    assert os.listdir(folder.root / "knowledge") == os.listdir(folder.root / "docs/adr") == []


@pytest.mark.skipif(os.name == "nt", reason="symlinks need privileges on Windows")
@pytest.mark.parametrize(
    ("path", "reason"),
    [("link.md", "symlink"), ("out/x.md", "outside the project"), ("loop/x.md", "can't be opened")],
)
def test_an_unsafe_path_is_refused(folder, workspace, tmp_path, path, reason):
    (folder.root / "link.md").symlink_to("knowledge/a/old.md")
    (folder.root / "out").symlink_to(tmp_path)
    (folder.root / "loop").symlink_to("loop")
    edits, warnings = [create("new.md", b"new"), Edit(path, lambda _: b"x")], []
    with pytest.raises(UnsafeEditError, match=reason):
        writer.apply(workspace, edits)
    assert not (folder.root / "new.md").exists()
    assert writer.apply(workspace, edits, warnings.append) == {"new.md": b"new"}
    assert len(warnings) == 1 and reason in warnings[0]
    assert folder.read("knowledge/a/old.md") == "old" and not (tmp_path / "x.md").exists()


def test_a_private_file_is_never_readable_by_others(folder, monkeypatch):
    old = folder.root / folder.write("knowledge/a.md", "# A\n")
    old.chmod(0o600)
    modes, fsync = [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (modes.append(os.fstat(fd).st_mode), fsync(fd)))
    folder.write("kmgen.toml", "index = false\n")
    folder.kmgen("mv", "knowledge/a.md", "knowledge/b.md")
    assert [mode & 0o777 for mode in modes] == [0o600]
