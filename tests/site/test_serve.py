"""`kmgen serve` and `mkdocs serve` as real processes, on loopback."""

import contextlib
import re
import shutil
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from kmgen.site.serving.preview import Preview
from kmgen.workspace.project import project_workspace
from tests.tokens import github_token

NOTE = "knowledge/lessons-learned/cap-the-retries.md"
PAGE = "lessons-learned/cap-the-retries/"
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextlib.contextmanager
def running(project, *command):
    """Yield a function that reads the output up to the first line that matches."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, "-m", *command], cwd=project.root, **options) as server:

        def until(pattern):
            return next(found[0] for line in server.stdout if (found := re.search(pattern, line)))

        try:
            yield until
        finally:
            server.terminate()


def fetch(url, **headers):
    try:
        with _DIRECT.open(urllib.request.Request(url, headers=headers)) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


def test_an_edit_reloads_the_page_and_reaches_search(repo, tab):
    repo.write(NOTE, "# Cap the retries\n\nThree tries.\n")
    with running(repo, "kmgen", "serve", "--port", "0") as until:
        tab.goto(until(r"http://127\.0\.0\.1:\d+/") + PAGE)
        for word in ("walrus", "narwhal"):
            repo.write(NOTE, f"# Cap the retries\n\nAsk the {word}.\n")
            expect(tab.locator(".kg-note")).to_contain_text(word, timeout=20_000)
            tab.locator("[type=search]").fill(word)
            expect(tab.locator(".kg-result mark")).to_contain_text(word, timeout=20_000)
        tab.goto("about:blank")
    assert list(repo.files()) == [NOTE]


def test_serving_survives_an_error_and_follows_the_settings(repo):
    repo.write(NOTE, "# Cap the retries\n\nThree tries.\n")
    with running(repo, "kmgen", "serve", "--port", "0") as until:
        url = until(r"http://127\.0\.0\.1:\d+/")
        assert fetch(url, Host="example.com")[0] == 403
        with _DIRECT.open(f"{url}lessons-learned?q=cap") as reply:
            assert reply.url == f"{url}lessons-learned/?q=cap"
        assert "--port" in repo.kmgen("serve", "--port", url.split(":")[2][:-1], code=2).err
        repo.write(NOTE, f"# Cap the retries\n\n{github_token()}\n")
        until("Still serving")
        assert "Three tries" in fetch(url + PAGE[:-1])[1]
        repo.write(NOTE, "---\ndraft: true\n---\n# Cap the retries\n")
        until("Reloaded")
        assert fetch(url + PAGE)[0] == fetch(url + PAGE[:-1] + ".md")[0] == 404
        repo.write("mkdocs.yml", "plugins: [kmgen, nonesuch]\n")
        until("Still serving")
        assert fetch(url)[0] == 200
        repo.write("mkdocs.yml", "site_name: Renamed\nplugins: [kmgen]\n")
        until("Reloaded")
        assert "Renamed" in fetch(url)[1]


def test_the_page_follows_failures_commits_and_a_folder_that_comes_back(repo, tab):
    text = "---\ngoverns: [src/**]\n---\n# Cap the retries\n"
    repo.write(NOTE, text)
    repo.commit()
    failure, article, wait = tab.get_by_role("alert"), tab.locator("article"), {"timeout": 20_000}
    with running(repo, "kmgen", "serve", "--port", "0") as until:
        tab.goto(until(r"http://127\.0\.0\.1:\d+/") + "health/")
        expect(article).to_contain_text("src/** matches no file")
        repo.write("src/a.py", "")
        repo.commit()
        expect(article).not_to_contain_text("matches no file", **wait)
        repo.write(NOTE, f"{text}\n{github_token()}\n")
        expect(failure).to_contain_text(f"{NOTE}:6: error [secret]", **wait)
        assert github_token() not in tab.content()
        shutil.rmtree(repo.root / "knowledge")
        expect(failure).to_contain_text("There is no folder knowledge", **wait)
        for name in ("walrus", "narwhal"):
            repo.write(NOTE, f"{text}\n[It]({name}.md)\n")
            expect(article).to_contain_text(f"{name}.md not found", **wait)
            expect(failure).to_have_count(0)
        tab.goto("about:blank")


def test_an_edit_renders_no_other_note_again(repo, tmp_path, monkeypatch):
    repo.write(NOTE, "# Cap the retries\n\nThree tries.\n")
    repo.commit()
    preview = Preview(
        project_workspace(start=str(repo.root)), tmp_path / "shop", "http://127.0.0.1/"
    )
    before = preview.update().searchable[f"{PAGE}index.html"]
    monkeypatch.setenv("SET_BY_A_LIBRARY", "1")
    repo.write("knowledge/other.md", "# Other\n")
    assert preview.update().searchable[f"{PAGE}index.html"].html is before.html


@pytest.mark.skipif(sys.platform == "win32", reason="stopping it there leaves its files open")
def test_mkdocs_serves_from_the_file_that_init_writes(repo):
    repo.kmgen("init")
    repo.write(NOTE, "# Cap the retries\n\nThree tries.\n")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with running(repo, "mkdocs", "serve", "--livereload", "-a", address) as until:
        until("Serving on")
        repo.write(NOTE, "# Cap the retries\n\nFour tries.\n")
        until("Documentation built")
        assert "Four tries" in fetch(f"http://{address}/{PAGE}")[1]
        assert fetch(f"http://{address}/assets/kmgen-search/index.json")[0] == 200
