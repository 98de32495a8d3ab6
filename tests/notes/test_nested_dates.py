"""The `date` mapping of Material for MkDocs."""

import pytest

from kmgen.notes.reader import read_note


@pytest.mark.parametrize(
    ("value", "date", "errors"),
    [
        ("{updated: 2024-05-01, created: 2024-01-31}", "2024-01-31", 0),
        ("\n  created: 2023-12-31T10:00:00\n  reviewed: 2024-01-01", "2023-12-31", 0),
        ("{updated: 2024-05-01}", None, 0),
        ("{created: 2024-13-45}", None, 1),
        ("{a: b}", None, 1),
    ],
)
def test_created_is_the_date(value, date, errors):
    note = read_note("post.md", f"---\ndate: {value}\n---\n# Title\n".encode())
    assert note.date == date
    assert [each.rule for each in note.findings] == ["invalid-field"] * errors
