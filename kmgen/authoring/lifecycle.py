"""Change the status and relations of a note: `mark`, `supersede` and `link`."""

import contextlib
import re
import shlex
from collections.abc import Iterator

from kmgen.authoring.create import apply_checked, require_editable
from kmgen.authoring.reading import load_with_ignored, parse_note
from kmgen.authoring.relations import add_link, mark_superseded
from kmgen.authoring.statuses import set_status
from kmgen.checks.rules.one_sided_supersede import advice, is_fixable, one_sided
from kmgen.core import paths
from kmgen.core.edit import Content, Edit, modify
from kmgen.core.errors import KmgenError, UnsafeEditError, Warn
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note, find_note_or_entry
from kmgen.notes.note import SUPERSEDED_BY, SUPERSEDES, Note
from kmgen.sync import update
from kmgen.workspace.workspace import Workspace


def mark(workspace: Workspace, name: str, status: str, warn: Warn) -> dict[str, Content]:
    """Set a note's status, and return the changed files.

    Accepting a record also retires those that it says it supersedes.
    """
    with writer.writing(workspace):
        graph = load_with_ignored(workspace)
        note, words = find_note(graph, name), workspace.config.words
        require_editable(note, f"Set its status to {status}")

        def change(data: bytes) -> bytes:
            edited = set_status(data, status, words=words, kind=note.kind)
            if parse_note(graph, note.path, edited).status != status:
                raise UnsafeEditError(
                    "it still names a successor, or has an unusual status; edit it by hand"
                )
            return edited

        edits = [modify(note.path, change)]
        if status == "accepted" and note.status != status and graph.view(note).supersedes:
            with contextlib.suppress(UnsafeEditError):  # Applying the edit reports it.
                accepted = change(graph.snapshot.content(note.path) or b"")
                edits += _retirements(graph.after({note.path: accepted}), note.path, warn)
        return _apply(graph, edits, warn)


def _retirements(graph: Graph, path: str, warn: Warn) -> Iterator[Edit]:
    """Yield the edits that retire what a newly accepted record supersedes."""
    shown = graph.workspace.display_path
    for old, new, edge in one_sided(graph):
        if new == path == edge.source:
            if graph.notes[old].editable and is_fixable(graph, old, new):
                warn(f"{shown(old)} is now superseded by {shown(new)}.")
                yield supersede_edits(graph, graph.notes[old], graph.notes[new])[0]
            else:
                warn(f"{shown(old)} keeps its status. {advice(graph, old, new)}")


def supersede(workspace: Workspace, old_name: str, new_name: str, warn: Warn) -> dict[str, Content]:
    """Record that one note supersedes another, and return the changed files.

    While the new note is a proposal or a draft, the old one is left in force.
    """
    with writer.writing(workspace):
        graph = load_with_ignored(workspace)
        old, new = find_note(graph, old_name), find_note(graph, new_name)
        _require_different(old, new)
        if _is_superseded_by(graph, new, old):
            raise KmgenError(
                f"{new.path} is itself superseded by {old.path}. Did you swap OLD and NEW?"
            )
        shown = workspace.display_path
        if new.status == "rejected":
            raise KmgenError(
                f"{shown(new.path)} is rejected, so it can't supersede anything. "
                "Change its status with `kmgen mark` first."
            )
        is_pending = (new.draft or new.status == "proposed") and not graph.is_retired(old)
        if any(map(paths.other_format, (old.path, new.path))):
            by_hand = (
                f"Write `Superseded by` and a link to {new.path} as the status of {old.path}, "
                "and `Supersedes` and a link back in the newer record,"
            )
            require_editable(old, by_hand)
            require_editable(new, by_hand)
        edits = supersede_edits(graph, old, new)
        changes = _apply(graph, edits[1:] if is_pending else edits, warn)
    if is_pending:
        state = "a draft" if new.draft else "still proposed"
        step = (
            "Publish it, then run this command again."
            if new.draft
            else f"To complete this, run `kmgen mark {shlex.quote(shown(new.path))} accepted`."
        )
        warn(f"{shown(new.path)} is {state}, so {shown(old.path)} keeps its status. {step}")
    if lacking := _rules_lacking(old, new):
        warn(
            f"{shown(new.path)} lacks these rules of {shown(old.path)}, which stop when that is "
            f"superseded: {'; '.join(lacking)}. Copy those that still apply."
        )
    return changes


def _rules_lacking(old: Note, new: Note) -> list[str]:
    def rules(note: Note) -> list[str]:
        return [
            *(f"governs `{glob}`" for glob in note.governs or ()),
            *(f"{rule.kind} `{value}`" for rule in note.rules for value in rule.values or ["true"]),
            *(f"touch_budget `{glob}`" for glob in note.touch_budget or ()),
            *(["acceptance"] if note.acceptance else []),
            *(["contract"] if note.contract else []),
        ]

    kept = set(rules(new))
    return [rule for rule in rules(old) if rule not in kept]


def supersede_edits(graph: Graph, old: Note, new: Note) -> list[Edit]:
    return [
        modify(old.path, lambda data: mark_superseded(graph, old, data, new)),
        modify(new.path, lambda data: add_link(graph, new.path, data, old, None, SUPERSEDES)),
    ]


def link(
    workspace: Workspace, source_name: str, target_name: str, relation: str, warn: Warn
) -> dict[str, Content]:
    """Add a typed link from one note to another, and return the changed files."""
    relation = "-".join(re.findall(r"[^\W_]+", relation.lower()))
    if not relation:
        raise KmgenError("The type of a link must be a word or two, such as `caused-by`.")
    if relation == SUPERSEDES:
        return supersede(workspace, target_name, source_name, warn)
    if relation == SUPERSEDED_BY:
        return supersede(workspace, source_name, target_name, warn)
    with writer.writing(workspace):
        graph = load_with_ignored(workspace)
        source = find_note(graph, source_name)
        target, entry = find_note_or_entry(graph, target_name)
        _require_different(source, target)
        require_editable(source, f"Add the link to {target.path}")
        edit = modify(
            source.path, lambda data: add_link(graph, source.path, data, target, entry, relation)
        )
        return _apply(graph, [edit], warn)


def _apply(graph: Graph, edits: list[Edit], warn: Warn) -> dict[str, Content]:
    for edit in edits:
        require_editable(graph.notes[edit.path])
    return apply_checked(graph, edits, warn) | update.refresh(graph, warn)


def _require_different(one: Note, other: Note) -> None:
    if one.path == other.path:
        raise KmgenError(f"Both names refer to {one.path}. Name two notes.")


def _is_superseded_by(graph: Graph, start: Note, goal: Note) -> bool:
    seen, pending = set(), [start.path]
    while pending:
        seen.add(path := pending.pop())
        view = graph.view(graph.notes[path])
        pending += {*view.superseded_by, *view.claimed_by, *view.proposed_successors} - seen
    return goal.path in seen
