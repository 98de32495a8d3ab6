import os
import sysconfig

import pytest
from hypothesis import HealthCheck, settings

from tests.project import Project

pytest_plugins = ["tests.team"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_FOREIGN = (
    "GIT_",
    "GITHUB_",
    "XDG_",
    "KG_",
    "KMG",
    "CLAUDE",
    "CODEX_",
    "COPILOT_",
    "PRE_COMMIT",
    "PREK_",
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A scratch HOME with a git identity, and this environment's commands first on PATH."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(_FOREIGN) or name in ("CI", "NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("KMGEN_DEBUG", "1")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    (folder / ".gitconfig").write_text(
        "[user]\nname = Test Author\nemail = author@example.com\n"
        "[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
    )
    return folder


@pytest.fixture
def folder(tmp_path):
    """An empty project that is no git repository."""
    return Project(tmp_path / "project")


@pytest.fixture
def repo(folder):
    """An empty git repository on `main`."""
    folder.git("init", "-q", "--template=")
    return folder
