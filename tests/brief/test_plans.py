"""`brief --about`."""

import pytest

from tests.codelinks.notes import QUEUE, WORKER, adr, lesson, reasons, warned


@pytest.fixture
def notes(folder):
    why = "Documents would spare us migrations, but we need transactions."
    return {
        "postgres": adr(folder, 1, "Use Postgres for storing user sessions", "One database."),
        "mongo": adr(folder, 2, "Use MongoDB for storing user sessions", why, status="Rejected"),
        "cron": adr(folder, 3, "Send invoices from cron", status="Superseded", superseded_by=[4]),
        "queue": adr(folder, 4, "Use a queue", "Work runs in the background.", governs=QUEUE),
        "polling": adr(folder, 5, "Poll the database for jobs", "Too slow.", status="Rejected"),
        "retries": lesson(folder, "retries", body="Webhooks were retried without end."),
        "draft": lesson(folder, "draft", "Webhook retries, again", draft=True),
    }


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ("retry failed webhooks", ["retries"]),
        ("sending invoices with cron", ["queue"]),
        ("Before Friday I want to add retries to checkout and tidy its stylesheet", ["retries"]),
        ("repaint the logo", []),
        ('" OR (* NEAR', []),
    ],
)
def test_the_current_notes_that_match(folder, notes, plan, expected):
    assert list(reasons(folder, "--about", plan)) == [notes[name] for name in expected]


@pytest.mark.parametrize(
    ("plan", "rejected"),
    [
        ("store user sessions in MongoDB", "mongo"),
        ("switch to MongoDB", "mongo"),
        ("replace Postgres with MongoDB as the session store", "mongo"),
        ("To cut costs, each worker will be polling the database for its next job.", "polling"),
        ("store user sessions in Postgres", None),
        ("expire user sessions", None),
        ("add an index to the orders database", None),
        ("rename the jobs page", None),
    ],
)
def test_a_plan_that_was_rejected_before(folder, notes, plan, rejected):
    expected = [("contradicts-decision", notes[rejected], [])] if rejected else []
    assert warned(folder, "--about", plan) == expected


def test_a_plan_joins_paths_and_the_files_that_it_names(folder, notes):
    folder.write(WORKER, "work()\n")
    expected = {notes["queue"]: "governs src/queue/**", notes["retries"]: "matches the plan"}
    assert reasons(folder, WORKER, "--about", "cap retries") == expected
    assert reasons(folder, "--about", f"cap retries in {WORKER}") == expected


def test_a_passing_mention_is_left_out_beside_a_real_match(folder, notes):
    aside = "Pages are blue. " * 200 + "A webhook may tell of it."
    lesson(folder, "colours", "Choose colours", body=aside)
    assert list(reasons(folder, "--about", "retry webhooks")) == [notes["retries"]]
