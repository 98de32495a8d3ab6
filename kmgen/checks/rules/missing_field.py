"""A note lacks a field that `kinds.KIND.require` in `kmgen.toml` requires.

The field can be in the front matter, on a labelled line, in a table or in a section. `created` and
`author` are not required of a note that is about to be stamped.

## Example

```toml
[kinds.adr]
require = ["title", "status"]
```

## Fix

Add the field, such as `status: Proposed`.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding
from kmgen.notes.note import Note

_SAME_AS = {"created": "date", **dict.fromkeys(("authors", "deciders", "decisionmakers"), "author")}
_EXAMPLES = {"title": "Cap the retries", "status": "Proposed", "date": "YYYY-MM-DD"}


def check(context: CheckContext) -> Iterator[Finding]:
    for note in context.notes:
        for field in context.graph.config.of_kind(note.kind).require:
            name = "".join(filter(str.isalnum, field.casefold()))
            name = _SAME_AS.get(name, name)
            # A file that cannot be parsed is reported by another rule.
            if (
                not note.states(name)
                and note.is_parsed
                and not _will_be_stamped(context, note, name)
            ):
                message = (
                    f"kmgen.toml requires `{field}` of every {note.kind}. "
                    f"Add `{field}: {_EXAMPLES.get(name, '…')}` to the front matter."
                )
                yield finding("missing-field", note.path, note.line, message, field)


def _will_be_stamped(context: CheckContext, note: Note, name: str) -> bool:
    if name not in ("date", "author", "git") or note.stamped or not context.graph.config.stamp:
        return False
    in_commit = context.change and context.change.staged and note.path in context.change.added
    return bool(in_commit) or note.path in context.graph.snapshot.listing.untracked
