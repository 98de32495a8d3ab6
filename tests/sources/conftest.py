import base64
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.project import Project

PASSWORD = "open-sesame"  # kmgen: allow secret


def record(title, status="accepted", fields="", body="We do it."):
    return f"---\nstatus: {status}\n{fields}---\n# {title}\n\n## Decision\n\n{body}\n"


def use(repo, url, settings="", top='name = "acme/shop"\n'):
    repo.write("kmgen.toml", f'format = 2\n{top}[sources.platform]\nurl = "{url}"\n{settings}')


@pytest.fixture
def upstream(tmp_path):
    """A repository of decisions with no kmgen set-up."""
    project = Project(tmp_path / "acme" / "architecture")
    project.git("init", "-q", "--template=")
    rule = 'governs: ["src/**"]\nrepos: ["{}"]\nforbid: [{{pattern: "{}"}}]\n'
    project.write("ADR/0001-poll.md", record("Poll", "superseded", "superseded_by: [ADR-2]\n"))
    project.write(
        "ADR/0002-quokka-queue.md",
        record(
            "Use the quokka queue",
            fields=rule.format("acme/*", "sleep"),
            body="Every job goes through the marsupial broker.\n\n![Flow](../img/flow.png)",
        ),
    )
    project.write("ADR/0003-rust.md", record("Use Rust", fields=rule.format("other/*", "print")))
    project.write("ADR/0004-layoffs.md", record("Layoffs", fields="draft: true\n"))
    project.write("img/flow.png", b"\x89PNG flow")
    project.write("src/big.py", "unrelated code\n")
    project.commit()
    return project


@pytest.fixture
def service(repo, upstream):
    use(repo, upstream.root.as_posix())
    repo.write("knowledge/decisions/ADR-002-ours.md", record("Ours"))
    return repo


class Server(ThreadingHTTPServer):
    """`git http-backend` on loopback. Addresses under /private/ need a password."""

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), Handler)
        self.root, self.requests = root, 0
        self.url = f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        path, _, query = self.path.partition("?")
        login = base64.b64encode(f"me:{PASSWORD}".encode()).decode()
        if path.startswith("/private/") and self.headers["Authorization"] != f"Basic {login}":
            self.wfile.write(b"HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm=git\r\n\r\n")
            return
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "PATH_INFO": path.removeprefix("/private"),
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        done = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | variables, capture_output=True
        )
        status = b"404 Not Found" if done.stdout.startswith(b"Status: 404") else b"200 OK"
        self.wfile.write(b"HTTP/1.0 " + status + b"\r\n" + done.stdout)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server(tmp_path) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()
