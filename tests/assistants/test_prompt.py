import re

import pytest

from kmgen.core.text import count_tokens
from tests.tokens import github_token

QUESTION = "Why was a poison message redelivered?"


def test_it_holds_the_conventions_the_templates_and_the_note_that_fits(team):
    prompt = team.kmgen("prompt", QUESTION).out
    assert "Invent no dates" in prompt and "## Root Cause" in prompt and "## Consequences" in prompt
    assert "Give up after five attempts." in prompt and "Cron jobs overlapped" not in prompt
    assert prompt.endswith(f"{QUESTION}\n")


def test_a_request_for_a_new_note_comes_with_its_outline_and_no_weak_match(team):
    request = "Write a lesson: the workers ran out of database connections, so we added a pool."
    prompt = team.kmgen("prompt", request).out
    assert "## Root Cause" in prompt and "## Context" not in prompt and "retries" not in prompt


def test_without_a_question_it_holds_the_memory_and_the_teams_own_template(team):
    team.write("knowledge/templates/lesson.md", "# Title\n\n## What bit us\n")
    prompt = team.kmgen("prompt").out
    assert "Use a queue" in prompt and "## What bit us" in prompt and "# Request" not in prompt


@pytest.mark.parametrize("budget", [130, 200, 450, 1500])
def test_it_keeps_to_its_budget(team, budget):
    for number in range(6):
        text = f"# Poison {number}\n\n" + "A poison message, 毒, was redelivered. " * 300
        team.write(f"knowledge/lessons-learned/poison-{number}.md", text)
    prompt = team.kmgen("prompt", QUESTION, "--budget", budget).out
    assert budget * 0.6 < count_tokens(prompt) <= budget
    assert prompt.count("<note ") == prompt.count("</note>") >= (budget >= 450)


def test_too_small_a_budget_names_one_that_works(team):
    error = team.kmgen("prompt", QUESTION, "--budget", 10, code=2).err
    assert (
        QUESTION
        in team.kmgen("prompt", QUESTION, *re.search(r"--budget \d+", error)[0].split()).out
    )


def test_nothing_private_or_secret_is_in_it(team):
    token, text = github_token(), "A poison message was redelivered to Zanzibar.\n"
    team.write(".gitignore", "ignored.md\nme.md\n")
    team.write("knowledge/me.md", text)
    team.write("knowledge/lessons-learned/ignored.md", f"# Ignored\n\n{text}")
    team.write("knowledge/lessons-learned/draft.md", f"---\ndraft: true\n---\n# Draft\n\n{text}")
    team.write("knowledge/lessons-learned/key.md", f"# Poison redelivered\n\nA message: {token}\n")
    prompt = team.kmgen("prompt", QUESTION).out + team.kmgen("prompt", f"Is {token} safe?").out
    assert "Poison redelivered" in prompt and token not in prompt and "Zanzibar" not in prompt


def test_a_note_has_the_status_that_list_shows_and_names_its_successor(repo):
    old, new = "knowledge/decisions/0001-poll.md", "knowledge/decisions/0002-push.md"
    repo.write(old, "---\nstatus: superseded\n---\n# 1. Poll\n\nPoll the zebra table.\n")
    repo.write(new, "---\nstatus: accepted\nsupersedes: [ADR-1]\n---\n# 2. Push\n")
    status = repo.kmgen("list", "--json").json["notes"][0]["status"]
    tag = f'<note file="{old}" status="{status}" retired="true" superseded_by="{new}">'
    assert tag in repo.kmgen("prompt", "zebra table").out
