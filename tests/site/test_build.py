"""`kmgen build` and `mkdocs build` as commands."""

import json
import re
import sys
from urllib.parse import urljoin

import pytest

from kmgen.site.pages.sidebar import _SMALL_GRAPH
from tests.project import Project
from tests.site.sample import PNG
from tests.tokens import github_token

ADR = (
    "# 1. Use a queue\n\nDate: 2024-02-03\n\n## Status\n\nAccepted\n\n## Context\n\nJobs pile up.\n"
)
NOTE = "knowledge/decisions/0001-use-a-queue.md"
PAGE = "site/decisions/0001-use-a-queue/index.html"
OWN_SETTINGS = """\
site_name: Shop notes
docs_dir: knowledge
use_directory_urls: false
theme: {name: material, language: de, logo: logo.png, palette: {primary: teal}}
extra_css: [style/own.css]
plugins: [kmgen]
"""


def outside_site(project):
    return {path: data for path, data in project.files().items() if not path.startswith("site/")}


def as_seen(path, page):
    return re.sub('(?<=href=")[^"]*', lambda link: urljoin(f"/{path}", link[0]), page)


def test_a_foreign_folder_needs_no_git_and_stays_as_it_was(folder):
    folder.write("docs/adr/0001-use-a-queue.md", ADR + "\n[gone](0002-gone.md)\n")
    folder.write("docs/adr/0003-bad.md", b"---\ndraft: true\n# \xff\x00\xfe")
    folder.write("mkdocs.yml", "site_name: Manual\nplugins: [not-installed]\n")
    before = folder.files()
    said = folder.kmgen("build", "--dir", "docs/adr")
    assert said.out == "Built 1 note into site/.\n"
    assert "warning: docs/adr/0001-use-a-queue.md:13: [broken-link]" in said.err
    assert "docs/adr/0003-bad.md" in said.err and "the site leaves it out" in said.err
    assert outside_site(folder) == before
    assert "Use a queue" in folder.read("site/decisions/index.html")
    assert "Manual" not in folder.read("site/index.html")


def test_a_site_of_the_same_folder_supplies_its_theme_but_no_plugins(folder):
    folder.write(NOTE, ADR)
    folder.write("mkdocs.yml", OWN_SETTINGS.replace("[kmgen]", "[not-installed]"))
    folder.kmgen("build")
    assert "Shop notes" in folder.read(PAGE) and 'primary="teal"' in folder.read(PAGE)


def test_an_empty_notes_folder_builds(repo):
    repo.kmgen("init")
    repo.kmgen("build")
    assert "No notes yet" in repo.read("site/index.html")


def test_a_notes_folder_at_the_root_never_reads_its_own_site(folder):
    folder.write("0001-use-a-queue.md", ADR)
    folder.kmgen("build", "--dir", ".")
    assert "1 note " in folder.kmgen("build", "--dir", ".").out
    assert (
        "inside the notes folder"
        in folder.kmgen("build", "--dir", ".", "--out", "public", code=2).err
    )


def test_a_secret_stops_the_build_only_where_it_would_be_published(repo):
    token = github_token()
    repo.write(NOTE, ADR)
    repo.write("knowledge/draft.md", f"---\ndraft: true\n---\n{token}\n")
    repo.write("knowledge/decisions/dump.txt", token)
    repo.kmgen("build")
    repo.write(NOTE, ADR + "\n[The dump](dump.txt)\n")
    before = repo.files()
    said = repo.kmgen("build", code=1).text
    assert "knowledge/decisions/dump.txt:1" in said and token not in said
    assert repo.files() == before


def test_a_rebuild_drops_old_pages_and_refuses_foreign_files(repo):
    repo.write(NOTE, ADR)
    repo.write("public/CNAME", "mine")
    assert "(CNAME)" in repo.kmgen("build", "--out", "public", code=2).err
    assert "is a file" in repo.kmgen("build", "--out", "public/CNAME", code=2).err
    repo.kmgen("build")
    repo.write(NOTE, "---\ndraft: true\n---\n" + ADR)
    repo.kmgen("build")
    assert not (repo.root / "site/decisions").exists()
    repo.write("site/assets/mine.txt", "mine")
    assert "(assets/mine.txt)" in repo.kmgen("build", code=2).err
    assert repo.read("site/assets/mine.txt") == repo.read("public/CNAME") == "mine"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("plugins: [kmgen\n", "mkdocs.yml can't be read"),
        ("plugins: [kmgen, nonesuch]\n", "nonesuch"),
        ("plugins: [kmgen]\ntheme: {name: material, language: nonesuch}\n", "nonesuch"),
        ("plugins: [kmgen]\ntheme: {name: material, features: 3}\n", "theme.features"),
        ("plugins: [kmgen]\nextra_css: 3\n", "extra_css"),
    ],
)
def test_bad_settings_are_named_and_leave_nothing_behind(folder, settings, cause):
    folder.write(NOTE, ADR)
    folder.write("mkdocs.yml", settings)
    assert cause in folder.kmgen("build", code=2).err
    assert not (folder.root / "site").exists()


def test_mkdocs_builds_strictly_with_the_users_own_settings(repo):
    repo.write(NOTE, ADR)
    repo.write("knowledge/logo.png", PNG)
    repo.write("knowledge/style/own.css", "body { background: url(../paper.png) }")
    repo.write("knowledge/paper.png", PNG)
    repo.write("knowledge/me.md", "# Mine\n")
    repo.write("mkdocs.yml", OWN_SETTINGS)
    repo.commit()
    repo.run(sys.executable, "-m", "mkdocs", "build", "--strict")
    page, files = repo.read("site/decisions/0001-use-a-queue.html"), repo.files()
    for expected in ("Shop notes", 'lang="de"', 'primary="teal"', "../logo.png", "style/own.css"):
        assert expected in page
    assert {
        "site/logo.png",
        "site/paper.png",
        "site/assets/kmgen-search/index.json",
    } <= files.keys()
    assert "site/me.html" not in files and repo.git("status", "--porcelain") == ""
    repo.kmgen("build")
    assert repo.read("site/decisions/0001-use-a-queue.html") == page


@pytest.mark.parametrize("urls", ["true", "false"])
def test_a_users_templates_get_each_page_and_change_nothing_else(folder, urls):
    folder.write(NOTE, ADR + "\nkmgen-gap-title.md\n")
    folder.write("knowledge/größe.md", "# A <b> & c\n")
    settings = f"site_url: https://example.com/kb\nuse_directory_urls: {urls}\nplugins: [kmgen]\n"
    block = "{% extends 'base.html' %}{% block extrahead %}[at {{ page.url }}]{% endblock %}"
    folder.write("own/main.html", block)
    sites = []
    for theme in ("", "theme: {name: material, custom_dir: own}\n"):
        folder.write("mkdocs.yml", settings + theme)
        folder.kmgen("build")
        sites.append({p: folder.read(p) for p in folder.files() if re.match(r"site/.*html$", p)})
    assert any("[at decisions/0001-use-a-queue" in page for page in sites[1].values())
    for path, page in sites[1].items():
        assert as_seen(path, re.sub(r"\[at \S*\]", "", page)) == as_seen(path, sites[0][path])


def test_the_actions_address_reaches_the_feed_and_the_404_page(repo, monkeypatch):
    repo.write(NOTE, ADR)
    repo.write("knowledge/sessions/2025-03/2025-03-01-standup.md", "# Standup\n")
    repo.write("kmgen.toml", "[site]\nsessions = true\n")
    monkeypatch.setenv("KMGEN_SITE_URL", "https://example.com/shop")
    repo.kmgen("build")
    assert '"https://example.com/shop/decisions/0001-use-a-queue/"' in repo.read("site/feed.xml")
    assert 'href="/shop/assets/kmgen/frame.css"' in repo.read("site/404.html")
    assert "Standup" in repo.read("site/llms.txt")


def test_a_shallow_clone_never_takes_the_tips_date(repo, tmp_path):
    repo.write("knowledge/lessons-learned/old.md", "# Old\n")
    repo.commit(date="2024-01-01")
    repo.write(NOTE, ADR)
    repo.commit(date="2025-01-01")
    clone = Project(tmp_path / "clone")
    clone.git("clone", "-q", "--depth=1", repo.root.as_uri(), ".")
    assert "shallow" in clone.kmgen("build").err
    assert "2024-02-03" in clone.read(PAGE)
    assert "2025-01-01" not in clone.read(PAGE) + clone.read("site/lessons-learned/old/index.html")


@pytest.mark.parametrize(
    ("server", "message", "address"),
    [
        ("gitlab.com", "Merge\n\nSee merge request acme/shop!5", "-/merge_requests/5"),
        ("bitbucket.org", "Merged in queue (pull request #5)", "pull-requests/5"),
    ],
)
def test_a_squashed_note_links_what_landed_it(repo, server, message, address):
    repo.git("remote", "add", "origin", f"git@{server}:acme/shop.git")
    repo.write(NOTE, '---\ngit: {branch: queue, commit: "1a2b3c4d"}\n---\n' + ADR)
    repo.commit(message)
    repo.kmgen("build")
    page = repo.read(PAGE)
    assert f'"https://{server}/acme/shop/{address}"' in page
    assert repo.git("rev-parse", "HEAD").strip() in page and "1a2b3c4d" not in page


def test_notes_of_one_day_go_by_time_and_then_by_path(folder):
    for name, time in {"d": "", "c": "", "b": "T17:00:00Z", "a": "T09:00:00Z"}.items():
        folder.write(f"knowledge/{name}.md", f"---\ncreated: 2026-03-01{time}\n---\n# {name}\n")
    folder.kmgen("build")
    assert re.findall(r"<entry><title>(\w)", folder.read("site/feed.xml")) == list("bacd")


def test_the_site_is_the_same_in_any_time_zone(built, tmp_path):
    sites = []
    for zone in ("AAA-14", "BBB+12"):
        built.run("kmgen", "build", "--out", tmp_path / zone, env={"TZ": zone})
        files = Project(tmp_path / zone).files()
        sites.append(files)
    assert sites[0] == sites[1]


def test_a_large_site_keeps_its_sidebar_short_and_reports_its_progress(folder):
    for number in range(_SMALL_GRAPH + 50):
        folder.write(f"knowledge/lessons-learned/note-{number}.md", f"# Note {number}\n")
    assert "Reading notes (200)" in folder.kmgen("build").err
    page = folder.read("site/lessons-learned/note-100/index.html")
    assert 'aria-current="page">Note 100<' in page and "175 more…" in page
    assert "Note 20<" not in page


def test_the_site_shows_the_status_and_date_that_list_does(repo):
    repo.write(NOTE, ADR)
    repo.write("knowledge/decisions/0002-poll.md", "---\nsupersedes: [ADR-1]\n---\n# 2. Poll\n")
    repo.write("knowledge/lessons-learned/a.md", "---\nstatus: Workaround found\n---\n# A\n")
    repo.commit(date="2025-01-01")
    repo.kmgen("build")
    listed = {each["path"]: each["status"] for each in repo.kmgen("list", "--json").json["notes"]}
    nodes = json.loads(repo.read("site/graph.json"))["nodes"]
    assert {node["id"]: node["status"] for node in nodes} == listed
    page = repo.read(PAGE)
    assert f'kg-badge--{listed[NOTE]}">{listed[NOTE]}<' in page
    assert "<strong>Unconfirmed claim.</strong>" in page and '<time datetime="2024-02-03"' in page
    assert "<time" not in repo.read("site/decisions/0002-poll/index.html")
    timeline = repo.read("site/timeline/index.html")
    assert timeline.index(">Landed 2025-01-01<") < timeline.index(">2024-02-03<")
