import pytest

from tests.github.runner import adr

INDEX = "main:knowledge/decisions/README.md"


@pytest.fixture
def stale(hosted):
    hosted.commit({"kmgen.toml": 'rebuild = "default-branch"\n'})
    hosted.check_out("refs/heads/main")
    return hosted


def sync(hosted, code=0):
    return hosted.run("push", {}, task="sync", code=code)


def another_push(hosted, number):
    path = f"knowledge/decisions/ADR-00{number}-more.md"
    return lambda: hosted.commit({path: adr(f"Decision {number}")})


def test_it_commits_what_sync_would_write_and_then_nothing(stale):
    before = stale.tip()
    sync(stale)
    assert stale.team.git("log", "-1", "--format=%an %P", "main") == f"github-actions[bot] {before}"
    assert "Use a queue" in stale.team.git("show", INDEX)
    assert stale.workspace.git("status", "--porcelain") == ""

    after = stale.tip()
    assert "up to date" in sync(stale).log
    assert stale.tip() == after
    stale.team.git("checkout", "-q", "main")
    stale.team.kmgen("sync", "--check")


def test_after_a_lost_race_it_rebuilds_on_the_new_tip(stale):
    stale.server.before_push = [another_push(stale, 2)]
    assert sync(stale).commands == []
    assert "Decision 2" in stale.team.git("show", INDEX)
    assert stale.team.git("rev-list", "--merges", "main") == ""


def test_it_gives_up_on_a_branch_that_keeps_changing(stale):
    stale.server.before_push = [another_push(stale, number) for number in (2, 3, 4)]
    assert "kept changing" in sync(stale).messages("warning")[0]
    assert "bot" not in stale.team.git("log", "--format=%an", "main")


def test_it_builds_nothing_if_the_config_has_changed(stale):
    tip = stale.commit({"kmgen.toml": 'exclude = ["*queue*"]\n'})
    assert "will sync" in sync(stale).messages("notice")[0]
    assert stale.tip() == tip


@pytest.mark.parametrize("cause", ["Protected branch update failed", "403"])
def test_a_refused_push_is_a_warning_with_the_fix(stale, cause):
    stale.server.read_only = cause == "403"
    hook = stale.team.write(".git/hooks/pre-receive", f"#!/bin/sh\necho {cause}\nexit 1\n")
    (stale.team.root / hook).chmod(0o755)
    before = stale.tip()
    [warning] = sync(stale).messages("warning")
    assert cause in warning and "kmgen sync" in warning
    assert stale.tip() == before


def test_it_refuses_another_branch(hosted):
    tip = hosted.commit({"a.txt": "a"}, "topic")
    hosted.check_out("refs/heads/topic")
    assert "commits to main only" in sync(hosted, 2).messages("error")[0]
    assert hosted.tip("topic") == tip
