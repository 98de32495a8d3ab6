"""A workspace with two folders of notes."""

import pytest

from kmgen.checks.engine import check_graph
from kmgen.graph.graph import Graph
from kmgen.sync.update import sync
from kmgen.workspace.project import project_workspace

SHOP, BILLING = "docs/adr", "services/billing/docs/adr"
QUEUE, RETRIES = f"{SHOP}/0001-queue.md", f"{SHOP}/0002-retries.md"
LEDGER, INVOICES = f"{BILLING}/0001-ledger.md", f"{BILLING}/0002-invoices.md"


@pytest.fixture
def workspace(repo):
    repo.write(QUEUE, "# Use a queue\n\nStatus: Accepted\n")
    repo.write(RETRIES, "# Cap retries\n\nStatus: Accepted\n\nBuilds on ADR-1.\n")
    repo.write(LEDGER, "# Keep a ledger\n\nStatus: Accepted\n")
    repo.write(INVOICES, f"# Send invoices\n\nSee ADR-1 and [the queue](../../../../{QUEUE}).\n")
    repo.write("docs/guide.md", "# In no collection\n")
    repo.commit()
    return project_workspace(start=str(repo.root)).with_dirs(SHOP, BILLING)


@pytest.mark.parametrize("snapshot", ["work_tree", "stored"])
def test_each_collection_has_its_own_numbers(workspace, snapshot):
    graph = Graph.load(workspace, getattr(workspace, snapshot)())
    assert [(note.collection, note.path, note.number) for note in graph.notes.values()] == [
        (SHOP, QUEUE, 1),
        (SHOP, RETRIES, 2),
        (BILLING, LEDGER, 1),
        (BILLING, INVOICES, 2),
    ]
    assert check_graph(graph) == []


def test_a_number_stays_in_its_collection_and_a_link_crosses(workspace):
    edges = [(edge.source, edge.target) for edge in Graph.load(workspace).edges]
    assert edges == [(RETRIES, QUEUE), (INVOICES, LEDGER), (INVOICES, QUEUE)]


def test_each_collection_gets_its_own_index_and_backlinks_cross(workspace, repo):
    sync(workspace, pytest.fail)
    index = repo.read(f"{BILLING}/README.md")
    assert "Keep a ledger" in index and "Use a queue" not in index
    assert "Keep a ledger" not in repo.read(f"{SHOP}/README.md")
    assert f"[ADR-0002: Send invoices](../../{INVOICES})" in repo.read(QUEUE)


def test_every_collection_is_checked(workspace, repo):
    broken = repo.write(f"{BILLING}/0003-tax.md", "# Tax\n\n[rates](rates.md)\n")
    private = repo.write(f"{BILLING}/me.md", "# Me\n")
    repo.git("add", "-A")
    found = [(each.rule, each.path) for each in check_graph(Graph.load(workspace))]
    assert found == [("broken-link", broken), ("private-file", private)]


def test_typed_paths_resolve_against_the_start_folder(workspace, repo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inner = project_workspace("adr", start=str(repo.root / "docs"))
    assert inner.dirs == (SHOP,)
    assert inner.path_of("adr/0001-queue.md") == inner.path_of(str(repo.root / QUEUE)) == QUEUE
    assert inner._replace(start="").path_of(QUEUE) == QUEUE
