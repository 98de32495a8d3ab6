import pytest

from tests.github.fake_github import FakeGitHub
from tests.github.runner import Hosted, adr
from tests.project import Project


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with FakeGitHub(tmp_path / "host") as fake:
        yield fake
        fake.shutdown()


@pytest.fixture
def hosted(server, tmp_path):
    """Its one decision governs src/queue/, and one old note has a broken link."""
    team = Project(tmp_path / "host/team/app")
    team.git("init", "-q", "--template=")
    team.git("config", "uploadpack.allowFilter", "true")
    header = (
        'governs: ["src/queue/**"]\nacceptance: No job runs twice\n'
        "forbid: [{pattern: 'time\\.sleep\\(', message: Use the scheduler}]\n"
    )
    team.write("knowledge/decisions/ADR-001-use-a-queue.md", adr("Use a queue", header))
    team.write("knowledge/lessons-learned/old.md", "# Old\n\n[gone](gone.md)\n")
    team.commit()
    hosted = Hosted(team, server, tmp_path)
    hosted.commit({"src/queue/worker.py": "work()\n", "requirements.txt": "click==8.1\n"})
    return hosted
