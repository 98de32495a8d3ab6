"""The whole of action.yml, in the workflow that `init` writes, under act. Run by `make act`.

GitHub is the fake server. actions/checkout and setup-python are stand-ins.
"""

import json

import pytest
import yaml

from kmgen.github.workflows import CHECK
from tests.github.conftest import hosted, server  # noqa: F401
from tests.github.fake_github import TOKEN
from tests.github.runner import ROOT, adr
from tests.project import Project

TOOLS = ROOT / ".tools/act/bin"
SETUP_PYTHON = f"""\
name: Stand-in for setup-python
inputs: {{python-version: {{}}, update-environment: {{}}}}
outputs:
  python-path:
    value: {json.dumps(str(TOOLS / "python-moved"))}
runs:
  using: composite
  steps: [{{shell: bash, run: "true"}}]
"""
NO_LEAK = 'test -z "$LD_LIBRARY_PATH$GIT_CONFIG_GLOBAL" && ! git config --global safe.directory'
INSTALLED = 'for each in "$RUNNER_TEMP"/kmgen/lib/*/*/*.dist-info; do echo "has ${each##*/}"; done'


@pytest.fixture
def act(hosted, tmp_path):  # noqa: F811
    actions, project = Project(tmp_path / "actions"), Project(ROOT)
    actions.write("setup-python/action.yml", SETUP_PYTHON)
    for path in project.git("ls-files", "-co", "--exclude-standard").splitlines():
        if (ROOT / path).is_file():
            actions.write(f"kmgen/{path}", (ROOT / path).read_bytes())
    actions.git("init", "-q")
    actions.kmgen("init", "--source", "https://github.com/acme/kmgen@v1")
    project.run(str(TOOLS / "python-moved"), "-V", code=127)

    def run(name, event, *, then="true", code=0, env=None, **inputs):
        workflow = yaml.safe_load(actions.read(CHECK).replace("\non:", '\n"on":'))
        workflow["on"] = name
        steps = workflow["jobs"]["kmgen"]["steps"]
        steps[0] = {"run": f"cp -a '{hosted.workspace.root}/.' ."}
        steps[-1] |= {"with": inputs, "env": env or {}}
        steps.append({"if": "always()", "run": f"{INSTALLED}; {NO_LEAK} && {then} && echo passed"})
        actions.write("workflow.yml", yaml.safe_dump(workflow))
        branch = {"ref": "refs/heads/main", "repository": {"default_branch": "main"}}
        actions.write("event.json", json.dumps(branch | event))
        url = hosted.server.url
        options = {
            "--workflows": actions.root / "workflow.yml",
            "--eventpath": actions.root / "event.json",
            "--platform": "ubuntu-latest=-self-hosted",
            "--container-daemon-socket": "-",
            "--cache-server-addr": "127.0.0.1",
            "--artifact-server-addr": "127.0.0.1",
            "--secret": f"GITHUB_TOKEN={TOKEN}",
        }
        result = hosted.workspace.run(
            *(str(TOOLS / "act"), name, "--action-offline-mode", "--no-cache-server"),
            *(f"{option}={value}" for option, value in options.items()),
            f"--local-repository=actions/setup-python@v7={actions.root / 'setup-python'}",
            f"--local-repository=acme/kmgen@v1={actions.root / 'kmgen'}",
            *(f"--env=GITHUB_SERVER_URL={url}", f"--env=GITHUB_API_URL={url}/api"),
            "--env=GITHUB_REPOSITORY=team/app",
            env={"ACT_DISABLE_VERSION_CHECK": "1", "no_proxy": "127.0.0.1"},
            code=code,
        )
        assert "| passed" in result.text and "Traceback" not in result.text, result.text
        assert "has mcp-" not in result.text and "has cryptography-" not in result.text
        return result.text

    return run


def test_a_pull_request_is_checked_with_the_extra_that_a_source_needs(hosted, act, tmp_path):  # noqa: F811
    upstream = Project(tmp_path / "architecture")
    upstream.git("init", "-q")
    rule = "governs: [src/**]\nrepos: ['*']\nenforce: [{no_import: pickle}]\n"
    upstream.write("docs/adr/0001-no-pickle.md", adr("No pickle", rule))
    upstream.commit()
    hosted.commit({"kmgen.toml": f"[sources.platform]\nurl = '{upstream.root}'\n"})
    event = hosted.pull_request({"src/queue/worker.py": "import pickle\ntime.sleep(1)\n"})
    log = act("pull_request", event, code=1, sarif="a.sarif", then="grep -q pickle a.sarif")
    assert "Use the scheduler" in log and "Do not import `pickle`" in log
    assert "has ast_grep_py-" in log and "has mkdocs-" not in log
    [comment] = hosted.server.comments
    assert "Use a queue" in comment["body"] and "No pickle" in comment["body"]


def test_a_push_builds_a_checkout_that_another_user_owns(hosted, act):  # noqa: F811
    hosted.commit({"mkdocs.yml": "site_name: A\nplugins: [kmgen]\nsite_dir: public\n"})
    hosted.check_out("refs/heads/main")
    owner = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    log = act("push", {}, task="build", env=owner, then="cmp public/index.html site/index.html")
    assert "has mkdocs-" in log


def test_a_push_commits_rebuilt_blocks(hosted, act):  # noqa: F811
    hosted.team.git("checkout", "-q", "main")
    hosted.team.kmgen("init")
    hosted.team.write("knowledge/decisions/ADR-002-retry.md", adr("Retry twice"))
    hosted.team.commit()
    hosted.team.git("checkout", "-q", "--detach")
    hosted.check_out("refs/heads/main")
    assert "has mkdocs-" not in act("push", {}, task="sync")
    assert "Retry twice" in hosted.team.git("show", "main:knowledge/decisions/README.md")
