import re

import frontmatter
import pytest

from kmgen.core.text import count_tokens
from kmgen.importers.commits import signals
from kmgen.importers.commits.message import as_markdown, parse
from tests.tokens import github_token

CAUSE = "The worker hung because a failed job was retried for ever."
FIX = f"""fix(queue): cap the retries (#12)

* fix(queue): cap the retries

{CAUSE} See [[nowhere]], [x](gone.md)
and Vec<T>. Ask sam@example.com, with {github_token()}.
<!-- kmgen:index -->

    Traceback: <lost>

The fix is to stop after five tries.

* lint

## Test plan

Ran it.

Closes #7, PAY-42
Signed-off-by: Sam <sam@example.com>
"""


def commit(repo, message, *files, author="Sam <sam@example.com>"):
    for path in files:
        repo.write(path, f"# {len(message)} {message[:20]!r}\n")
    repo.git("add", "-A")
    options = ("--no-verify", "--allow-empty", "--cleanup=verbatim", "--author", author)
    repo.git("commit", "-q", *options, "-F", "-", stdin=message)
    return repo.git("rev-parse", "HEAD")


def test_a_lesson_from_a_commit_has_its_words_and_nothing_else(repo):
    repo.kmgen("init")
    repo.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    repo.kmgen("new", "lesson", "Drain first", "--category", "queue", "--tag", "retries")
    repo.kmgen("new", "lesson", "Pin fonts", "--category", "web", "--tag", "css")
    repo.kmgen("new", "adr", "Use one broker", "--governs", "src/queue/**")
    repo.kmgen("mark", "ADR-1", "accepted")
    commit(repo, "Start", "src/queue/a.py", "src/queue/b.py", "src/queue/worker.py")
    fix = commit(repo, FIX, "src/queue/worker.py", "tests/test_worker.py")

    result = repo.kmgen("new", "lesson", "--from", "HEAD", cwd="src")
    path = result.out.strip()
    assert path == "knowledge/lessons-learned/queue/cap-the-retries.md"
    note = frontmatter.loads(repo.read(path))
    assert (note["tags"], note["governs"]) == (["retries"], ["src/queue/worker.py"])
    _, problem, cause, solution, references = re.split(r"\n\n## .*\n\n", note.content)
    assert problem == (
        f"{CAUSE} See \\[\\[nowhere\\]\\], \\[x\\](gone.md)\n"
        "and Vec\\<T>. Ask [redacted], with [redacted].\n\n```text\nTraceback: <lost>\n```"
    )
    assert (cause, solution) == (
        "<!-- Why did it happen? -->",
        "The fix is to stop after five tries.",
    )
    assert re.findall(r"shop/(.*?)\)", references) == [f"commit/{fix}", "pull/12", "issues/7"]
    assert references.endswith("- See PAY-42")
    assert '"ADR-001: Use one broker" governs src/queue/worker.py' in result.err
    repo.kmgen("check", "--strict")

    answer = "Sure! Here is the lesson:\n\n## Problem\n\nA job starved the queue.\n"
    options = ("--from", "HEAD", "--body", "-", "--tag", "mine", "--category", "web")
    result = repo.kmgen("new", "lesson", "Cap retries", *options, stdin=answer)
    note = frontmatter.loads(repo.read(result.out.strip()))
    assert note.content.startswith(
        "# Cap retries\n\n## Problem\n\nA job starved the queue.\n\n## Ref"
    )
    assert note["tags"] == ["mine"] and "/web/" in result.out
    assert f"A similar note exists: {path}" in result.err

    result = repo.kmgen("new", "lesson", "Outage", "--from", "HEAD", "--template", "postmortem")
    assert f"## Summary\n\n{CAUSE}" in repo.read(result.out.strip())
    assert "## Impact\n\n<!-- Who" in repo.read(result.out.strip())
    assert "# Outage\n\n<!-- Keep it blameless" in repo.read(result.out.strip())
    silent = repo.kmgen("new", "lesson", "Hang", "--from", "HEAD", "--body", "-", stdin="\n")
    assert "--body had no text" in silent.err and CAUSE in repo.read(silent.out.strip())
    mention = repo.kmgen("new", "lesson", "Lag", "--body", "-", stdin="We use just one broker.")
    assert "that the text mentions" in mention.err
    linking = ("new", "lesson", "One broker is not enough")
    assert 'Use one broker" has a similar title' in repo.kmgen(*linking).err
    assert "Use one broker" not in repo.kmgen(*linking, "--category", "x", "--link", "ADR-1").err


def test_a_range_a_merge_and_bad_revisions(repo):
    commit(repo, "Start", "a.py")
    repo.git("switch", "-qc", "topic")
    commit(repo, f"Stop the loop\r\n\r\n{CAUSE}\r\n", "b.py")
    commit(repo, "Fix a typo", "c.py")
    repo.git("switch", "-q", "-")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", "Merge pull request #3 from a/b\n\nBound it")
    for revision, title in [("HEAD^..topic", "Stop the loop"), ("HEAD", "Bound it")]:
        note = frontmatter.loads(
            repo.read(repo.kmgen("new", "lesson", "--from", revision).out.strip())
        )
        assert (note["title"], len(note["governs"])) == (title, 2)
        assert CAUSE in note.content and ("Pull request #3" in note.content) == (revision == "HEAD")
    before = repo.files()
    for revision, error in [
        ("nope", "names no commit"),
        ("--all", "names no"),
        ("HEAD..topic", "no commits"),
    ]:
        assert error in repo.kmgen("new", "lesson", f"--from={revision}", code=2).err
    assert "TITLE" in repo.kmgen("new", "lesson", code=2).err
    assert "names no commit" in repo.kmgen("mine", "--since", "nope", code=2).err
    assert repo.files() == before


def test_the_prompt_has_a_masked_diff_within_its_budget(repo):
    key = "\n".join(
        ["-----BEGIN RSA PRIVATE" + " KEY-----", *["MIIEow" + "IBAAKCAQEA7bq9" * 4] * 9]
    )
    repo.write("src/a.py", f'token = "{github_token()}"\nretries = 5\n' + "# 日本語 filler\n" * 900)
    repo.write("src/0.py", f'"""\n{key}\n-----END RSA PRIVATE KEY-----\n"""\n')
    repo.write(".env", "PLAIN=words\n")
    commit(repo, FIX)
    for budget in (300, 700, 4000):
        prompt = repo.kmgen("prompt", "--from", "HEAD", "--budget", budget).out
        assert budget * 0.6 < count_tokens(prompt) <= budget
        assert not re.search("ghp_|MIIE|sam@|Signed|PLAIN", prompt)
    assert "+retries = 5" in prompt and CAUSE in prompt and "## Root Cause" in prompt
    assert "needs --budget" in repo.kmgen("prompt", "--from", "HEAD", "--budget", 50, code=2).err


def test_mine_lists_what_no_note_covers_and_drafts_stay_private(repo):
    assert repo.kmgen("mine", "--json").json == {"candidates": []}
    repo.kmgen("init")
    repo.kmgen("memory", "init")
    start = commit(repo, "Start", "a.py")
    named = commit(repo, "Fix the export\n\nIt crashed because the header row was empty.", "e.py")
    repo.kmgen("new", "lesson", "Mind blanks", "--body", "-", stdin=f"See {named[:8]}.")
    commit(repo, "Fix login\n\nIt failed because the clock was wrong on two hosts.", "l.py")
    fix = commit(repo, FIX, "worker.py")
    commit(
        repo, f"Fix the lock\n\n{CAUSE} Twice.", "k.py", author="dependabot[bot] <b@example.com>"
    )
    commit(repo, f"Bump x to 2.1\n\n{CAUSE} Again.", "x.py")
    commit(repo, f"Fix a typo\n\n{CAUSE} Sorry.", "t.py")
    commit(repo, f'Revert "Start"\n\nThis reverts commit {start}.', "a.py")
    revert = commit(
        repo, f'Revert "Cache"\n\nThis reverts commit {start}.\nIt served stale prices.', "a.py"
    )
    choice = commit(
        repo, "Keep sessions in SQL\n\nWe chose SQL over Redis because we run it already.", "s.py"
    )
    first = commit(repo, "Fix date parsing", "date.py")
    second = commit(repo, "Fix date parsing again", "date.py")
    commit(repo, FIX.replace("#12", "#13"), "backport.py")

    def listed(*options):
        found = repo.kmgen("mine", "--json", *options).json["candidates"]
        return {each["commit"]: each["reason"] for each in found}

    backport = repo.git("rev-parse", "HEAD")
    assert listed() == {
        backport: "a fix that explains its cause",
        revert: "a revert with a reason",
        choice: "a choice between alternatives",
        second: f"a second fix to the same file, soon after {first[:10]}",
    }
    assert fix not in listed() and list(listed("--limit", 1)) == [backport]
    assert listed("--since", choice).keys() == {backport, second}

    drafts = re.findall("created (.*)", repo.kmgen("mine", "--write").out)
    assert len(drafts) == 4 and listed() == {}
    assert repo.graph().shared.keys().isdisjoint(drafts)
    repo.commit()
    assert "Cap the retries" not in repo.read("knowledge/MEMORY.md")
    repo.write(drafts[0], repo.read(drafts[0]).replace("draft: true\n", ""))
    repo.commit()
    assert "Cap the retries" in repo.read("knowledge/MEMORY.md")


def test_a_shallow_clone_says_so_and_its_oldest_commit_governs_nothing(repo):
    commit(repo, "Start", "a.py")
    commit(repo, FIX, "b.py")
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), "copy")
    assert "shallow" in repo.kmgen("mine", cwd="copy").err
    path = repo.kmgen("new", "lesson", "--from", "HEAD", cwd="copy").out.strip()
    assert "governs" not in repo.read(f"copy/{path}")
    result = repo.kmgen("prompt", "--from", "HEAD", cwd="copy")
    assert "<diff>" not in result.out and "diff is left out" in result.err


@pytest.mark.parametrize(
    "piece",
    ["a", " ", "\n", "a.", "a@", "<!--", "```\n", "[", "* a\n\n", "#1 ", '"', "**a ", "tried "],
)
def test_a_long_repetitive_message_is_read(piece):
    message = parse(f"Fix it\n\nFixes {piece * 20_000}!")
    assert message.title == "Fix it" and signals.signal_of(message) is None
    assert all(map(as_markdown, message.paragraphs)) and message.references in ([], ["#1"])
