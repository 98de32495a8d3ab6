"""Simulates GitHub's runner: checks out like actions/checkout, then runs action.yml."""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import yaml

from tests.github.fake_github import GIT_LOGIN, TOKEN
from tests.project import Project

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
BASH = (shutil.which("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c")


class Outcome(NamedTuple):
    log: str
    summary: str

    @property
    def commands(self):
        return commands_in(self.log)

    def messages(self, level):
        return [text for name, text in self.commands if name == level]


def commands_in(log):
    """Return the name and data of each command that the runner would run, in either syntax."""
    found, resume = [], None
    for line in re.split(r"\r\n|\r|\n", log):
        command = re.match(r"\s*::([\w-]+)(.*::.*)", line) or re.search(r"##\[([\w-]+)(.*)", line)
        if not command:
            continue
        if resume:
            resume = None if command[1] == resume else resume
        elif command[1] == "stop-commands":
            resume = command[2].removeprefix("::")
        else:
            found.append((command[1], command[2].strip()))
    return found


class Hosted:
    """A repository on the fake server. `team` is that repository itself, with a work tree."""

    def __init__(self, team, server, scratch):
        self.team, self.server, self.scratch = team, server, scratch
        self.workspace = None

    def commit(self, files, branch="main"):
        """A file of None is deleted. A new branch starts from main."""
        known = self.team.git("branch", "--list", branch)
        self.team.git("checkout", "-qf", *([branch] if known else ["-b", branch, "main"]))
        for path, content in files.items():
            if content is None:
                self.team.git("rm", "-q", path)
            else:
                self.team.write(path, content)
        self.team.commit()
        self.team.git("checkout", "-q", "--detach")
        return self.tip("HEAD")

    def tip(self, ref="main"):
        return self.team.git("rev-parse", ref)

    def pull_request(self, files, *, meanwhile=None, **options):
        """Push to the pull request's branch, and check out its merge. Returns the event."""
        opened_on = self.tip()
        head = self.commit(files, "topic")
        if meanwhile:
            self.commit(meanwhile)
        self.team.git("checkout", "-q", "--detach", "main")
        self.team.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
        self.team.git("update-ref", "refs/pull/7/merge", "HEAD")
        self.check_out("refs/pull/7/merge", **options)
        base = {"ref": "main", "sha": opened_on}
        return {"pull_request": {"number": 7, "base": base, "head": {"sha": head}}}

    def check_out(self, ref, *, fetch=("--depth=1",), keep_credentials=False):
        self.ref = ref
        self.workspace = Project(self.scratch / f"workspace-{len(list(self.scratch.iterdir()))}")
        header = (f"http.{self.server.url}/.extraheader", f"AUTHORIZATION: {GIT_LOGIN}")
        git = self.workspace.git
        git("init", "-q", "--template=")
        git("remote", "add", "origin", f"{self.server.url}/team/app")
        git("-c", "=".join(header), "fetch", "-q", "--no-tags", *fetch, "origin", self.tip(ref))
        git("-c", "=".join(header), "checkout", "-q", "--detach", "FETCH_HEAD")
        if keep_credentials:
            git("config", *header)

    def run(self, name, event, *, code=0, env=None, **inputs):
        """This environment's Python replaces the steps that install one."""
        assert inputs.keys() <= ACTION["inputs"].keys()
        inputs = {key: each["default"] for key, each in ACTION["inputs"].items()} | inputs
        context = {f"inputs.{key}": value for key, value in inputs.items()}
        context |= {"github.token": TOKEN, "steps.install.outputs.python": sys.executable}
        context["steps.install.outputs.libraries"] = os.environ.get("LD_LIBRARY_PATH", "")
        summary, event_file = self.scratch / "summary.md", self.scratch / "event.json"
        summary.write_text("")
        event_file.write_text(json.dumps({"repository": {"default_branch": "main"}, **event}))
        variables = {
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(event_file),
            "GITHUB_REF": self.ref,
            "GITHUB_REPOSITORY": "team/app",
            "GITHUB_SERVER_URL": self.server.url,
            "GITHUB_API_URL": f"{self.server.url}/api",
            "GITHUB_RUN_ID": "99",
            "GITHUB_STEP_SUMMARY": str(summary),
            **(env or {}),
        }
        log = ""
        for step in ACTION["runs"]["steps"]:
            if "run" in step and step.get("id") != "install":
                own = {key: context[value.strip("${ }")] for key, value in step["env"].items()}
                log += self.workspace.run(*BASH, step["run"], env=variables | own, code=code).text
        assert "Traceback" not in log, log
        return Outcome(log, summary.read_text("utf-8"))


def adr(title, header=""):
    return f"---\ntitle: {json.dumps(title)}\nstatus: Accepted\n{header}---\n\nWe decided.\n"
