"""Making a brief, and printing it."""

import os
from collections.abc import Sequence

from kmgen.brief import render
from kmgen.brief.briefing import DEFAULT_BUDGET, brief
from kmgen.cli.output import hint, print_json, say
from kmgen.workspace.workspace import Workspace


def print_brief(
    workspace: Workspace,
    paths: Sequence[str],
    *,
    as_json: bool,
    since: str | None = None,
    about: str | None = None,
    budget: int = DEFAULT_BUDGET,
) -> None:
    absolute = [os.path.join(os.getcwd(), path) for path in paths]
    result = brief(workspace, paths=absolute, since=since, about=about, budget=budget)
    if as_json:
        print_json(render.as_json(result))
        return
    parts = [render.as_text(result)]
    if not (result.notes or result.warnings or result.left_out):
        subject = "this plan" if about else "these files" if paths else "this change"
        parts.insert(0, f"No note bears on {subject}.")
        for path in paths:
            if not os.path.lexists(path):
                hint(f"{path} does not exist.")
    say("\n".join(filter(None, parts)))
