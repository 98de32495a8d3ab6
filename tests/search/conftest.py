import pytest

from tests.search.notes import Notes


@pytest.fixture
def notes(repo):
    """A repository with a few notes on unrelated subjects."""
    notes = Notes(repo)
    notes.add("retries", "Cap the retries", "Failed jobs were retried forever, and ran twice.")
    notes.add("pool", "Size the connection pool", "Requests hung waiting for a Postgres socket.")
    notes.add("clock", "Store times in UTC", "Reports were an hour off after daylight saving.")
    return notes
