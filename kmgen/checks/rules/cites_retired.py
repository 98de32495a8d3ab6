"""Code cites an ADR that is superseded, deprecated or rejected.

A citation is `ADR-7`, `@adr 7` or the record's path. For a [source](../sources.md), it is
`NAME:ADR-7` or the record's web address. The rule skips prose, changelogs, migrations,
JSON and CSV data, assistants' rule files, and code that is vendored, generated or in `exclude`. It
also skips a line that says the record is retired, or that has its successor cited nearby. The rule
needs git.

## Example

```python
# Jobs are polled, as ADR-3 says.
```

ADR-7 has since superseded ADR-3.

## Fix

Check the code against the current decision, and cite that. To keep the citation, put
`kmgen: allow cites-retired REASON` in a comment on the line or the line before.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.codelinks.citations import all_citations
from kmgen.codelinks.cited_notes import CitedNotes, citation_keys
from kmgen.core import paths
from kmgen.core.finding import Finding, finding
from kmgen.git.code_files import vendored_or_generated
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.notes.note import Note

_NEARBY_LINES = 2
_MIGRATION_FOLDERS = {"migrations", "migrate"}
# These record what was, and have no comments in which to allow a citation.
_DATA_FILES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")


def check(context: CheckContext) -> Iterator[Finding]:
    graph, repo = with_sources(context.graph), context.graph.workspace.repo
    records = (n for n in graph.shared.values() if n.number is not None or n.kind == "adr")
    retired = {note.path for note in records if graph.is_retired(note)}
    if not (repo and retired):
        return
    citing = all_citations(graph.workspace, context.graph.snapshot)
    cited, findings = CitedNotes(citation_keys(graph) if citing else {}), []
    for path, citations in citing.items():
        if path.lower().endswith(_DATA_FILES):
            continue
        targets = [(each, cited.get(each, path)) for each in citations]
        for citation, target in targets:
            if target in retired and not citation.acknowledges_retirement:
                note, line = graph.notes[target], citation.line
                nearby = {other for c, other in targets if abs(c.line - line) <= _NEARBY_LINES}
                successors = graph.live_successors(note)
                if nearby.isdisjoint(each.path for each in successors):
                    code = paths.name_of(target) if note.number is None else note.number
                    message, subject = _message(graph, note), f"{note.prefix}:{code}"
                    findings.append(finding("cites-retired", path, line, message, subject))
    skipped = vendored_or_generated(repo, {each.path for each in findings})
    for each in findings:
        if each.path not in skipped and _MIGRATION_FOLDERS.isdisjoint(each.path.lower().split("/")):
            yield each


def _message(graph: Graph, note: Note) -> str:
    shown, current = graph.workspace.display_path, graph.live_successors(note)
    successors = " and ".join(f"{each.label} ({shown(each.path)})" for each in current)
    advice = f"Follow and cite {successors} instead." if successors else "Review this code."
    return f"This cites {note.label} ({shown(note.path)}), which is {note.status}. {advice}"
