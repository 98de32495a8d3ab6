import pytest

from tests.hooks.notes import ADR, OLD, adr, lesson


@pytest.fixture
def unhooked(repo):
    """A committed, synced ADR and lesson, and some code."""
    repo.write(ADR, adr("Queue"))
    repo.write(OLD, lesson("Old", "Nothing to cite."))
    repo.write("src/app.py", "print('hello')\n")
    repo.kmgen("sync")
    repo.commit("Start")
    return repo


@pytest.fixture
def hooked(unhooked):
    unhooked.kmgen("install")
    return unhooked
