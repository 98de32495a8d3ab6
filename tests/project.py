"""A scratch project with real git, for tests to act on as a user would."""

import contextlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from kmgen.cli.app import main
from kmgen.graph.graph import Graph
from kmgen.workspace.project import project_workspace


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err

    @property
    def json(self):
        return json.loads(self.out)


class Project:
    def __init__(self, root):
        root.mkdir(parents=True, exist_ok=True)
        self.root = Path(os.path.realpath(root))

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def files(self):
        """Every file outside .git, with its bytes."""
        found = (file for file in self.root.rglob("*") if file.is_file())
        named = ((file.relative_to(self.root), file) for file in found)
        return {
            name.as_posix(): file.read_bytes() for name, file in named if ".git" not in name.parts
        }

    def run(self, *command, code=0, env=None, stdin="", cwd="."):
        """Run a real process. `code=None` accepts any exit code."""
        done = subprocess.run(
            command,
            cwd=self.root / cwd,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        return _expect(Result(done.returncode, done.stdout, done.stderr), code)

    def git(self, *arguments, **options):
        return self.run("git", *arguments, **options).out.strip()

    def commit(self, message="Change", *, date=None, code=0):
        """`git add -A`, then commit, with whatever hooks are installed."""
        self.git("add", "-A")
        when = date and f"{date}T12:00:00+00:00"
        env = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when} if when else {}
        return self.run("git", "commit", "-q", "-m", message, code=code, env=env)

    def kmgen(self, *arguments, code=0, stdin="", cwd="."):
        """Run the CLI in this process, which is many times quicker than `run("kmgen", …)`."""
        out, err = (
            io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", newline="") for _ in range(2)
        )
        real_stdin, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8")
        try:
            with (
                contextlib.chdir(self.root / cwd),
                contextlib.redirect_stdout(out),
                contextlib.redirect_stderr(err),
            ):
                returned = main([str(each) for each in arguments])
        finally:
            sys.stdin = real_stdin
        return _expect(
            Result(returned, *(s.detach().getvalue().decode() for s in (out, err))), code
        )

    def graph(self, folder=None):
        return Graph.load(project_workspace(folder, start=str(self.root)))

    def notes(self, *options):
        """`list --json`, by path."""
        return {note["path"]: note for note in self.kmgen("list", "--json", *options).json["notes"]}

    def findings(self, *options, rule=None):
        found = self.kmgen("check", "--json", *options, code=None).json["findings"]
        return [each for each in found if rule in (None, each["rule"])]


def _expect(result, code):
    assert code is None or result.code == code, f"exit {result.code}, not {code}:\n{result.text}"
    return result
