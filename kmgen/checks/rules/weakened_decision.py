"""A change removes or narrows a rule for the code, or adds an exception to one.

It is reported when an `enforce` or `forbid` entry is removed, loosened or made a warning; when its
`in`, or its note's `governs` or `repos`, is narrowed; when its note is retired, deleted, excluded,
or made a draft or private; and when `kmgen.toml` turns the rules off or no longer names their
folder. The rule runs in a commit and with `--since`.

Nothing is reported if another note in force, such as a successor, has the rule, or for a rename, a
reformat, a wider glob or one that follows moved code. kmgen can't tell which of two patterns
matches more, so it reports any edit of one, except for added alternatives.

## Example

`governs: ["src/**"]` becomes `governs: ["src/api/**"]` in an accepted ADR with `enforce` rules.

## Fix

If a successor should carry on the rule, copy it there. If the change is intended, commit anyway:
this is a warning, so that reviewers see it.
"""

import re
from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.codelinks.enforcement.rules import rules_in_force
from kmgen.core import paths
from kmgen.core.finding import Finding, finding
from kmgen.core.text import text_or_empty
from kmgen.git.change import Change
from kmgen.git.code_files import contents_at
from kmgen.graph.graph import Graph
from kmgen.workspace.earlier import SETTINGS

_RULE = "weakened-decision"


def check(context: CheckContext) -> Iterator[Finding]:
    yield from (each for each in context.enforced if each.rule == _RULE)
    graph, change = context.graph, context.change
    if not (change and change.parents and _may_weaken(graph, change)):
        return
    parents = graph.before(change)
    if any(map(rules_in_force, parents)):
        from kmgen.codelinks.enforcement.weakening import weakenings

        for path, line, label, detail in weakenings(graph, change, parents):
            message = f"This weakens {label}. {detail}" if label else detail
            yield finding(_RULE, path, line, message, detail)


def _may_weaken(graph: Graph, change: Change) -> bool:
    """Rule out most changes without loading the notes of their parents."""
    if not SETTINGS.isdisjoint(change.touched):
        return True
    altered = set(filter(paths.is_document, change.touched - change.added))
    notes = (graph.notes[path] for path in altered if path in graph.notes)
    # For an ADR, `edited-decision` has loaded the parents already.
    if any(note.rules or note.kind == "adr" for note in notes):
        return True
    old = contents_at(change.repo, change.parents[0], altered) if altered else {}
    texts = (text_or_empty(data) for data in old.values())
    return any(re.search(r"(?i)enforce|forbid|\Aversion https://git-lfs", text) for text in texts)
