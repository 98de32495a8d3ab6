"""The brief on a pull request, from the Action's own step."""

import re

import pyromark

from tests.github.runner import adr
from tests.hooks.notes import needs
from tests.tokens import github_token

WORKER = "src/queue/worker.py"


def test_one_comment_follows_the_pull_request(hosted):
    outcome = hosted.run("pull_request", hosted.pull_request({WORKER: "time.sleep(1)\n"}), code=1)
    assert outcome.messages("error")[0].startswith(f"file={WORKER},line=1,title=forbidden-code::")
    [comment] = hosted.server.comments
    for expected in ("Use a queue", "governs src/queue/", "No job runs twice", "Use the scheduler"):
        assert expected in comment["body"] and expected in outcome.summary
    assert "shallow" in outcome.summary and "shallow" not in comment["body"]

    hosted.run("pull_request", hosted.pull_request({WORKER: "rest()\n"}))
    assert hosted.server.comments == [comment]
    assert "Use a queue" in comment["body"] and "Use the scheduler" not in comment["body"]

    hosted.run("pull_request", hosted.pull_request({WORKER: "work()\n", "a.txt": "a"}))
    assert hosted.server.comments == []


def test_a_dependency_bump_gets_no_comment(hosted):
    hosted.commit({"knowledge/concepts/pins.md": "# Pins\n\nSee [them](../../requirements.txt).\n"})
    bump = {"requirements.txt": "click==8.2\n"}
    event = hosted.pull_request(bump, meanwhile={WORKER: "theirs()\n"})
    assert hosted.run("pull_request", event).commands == []
    assert hosted.server.calls == ["GET"]


def test_a_fork_gets_the_summary_alone(hosted):
    hosted.server.read_only = True
    outcome = hosted.run("pull_request", hosted.pull_request({WORKER: "rest()\n"}))
    assert [level for level, _ in outcome.commands] == ["notice"]
    assert "Use a queue" in outcome.summary
    assert hosted.server.comments == []


def test_a_notes_text_stays_text(hosted):
    secret = github_token()
    title = "Ask @octocat, &#64;team or #12 <img src=x> ![i](x) `"
    header = (
        f'governs: ["src/**"]\ncontract: "{secret}\\n::add-mask::a\\r##[error]b\\n/approve"\n'
        'forbid: [{pattern: rest, message: "@all\\n::stop-commands::x ##[warning]y"}]\n'
    )
    hosted.commit({"knowledge/decisions/ADR-002-@me ).md": adr(title, header)})
    outcome = hosted.run("pull_request", hosted.pull_request({WORKER: "rest()\n"}), code=1)

    assert [level for level, _ in outcome.commands] == ["error"]
    for text in (hosted.server.comments[0]["body"], outcome.summary):
        assert "octocat" in text and secret not in text
        page = pyromark.html(text)
        assert not re.search(r"@\w|\s#\d|<img", page)
        assert not re.search(r"(?m)^\s*(::|/approve)", text)
        assert 'ADR-002-%40me%20%29.md">' in page


@needs("git-crypt")
def test_an_encrypted_note_reaches_no_comment_summary_or_log(hosted):
    hosted.team.git("crypt", "init")
    secret = "knowledge/decisions/ADR-002-x.md"
    text = adr("Zebra", 'governs: ["src/queue/**"]\n')
    hosted.commit({".gitattributes": "ADR-002* filter=git-crypt\n", secret: text})
    event = hosted.pull_request({WORKER: "rest()\n", secret: f"{text}\nZebras rest.\n"})
    hosted.team.git("crypt", "export-key", str(hosted.scratch / "key"))
    locked = hosted.run("pull_request", event)
    assert "encrypted" in locked.summary
    hosted.workspace.git("crypt", "unlock", str(hosted.scratch / "key"))
    assert "Zebra" in hosted.workspace.read(secret)
    unlocked = hosted.run("pull_request", event)
    [comment] = hosted.server.comments
    assert "Use a queue" in comment["body"]
    assert "Zebra" not in repr([comment, locked, unlocked])
