"""The workflow step that installs kmgen and its git hooks for Copilot's cloud agent."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from kmgen.core.edit import Content
from kmgen.core.errors import UnsafeEditError
from kmgen.core.files import read_if_present
from kmgen.core.text import Splice, text_or_empty
from kmgen.git.remotes import host_of
from kmgen.github.extras import NEEDED_BY
from kmgen.github.source import EXAMPLE, Source, UnreachableError, find_source
from kmgen.github.workflows import pinned_source, read_template
from kmgen.notes.front_matter_edit import editable_text
from kmgen.workspace.workspace import Workspace

WORKFLOW = ".github/workflows/copilot-setup-steps.yml"
_JOB = "copilot-setup-steps"
_NAME = "Install kmgen and its git hooks"
_CHECKOUT = "- name: Check out for kmgen\n  uses: actions/checkout@v7\n"
_STEP = f"""\
- name: {_NAME}
  shell: bash
  env:
    KMGEN: "PACKAGE"
  run: |
    pipx install "$KMGEN"
    kmgen install
"""
_FETCH = "    kmgen fetch\n"


class SetupStep(NamedTuple):
    """An addition for `setup`. Removal recognises the step whatever its package is."""

    package: str = ""
    fetches: bool = False
    path: str = WORKFLOW

    def is_in(self, data: bytes) -> bool:
        return _NAME in text_or_empty(data)

    def add(self, old: Content) -> Content:
        old = read_template("copilot").encode() if old is None else old
        if self.is_in(old):
            return old
        text = editable_text(old)
        expected = _load(text.content)
        steps = _steps(expected)
        checkouts = [s for s in steps if str(s.get("uses")).startswith("actions/checkout@")]
        if checkouts and all("path" in (each.get("with") or ()) for each in checkouts):
            raise UnsafeEditError("it checks the repository out into a subfolder")
        step = _STEP.replace("PACKAGE", self.package) + _FETCH * self.fetches
        added = ("" if checkouts else _CHECKOUT) + step
        new = text.splice([_append(text.content, added)])
        expected["jobs"][_JOB]["steps"] = [*steps, *yaml.safe_load(added)]
        if _load(text_or_empty(new)) != expected:
            raise UnsafeEditError("its `steps` are not a plain list")
        return new

    def remove(self, old: bytes) -> Content:
        if not self.is_in(old):
            return old
        text = editable_text(old)
        step = _at_any_indent(_STEP).replace("PACKAGE", ".*")
        ours = rf"(?m)^(?:{_at_any_indent(_CHECKOUT)})?{step}(?:{_at_any_indent(_FETCH)})?"
        found = re.search(ours, text.content)
        if not found or _continues(text.content[found.end() :], found[0].index("-")):
            return old
        new = text.splice([Splice(*found.span(), "")])
        return None if text_or_empty(new) == read_template("copilot") else new


def setup_steps(workspace: Workspace) -> tuple[list[SetupStep], list[str]]:
    """Return the step, or else the reason that the cloud agent is left without kmgen."""
    old, host = read_if_present(workspace.absolute(WORKFLOW)), host_of(workspace.repo)
    if not workspace.repo or (host and host.product != "github") or SetupStep().is_in(old or b""):
        return [], []
    try:
        source = pinned_source(workspace) or find_source(workspace, None)
        step = SetupStep(_package(source), bool(workspace.config.sources))
        step.add(old)
    except UnreachableError as error:
        fix = f"Run `kmgen init --source {EXAMPLE}`, then this again."
        return [], [f"Copilot's cloud agent was not set up. It could not get kmgen: {error}. {fix}"]
    except UnsafeEditError as error:
        fix = "For Copilot's cloud agent, add a step that installs kmgen and runs `kmgen install`."
        return [], [f"{WORKFLOW} was left as it is, because {error}. {fix}"]
    return [step], []


def _package(source: Source) -> str:
    extras = f"[{','.join(NEEDED_BY)}]"
    if source.url.startswith("./"):
        return source.url + extras
    return f"kmgen{extras} @ git+{source.url}{source.ref and f'@{source.ref}'}"


def _load(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError):
        raise UnsafeEditError("it can't be extended as valid YAML") from None


def _steps(workflow: Any) -> list[dict[str, Any]]:
    for key in ("jobs", _JOB, "steps"):
        workflow = workflow.get(key) if isinstance(workflow, dict) else None
    if not (workflow and isinstance(workflow, list) and all(isinstance(s, dict) for s in workflow)):
        raise UnsafeEditError(f"it has no job `{_JOB}` with steps")
    return workflow


def _append(text: str, steps: str) -> Splice:
    """Insert after the job's last step, and before any blank lines and comments that follow it."""
    node: Any = yaml.compose(text, yaml.SafeLoader)
    for key in ("jobs", _JOB, "steps"):
        node = {name.value: value for name, value in node.value}.get(key)
        if node is None or node.flow_style:
            raise UnsafeEditError("its `steps` are not a plain list")
    last = node.value[-1].start_mark
    start = text.rfind("\n", 0, text.rfind("-", 0, last.index)) + 1
    indent = text.index("-", start) - start
    *_, end = _line_ends(text, start, indent)
    gap = "" if text[end - 1] == "\n" else "\n"
    return Splice(end, end, gap + textwrap.indent(steps, " " * indent))


def _line_ends(text: str, start: int, indent: int) -> Iterator[int]:
    """Yield the end of each line of the list item at `start`, other than blank ones."""
    for line in re.compile(r"(?m)^( *)(\S).*\n?").finditer(text, start):
        if line.start() == start or len(line[1]) > indent:
            yield line.end()
        elif line[2] != "#":
            return


def _continues(rest: str, indent: int) -> bool:
    """Return whether a person has added lines to the end of the step."""
    following = re.search(r"(?m)^( *)[^\s#]", rest)
    return bool(following and len(following[1]) > indent)


def _at_any_indent(lines: str) -> str:
    return "".join(rf" *{re.escape(line.strip())}\n" for line in lines.splitlines())
