"""A `governs` glob in an active note matches no file.

The code was moved or deleted, so people who change it no longer see the note. Globs for ignored
files or files in a submodule are not checked. Nor are a proposal's, whose code may not exist yet.

## Example

```yaml
governs: ["src/queue/**"]
```

The folder is now `src/jobs`.

## Fix

Correct the glob. It uses `.gitignore` syntax and is relative to the repository root. If the code
was deleted, retire the note with `kmgen mark NOTE deprecated`.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.codelinks.dead_globs import dead_globs
from kmgen.codelinks.validity import has_valid_front_matter
from kmgen.core.finding import Finding, finding


def check(context: CheckContext) -> Iterator[Finding]:
    graph = context.graph
    notes = [
        note
        for note in context.notes
        if note.governs
        and graph.in_force(note)
        and not graph.is_claimed(note)
        and has_valid_front_matter(note)
    ]
    if not notes:
        return
    globs = [(note, glob.strip()) for note in notes for glob in note.governs or ()]
    dead = set(dead_globs(graph.workspace, graph.snapshot, (glob for _, glob in globs)))
    for note, glob in globs:
        if glob in dead:
            message = f"`{glob}` matches no file. {_advice(glob)}"
            yield finding("dead-path", note.path, note.governs_line, message, glob)


def _advice(glob: str) -> str:
    if "{" in glob or ", " in glob:
        return "As in .gitignore, a glob has no alternatives: list each one separately."
    if "\\" in glob:
        return "Separate folders with `/`."
    return "Update it to the code's path from the repository root, or remove it."
