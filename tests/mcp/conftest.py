import contextlib
import json

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client

from kmgen.mcp.call import State
from kmgen.mcp.server import build_server
from tests.mcp.client import ADR, Assistant


@pytest.fixture
def project(repo):
    front_matter = '---\ntitle: Use a queue\nstatus: Accepted\ngoverns: ["src/queue/**"]\n---\n'
    repo.write(ADR, f"{front_matter}\n# Use a queue\n\nJobs wait their turn.\n")
    repo.write("src/queue/worker.py", "")
    return repo


@pytest.fixture
def connect(project):
    """Connects to a transport, or else to a new server in this process."""
    with start_blocking_portal() as portal, contextlib.ExitStack() as stack:

        def open_client(to=None, *, cwd=project.root, shared=False, person=None, mode="auto"):
            server = to or build_server(State(str(cwd), is_shared=shared))
            client = Client(server, mode=mode, elicitation_callback=person)
            return Assistant(portal, stack.enter_context(portal.wrap_async_context_manager(client)))

        yield open_client


@pytest.fixture
def assistant(connect):
    return connect()


@pytest.fixture
def personal(home):
    file = home / ".kmgraph/lessons-learned/flags.md"
    file.parent.mkdir(parents=True)
    file.write_text("# Prefer flags\n\nA queue of my own habits.\n")
    return home / ".kmgraph"


@pytest.fixture
def register(home, tmp_path):
    """Adds an entry as KMGraph writes it. With no folder, it is a new project's, with one note."""
    file = home / ".kmgraph/kg-config.json"

    def add(name, folder=None, **fields):
        if folder is None:
            (folder := tmp_path / name / "knowledge").mkdir(parents=True)
            (folder / f"{name}.md").write_text(f"# Notes of {name}\n\nTheir queue.\n")
        file.parent.mkdir(exist_ok=True)
        table = json.loads(file.read_text()) if file.exists() else {"graphs": {}}
        table["graphs"][name] = {"name": name, "path": str(folder), **fields}
        file.write_text(json.dumps(table))
        return folder

    add.status = lambda name: json.loads(file.read_text())["graphs"][name]["status"]
    return add
