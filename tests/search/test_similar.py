import pytest

BODY = (
    "A partner's webhook signature failed to verify, because our proxy rewrote the JSON payload "
    "before the handler hashed it. Hash the raw bytes."
)


def similar(notes, title, body=None):
    options = ["--body", "-"] if body else []
    result = notes.project.kmgen("new", "lesson", title, *options, stdin=body or "")
    assert (notes.project.root / result.out.strip()).is_file()
    prefix = "A similar note exists: knowledge/lessons-learned/"
    return [line.removeprefix(prefix) for line in result.err.splitlines() if prefix in line]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Capping retries", ["retries.md"]),
        ("Connection pool sizing", ["pool.md"]),
        ("Cap the retries of the worker", ["retries.md"]),
        ("Postgres connection pool too small", ["pool.md"]),
        ("Cap the log size", []),
        ("Store avatars in a bucket", []),
        ("The", []),
    ],
)
def test_by_title(notes, title, expected):
    assert similar(notes, title) == expected


def test_by_text_under_another_title(notes):
    path = notes.add("hooks", "Hash before parsing", BODY)
    before = notes.project.read(path)
    reworded = "The webhook signature did not verify: a proxy rewrote the payload. Hash raw bytes."
    assert similar(notes, "Rejected callbacks", reworded) == ["hooks.md"]
    assert notes.project.read(path) == before


def test_a_shared_template_is_not_similarity(notes):
    outline = "## Problem\n\n{}\n\n## Root Cause\n\n<!-- Why did it happen? -->\n\n## Solution\n"
    notes.add("hooks", "Hash before parsing", outline.format("Signatures failed."))
    assert similar(notes, "Shrink the images", outline.format("Pages loaded slowly.")) == []


def test_the_first_note_has_no_duplicates(repo):
    assert "similar" not in repo.kmgen("new", "lesson", "Cap the retries").err


def test_a_name_that_starts_every_title_is_not_similarity(notes):
    for subject in ("Logging", "Billing", "Backups", "Releases", "Metrics"):
        notes.add(subject.lower(), f"Acme Cloud Data Platform: {subject}")
    assert similar(notes, "Acme Cloud Data Platform: Alerts") == []
    assert similar(notes, "Acme Cloud Data Platform: backup") == ["backups.md"]
