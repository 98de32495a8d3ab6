import re
from pathlib import Path

import pytest

from tests.promises.recording import Recordings, split
from tests.promises.stored import RELEASES, unpack


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release_folder(request, monkeypatch):
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):  # So that hashes repeat too.
        monkeypatch.setenv(name, "2021-01-15T12:00:00+00:00")
    return request.param


@pytest.fixture
def release(release_folder, repo, home):
    """Makes `repo` the project as the release stored it, with that release's hooks."""
    unpack(release_folder, repo, home)
    repo.git("add", "-A")
    repo.git("commit", "-q", "--no-verify", "-m", "As released")
    return release_folder


@pytest.fixture
def recorded(release_folder, repo, home):
    return Recordings(release_folder, repo, home)


@pytest.fixture
def sample(release_folder, repo):
    """Notes as people wrote them, which kmgen has never touched. Recordings depend on them."""
    for path, text in split(Path(__file__).with_name("sample.txt").read_text("utf-8")).items():
        repo.write(path, text)
    own_format = re.search(r"(?m)^format = \d+", (release_folder / "stored.txt").read_text("utf-8"))
    repo.write("kmgen.toml", repo.read("kmgen.toml").replace("format = 1", own_format[0]))
    repo.commit()
    return repo
