import os

import pytest

from kmgen.core import edit, files
from kmgen.core.errors import KmgenError, UnsafeEditError


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
@pytest.mark.parametrize("durable", [True, False])
def test_mode_applies_only_to_a_new_file(tmp_path, durable):
    file = tmp_path / "new/a.md"
    files.write_atomically(str(file), b"one", mode=0o600, durable=durable)
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(0o754)
    files.write_atomically(str(file), b"two", mode=0o600, durable=durable)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"two", 0o754)


@pytest.mark.parametrize("step", ["open", "fsync", "replace"])
@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_a_failed_write_leaves_only_the_old_file(tmp_path, monkeypatch, step, error):
    def fail(*_):
        raise error

    (file := tmp_path / "a.md").write_bytes(b"old")
    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(os, step, fail)
        files.write_atomically(str(file), b"new")
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], b"old")


def test_a_held_lock_times_out_and_a_released_one_is_free(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_LOCK_WAIT_SECONDS", 0.03)
    path = str(tmp_path / "lock")
    for _ in range(2):
        with files.locked(path), pytest.raises(KmgenError, match="has locked"), files.locked(path):
            pass


def test_creating_a_file_never_overwrites_another():
    before, refusals = {"a": b"mine", "b": b"same"}, []
    edits = [edit.create(path, b"same") for path in "abc"]
    edits += [edit.create_if_missing("a", b"x"), edit.modify("gone", bytes.upper)]
    assert edit.plan(edits, before, refusals.append) == {"c": b"same"}
    assert refusals == ["a was left as it is: it already exists."]
    with pytest.raises(UnsafeEditError):
        edit.plan(edits, before)
