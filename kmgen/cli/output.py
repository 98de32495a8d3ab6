"""Results go to stdout; warnings, hints and progress go to stderr."""

import json
import sys
from collections.abc import Mapping, Sequence

from kmgen.checks.report import as_lines
from kmgen.core.edit import Content
from kmgen.core.finding import Finding
from kmgen.core.terminal import paint, plain
from kmgen.workspace.workspace import Workspace


def say(text: str = "") -> None:
    print(plain(text), flush=True)


def hint(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def warn(text: str, severity: str = "warning") -> None:
    label = paint(f"{severity}:", "red" if severity == "error" else "yellow", sys.stderr)
    print(f"{label} {plain(text)}", file=sys.stderr, flush=True)


def print_json(value: Mapping[str, object]) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


def print_findings(findings: Sequence[Finding]) -> None:

    if findings:
        print("\n".join(as_lines(findings, sys.stdout)), flush=True)


def print_changes(workspace: Workspace, changes: Mapping[str, Content]) -> None:
    if not changes:
        say("Nothing to change.")
    for path, data in sorted(changes.items()):
        say(f"{'removed' if data is None else 'updated'} {workspace.display_path(path)}")


def is_interactive() -> bool:
    """Return whether the user can be prompted."""
    return sys.stdin.isatty() and sys.stderr.isatty()
