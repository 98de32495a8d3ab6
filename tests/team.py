"""The `team` fixture: a small repository that tests of several packages start from."""

import pytest

QUEUE = """\
---
title: Use a queue
status: Accepted
governs: ["src/queue/**"]
acceptance: No job runs twice
---

# ADR-001: Use a queue

## Context

Cron jobs overlapped under load.

## Decision

Every background job goes through the durable queue. Workers acknowledge a job only when it is done.
"""
RETRIES = """\
---
title: Cap the retries
created: 2026-03-01
---

# Cap the retries

## Problem

A poison message was redelivered for ever and starved the workers.

## Solution

Give up after five attempts.
"""


@pytest.fixture
def team(repo):
    """A repo with a decision that governs `src/queue/`, and a lesson."""
    repo.write("knowledge/decisions/ADR-001-use-a-queue.md", QUEUE)
    repo.write("knowledge/lessons-learned/queue/cap-the-retries.md", RETRIES)
    repo.write("src/queue/worker.py", "pass\n")
    repo.commit()
    return repo
