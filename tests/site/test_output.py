"""The output folder is replaced whole, and never loses a file that kmgen did not write."""

import os

import pytest

from kmgen.core.errors import KmgenError
from kmgen.site import output


def build(folder, files):
    with output.replacing(folder) as build_dir:
        output.write_files(build_dir / "site", files)


def names(folder):
    return sorted(name for name in os.listdir(folder) if not name.startswith("."))


@pytest.fixture
def site(tmp_path):
    build(tmp_path / "site", {"old.html": b"old"})
    return tmp_path / "site"


def test_a_failed_build_keeps_the_last_site(site):
    with pytest.raises(RuntimeError), output.replacing(site) as build_dir:
        output.write_files(build_dir / "site", {"new.html": b""})
        raise RuntimeError
    assert names(site) == ["old.html"] and not build_dir.exists()


def test_a_file_saved_during_a_build_is_kept(site):
    with pytest.raises(KmgenError, match=r"\(CNAME\)"), output.replacing(site):
        (site / "CNAME").write_text("mine")
    assert names(site) == ["CNAME", "old.html"]


def test_a_build_recovers_from_an_interrupted_swap(site, monkeypatch):
    rename = os.replace

    def fail_after_new_page(source, target):
        rename(source, target)
        if target == site / "new.html":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", fail_after_new_page)
        build(site, {"new.html": b""})
    build(site, {"last.html": b""})
    assert names(site) == ["last.html"]


@pytest.mark.parametrize("manifest", ["{", "7"])
def test_a_damaged_manifest_deletes_nothing(site, manifest):
    (site / ".kmgen-files").write_text(manifest)
    with pytest.raises(KmgenError, match="and 1 more"):
        build(site, {})
    assert names(site) == ["old.html"]


def test_system_files_do_not_stop_a_build(site):
    (site / "Thumbs.db").touch()
    build(site, {"new.html": b""})
    assert names(site) == ["new.html"]


@pytest.mark.skipif(os.name == "nt", reason="symlinks need privileges on Windows")
def test_a_symlink_to_a_folder_is_kept(site, tmp_path):
    (site / "link").symlink_to(tmp_path)
    with pytest.raises(KmgenError, match=r"\(link\)"):
        build(site, {})
    assert (site / "link").is_symlink()


def test_a_claimed_folder_can_be_replaced(tmp_path):
    output.write_files(tmp_path / "site", {"mkdocs.html": b""})
    output.claim(tmp_path / "site")
    build(tmp_path / "site", {"new.html": b""})
    assert names(tmp_path / "site") == ["new.html"]


@pytest.mark.parametrize("out", [".git/refs/tags", ".git/new", "vendor/.git/refs/tags"])
def test_the_output_is_never_inside_a_git_folder(repo, out):
    repo.write("knowledge/a.md", "# A\n")
    assert "git's own folder" in repo.kmgen("build", "--out", out, code=2).err
    assert not (repo.root / out / "index.html").exists()


def test_a_file_that_is_in_use_leaves_the_old_site_whole(tmp_path, monkeypatch):
    def replace(source, target):
        if str(source).endswith(os.path.join("site", "b")):
            raise PermissionError
        real(source, target)

    build(tmp_path, dict.fromkeys("abc", b"old"))
    real = os.replace
    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(PermissionError):
        build(tmp_path, dict.fromkeys("abc", b"new"))
    assert [(tmp_path / name).read_bytes() for name in "abc"] == [b"old"] * 3
