"""The sentence that stands for a note."""

import pytest

from kmgen.notes.reader import read_note
from tests.tokens import github_token

CONTEXT = "# Queues\n\n## Context\n\nJobs are lost when a worker dies.\n\n"


def summary(text, path="adr/0007-queues.md"):
    return read_note(path, text.encode()).summary


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        (
            "We will put jobs in one durable queue. It is cheap.",
            "We will put jobs in one durable queue.",
        ),
        ("Jobs go through one queue.", "Jobs go through one queue."),
        ("Currently we poll.\n\nJobs go through one queue.", "Jobs go through one queue."),
        ("Both options have merit for us and for users. We will use Kafka.", "We will use Kafka."),
        (
            "We considered two brokers. We chose Kafka, e.g. for replay.",
            "We chose Kafka, e.g. for replay.",
        ),
        ("We will:\n\n- use Kafka\n  - on three nodes\n- drop cron.", "use Kafka; drop cron"),
        ("We decided the following:\n\n1. Use Kafka.\n2. Drop cron.", "Use Kafka; Drop cron"),
        (
            "Every new job must:\n\n* be idempotent\n* time out",
            "Every new job must: be idempotent; time out",
        ),
        (
            "Run each job through the queue with:\n\n```sh\nq run\n```",
            "Run each job through the queue.",
        ),
        ("### Use Kafka\n\nIt is old.\n\n### Drop cron\n\nIt is older.", "Use Kafka; Drop cron"),
        (
            "### Rationale\n\nIt is cheap to run.\n\n### Storage\n\nJobs live in Kafka.",
            "Jobs live in Kafka.",
        ),
        ("> Jobs go through\n> [one queue][q].[^1]\n\n[q]: q.md", "Jobs go through one queue."),
        ("~~We will use cron.~~ We will use Kafka.", "We will use Kafka."),
        ("**Status:** accepted\n\nJobs go through one queue.", "Jobs go through one queue."),
        ("<!-- What will we do? -->", ""),
        ("Decided: 3 May 2024\n\n**DECIDED**: Use Kafka", "Use Kafka"),
        ("TBD", ""),
        ("Chosen option: None yet.", ""),
        (
            "Jobs go through one queue that we run ourselves. A flag adopts another.",
            "Jobs go through one queue that we run ourselves.",
        ),
        ("The plan consists of\n\n1. a queue\n2. a cap", "The plan consists of: a queue; a cap"),
        ("https://example.com/a\nJobs go through one queue.", "Jobs go through one queue."),
        ("### Use Kafka\n\nAdd one broker.\n\n### Costs\n\nSmall ones.", "Add one broker."),
        ("### Paths\n\nFiles are in one place.\n\n### Format\n\nNever in YAML.", ""),
        (
            "### 1. One queue for all jobs\n\nSo it is.\n\n### 2. No job runs twice\n\nEver.",
            "One queue for all jobs; No job runs twice",
        ),
        ("What is the change that we're proposing?", ""),
        ("See the diagram below.\n\n![plan](plan.png)", ""),
        ("| a | b |\n|---|---|\n| 1 | 2 |", ""),
        (f"We will use the token {github_token()}.", ""),
    ],
)
def test_the_decision_section_gives_its_first_real_statement(section, expected):
    assert summary(f"{CONTEXT}## Decision\n\n{section}\n\n## Consequences\n\nIt costs.") == expected


@pytest.mark.parametrize(
    ("heading", "background", "decision"),
    [
        ("Decision Outcome", "Both are fine.", 'Chosen option: "Kafka", because it can replay.'),
        ("3. Decision (revised)", "There are two ways.", "Use Kafka."),
        ("Proposal", "Today we poll.", "Jobs go through Kafka."),
        ("Entscheidung", "Derzeit gibt es cron.", "Wir haben uns für Kafka entschieden."),
        ("Décision", "Actuellement, cron suffit.", "Nous avons choisi Kafka."),
        ("Decisión", "Hay dos opciones.", "Hemos decidido usar Kafka."),
        ("Решение", "Есть два варианта.", "Мы выбрали Kafka."),
        ("決定", "現在、cronで動いている。", "Kafkaを採用する。"),
        ("决策", "有两个方案。", "我们决定使用Kafka。"),
        ("결정", "현재 cron을 쓴다.", "Kafka를 쓰기로 결정했다."),
    ],
)
def test_background_is_passed_over_in_any_language(heading, background, decision):
    assert summary(f"{CONTEXT}## {heading}\n\n{background}\n\n{decision}\n") == decision


Y_STATEMENT = "In the context of jobs, facing loss, we decided for Kafka, accepting its cost."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"---\nsummary: Use Kafka.\n---\n{CONTEXT}## Decision\n\nOther words.", "Use Kafka."),
        (f"---\ndescription: Use Kafka.\n---\n{CONTEXT}", "Use Kafka."),
        (f"---\ndescription: Queues\n---\n{CONTEXT}", ""),
        (f"---\ndescription: This ADR describes our queues.\n---\n{CONTEXT}", ""),
        (f"# Queues\n\nStatus: accepted\n\n{Y_STATEMENT}\n\nIt was close.", Y_STATEMENT),
        ("# Queues\n\n**Context:** Jobs are lost.\n\n**Decision:** Use Kafka.", "Use Kafka."),
        (f"{CONTEXT}## Decision: put jobs in Kafka\n", "put jobs in Kafka"),
        (f"{CONTEXT}## Summary\n\nJobs matter to us.", ""),
        (f"{CONTEXT}## Alternatives\n\n### Cron\n\nWe chose not to.", ""),
        (CONTEXT, ""),
        (f"---\ndescription: ADR-7 - Queues and their workers\n---\n{CONTEXT}", ""),
        (f"{CONTEXT}## Summary\n\nJobs matter to us. A queue is added.", "A queue is added."),
        (f"{CONTEXT}## Summary\n\nExtend jobs with a queue.", "Extend jobs with a queue."),
        (f"{CONTEXT}## Alternatives\n\n### Workaround: a loop that polls\n\nIt is slow.", ""),
    ],
)
def test_other_places_that_state_a_decision(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("## Problem\n\nThe job hangs.\n\n## Solution\n\nCap the retries.", "Cap the retries."),
        ("## Problem\n\nThe job hangs.\n\n## Lösung\n\nNur fünf Versuche.", "Nur fünf Versuche."),
        ("**Problem:** The job hangs.\n\n**Fix:** Cap the retries.", "Cap the retries."),
        ("## Root Cause\n\nRetries never end.\n\n## Solution\n\n```\nx\n```", "Retries never end."),
        ("The job hung.\n\nThe fix is to cap retries.", "The fix is to cap retries."),
        ("## Problem\n\nThe job hangs.", ""),
        ("## Summary\n\nJobs hung.\n\n## Timeline\n\n## Lessons\n\nCap retries.", "Cap retries."),
    ],
)
def test_a_lesson_gives_its_fix(body, expected):
    assert summary(f"# Lesson: a job hangs\n\n{body}\n", "lessons/hang.md") == expected


def test_a_long_sentence_is_cut_at_a_word():
    text = summary(f"{CONTEXT}## Decision\n\nWe will use {'very ' * 80}long queues.")
    assert (len(text) <= 200, text[-6:]) == (True, " very…")


@pytest.mark.parametrize(
    ("options", "decision", "expected"),
    [
        ("### Option 1: Cron\n### Option 2: Kafka", "We chose option 2.", "option 2 (Kafka)."),
        ("- **Option B** — Kafka", "We will go with Option B.", "Option B (Kafka)."),
        ("### A) Kafka\n### B) Cron", "We will take Option A).", "Option A) (Kafka)."),
        ("### 대안 3: Kafka", "대안 3을 선택한다.", "대안 3 (Kafka)을 선택한다."),
        ("### Option 2: Kafka", "We chose Kafka, option 2.", "Kafka, option 2."),
        ("1. Cron\n2. Kafka", "We chose option 2.", "option 2 (Kafka)."),
        ("### Opción 2: Kafka", "Elegimos la opción 2.", "opción 2 (Kafka)."),
        ("### Option 12: Cron", "We chose option 1.", "option 1."),
    ],
)
def test_an_option_chosen_by_its_number_is_named(options, decision, expected):
    text = f"{CONTEXT}## Options\n\n{options}\n\n## Decision\n\n{decision}\n"
    assert summary(text).endswith(expected)
