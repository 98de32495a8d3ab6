"""A vault that mixes other tools' syntax: `check`, `mv`, `recall` and the site agree on it."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.project import Project

QUEUE = "knowledge/decisions/0001-use-a-queue.md"
WAIT = "knowledge/decisions/0002-bound-the-wait.md"
RULES = "knowledge/rules.md"
FILES = {
    "kmgen.toml": "format = 2\n",
    ".obsidian/app.json": "{}",
    "knowledge/files/plan.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "knowledge/MEMORY.md": "# Memory\n\n<!-- kmgen:memory -->\n<!-- /kmgen:memory -->\n",
    RULES: "# Rules\n\n- Be kind. %%quokka%%\n\n%%\n\n- A quokka rule.\n\n%%\n",
    QUEUE: """---
status: accepted
date: 2024-05-01
aliases: [The broker]
---
# Use a queue %%quokka%%

#queue #ops/alerts

## Decision

%%
We will name the quokka.

[Hidden](0002-bound-the-wait.md)
%%

We will use a queue {/* quokka */} for all mail, as #general asked. ^why-1

### Limits {#limits}
""",
    WAIT: r"""---
status: accepted
---
import Quokka from '@site/src/quokka';

# Bound the wait

## Decision

We will keep $E[W](t)$ low, as [[The broker|the queue %%quokka%%]] and its ==wombat== allow.
It costs $5-$10. See [[0001-use-a-queue#^why-1]], [[0001-use-a-queue#Decision#Limits]]
and ![the plan](plan.svg).

$$
\begin{aligned} W &= \frac{\rho}{\mu (1 - \rho)} + \sum_{i=1}^{n} x_i \\
L &= \lambda W \end{aligned}
$$

!!! warning

    Read [the limits](0001-use-a-queue.md#limits).

??? tip "Why *not* cron?"

    It drifts.

:::danger[Stop]
Never drop mail.
:::

> [!faq]+ Is it open?
> It is.

> [!info] For the record
> It was measured.

=== "Linux"

    Use systemd.

=== "macOS"

    ### On a laptop

    Use launchd.
""",
}


def fill(project):
    for path, text in FILES.items():
        project.write(path, text)
    return project


@pytest.fixture(scope="module")
def _built_once():
    return []


@pytest.fixture
def vault(_built_once, tmp_path_factory):
    """The built vault. Tests share it, and must not change it."""
    if not _built_once:
        project = fill(Project(tmp_path_factory.mktemp("vault")))
        project.kmgen("sync")
        project.kmgen("build")
        _built_once.append(project)
    return _built_once[0]


def test_every_link_resolves(vault):
    assert vault.findings() == []
    [page] = vault.root.glob("site/decisions/0002*/index.html")
    for anchor in ("why-1", "limits"):
        assert f'0001-use-a-queue/#{anchor}"' in page.read_text()
        assert f'id="{anchor}"' in vault.read("site/decisions/0001-use-a-queue/index.html")


def test_a_short_path_resolves_only_in_a_vault(folder):
    fill(folder).write(QUEUE, FILES[QUEUE] + "\n[[help]]\n")
    folder.write("knowledge/help/README.md", "# Questions\n")
    shutil.rmtree(folder.root / ".obsidian")
    [found] = folder.findings(rule="broken-link")
    assert "plan.svg" in found["message"]


def test_only_a_line_of_tags_gives_tags_and_not_at_format_1(folder):
    assert fill(folder).notes()[QUEUE]["tags"] == ["queue", "ops/alerts"]
    folder.write("kmgen.toml", "format = 1\n")
    assert folder.notes()[QUEUE]["tags"] == []


def test_what_an_editor_hides_is_nowhere_but_in_its_note(vault):
    def holding(word):
        return {path for path, data in vault.files().items() if word in data.lower()}

    assert {path for path in holding(b"quokka") if "cache" not in path} == {QUEUE, WAIT, RULES}
    assert {"site/llms.txt", "site/feed.xml"} <= holding(b"all mail")
    assert "knowledge/MEMORY.md" in holding(b"be kind")
    assert "0002" in vault.kmgen("recall", "wombat").out
    assert "000" not in vault.kmgen("recall", "quokka", code=None).out


def test_a_move_updates_links_in_call_outs_and_comments(folder):
    project = fill(folder)
    project.kmgen("mv", QUEUE, QUEUE.replace("a-queue", "mail"))
    assert project.read(WAIT).startswith(FILES[WAIT].replace("use-a-queue", "use-mail"))
    project.kmgen("mv", WAIT, WAIT.replace("the-wait", "it"))
    assert "[Hidden](0002-bound-it.md)" in project.read(QUEUE.replace("a-queue", "mail"))


def test_tabs_work_by_keyboard_and_axe_finds_nothing(tab, vault, publish):
    url = publish(vault.root / "site") + "decisions/0002-bound-the-wait/"
    tab.goto(url + "#on-a-laptop")
    expect(tab.get_by_text("Use launchd.")).to_be_visible()
    tab.get_by_role("tab", name="macOS").press("ArrowRight")
    expect(tab.get_by_role("tab", name="Linux", selected=True)).to_be_focused()
    expect(tab.get_by_text("Use launchd.")).to_be_hidden()
    tab.keyboard.press("Tab")
    expect(tab.get_by_role("tabpanel", name="Linux")).to_be_focused()
    tab.set_viewport_size({"width": 320, "height": 700})
    assert tab.locator(".kg-note").evaluate("note => note.scrollWidth") <= 320
    tab.goto(url + "?mark=launchd")
    expect(tab.get_by_role("tab", name="macOS", selected=True)).to_be_visible()

    folders = os.environ.get("NODE_PATH", "").split(os.pathsep)
    axe = next(filter(Path.exists, (Path(each, "axe-core/axe.min.js") for each in folders)), None)
    if not axe:
        pytest.skip("axe-core is not on NODE_PATH")
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        tab.goto(url)
        expect(tab.get_by_role("tab")).to_have_count(2)
        tab.add_script_tag(path=axe)
        found = tab.evaluate("axe.run('.kg-note', {resultTypes: ['violations']})")["violations"]
        assert not [(scheme, each["id"], each["nodes"][0]["html"]) for each in found]
