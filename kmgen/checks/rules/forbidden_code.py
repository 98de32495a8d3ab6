"""An added line matches a `forbid` pattern of a note that governs its file.

Accepted ADRs and lessons enforce their patterns; drafts, proposals and retired records do not. Each
pattern is matched against one line at a time. Existing lines pass, even when they are
re-indented or moved within their file, but a file that is moved into a governed folder is new
there. The rule runs in a commit and with `--since`.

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
from kmgen.core.finding import Finding


def check(context: CheckContext) -> list[Finding]:
    return [each for each in context.enforced if each.rule in ("forbidden-code", "invalid-field")]
