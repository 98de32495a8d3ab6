"""A user's own git settings change nothing that kmgen reads."""

import os

import pytest

from kmgen.git import authors, code_files, history
from kmgen.git.change import Change
from kmgen.git.repo import find_repo
from kmgen.git.revisions import markdown_revisions

SETTINGS = [
    "i18n.logOutputEncoding=ISO-8859-1",
    "i18n.commitEncoding=ISO-8859-1",
    "submodule.recurse=true",
    "grep.patternType=fixed",
    "log.showRoot=false",
    "diff.autoRefreshIndex=false",
    "GIT_DIFF_OPTS=-u3",
    "GIT_GLOB_PATHSPECS=1",
    "GIT_ICASE_PATHSPECS=1",
    "GIT_NOGLOB_PATHSPECS=1",
    "color.ui=always diff.noprefix=true diff.renames=copies diff.algorithm=patience "
    "diff.context=9 log.follow=true log.mailmap=false log.showSignature=true grep.column=true "
    "core.quotePath=false status.showUntrackedFiles=no safe.bareRepository=explicit",
]


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda each: each.partition("=")[0])
def test_what_is_read_from_git(repo, monkeypatch, settings):
    repo.git("config", "user.name", "Zoë")
    repo.write("größe.md", "one\ntwo\n")
    repo.write("same.md", "same\n")
    repo.commit("Add\n\nSee merge request acme/shop!5")
    head = repo.git("rev-parse", "HEAD")
    repo.write("größe.md", "one\ntwo\nthree\n")
    os.utime(repo.root / "same.md", (1, 1))
    for key, value in (each.split("=") for each in settings.split()):
        if key.isupper():
            monkeypatch.setenv(key, value)
        else:
            repo.git("config", key, value)
    found = find_repo(str(repo.root))

    assert authors.writers(found, [head]) == {head: ["Zoë"]}
    assert history.author_names(found) == {"Zoë"}
    assert markdown_revisions(found)["same.md"][0].commit.author == "Zoë"
    assert history.merge_requests(found) == {head: 5}
    assert code_files.lines_matching(found, "tw.") == [("größe.md", 2)]
    assert code_files.lines_added(found, [head], ["größe.md"]) == [{"größe.md": ["one", "two"]}]
    change = Change.uncommitted(found)
    assert change.touched == {"größe.md"}
    assert change.added_lines(change.touched) == [("größe.md", 3, "three")]
