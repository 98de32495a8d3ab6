import functools
import http.server
import shutil
import threading

import pytest

from tests.project import Project
from tests.site import sample

SUB_PATH = "/team/kb/"


@pytest.fixture(scope="session")
def _once():
    return {}


@pytest.fixture
def built(_once, tmp_path_factory):
    """The sample project with its site. Tests share it, and must not change it."""
    if "project" not in _once:
        project = Project(tmp_path_factory.mktemp("sample"))
        sample.fill(project)
        project.kmgen("build")
        _once["project"] = project
    return _once["project"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser, publish):
    """A page that fails its test on an error in the console, or a request to another host.

    It asks for `publish` so that it closes before the servers do.
    """
    page, problems = browser.new_page(viewport={"width": 1360, "height": 850}), []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith("http://127.0.0.1:"), refuse)
    page.on(
        "console",
        lambda said: said.type == "error" and problems.append(f"{said.text} {said.location}"),
    )
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    page.close()
    assert problems == []


class _UnderSubPath(http.server.SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path[len(SUB_PATH) - 1 :] if inside else "/nothing")

    def log_message(self, *_):
        pass


@pytest.fixture
def publish():
    """Serve a folder on loopback under a sub-path, and return its URL."""
    servers = []

    def start(folder):
        handler = functools.partial(_UnderSubPath, directory=folder)
        servers.append(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}{SUB_PATH}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
