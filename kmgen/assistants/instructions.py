"""What an assistant is told about the notes: a block of instructions, and the skill files."""

import os

from kmgen.assistants.settings.additions import Block, WholeFile
from kmgen.core.yaml_writer import scalar
from kmgen.generate.blocks import Layout
from kmgen.notes.markup import code
from kmgen.workspace.workspace import Workspace

LAYOUT = Layout(
    "instructions",
    "## Project knowledge",
    r"- (?:Notes|Read first|Recall|Brief|Write|Never): .*|@AGENTS\.md",
)
_SKILLS = {
    "recall": (
        "Search the team's decisions and lessons. Use before debugging, before choosing a design, "
        "or when asked why something is as it is.",
        'Run `kmgen recall "QUERY"` with a few keywords or the exact error.',
        "Read the best hits with `kmgen show NOTE`. For a superseded one, read its successor.",
        "Answer from them and name each note's path. If none fits, say so.",
    ),
    "capture-lesson": (
        "Record a lesson. Use after a hard bug is solved, or when asked to remember a fix.",
        'Run `kmgen recall "TITLE"`. If a note covers this already, add to it instead.',
        "Write the sections `## Problem` (quote the error), `## Root Cause` and `## Solution`.",
        'Pipe them to `kmgen new lesson "TITLE" --category TOPIC --body -`. Add `--governs GLOB` '
        "for the code that it is about.",
    ),
    "create-adr": (
        "Record an architecture decision. Use when a design is chosen over its alternatives.",
        'Run `kmgen recall "TOPIC"` to find earlier decisions on it.',
        "Write the sections `## Context`, `## Decision` and `## Consequences`.",
        'Pipe them to `kmgen new adr "TITLE" --governs GLOB --body -`.',
        "Once the user agrees, run `kmgen mark NOTE accepted`, and `kmgen supersede OLD NEW` if it "
        "replaces another.",
    ),
    "summarise-session": (
        "Save a summary of this session. Use when the user wraps up or hands over.",
        "Write the sections `## Summary` and `## Next Steps`, from what really happened.",
        'Pipe them to `kmgen new session "TITLE" --body -`. Add `--link NOTE` for each note that '
        "came of it.",
    ),
    "brief": (
        "List the decisions and lessons that bear on some files. Use before changing or reviewing "
        "code.",
        "Run `kmgen brief PATH`, or `kmgen brief` alone for the uncommitted change.",
        "Keep to the notes in force, and tell the user of each warning.",
    ),
    "draft-rules": (
        "Turn a decision into rules that kmgen enforces. Use when asked to enforce an ADR.",
        "Read it with `kmgen show NOTE`. If it has no `governs`, run `kmgen govern NOTE GLOB`.",
        "For each thing that it requires of the code, add an entry to the list `enforce` in its "
        "front matter, such as `{no_import: shop.infra, message: Go through a port}`. The kinds "
        "are `no_import` (a module), `no_code` (an ast-grep pattern, with an `example` that it "
        "matches), `no_text` and `must_contain` (a regex), `must_be_named` and `must_also_change` "
        "(globs), and `frozen: true`. `in: [GLOB]` narrows one. Leave out what needs judgement.",
        "Run `kmgen check --audit`, and read the code of each violation. If it keeps the decision, "
        "narrow the rule and run it again. Give `severity: warning` to a rule that only guesses, "
        "as a list of words does.",
        "Show the user the rules, the violations that remain, and what you left out. Never remove "
        "or loosen an existing rule unasked.",
    ),
    "maintain": (
        "Tidy the knowledge base. Use when asked to check or clean up the notes.",
        "Run `kmgen sync`, then `kmgen check --fix`.",
        "Fix what is left as each finding says. Use `kmgen mv NOTE PATH` and "
        "`kmgen renumber NOTE`, which repair links.",
        "Ask before you retire a note or reword an accepted decision.",
    ),
    "mine-transcripts": (
        "Find lessons and decisions in past assistant sessions. Use to mine chat history.",
        "Run `kmgen import claude-code` or `kmgen import codex`. Git ignores what they write.",
        'Search with `kmgen recall --transcripts "WORDS"`, for errors, fixes and choices.',
        "Show the user those that no note covers yet. Pipe each that they pick to "
        '`kmgen new lesson "TITLE" --body -`, in your own words.',
    ),
    "map-codebase": (
        "Describe the codebase as linked concept notes. Use when asked to map the architecture.",
        "Run `kmgen list` to see what is mapped. Read the code, and pick up to ten main parts.",
        "For each, pipe what it does and why to "
        '`kmgen new concept "NAME" --governs GLOB --body -`.',
        "Join them with `kmgen link NOTE NOTE --as depends-on`, then run `kmgen check`.",
    ),
    "govern-code": (
        "Say which code each decision or lesson governs. Use when notes have no `governs`, or a "
        "brief misses one.",
        "Run `kmgen govern --all --json`, or `kmgen govern NOTE --json` for one note.",
        "The globs are guesses. Read each note and some files that its globs match. Widen a glob "
        "if the note is a convention for more code, and drop it if the note is about process.",
        'Show the user your choices. Once they agree, run `kmgen govern NOTE "GLOB"` for each, or '
        "add `governs: []` to the front matter of a note about no code.",
    ),
    "write-handoff": (
        "Write a handoff. Use when another person or assistant will take over the work.",
        "Run `kmgen brief` for the notes on the unfinished change, and `kmgen list` for the "
        "decisions that are still proposed.",
        "Write the sections `## Summary`, `## Current State`, `## Open Questions` and "
        "`## Next Steps`, for a reader who saw none of this. Say what was not tested.",
        'Pipe them to `kmgen new session "Handoff: TOPIC" --body -`. Add `--link NOTE` for each '
        "note to read first.",
    ),
    "distil-lessons": (
        "Distil lessons into concept notes. Use when several lessons share a cause or a pattern.",
        'Run `kmgen list` or `kmgen recall "TOPIC"`, and read the lessons with `kmgen show NOTE`.',
        "Find what two or more of them have in common. If a concept covers it, add to that one.",
        'Otherwise pipe the rule and when it applies to `kmgen new concept "NAME" --body -`, with '
        "`--link NOTE` for each lesson. Claim only what they show, and leave them as they are.",
    ),
    "link-issue": (
        "Link a note to an issue. Use when asked to tie a lesson or a decision to a ticket.",
        'Find the note with `kmgen recall "TITLE"`. Ask for the issue if you were not given it.',
        "Add `issue: 42` to its front matter, with no `#`. For another repository or tracker, give "
        "the URL. For several issues, give a list.",
        "Run `kmgen check`. Comment on the issue itself only if the user asks.",
    ),
}

# Today's phrases with those of release 0.1, so that `setup --remove` recognises its files.
_EARLIER_WORDING = {
    "a few keywords": "a few telling words",
    "the knowledge base": "the knowledge graph",
    "Fix what is left": "Mend what is left",
}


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


def skills(folder: str = ".agents/skills", prefix: str = "kmgen-") -> list[WholeFile]:
    files = []
    for name, (description, *steps) in _SKILLS.items():
        front_matter = f"---\nname: {prefix}{name}\ndescription: {scalar(description)}\n---\n\n"
        body = "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))
        text = earlier = front_matter + body
        for new, old in _EARLIER_WORDING.items():
            earlier = earlier.replace(new, old)
        files.append(WholeFile(f"{folder}/{prefix}{name}/SKILL.md", text, (earlier,)))
    return files
