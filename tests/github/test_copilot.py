import shutil

import pytest
import yaml

from kmgen.core.errors import UnsafeEditError
from kmgen.github.copilot import WORKFLOW, SetupStep

THEIRS = """\
on: workflow_dispatch
jobs:
  copilot-setup-steps:
    steps:
    - uses: actions/checkout@v7  # Ours.

    # The tools.
    - run: |
        echo one

        # A part of the script.
    # The machine.
    runs-on: ubuntu-latest
"""
BARE = "on: push\njobs:\n  copilot-setup-steps:\n    steps:\n      - run: ls"


def steps(text):
    return yaml.safe_load(text)["jobs"]["copilot-setup-steps"]["steps"]


@pytest.mark.parametrize(
    ("source", "package"),
    [
        ("https://github.com/acme/kmgen@v1", "git+https://github.com/acme/kmgen@v1"),
        ("https://git.example.com/kmgen.git", "git+https://git.example.com/kmgen.git@HEAD"),
    ],
)
def test_the_agent_gets_the_kmgen_that_ci_has(team, source, package):
    team.kmgen("init", "--source", source)
    before = team.files()
    assert '"type": "local"' in team.kmgen("setup", "copilot").err
    checkout, install = steps(team.read(WORKFLOW))
    assert checkout["uses"].startswith("actions/checkout@")
    assert install["env"]["KMGEN"] == f"kmgen[formats,structure] @ {package}"
    assert "already" in team.kmgen("setup", "copilot").out
    if shutil.which("actionlint"):
        team.run("actionlint", WORKFLOW)
    assert team.kmgen("setup", "copilot", "--remove").err == ""
    assert team.files() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "added"), [(THEIRS, 1), (BARE + "\n", 2)], ids=["full", "bare"])
def test_a_teams_own_workflow_is_extended_and_restored(text, added, newline, encoding):
    old = text.replace("\n", newline).encode(encoding)
    new = SetupStep("./tools/kmgen", fetches=True).add(old)
    assert steps(new)[:-added] == steps(old)
    assert steps(new)[-1]["run"].endswith("kmgen install\nkmgen fetch\n")
    assert SetupStep().remove(new) == old


def test_a_step_that_a_person_extended_is_kept():
    edited = SetupStep("x").add(None) + b"          make\n"
    assert SetupStep().remove(edited) == edited


@pytest.mark.parametrize(
    "text",
    [
        "",
        "jobs: [",
        "jobs: {other: {steps: [{run: ls}]}}",
        "jobs: {copilot-setup-steps: {steps: [{run: ls}]}}",
        BARE.replace("run: ls", "uses: actions/checkout@v7\n        with: {path: app}"),
        "all: &a\n- run: ls\njobs:\n  copilot-setup-steps:\n    steps: *a\n  b: {steps: *a}\n",
    ],
)
def test_a_workflow_that_cannot_be_extended_is_refused(text):
    with pytest.raises(UnsafeEditError):
        SetupStep("x").add(text.encode())


def test_the_rest_is_set_up_when_the_workflow_cannot_be(team):
    team.kmgen("init", "--source", "https://github.com/acme/kmgen@v1")
    team.write(WORKFLOW, "jobs: [")
    assert f"{WORKFLOW} was left as it is" in team.kmgen("setup", "copilot").err
    assert team.read(WORKFLOW) == "jobs: [" and ".mcp.json" in team.files()
