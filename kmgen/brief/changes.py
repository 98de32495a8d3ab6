"""What a change decides: the notes that it adds, retires, edits or weakens."""

from collections.abc import Iterator

from kmgen.brief.render import BriefChange
from kmgen.brief.subject import Subject
from kmgen.codelinks.enforcement.weakening import weakenings
from kmgen.core import paths
from kmgen.core.terminal import join_some, pluralize
from kmgen.core.text import text_or_empty, truncate
from kmgen.git.change import Change, Difference
from kmgen.git.snapshot import Snapshot
from kmgen.graph.graph import Graph
from kmgen.graph.store import why_skipped
from kmgen.graph.view import NoteView
from kmgen.notes.code_rule import CodeRule
from kmgen.notes.document import Document
from kmgen.notes.markdown import blank_out
from kmgen.notes.note import Note
from kmgen.sensitive.scanner import mask

_HEADING_LENGTH = 80
_OTHER_EDIT = "Edits its metadata or layout"


def note_changes(subject: Subject, snapshot: Snapshot, unknown: list[str]) -> list[BriefChange]:
    """Return what the subject's change does to the notes. Drafts and sessions are left out."""
    change = subject.change
    if change is None:
        return []
    graph = Graph.load(subject.workspace, snapshot)
    parents = graph.before(change)
    found = list(_compare(parents[0] if parents else None, graph, change.differences[0]))
    if parents:
        weakened = list(_weakened(graph, change, parents[0], unknown))
        # The weakening already says what became of the front matter.
        explained = {(each.path, f"{_OTHER_EDIT}.") for each in weakened}
        found = [each for each in found if (each.path, each.detail) not in explained] + weakened
    return [each for each in found if each.path in subject.touched or not subject.places]


def _weakened(
    graph: Graph, change: Change, parent: Graph, unknown: list[str]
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


def _compare(before: Graph | None, after: Graph, difference: Difference) -> Iterator[BriefChange]:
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


def _listed(graph: Graph) -> dict[str, Note]:
    return {path: note for path, note in graph.shared.items() if note.kind != "session"}


def _moved_in(note: Note, was: str) -> BriefChange:
    return BriefChange(note.path, "edited", note.label, f"Moved from {was}.", is_minor=True)


def _added(graph: Graph, note: Note) -> BriefChange:
    view = graph.view(note)
    parts = [f"New {'decision' if view.kind == 'adr' else view.kind}", view.status_word]
    parts += [*_relations(graph, note), pluralize(len(note.rules), "rule") if note.rules else ""]
    detail = ", ".join(filter(None, parts))
    return BriefChange(note.path, "added", view.label, f"{detail}.", view.summary)


def _relations(graph: Graph, note: Note) -> list[str]:
    view = graph.view(note)
    is_proposed = view.status == "proposed"
    verbs = ("would supersede", "would amend") if is_proposed else ("supersedes", "amends")
    related = zip(verbs, (view.supersedes, view.amends), strict=True)
    return [f"{verb} {names}" for verb, others in related if (names := _names(graph, others))]


def _names(graph: Graph, notes: tuple[str, ...]) -> str:
    return join_some([graph.short_name(path) for path in notes if path in graph.shared])


def _edits(before: Graph, old: Note, after: Graph, note: Note) -> Iterator[BriefChange]:
    then, now = before.view(old), after.view(note)
    has_new_status = then.status_word.casefold() != now.status_word.casefold()
    takes_effect = now.in_force and not then.in_force
    major = [_new_status(after, note, then)] if has_new_status else []
    if old.decision_digest not in (0, note.decision_digest) and not takes_effect:
        major.append("its decision was edited")
    if now.title not in then.title:
        major.append(f"its title was “{then.title}”")
    if added := [f"“{each.demand()}”" for each in note.rules if _is_new(each, old)]:
        major.append(f"it gains {join_some(added)}")
    if set(old.governs or ()) != set(note.governs or ()):
        major.append(f"it now governs {join_some(note.governs or ()) or 'nothing'}")
    minor = []
    if old.path != note.path:
        is_renumbered = then.code and then.code != now.code
        minor.append(f"renumbered from {then.code}" if is_renumbered else f"moved from {old.path}")
    if not (major or minor) and old.digest != note.digest:
        minor.append(_edited_sections(before, old, after, note))
    if detail := "; ".join(major + minor):
        is_news = takes_effect or (major and now.summary != then.summary and not now.retired)
        yield BriefChange(
            note.path,
            "status" if has_new_status else "edited",
            now.label,
            f"{detail[0].upper()}{detail[1:]}.",
            now.summary if is_news else "",
            is_minor=not major,
        )


def _new_status(graph: Graph, note: Note, then: NoteView) -> str:
    now = graph.view(note)
    state = now.status_word or "without a status"
    if successors := _names(graph, now.superseded_by):
        state = f"superseded by {successors}"
    relations = [] if now.retired else _relations(graph, note)
    return ", ".join([f"now {state} (was {then.status_word or 'not stated'})", *relations])


def _edited_sections(before: Graph, old: Note, after: Graph, note: Note) -> str:
    if paths.other_format(note.path):
        return "edited"
    then, now = _sections(before, old), _sections(after, note)
    groups = {
        "adds": [name for name in now if name not in then],
        "edits": [name for name in now if then.get(name, now[name]) != now[name]],
        "removes": [name for name in then if name not in now],
    }
    parts = [
        f"{verb} {join_some(list(map(_section_name, names)), 2)}"
        for verb, names in groups.items()
        if names
    ]
    return "; ".join(parts) or _OTHER_EDIT


def _section_name(heading: str) -> str:
    return f"“{truncate(heading, _HEADING_LENGTH)}”" if heading else "its opening"


def _sections(graph: Graph, note: Note) -> dict[str, list[str]]:
    """Map each main heading to the words under it."""
    document = Document(text_or_empty(graph.snapshot.content(note.path)))
    sections: dict[str, list[str]] = {}
    text, words = blank_out(document.text, [(b.start, b.end) for b in document.blocks]), []
    for heading, (start, end) in document.sections:
        if heading.level <= 2:
            is_title = not sections and heading.level == 1
            name = "" if is_title else mask(heading.text, graph.config.patterns)
            words = sections.setdefault(name, [])
        else:
            words += heading.text.split()
        words += text[start:end].split()
    return sections


def _is_new(rule: CodeRule, old: Note) -> bool:
    return all((each.kind, set(each.values)) != (rule.kind, set(rule.values)) for each in old.rules)
