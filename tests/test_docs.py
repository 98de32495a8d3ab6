"""The manual's references are current, its links lead somewhere, and its examples run."""

import re
import shutil

import click
import pytest

from docs.generate import ROOT, generated_files
from kmgen.cli.app import app
from tests.project import Project

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CONSOLE = re.compile(r"(?ms)^```console\n(.*?)^```")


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


@pytest.mark.skipif(not shutil.which("sh"), reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if CONSOLE.search(p.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_examples_run_and_print_what_they_show(page, example_repo):
    """Each `$` line is run. Each line below it must be in the output, where `…` is any text."""
    session = "".join(CONSOLE.findall(page.read_text("utf-8")))
    steps = [step.splitlines() for step in re.split(r"(?m)^\$ ", session)[1:]]
    script = "".join(f'{{ {step[0]}\n}} 2>&1 </dev/null\necho "@exit $?"\n' for step in steps)
    results = re.findall(r"(?s)(.*?)@exit (\d+)\n", example_repo.run("sh", "-c", script).out)
    for (command, *shown), (output, code) in zip(steps, results, strict=True):
        assert code == "0" or re.search("error|refused", "".join(shown)), f"{command}\n{output}"
        for line in shown:
            pattern = ".*".join(map(re.escape, line.strip().split("…")))
            assert re.search(pattern, output), f"{command}\n{output}"
