"""The `build` task, from the Action's own step."""

import re
from urllib.parse import urljoin, urlsplit

from tests.github.runner import adr
from tests.project import Project
from tests.tokens import github_token

SITE = "https://pages.example.com/app/"


def test_the_site_is_built_for_its_base_path_from_the_whole_history(hosted):
    landed = hosted.tip("main~")
    hosted.commit({"knowledge/lessons-learned/old.md": "# Old\n\n[::error::x](gone.md)\n"})
    hosted.check_out("refs/heads/main")
    assert hosted.run("push", {}, task="build", env={"KMGEN_SITE_URL": SITE}).commands == []

    workspace = hosted.workspace
    assert workspace.git("status", "--porcelain") == ""
    files = {p.removeprefix("site/"): d for p, d in workspace.files().items() if p[:5] == "site/"}
    pages = {path: data.decode() for path, data in files.items() if path.endswith(".html")}
    [record] = [text for path, text in pages.items() if "use-a-queue" in path]
    assert landed[:7] in record and f'rel="canonical" href="{SITE}' in record
    # A host serves 404.html at any depth, so only that page needs the base path spelled out.
    assert 'href="/app/' in pages["404.html"]
    for path, text in pages.items():
        for link in re.findall(r'(?:href|src)="([^"]+)"', text):
            address = urlsplit(urljoin(SITE + path, link))
            if address.hostname == urlsplit(SITE).hostname:
                inner = address.path.removeprefix("/app/")
                assert inner in files or f"{inner}index.html" in files, (path, link)


def test_a_build_that_fails_fails_the_job(hosted):
    secret = github_token()
    hosted.commit({"knowledge/a.md": adr("A") + secret})
    hosted.check_out("refs/heads/main")
    outcome = hosted.run("push", {}, task="build", code=1)
    assert "knowledge/a.md" in outcome.log and secret not in outcome.log
    assert len(outcome.messages("error")) == 1 and not list(
        hosted.workspace.root.glob("site/*.html")
    )


def test_another_site_dir_is_also_copied_to_site_unless_that_is_the_teams(hosted):
    hosted.commit({"mkdocs.yml": "site_name: A\nplugins: [kmgen]\nsite_dir: out/public\n"})
    hosted.check_out("refs/heads/main")
    assert hosted.run("push", {}, task="build").commands == []
    site, own = (Project(hosted.workspace.root / name) for name in ("site", "out/public"))
    assert "index.html" in own.files() and site.files() == own.files()
    assert hosted.workspace.git("status", "--porcelain") == ""

    site.write("app.js", "mine")
    [notice] = hosted.run("push", {}, task="build").messages("notice")
    assert "Upload out/public" in notice and site.read("app.js") == "mine"
