import re
from pathlib import Path

import frontmatter
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmgen.authoring.answers.tidy import tidy_answer
from kmgen.authoring.compose import Draft
from kmgen.workspace.project import project_workspace
from tests.tokens import github_token

BODY = "## Problem\n\nNo connections left.\n\n```sh\nulimit -n\n```\n\n## Solution\n\nUse a pool."
FRONT_MATTER = (
    "---\ntitle: Pool size\ndate: 2023-10-05\nauthor: Somebody Else\n"
    "git:\n  commit: 9f8e7d6\ntags: [db]\n---\n\n# Pool size\n\n"
)
REAL = Path(__file__).parent / "real_answers"
"""As SmolLM2's 135M and 360M models gave them through llama.cpp and Ollama."""


@pytest.fixture
def tidied(folder):
    workspace = project_workspace(start=str(folder.root))
    return lambda answer: tidy_answer(Draft("lesson", "Pool size", body=answer), workspace, print)


def saved(project, answer, kind="lesson"):
    path = project.kmgen("new", kind, "Pool size", "--body", "-", stdin=answer).out.strip()
    assert [each for each in project.findings() if each["severity"] == "error"] == []
    return frontmatter.loads(project.read(path))


@pytest.mark.parametrize(
    "before",
    [
        "",
        "Sure! Here's the lesson:\n\n",
        "Sure, I can help with that. Below is what I came up with.\n\n",
        "Certainly!\n\nHere is the note you asked for:\n",
        "Based on our conversation, I've written the following lesson.\n\n---\n\n",
        "Here you go:\n\n",
        "Here's the lesson document about the connections.\n\n",
        "Here is a lesson about running out of connections:\n\n",
        "Okay, here's the note on your workers' trouble.\n\n",
        "<think>\nThey want ## sections.\n</think>\n\n",
        "\x1b[?25lThinking...\nHm.\n...done thinking.\n\n",
    ],
)
@pytest.mark.parametrize(
    "fence", ["{}", "```markdown\n{}\n```", "````md\n{}\n````", "```\n{}\n```"]
)
def test_chatter_and_a_wrapping_fence_go(tidied, before, fence):
    for after in (
        "",
        "\n\nLet me know if you'd like any changes!",
        "\n\nI hope this helps! [end of text]\n",
    ):
        for front_matter in ("", FRONT_MATTER):
            body = tidied(before + fence.format(front_matter + BODY) + after).body
            assert body.strip().removeprefix("# Pool size\n\n") == BODY


@pytest.mark.parametrize(
    "text",
    [
        "Here is a summary:\n\nThe pool was too small.",
        "OK responses were cached.\n\n## Problem\n\nStale pages.",
        "Of course, the pool is shared.\n\nSo it runs dry.",
        "```markdown\n## Example\n```\n\nThat heading is not rendered.",
        "```sh\n## not a heading\nmake\n```",
        "## Here is the note that support sent\n\n## Problem\n\nIt was late.",
        "Date: 2021-05-04\n\n## Problem\n\nLet me know if you see it again.",
        "## Problem\n\nCommit: 9f8e7d6\n\nIt broke the pool.",
        "OK, so the deploy failed twice and nobody was paged.\n\n## Problem\n\nNo pager.",
        "Here is the file that broke the build.\n\n## Problem\n\nIt broke.",
        "We rolled back as requested, and lost two hours.\n\n## Problem\n\nIt was slow.",
        "Below is the version that works:\n\n```yaml\n---\na: 1\n```\n\nIt has one key.",
        "Here is the summary from the vendor:\n\nCause: a full disk",
        "Here is the markdown that broke it:\n\n```markdown\n## Example\n```",
        "It ran dry.\n\nLet me know if anything else breaks on staging.",
        "It ran dry.\n\nHope this helps whoever next sees ECONNRESET.",
        "It ran dry.\n\nIf you need to make any schema changes, ask the DBAs first.",
        "## Problem\n\nEmail: ops@example.com\n\nCommit: 4be1c2d\n\nDate: 2020-01-01",
    ],
)
def test_a_persons_text_is_kept_whole(tidied, text):
    assert tidied(text).body == f"{text}\n"


@pytest.mark.parametrize(
    "text",
    [
        "---\ngithub_issue: 42\nauthority: Platform\ntype: postmortem\ndeciders: [Ops]\n---\nText",
        "---\nstatus: On hold until the audit\n---\nText",
        "---\nstatus: Accepted by the board, except for Europe\n---\nText",
        "---\n# Ask before editing\ntags: [db] # for now\n---\nText",
        "---\n\nFirst thought: the pool.\n\nIt was not.\n\n---\n\nText",
        "---\ntags: [db]\nnever closed\n\nText",
        "---\naliases: Another name\n---\n# A third\n\nText",
        "# Pool [limits](https://example.com/manual)\n\nText",
        "Title: Pool size\n\n## Timeline\n\n- Date: 2024-03-01\n- Commit: 4be1c2d",
    ],
)
def test_no_word_of_a_persons_front_matter_or_title_is_lost(team, text):
    note = frontmatter.dumps(saved(team, text, "adr"))
    assert set(re.findall(r"\w+", text.lower())) <= set(re.findall(r"\w+", note.lower()))


def test_a_files_own_stamps_and_a_real_commit_stay(team):
    draft = team.write("draft.md", "---\ndate: 2021-05-04\nauthor: Ops\n---\nText")
    path = team.kmgen("new", "lesson", "Old", "--body", draft).out.strip()
    assert team.notes()[path]["date"] == "2021-05-04" and "author: Ops" in team.read(path)
    text = f"Commit: {team.git('rev-parse', '--short', 'HEAD')}\nDate: 2021-05-04\n\nIt broke."
    assert saved(team, text).content.endswith(text)


def test_a_models_facts_are_not_taken_for_stamps(tidied):
    facts = "- Hash: sha256 mismatch\n- Authorization: missing\n- Data: two tables\n"
    assert tidied(f"Sure!\n\n## Problem\n\n{facts}").body.endswith(facts)


@pytest.mark.parametrize(
    "front_matter",
    [
        FRONT_MATTER,
        "```yaml\n" + FRONT_MATTER.replace("\n\n# Pool", "\n```\n\n# Pool"),
        FRONT_MATTER.replace("title: Pool size", "title: Pool: size"),
        FRONT_MATTER.replace("date: 2023-10-05", "created: late in 2023\ngit_commit: x9f8e7d6"),
        "# Pool size\n\n**Date:** 2023-10-05\n**Commit:** `9f8e7d6`\n**Tags:** db\n\n",
        "Title: Pool size\r\nDate: Oct 5th, 2023\r\nAuthor: Somebody Else\r\nTags: db\r\n\r\n",
    ],
    ids=["yaml", "fenced", "invalid", "vague", "bold", "plain"],
)
def test_its_own_front_matter_gives_tags_but_no_date_author_or_hash(team, front_matter):
    note = saved(team, front_matter + BODY)
    assert note.content == f"# Pool size\n\n{BODY}"
    assert (note["title"], note["tags"]) == ("Pool size", ["db"])
    assert not any(word in str(note.metadata) for word in ("2023", "Somebody", "9f8e7d6"))


def test_an_adr_gets_the_next_number_and_one_status(team):
    answer = "Sure!\n\n# ADR-042: Share a pool\n\n## Status\n\nAccepted\n\n## Decision\n\nOne pool."
    note = saved(team, answer, "adr")
    assert note.content.startswith("# ADR-002: Pool size\n") and "042" not in frontmatter.dumps(
        note
    )
    assert (note["status"], note["aliases"]) == ("Accepted", ["Share a pool"])
    assert team.findings(rule="conflicting-metadata") == []


def test_a_secret_is_refused_and_never_shown(team):
    before, token = team.files(), github_token()
    answer = f"Sure! Here is the note on {token}:\n\n{BODY} Log in with {token}."
    result = team.kmgen("new", "lesson", "Pool size", "--body", "-", stdin=answer, code=1)
    assert token not in result.text and team.files() == before


def test_made_up_links_become_text_and_what_is_left_out_is_named(team):
    real = "[the queue](../../decisions/ADR-001-use-a-queue.md)"
    answer = (
        "Sure! Here is the lesson:\n\n---\nrelated_adrs: [ADR-042]\ndate: 2023-10-05\n---\n"
        f"{BODY} See [the guide](docs/pools.md) and {real}."
    )
    result = team.kmgen("new", "lesson", "Pool", "--category", "db", "--body", "-", stdin=answer)
    text = team.read(result.out.strip())
    assert text.endswith(f"See the guide and {real}.\n") and "042" not in text
    assert result.err.split("\n")[1:3] == ["  Sure! Here is the lesson:", "  date: 2023-10-05"]
    assert "the link to docs/pools.md" in result.err


@pytest.mark.parametrize(
    ("name", "kept", "gone"),
    [
        ("header-without-fences", "VARCHAR(\n```", ["2023", "Your Name", "Title:", "Tags:"]),
        ("stamps-as-links", "[Status: Built]", ["Here's a sample", "<NAME>", "2023](https"]),
        ("wrapped-by-ollama", "with this question:", ["\x1b", "network \n"]),
        ("outline-first", "# Pool size\n\n## Problem:\n\nThe workers", ["Root Cause"]),
        ("tags-of-the-prompt", "A poison message", ["<note", "note>", "end of text"]),
    ],
)
def test_what_a_real_model_wrote(team, name, kept, gone):
    note = saved(team, (REAL / f"{name}.txt").read_text(encoding="utf-8"))
    assert kept in note.content
    assert [each for each in gone if each in note.content] == []


PIECES = (
    "Sure!|Here is the note:|```|```markdown|---|title: a: b|# T|## S||Date: 2023-02-30|Tags: a"
    "|Title: x|Commit: abc123|<think>|</think>|<note>|Fact."
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=9))
def test_no_mix_of_chatter_loses_the_last_sentence(tidied, pieces):
    assert "It was the pool." in tidied("\n".join([*pieces, "", "It was the pool."])).body
