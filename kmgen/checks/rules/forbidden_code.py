"""An added line matches a `forbid` pattern of a note that governs its file.

Accepted ADRs and lessons enforce their patterns; drafts, proposals and retired records do not. Each
pattern is matched against one line at a time. Existing lines pass, even when they are
re-indented or moved within their file. The rule runs in a commit and with `--since`.

## Example

```yaml
governs: ["src/queue/**"]
forbid: [{pattern: 'time\\.sleep\\(', message: Use the scheduler}]
```

A commit adds `time.sleep(5)` to `src/queue/worker.py`.

## Fix

Follow the note's message. For an exception, put `kmgen: allow forbidden-code REASON` in a
comment on the line or the line before.
"""

from kmgen.checks.context import CheckContext
from kmgen.codelinks.forbidden import RULE, all_forbid_rules, forbidden, pattern_problems
from kmgen.core.finding import Finding


def check(context: CheckContext) -> list[Finding]:
    graph, change = context.graph, context.change
    if change is None:
        return []
    findings = forbidden(graph.workspace, graph.snapshot, change, all_forbid_rules(graph))
    # If the change edited the note, `invalid-field` already reports its bad patterns.
    written = (graph.notes[f.path] for f in findings if f.rule != RULE and f.path in change.touched)
    reported = {(each.path, each.message) for each in pattern_problems(graph.workspace, written)}
    return [each for each in findings if (each.path, each.message) not in reported]
