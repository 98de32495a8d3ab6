"""The manual's references are current, its links lead somewhere, and its examples run."""

import re
import shutil

import click
import pytest

from docs.generate import ROOT, generated_files
from kmgen.cli.app import app
from tests.github.fake_github import FakeGitHub
from tests.github.runner import Hosted
from tests.project import Project

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
CONSOLE = re.compile(r"(?ms)^```console\n(.*?)^```")
needs_sh = pytest.mark.skipif(not shutil.which("sh"), reason="the examples are for a POSIX shell")


def test_the_generated_references_are_current():
    files = generated_files()
    assert [f.name for f, text in files.items() if f.read_text("utf-8") != text] == []
    assert set((ROOT / "docs/rules").iterdir()) <= files.keys()


def test_every_link_and_anchor_in_the_manual_leads_somewhere():
    found = Project(ROOT).findings("--dir", ".")
    assert [each for each in found if each["rule"] in ("broken-link", "broken-anchor")] == []


def test_the_index_leads_to_every_page():
    index = (ROOT / "docs/README.md").read_text("utf-8")
    pages = [page for page in PAGES if page.name != "README.md"]
    assert [page.name for page in pages if f"({page.name})" not in index] == []


def commands(group):
    for name in group.list_commands(click.Context(group)):
        yield (command := group.get_command(click.Context(group), name))
        if isinstance(command, click.Group):
            yield from commands(command)


def test_every_command_has_an_example_and_every_flag_has_help():
    assert [each.name for each in commands(app) if "Example" not in each.help] == []
    options = [o for each in commands(app) for o in each.params if isinstance(o, click.Option)]
    assert [option.name for option in options if not option.help] == []


@pytest.fixture
def example_repo(repo):
    """Where each page's examples start."""
    repo.write("src/queue/worker.py", "def work(job):\n    job.run()\n")
    repo.kmgen("init")
    decision = "## Decision\n\nJobs go through one queue, so that none runs twice.\n"
    lesson = "## Problem\n\nA failing job was retried for ever, and starved the queue.\n"
    repo.kmgen(
        "new", "adr", "Use a queue", "--governs", "src/queue/**", "--body", "-", stdin=decision
    )
    repo.kmgen("mark", "ADR-1", "accepted")
    repo.kmgen(
        "new", "lesson", "Cap the retries", "--category", "queue", "--body", "-", stdin=lesson
    )
    repo.commit("Start")
    return repo


def run_examples(page, project):
    """Run each `$` line. Each line below it must be in the output, where `…` is any text."""
    session = "".join(CONSOLE.findall(page.read_text("utf-8")))
    steps = [step.splitlines() for step in re.split(r"(?m)^\$ ", session)[1:]]
    script = "".join(f'{{ {step[0]}\n}} 2>&1 </dev/null\necho "@exit $?"\n' for step in steps)
    results = re.findall(r"(?s)(.*?)@exit (\d+)\n", project.run("sh", "-c", script).out)
    for (command, *shown), (output, code) in zip(steps, results, strict=True):
        assert code == "0" or re.search("error|refused", "".join(shown)), f"{command}\n{output}"
        for line in shown:
            pattern = ".*".join(map(re.escape, line.strip().split("…")))
            assert re.search(pattern, output), f"{command}\n{output}"


@needs_sh
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page != TUTORIAL and CONSOLE.search(page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_the_examples_run_and_print_what_they_show(page, example_repo):
    run_examples(page, example_repo)


@needs_sh
def test_the_tutorial_ends_with_a_site_and_a_failed_pull_request(tmp_path, monkeypatch):
    start = Project(tmp_path / "host/team")
    run_examples(TUTORIAL, start)
    team = Project((start.root / "shop").rename(start.root / "app"))
    monkeypatch.setenv("no_proxy", "*")
    with FakeGitHub(tmp_path / "host") as server:
        hosted = Hosted(team, server, tmp_path)
        hosted.check_out("refs/heads/main")
        hosted.run("push", {}, task="build")
        assert "Count in cents" in hosted.workspace.read("site/index.html")

        team.git("update-ref", "refs/pull/7/merge", "discount")
        hosted.check_out("refs/pull/7/merge")
        base, head = {"ref": "main", "sha": hosted.tip()}, {"sha": hosted.tip("discount")}
        event = {"pull_request": {"number": 7, "base": base, "head": head}}
        [error] = hosted.run("pull_request", event, code=1).messages("error")
        server.shutdown()
    assert error.startswith("file=src/billing/invoice.py,line=2,title=violated-decision::")
    [comment] = server.comments
    assert "Count in cents" in comment["body"]
