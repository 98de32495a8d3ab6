"""Warnings about the side effects of a change. An inferred code link never raises one."""

from collections.abc import Iterable, Iterator, Sequence

from kmgen.brief.candidates import Candidate
from kmgen.brief.catalog import BriefCatalog
from kmgen.brief.code_graph import widely_used
from kmgen.brief.render import BriefWarning
from kmgen.brief.subject import Subject
from kmgen.codelinks.drift import GoverningNote, drifted
from kmgen.codelinks.file_kinds import is_own_code
from kmgen.core.globs import Globs
from kmgen.core.terminal import join_some

CONTRADICTS = "contradicts-decision"
_RETIRED_OR_DRIFTING = "retired-or-drifting"


def outside_budget(
    catalog: BriefCatalog, subject: Subject, candidates: Iterable[Candidate]
) -> Iterator[BriefWarning]:
    """Warn of files outside a note's `touch_budget`."""
    for note, _, _, files, *_ in candidates:
        fields = catalog.fields(note.path)
        if note.in_force and fields.touch_budget is not None:
            allowed = fields.touch_budget or fields.governs or files
            budget = Globs(allowed)
            outside = [f for f in subject.files if is_own_code(f) and not budget.matches(f)]
            if outside:
                message = (
                    f"{note.label} lets a change to {join_some(files)} touch only "
                    f"{join_some(allowed, 5)}. "
                    f"This one also touches {join_some(outside)}."
                )
                yield BriefWarning("outside-budget", tuple(outside), note.path, message)


def many_dependents(subject: Subject, ranked: Sequence[Candidate]) -> Iterator[BriefWarning]:
    """Warn once for each widely used file, naming the first note that governs it."""
    dependents = widely_used(subject.workspace) if ranked else {}
    for note, _, _, files, *_ in ranked:
        for file in files:
            if found := dependents.pop(file, None):
                message = (
                    f"{file}, which {note.label} governs, has {len(found):,} dependents: "
                    f"{join_some(found, 4)}."
                )
                yield BriefWarning("many-dependents", (file,), note.path, message)


def retired(candidates: Iterable[Candidate]) -> Iterator[BriefWarning]:
    """Warn of notes that are deprecated, or superseded with no current successor."""
    for note, _, _, files, reason, _ in candidates:
        orphaned = note.retired and not note.current and note.status != "rejected"
        if note.status == "deprecated" or orphaned:
            state = "deprecated" if note.status == "deprecated" else "superseded"
            suffix = ", and nothing in force replaces it" if orphaned else ""
            message = f"{note.label} {reason}, but it is {state}{suffix}."
            yield BriefWarning(_RETIRED_OR_DRIFTING, files, note.path, message)


def drifting(
    catalog: BriefCatalog, subject: Subject, candidates: Sequence[Candidate]
) -> Iterator[BriefWarning]:
    """Warn of notes whose code was mostly rewritten after they last changed."""
    if not candidates or subject.workspace.config.rules.get("drift") == "off" or not subject.head:
        return
    fields = {note.path: catalog.fields(note.path) for note, *_ in candidates}
    notes = (GoverningNote(path, each.governs or (), each.digest) for path, each in fields.items())
    drifts = drifted(subject.workspace, subject.head, notes)
    for note, _, _, files, *_ in candidates:
        if note.path in drifts:
            message = f"{note.label} may no longer be true: {drifts[note.path]}"
            yield BriefWarning(_RETIRED_OR_DRIFTING, files, note.path, message)
