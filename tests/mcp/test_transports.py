import contextlib
import json
import os
import secrets
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from starlette.datastructures import Headers

from kmgen.mcp import http
from tests.mcp.client import ADR, PROTOCOLS, Person, note

COMMAND = ["-m", "kmgen", "mcp"]


@contextlib.contextmanager
def serving(project, **environment):
    """A real server on a free port of loopback."""
    with subprocess.Popen(
        [sys.executable, *COMMAND, "--http", "--port", "0"],
        cwd=project.root,
        env={**os.environ, **environment},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            url = server.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            yield url
        finally:
            server.terminate()


@pytest.fixture
def url(project):
    with serving(project) as address:
        yield address


@pytest.fixture
def token():
    return secrets.token_hex(16)


@pytest.fixture
def guarded_url(project, token):
    with serving(project, KMGEN_MCP_TOKEN=token) as address:
        yield address


def transport(url, **headers):
    client = httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False)
    return streamable_http_client(url, http_client=client)


def status(url, **headers):
    return httpx2.get(url, headers=headers, timeout=60, trust_env=False).status_code


@pytest.mark.parametrize("mode", PROTOCOLS)
def test_stdio_with_a_full_path_works_from_any_folder(connect, project, home, personal, mode):
    arguments = [*COMMAND, "--dir", str(project.root / "knowledge")]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, cwd=home, env=dict(os.environ)
    )
    assistant = connect(server, mode=mode, person=Person("yes"))
    assert assistant.client.protocol_version == PROTOCOLS[mode]
    path = assistant.ok("kg_capture", **note("Größe", related_adrs=[ADR])).json["path"]
    assert project.notes()[path]["links"] == [ADR]
    assert assistant.ok("kg_brief", paths="src/queue/worker.py").json["notes"][0]["path"] == ADR
    assert "Prefer flags" in assistant.ok("kg_search", query="queue", scope="user").text


def test_a_client_that_gave_up_on_its_probe_can_still_initialize(project):
    about = {"name": "client", "version": "1"}
    envelope = {"protocolVersion": PROTOCOLS["auto"], "clientInfo": about, "clientCapabilities": {}}
    probe = {"_meta": {f"io.modelcontextprotocol/{key}": v for key, v in envelope.items()}}
    handshake = {"protocolVersion": PROTOCOLS["legacy"], "clientInfo": about, "capabilities": {}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *COMMAND], cwd=project.root, **pipes) as server:
        for method, params in (("server/discover", probe), ("initialize", handshake)):
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
        reply = next(r for r in map(json.loads, server.stdout) if r["id"] == "initialize")
        server.communicate()
    assert reply["result"]["protocolVersion"] == PROTOCOLS["legacy"] and server.returncode == 0


def test_twenty_clients_at_once_lose_nothing(url, connect, project):
    modes = [*PROTOCOLS] * 10
    assistants = [connect(transport(url), mode=mode) for mode in modes]
    assert [each.client.protocol_version for each in assistants] == [PROTOCOLS[m] for m in modes]
    watcher = assistants[1]
    watcher.ok("kg_sync")

    def work(index):
        assistants[index].ok("kg_put_node", id="shared", gist="One", notes=[f"From {index}."])
        call = note(f"Choice {index}", f"Text {index}.", "adr")
        return assistants[index].ok("kg_capture", **call).json["path"]

    with ThreadPoolExecutor(20) as pool:
        paths = list(pool.map(work, range(20)))
    notes = project.notes()
    assert sorted(notes[path]["number"] for path in paths) == list(range(2, 22))
    for index, path in enumerate(paths):
        assert f"Text {index}." in project.read(path)
        assert f"From {index}." in project.read("knowledge/concepts/shared.md")
    assert len(watcher.ok("kg_sync").json["added"]) == 21


def test_http_checks_host_origin_and_token(guarded_url, token, connect):
    health, bearer = guarded_url.replace("/mcp", "/health"), {"Authorization": f"Bearer {token}"}
    assert httpx2.get(health, timeout=60, trust_env=False).json()["status"] == "ok"
    assert status(health, Origin="http://localhost:3000") == 200
    for address in (health, guarded_url):
        for host in ("rebound.example", "localhost.example", "a.example@localhost"):
            assert status(address, Host=host, **bearer) == 421
        for origin in ("https://page.example", "null", "http://127.0.0.1.example"):
            assert status(address, Origin=origin, **bearer) == 403
    assert status(guarded_url) == status(guarded_url, Authorization=f"Bearer {token}x") == 401
    for mode in PROTOCOLS:
        assistant = connect(transport(guarded_url, **bearer), mode=mode)
        assert ADR in assistant.ok("kg_search", query="queue").text
        assert "only its project" in assistant.refused("kg_resolve", scope="user").text


def test_off_loopback_any_host_needs_the_token_and_its_own_origin(token):
    def refused(**more):
        headers = Headers({"host": "kb.example:8765", "authorization": f"Bearer {token}", **more})
        response = http.refusal(headers, "/mcp", "0.0.0.0", token)
        return response and response.status_code

    assert refused() is refused(origin="https://kb.example:8765") is None
    assert refused(authorization="") == 401
    assert refused(origin="http://localhost") == 403


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_off_loopback_it_does_not_start_without_a_token(project, monkeypatch, host):
    monkeypatch.setattr(http, "_listen", lambda *_: pytest.fail("It went on to listen."))
    assert "KMGEN_MCP_TOKEN" in project.kmgen("mcp", "--http", "--host", host, code=2).err


def test_startup_errors_name_their_cause(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "another --port" in project.kmgen("mcp", "--http", "--port", port, code=2).err
    assert "require --http" in project.kmgen("mcp", "--port", "0", code=2).err
    assert "no folder" in project.kmgen("mcp", "--dir", project.root / "a/b", code=2).err
