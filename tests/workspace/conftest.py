import pytest

from tests.project import Project


@pytest.fixture
def personal(home):
    """The personal knowledge base, with one lesson that must never leak."""
    Project(home).kmgen("init", "--user")
    graph = Project(home / ".kmgraph")
    graph.write("lessons-learned/diary.md", "# Diary\n\nThe canary sings about retries.\n")
    graph.write("rules.md", "- Feed the canary.\n")
    return graph


@pytest.fixture
def billing(tmp_path):
    """Another project, with its notes in an unusual folder."""
    other = Project(tmp_path / "src" / "billing")
    other.git("init", "-q", "--template=")
    other.write("kmgen.toml", 'dir = "docs/kb"\n')
    other.write("docs/kb/invoices.md", "# Invoices\n")
    return other
