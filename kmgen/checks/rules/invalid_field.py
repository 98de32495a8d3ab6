"""A field has an invalid value, the wrong type, or a status that is not allowed.

`kinds.KIND.statuses` in `kmgen.toml` lists the allowed statuses; by default any is allowed. An
invalid date outside the front matter, or an ambiguous date, is only a warning, and the note then
has no date. A `forbid` pattern is an error if it is not a valid regular expression, matches every
line, or times out on a long line, as `(a+)+$` does. A `forbid` without `governs` is a warning.

## Example

```yaml
created: 2026-02-30
```

## Fix

Write dates as `YYYY-MM-DD`, and give each field the type that the message names.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding
from kmgen.notes.dialects.vocabulary import fold
from kmgen.notes.note import Note


def check(context: CheckContext) -> Iterator[Finding]:
    yield from context.parse_findings("invalid-field")
    if forbidding := [note for note in context.notes if note.forbid]:
        from kmgen.codelinks.forbidden import pattern_problems

        yield from pattern_problems(context.graph.workspace, forbidding)
    for note in context.notes:
        allowed = context.graph.config.of_kind(note.kind).statuses
        if allowed and note.status and not _is_allowed(note, allowed):
            stated = f"status `{note.status_text or note.status}`"
            message = f"The {stated} is not allowed. Use one of: {', '.join(allowed)}."
            yield finding("invalid-field", note.path, note.status_line, message, stated)


def _is_allowed(note: Note, allowed: tuple[str, ...]) -> bool:
    """Match the normalised status, or the first words of the status as written."""
    if note.status in [word.casefold() for word in allowed]:
        return True
    written = f"{fold(note.status_text or '')} "
    return any(written.startswith(f"{fold(word)} ") for word in allowed)
