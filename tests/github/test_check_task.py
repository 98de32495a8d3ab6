import json

import pytest

from tests.github.runner import adr

BROKEN = {"knowledge/lessons-learned/new.md": "# New\n\n[lost](lost.md)\n"}
CACHE = {"knowledge/decisions/ADR-002-cache.md": adr("Cache")}
SHARD = {"knowledge/decisions/ADR-002-shard.md": adr("Shard")}
BUMP = {"requirements.txt": "click==8.2\n"}


@pytest.mark.parametrize(
    "checkout",
    [{}, {"keep_credentials": True}, {"fetch": ()}, {"fetch": ("--depth=1", "--filter=blob:none")}],
    ids=["shallow", "credentials kept", "whole", "partial"],
)
def test_only_the_problems_of_the_change_fail_it(hosted, checkout):
    edited = {"knowledge/lessons-learned/old.md": "# Old\n\nMore.\n\n[gone](gone.md)\n"}
    theirs = {"knowledge/lessons-learned/theirs.md": "# Theirs\n\n[x](nowhere.md)\n"}
    event = hosted.pull_request(BROKEN | edited, meanwhile=theirs, **checkout)
    config = hosted.workspace.read(".git/config")

    outcome = hosted.run("pull_request", event, code=1)

    [error] = outcome.messages("error")
    assert error.startswith("file=knowledge/lessons-learned/new.md,line=3,title=broken-link::")
    assert "1 error, 0 warnings in this change" in outcome.summary
    assert f"/blob/{hosted.tip('refs/pull/7/merge')}/knowledge/lessons-learned/new.md" in (
        outcome.summary
    )
    assert hosted.workspace.git("status", "--porcelain") == ""
    assert hosted.workspace.read(".git/config") == config
    shallow = hosted.workspace.git("rev-parse", "--is-shallow-repository")
    assert shallow == ("false" if checkout.get("fetch") == () else "true")


def test_a_number_that_the_base_took_fails_with_the_command(hosted):
    outcome = hosted.run("pull_request", hosted.pull_request(CACHE, meanwhile=SHARD), code=1)
    assert "kmgen renumber knowledge/decisions/ADR-002-cache.md" in outcome.summary
    assert "ADR-002-shard.md" in outcome.messages("error")[0]


def test_a_job_run_again_sees_a_number_taken_since_its_merge(hosted):
    event = hosted.pull_request(CACHE)
    hosted.run("pull_request", event)
    hosted.commit(SHARD)
    [error] = hosted.run("pull_request", event, code=1).messages("error")
    assert "kmgen renumber knowledge/decisions/ADR-002-cache.md" in error


def test_a_base_that_is_gone_is_only_a_warning(hosted):
    event = hosted.pull_request(CACHE)
    hosted.team.git("branch", "-m", "main", "trunk")
    assert "origin has no branch main" in hosted.run("pull_request", event).messages("warning")[0]


def test_a_checkout_of_the_branch_itself_is_compared_with_its_merge_base(hosted):
    hosted.commit(BROKEN, "topic")
    event = hosted.pull_request(CACHE, meanwhile=SHARD)
    hosted.check_out("refs/heads/topic")
    errors = hosted.run("pull_request", event, code=1).messages("error")
    assert [each.split("title=")[1].split("::")[0] for each in errors] == [
        "duplicate-number",
        "broken-link",
    ]


def test_a_merge_group_of_several_commits_is_checked_and_gets_no_comment(hosted):
    event = {"merge_group": {"base_sha": hosted.tip()}}
    for files in (BROKEN, BUMP, {"src/queue/worker.py": "rest()\n"}):
        hosted.commit(files, "queue")
    hosted.check_out("refs/heads/queue")
    [error] = hosted.run("merge_group", event, code=1).messages("error")
    assert "new.md" in error
    assert hosted.server.calls == []


def test_stale_blocks_never_fail_a_pull_request(hosted):
    hosted.team.write("kmgen.toml", '[rules]\nstale-generated = "error"\n')
    hosted.team.kmgen("sync")
    hosted.commit(hosted.team.files())
    outcome = hosted.run("pull_request", hosted.pull_request(CACHE))
    assert any("title=stale-generated" in each for each in outcome.messages("warning"))


def test_another_event_checks_everything_and_writes_sarif_though_it_fails(hosted):
    hosted.check_out("refs/heads/main")
    hosted.run("schedule", {}, code=1, sarif="out/notes.sarif")
    results = json.loads(hosted.workspace.read("out/notes.sarif"))["runs"][0]["results"]
    # The checkout is shallow, so drift is unchecked.
    assert sorted(each["ruleId"] for each in results) == ["broken-link", "unchecked"]


def test_the_change_cannot_replace_the_code_that_checks_it(hosted):
    planted = dict.fromkeys(["json.py", "kmgen/__init__.py"], "raise SystemExit(0)\n")
    assert hosted.run("pull_request", hosted.pull_request(BROKEN | planted), code=1).messages(
        "error"
    )


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("push", {"task": "deploy"}, "Choose check, build or sync"),
        ("push", {"task": "build", "sarif": "a.sarif"}, "only works with `task: check`"),
        ("pull_request_target", {}, "Run this on pull_request"),
        ("merge_group", {}, "has no merge_group.base_sha"),
        ("push", {"env": {"GITHUB_EVENT_PATH": "requirements.txt"}}, "not a valid JSON event"),
    ],
)
def test_a_wrong_setup_is_explained(hosted, name, options, cause):
    hosted.check_out("refs/heads/main")
    [error] = hosted.run(name, {}, code=2, **options).messages("error")
    assert cause in error


def test_a_missing_checkout_is_explained(hosted, folder):
    hosted.workspace, hosted.ref = folder, "refs/heads/main"
    assert "actions/checkout" in hosted.run("push", {}, code=2).messages("error")[0]
