"""How the comment is written through the API."""

import time

import pytest

from kmgen.github.comment import MARKER, keep_comment
from kmgen.github.job import Job
from tests.github.fake_github import TOKEN
from tests.github.runner import commands_in


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr("kmgen.github.api.time.sleep", waited.append)
    return waited


@pytest.fixture
def say(server, capsys, waits):
    """Returns the commands that reach the log."""
    job = Job("pull_request", {}, "", "team/app", server.url, f"{server.url}/api", "99", "", TOKEN)

    def say(*lines):
        keep_comment(job, 7, list(lines))
        return commands_in(capsys.readouterr().out)

    return say


def bodies(server):
    return [each["body"].removeprefix(f"{MARKER}\n") for each in server.comments]


def test_it_finds_its_own_on_a_later_page_and_leaves_others_alone(server, say):
    server.add_comment(f"{MARKER}\nPlanted", "someone")
    server.add_comment(f"Another workflow quotes {MARKER}")
    server.add_comment("From a deleted account")["user"] = None
    for _ in range(200):
        server.add_comment("Looks good", "someone")
    others = bodies(server)
    for text in ("First", "Second", "Second"):
        assert say(text) == []
        assert bodies(server) == [*others, text]
    assert [each for each in server.calls if each != "GET"] == ["POST", "PATCH"]
    say()
    assert bodies(server) == others


def test_duplicate_comments_are_deleted(server, say):
    first = server.add_comment(f"{MARKER}\nOne")
    server.add_comment(f"{MARKER}\nTwo")
    say("New")
    assert server.comments == [first] and bodies(server) == ["New"]


def test_one_deleted_meanwhile_is_recreated(server, say):
    server.add_comment(f"{MARKER}\nOld")
    server.problems = [("PATCH", 404, "Not Found", {})]
    assert say("New") == []
    assert bodies(server)[-1] == "New"


def test_a_long_one_is_cut_at_a_line(server, say):
    assert say(*["x" * 99] * 1000) == []
    *kept, _, last = bodies(server)[0].split("\n")
    assert set(kept) == {"x" * 99} and len(kept) > 600
    assert "/actions/runs/99" in last


def test_one_that_is_refused_as_invalid_points_to_the_summary(server, say):
    server.longest_comment = 200
    assert say("x" * 300) == []
    assert bodies(server)[0].startswith("See [the job's summary]")
    server.longest_comment = 0
    [(level, text)] = say("y")
    assert level == "warning" and "422" in text


@pytest.mark.parametrize(
    ("problem", "seconds"),
    [
        (("POST", 429, "Slow down", {"Retry-After": "7"}), 7),
        (("POST", 403, "You have exceeded a secondary rate limit", {}), 60),
        (("GET", 403, "Spent", {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}), 0),
        (("GET", 502, "Bad Gateway", {}), 1),
    ],
)
def test_it_waits_as_long_as_it_is_asked(server, say, waits, problem, seconds):
    server.problems = [problem]
    assert say("Brief") == []
    assert (waits, bodies(server)) == ([seconds], ["Brief"])


IN_AN_HOUR = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 3600)}


@pytest.mark.parametrize(
    ("problems", "calls"),
    [
        ([("GET", 403, "API rate limit exceeded", IN_AN_HOUR)], ["GET"]),
        ([("GET", 429, "Slow down", {"Retry-After": "1"})] * 9, ["GET"] * 3),
        ([("POST", 502, "Bad Gateway", {})], ["GET", "POST"]),
        ([("GET", 200, "Not a list", {})], ["GET"]),
    ],
    ids=["long limit", "endless limit", "no second post", "nonsense"],
)
def test_it_gives_up_with_a_warning(server, say, problems, calls):
    server.problems = list(problems)
    assert [level for level, _ in say("Brief")] == ["warning"]
    assert server.calls == calls


def test_the_token_follows_no_link_out_of_the_api(server, say):
    server.answer = lambda *_: (200, [], {"Link": f'<{server.url}/other>; rel="next"'})
    [(_, text)] = say("Brief")
    assert "outside the API" in text
