"""What a change decides: the notes that it adds, retires, edits or weakens."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kmgen.brief.render import BriefChange
from kmgen.brief.subject import Subject
from kmgen.codelinks.enforcement.rules import NoteRule
from kmgen.codelinks.enforcement.weakening import weakenings
from kmgen.core import paths
from kmgen.core.terminal import join_some, pluralize
from kmgen.git.change import Change, Difference
from kmgen.git.snapshot import Snapshot
from kmgen.graph.derived import load_graph
from kmgen.graph.store import why_skipped
from kmgen.notes.code_rule import CodeRule
from kmgen.notes.note import Note
from kmgen.workspace.earlier import SETTINGS

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph


def note_changes(subject: Subject, snapshot: Snapshot, unknown: list[str]) -> list[BriefChange]:
    """Return what the subject's change does to the notes. Drafts and sessions are left out."""
    change = subject.change
    if not (change and any(paths.is_document(p) or p in SETTINGS for p in subject.touched)):
        return []
    graph = load_graph(subject.workspace, snapshot)
    parents = graph.before(change)
    found = list(_compare(parents[0] if parents else None, graph, change.differences[0]))
    if parents:
        found += _weakened(graph, change, parents[0], unknown)
    return [each for each in found if each.path in subject.touched or not subject.places]


def exceptions(subject: Subject, snapshot: Snapshot, rules: list[NoteRule]) -> list[BriefChange]:
    """Return the exceptions to these rules that the subject's change adds."""
    if not (rules and subject.change):
        return []
    from kmgen.codelinks.enforcement.exceptions import new_exceptions

    return [
        BriefChange(each.path, "exception", "", each.detail, line=each.line)
        for each in new_exceptions(subject.workspace, snapshot, subject.change, rules)
        if each.path in subject.touched
    ]


def _weakened(
    graph: "Graph", change: Change, parent: "Graph", unknown: list[str]
) -> Iterator[BriefChange]:
    for path, line, label, detail in weakenings(graph, change, [parent]):
        yield BriefChange(
            path, "weakened", label, detail, line=line, is_gone=path not in graph.snapshot.all_paths
        )
    now = graph.workspace.sources()
    for each in parent.workspace.sources():
        if each.commit and not each.manifest and each not in now:
            unknown.append(
                f"The rules of the source {each.name} were not compared with those of its old "
                f"commit {each.commit[:12]}, which this clone has not fetched."
            )


def _compare(
    before: "Graph | None", after: "Graph", difference: Difference
) -> Iterator[BriefChange]:
    old = _listed(before) if before else {}
    new = {path: note for path, note in _listed(after).items() if path in difference.written}
    gone = {old[path].label: path for path in sorted(difference.deleted) if path in old}
    paired = set()
    for path, note in new.items():
        # Git sees no rename if most of the text changed too.
        was = difference.renamed.get(path) or (path not in old and gone.get(note.label)) or path
        paired.add(was)
        if before and was in old:
            yield from _edits(before, old[was], after, note)
        elif not (before and was in before.notes and why_skipped(before.notes[was])):
            is_moved_in = was != path and not (before and was in before.notes)
            yield _moved_in(note, was) if is_moved_in else _added(after, note)
    new_paths = {was: path for path, was in difference.renamed.items()}
    for path in sorted(old.keys() & (difference.gone | difference.modified) - paired):
        now = after.notes.get(new_paths.get(path, path))
        if not (now and why_skipped(now)):
            detail = "Deleted." if path in difference.deleted else "No longer a shared note."
            yield BriefChange(path, "removed", old[path].label, detail, is_gone=True)


def _listed(graph: "Graph") -> dict[str, Note]:
    return {path: note for path, note in graph.shared.items() if note.kind != "session"}


def _moved_in(note: Note, was: str) -> BriefChange:
    return BriefChange(note.path, "edited", note.label, f"Moved from {was}.", is_minor=True)


def _added(graph: "Graph", note: Note) -> BriefChange:
    view = graph.view(note)
    parts = [f"New {'decision' if view.kind == 'adr' else view.kind}", view.status_word]
    parts += [*_relations(graph, note), pluralize(len(note.rules), "rule") if note.rules else ""]
    detail = ", ".join(filter(None, parts))
    return BriefChange(note.path, "added", view.label, f"{detail}.", view.summary)


def _relations(graph: "Graph", note: Note) -> list[str]:
    view = graph.view(note)
    would = "would supersede" if view.status == "proposed" else "supersedes"
    related = {would: view.supersedes, "amends": view.amends, "superseded by": view.superseded_by}
    return [
        f"{verb} {join_some(names)}"
        for verb, others in related.items()
        if (names := [graph.short_name(path) for path in others if path in graph.shared])
    ]


def _edits(before: "Graph", old: Note, after: "Graph", note: Note) -> Iterator[BriefChange]:
    then, now = before.view(old), after.view(note)
    is_redecided = old.decision_digest not in (0, note.decision_digest)
    has_new_status = then.status != now.status or (
        now.status == "other" and then.status_word != now.status_word
    )
    if has_new_status:
        relations = _relations(after, note)
        is_said = now.superseded_by and any(each.startswith("superseded") for each in relations)
        state = ", ".join(relations if is_said else [now.status_word or "no status", *relations])
        detail = f"Now {state} (was {then.status_word or 'not stated'})."
        yield BriefChange(
            note.path, "status", now.label, detail, now.summary if now.in_force else ""
        )
    parts = []
    if is_redecided and not (has_new_status and not then.in_force):
        parts.append("its decision was edited")
    if old.title != note.title:
        parts.append(f"its title was “{then.title}”")
    if added := [each.demand() for each in note.rules if _is_new(each, old)]:
        parts.append(f"it gains {join_some([f'“{each}”' for each in added])}")
    if set(old.governs or ()) != set(note.governs or ()):
        parts.append(f"it now governs {join_some(note.governs or ()) or 'nothing'}")
    is_minor = not parts
    if old.path != note.path:
        parts.append(f"moved from {old.path}")
    if parts or (old.digest != note.digest and not has_new_status):
        detail = "; ".join(parts) or "edited"
        summary = now.summary if now.summary != then.summary and not has_new_status else ""
        detail = f"{detail[0].upper()}{detail[1:]}."
        yield BriefChange(
            note.path, "edited", now.label, detail, summary, is_minor=is_minor and not summary
        )


def _is_new(rule: CodeRule, old: Note) -> bool:
    return all((each.kind, set(each.values)) != (rule.kind, set(rule.values)) for each in old.rules)
