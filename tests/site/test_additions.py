"""`mode: add`, in a team's own MkDocs site."""

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort

from kmgen.site.mkdocs_file import read_settings
from tests.project import Project
from tests.site.test_pages import words
from tests.tokens import github_token

CONFIG = """\
site_name: Team
theme: readthedocs
markdown_extensions: [admonition]
nav:
  - Guide: index.md
  - Records: [adr/0001-poll.md, adr/0002-queue.md, adr/README.md{draft}]
plugins: [search{plugin}]
"""
ADD = ", {kmgen: {mode: add}}"


@pytest.fixture
def team(repo):
    repo.write("mkdocs.yml", CONFIG.format(draft="", plugin=""))
    repo.write("docs/index.md", "# Guide\n\n!!! tip\n    Ours.\n")
    repo.write("docs/adr/0001-poll.md", "---\nsuperseded_by: ADR-2\n---\n# Poll\n")
    repo.write("docs/adr/0002-queue.md", "---\nstatus: accepted\n---\n# Queue `<b>`\n")
    assert "kmgen: {mode: add}" in repo.kmgen("init", "--dir", "docs/adr").out
    repo.write("docs/adr/README.md", "# Records\n")
    return repo


def site(team, name, **config):
    team.write("mkdocs.yml", CONFIG.format(**config))
    build(load_config(str(team.root / "mkdocs.yml"), site_dir=str(team.root / name), strict=True))
    return Project(team.root / name)


def test_it_adds_to_the_records_and_leaves_the_rest(team):
    before = site(team, "before", draft="", plugin="")
    team.write(
        "docs/adr/0003-zyzzyva.md", "---\ndraft: true\n---\n# zyzzyva\n![](zyzzyva.png) ADR-1"
    )
    for path in ("zyzzyva.png", "me.md", "inbox/a.md", "sessions/a.md", "ignored.md"):
        team.write(f"docs/adr/{path}", "# zyzzyva\n\nADR-1\n")
    team.write(".gitignore", "ignored.md\n")
    team.write("docs/adr/README.md", "# Records\n\nSee [a draft](0003-zyzzyva.md).\n")
    team.kmgen("sync")
    after = site(team, "after", draft=", {Zyzzyva: adr/0003-zyzzyva.md}", plugin=ADD)

    assert after.files().keys() ^ before.files().keys() == {"adr/decision-log/index.html"}
    assert (
        after.read("index.html").split("Build Date")[0]
        == before.read("index.html").split("Build Date")[0]
    )
    assert not [path for path, data in after.files().items() if b"zyzzyva" in data.lower()]
    old, new = (after.read(f"adr/{name}/index.html") for name in ("0001-poll", "0002-queue"))
    assert "Poll Superseded. Read ADR-0002: Queue <b> instead. Status: superseded" in words(old)
    assert 'href="../0002-queue/">ADR-0002: Queue &lt;b&gt;<' in old
    assert "Linked from ADR-0001: Poll (superseded) is superseded by this record" in words(new)
    assert "ADR-0001: Poll superseded" in words(after.read("adr/decision-log/index.html"))
    assert "&lt;h1" not in after.read("adr/decision-log/index.html")
    assert "mode: add" not in team.kmgen("init").out
    assert read_settings(team.graph().workspace)["plugins"] == ["kmgen"]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [("0003-x.md", github_token(), "[secret]"), ("decision-log.md", "# Ours\n", "with `log`")],
    ids=["secret", "clash"],
)
def test_what_stops_the_build(team, caplog, path, text, cause):
    team.write(f"docs/adr/{path}", text)
    with pytest.raises(Abort):
        site(team, "site", draft="", plugin=ADD)
    assert cause in caplog.text and not list((team.root / "site").rglob("*.html"))


def test_a_notes_folder_that_is_linked_into_the_docs(team):
    (team.root / "docs/adr").rename(team.root / "records")
    (team.root / "docs/adr").symlink_to("../records")
    team.write("kmgen.toml", 'dir = "records"\n')
    team.write("records/0003-zyzzyva.md", "---\ndraft: true\n---\n# zyzzyva\n")
    team.write("records/inbox/a.md", "# zyzzyva\n")
    built = site(team, "site", draft="", plugin=ADD)
    assert not [path for path, data in built.files().items() if b"zyzzyva" in data.lower()]
    assert 'href="../0002-queue/"' in built.read("adr/decision-log/index.html")


@pytest.mark.parametrize(
    "setting", ["exclude_docs: 0003-*", "draft_docs: 0003-*", "hooks: [drop.py]"]
)
def test_no_link_leads_to_a_page_that_mkdocs_leaves_out(team, setting):
    team.write("docs/adr/0003-later.md", "---\nstatus: accepted\n---\n# Later\n\nADR-2\n")
    drop = "files.remove(files.get_file_from_path('adr/0003-later.md'))"
    team.write("drop.py", f"def on_files(files, config):\n    {drop}\n")
    config = CONFIG.format(draft="", plugin=ADD) + f"use_directory_urls: false\n{setting}\n"
    team.write("mkdocs.yml", config)
    build(load_config(str(team.root / "mkdocs.yml"), strict=True))
    assert 'href="0002-queue.html"' in team.read("site/adr/decision-log.html")
    assert not [p for p, data in Project(team.root / "site").files().items() if b"0003-l" in data]


def test_a_dirty_build_of_the_whole_site(team, monkeypatch):
    # MkDocs keeps a plugin for the life of the process, and so from other tests' builds.
    monkeypatch.setattr(MkDocsConfig.plugins, "plugin_cache", {})
    team.write("mkdocs.yml", "site_name: Team\ndocs_dir: docs/adr\nplugins: [kmgen]\n")
    build(load_config(str(team.root / "mkdocs.yml")))
    team.write("docs/adr/0003-later.md", "---\nstatus: accepted\n---\n# Later\n\nADR-2\n")
    build(load_config(str(team.root / "mkdocs.yml")), dirty=True)
    [page] = (team.root / "site").rglob("0002-queue/index.html")
    assert "ADR-0003: Later" in page.read_text("utf-8")
