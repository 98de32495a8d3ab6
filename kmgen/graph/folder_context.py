"""Resolve ambiguous dates, roles and summaries from the files around a note."""

from kmgen.core.finding import finding
from kmgen.core.paths import folder_of
from kmgen.notes.names import records_folder
from kmgen.notes.note import GUIDE, NOTE, NOTE_OR_GUIDE, TEMPLATE, Note


def resolve_ambiguities(documents: dict[str, Note]) -> dict[str, Note]:
    """Return the documents with each ambiguous role and date decided or reported."""
    documents = _without_prompts(documents)
    ambiguous = [n for n in documents.values() if n.date_choices or n.role == NOTE_OR_GUIDE]
    if not ambiguous:
        return documents
    folders: dict[str, list[Note]] = {}
    for path, note in documents.items():
        folders.setdefault(folder_of(path), []).append(note)
    record_folders = {folder for folder, notes in folders.items() if _holds_records(notes)}
    trees: dict[str | None, list[Note]] = {}
    for notes in folders.values():
        if adrs := [note for note in notes if note.kind == "adr"]:
            trees.setdefault(records_folder(adrs[0].path), []).extend(adrs)
    beside_records = {
        note.path
        for tree, notes in trees.items()
        if tree and _holds_records(notes)
        for note in notes
    }
    orders = {folder: {n.date_order for n in notes} - {""} for folder, notes in folders.items()}
    all_orders = set[str]().union(*orders.values())
    resolved = dict(documents)
    for note in ambiguous:
        folder = folder_of(note.path)
        if note.role == NOTE_OR_GUIDE:
            is_guide = folder in record_folders or note.path in beside_records
            note = note._replace(role=GUIDE if is_guide else NOTE)
        if note.date_choices:
            note = _with_date(note, orders[folder] or all_orders)
        resolved[note.path] = note
    return resolved


def _without_prompts(documents: dict[str, Note]) -> dict[str, Note]:
    """Drop each summary that is only the text of its collection's template."""
    templates = (n for n in documents.values() if n.role == TEMPLATE)
    if not (prompts := {(n.collection, n.summary) for n in templates if n.summary}):
        return documents
    unfilled = (n for n in documents.values() if (n.collection, n.summary) in prompts)
    return documents | {note.path: note._replace(summary="") for note in unfilled}


def _holds_records(notes: list[Note]) -> bool:
    """Whether these are mostly numbered or dated ADRs, so that an unmarked file is a guide."""
    adrs = [note for note in notes if note.kind == "adr" and note.role == NOTE]
    records = sum(note.number is not None or bool(note.date) for note in adrs)
    return records >= 3 and records >= 2 * sum(note.role == NOTE_OR_GUIDE for note in notes)


def _with_date(note: Note, orders: set[str]) -> Note:
    if len(orders) == 1:
        return note._replace(date=note.date_choices["mdy" in orders], date_choices=())
    day_first, month_first = note.date_choices
    message = (
        f"This date could be {day_first} or {month_first}, and the folder's other dates don't "
        "show which, so the note has none. Write it as YYYY-MM-DD."
    )
    problem = finding(
        "invalid-field", note.path, note.date_line, message, day_first, as_warning=True
    )
    return note._replace(findings=(*note.findings, problem))
