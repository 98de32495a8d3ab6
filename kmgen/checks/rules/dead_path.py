"""A glob in the `governs` of a note in force matches no file.

The code has moved or gone, so the note no longer reaches those who change it. A glob for files that
git ignores, or for those in a submodule, is taken on trust. So are those of a proposal, whose code
may be yet to come.

## Example

```yaml
governs: ["src/queue/**"]
```

The folder is now `src/jobs`.

## Fix

Correct the glob, which starts at the repo's root and is written as in `.gitignore`. If the code is
gone for good, retire the note with `kmgen mark NOTE deprecated`.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.codelinks.soundness import has_valid_front_matter
from kmgen.core.finding import Finding, finding


def check(context: CheckContext) -> Iterator[Finding]:
    graph = context.graph
    notes = [
        note
        for note in context.notes
        if note.governs and graph.in_force(note) and has_valid_front_matter(note)
    ]
    if not notes:
        return
    from kmgen.codelinks.dead_globs import dead_globs

    globs = [(note, glob.strip()) for note in notes for glob in note.governs or ()]
    dead = set(dead_globs(graph.workspace, graph.snapshot, (glob for _, glob in globs)))
    for note, glob in globs:
        if glob in dead:
            message = f"`{glob}` matches no file. {_advice(glob)}"
            yield finding("dead-path", note.path, note.governs_line, message, glob)


def _advice(glob: str) -> str:
    if "{" in glob or ", " in glob:
        return "As in .gitignore, a glob has no alternatives: list each by itself."
    if "\\" in glob:
        return "Separate folders with `/`."
    return "Point it at where the code is now, from the repo's root, or remove it."
