"""The mkdocs.yml that `kmgen init` writes."""

import pytest
import yaml


def test_the_site_name_stays_text(repo):
    repo.git("remote", "add", "origin", "https://github.com/acme/2024-01-01.git")
    repo.kmgen("init", "--dir", "größe #1")
    settings = yaml.safe_load(repo.read("mkdocs.yml"))
    assert (settings["site_name"], settings["docs_dir"]) == ("2024-01-01", "größe #1")


@pytest.mark.parametrize("name", ["mkdocs.yml", "mkdocs.yaml"])
def test_an_existing_file_is_kept(repo, name):
    repo.write(name, "site_name: Mine\n")
    repo.kmgen("init")
    found = {path: data for path, data in repo.files().items() if path.startswith("mkdocs")}
    assert found == {name: b"site_name: Mine\n"}


def test_a_notes_folder_at_the_root_gets_no_file(repo):
    repo.kmgen("init", "--dir", ".")
    assert "mkdocs.yml" not in repo.files()
