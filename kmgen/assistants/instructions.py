"""The block of instructions that tells an assistant about the notes."""

import os

from kmgen.assistants.settings.additions import Block
from kmgen.generate.blocks import Layout
from kmgen.notes.markup import code
from kmgen.workspace.workspace import Workspace

LAYOUT = Layout(
    "instructions",
    "## Project knowledge",
    r"- (?:Notes|Read first|Recall|Brief|Write|Never): .*|@AGENTS\.md",
)


def instruction_lines(workspace: Workspace) -> tuple[str, ...]:
    rules, me, memory = (
        code(workspace.home.path(name)) for name in ("rules.md", "me.md", "MEMORY.md")
    )
    folder = ", ".join(code(f"{each or '.'}/") for each in workspace.dirs)
    return (
        f"- Notes: this team's decisions and lessons are Markdown in {folder}.",
        f"- Read first: {rules} (conventions), {me} (the user) and {memory}, where they exist.",
        '- Recall: before you debug or choose a design, run `kmgen recall "a few words"`.',
        "- Brief: before you change code, run `kmgen brief PATH`. Follow the decisions that it "
        "lists, or ask before you depart from one.",
        '- Write: after a hard-won fix or a decision, offer to run `kmgen new lesson "Title" '
        "--body -` (or `new adr`), with Markdown sections on stdin. `--governs GLOB` ties it "
        "to code.",
        "- Never: put secrets, dates, authors or commit hashes in a note, or edit between "
        "`kmgen:` markers.",
    )


def instructions(workspace: Workspace, *files: str, default: str = "") -> list[Block]:
    """Return the blocks for a platform that reads only the first of `files` that exists."""
    existing = (name for name in files if os.path.isfile(workspace.absolute(name)))
    chosen = next(existing, default or files[0])
    names = dict.fromkeys([chosen, *files])
    return [Block(name, LAYOUT, instruction_lines(workspace), name == chosen) for name in names]
