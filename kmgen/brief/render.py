"""A brief, its text and JSON forms, and how it is trimmed to its token budget."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from kmgen.core.terminal import pluralize
from kmgen.core.text import count_tokens

T = TypeVar("T")

CHANGES = ("weakened", "exception", "added", "status", "removed", "edited")
_HEADINGS = {"adr": "Decisions", "lesson": "Lessons"}
_NOUNS = {"adr": "decision"}
_FOOTER_TOKENS = 30


class BriefNote(NamedTuple):
    path: str
    title: str
    label: str
    """The title with its number, if it has one."""
    kind: str
    status: str | None
    reason: str
    possible: bool
    """True if the note was only inferred, from its text or from history."""
    summary: str
    acceptance: str
    contract: str
    rules: tuple[str, ...] = ()
    """Its `enforce` entries, in words."""
    short_reason: str = ""
    """The reason for a pull request's comment, with numbers and file names in place of paths."""


class BriefWarning(NamedTuple):
    rule: str
    paths: tuple[str, ...]
    note: str
    message: str


class BriefChange(NamedTuple):
    path: str
    change: str
    """One of CHANGES."""
    label: str
    """The note's title. Empty if the file is not a note."""
    detail: str
    summary: str = ""
    """What the note decides, if that is news."""
    line: int = 0
    is_minor: bool = False
    """True for an edit that leaves the note's title, decision and rules as they were."""
    is_gone: bool = False
    """True if there is no longer a file to link to."""


class Brief(NamedTuple):
    notes: tuple[BriefNote, ...]
    """Best first."""
    warnings: tuple[BriefWarning, ...]
    left_out: dict[str, int]
    """How many notes of each kind did not fit the budget."""
    unknown: tuple[str, ...]
    """What could not be checked, and why."""
    budget: int
    changes: tuple[BriefChange, ...] = ()
    """What the change does to the notes and their rules, most important first."""


def as_json(brief: Brief) -> dict[str, Any]:
    return {
        "changes": list(map(_change_as_json, brief.changes)),
        "notes": [_note_as_json(note) for note in brief.notes],
        "side_effect_warning": bool(brief.warnings),
        "warnings": [{**each._asdict(), "paths": list(each.paths)} for each in brief.warnings],
        "left_out": brief.left_out,
        "unknown": list(brief.unknown),
    }


def _change_as_json(change: BriefChange) -> dict[str, str]:
    detail = f"{change.detail} {change.summary}".rstrip()
    return {"path": change.path, "change": change.change, "detail": detail}


def _note_as_json(note: BriefNote) -> dict[str, Any]:
    always = ("path", "title", "kind", "status", "reason")
    fields = note._asdict().items()
    never = ("label", "short_reason")
    return {key: value for key, value in fields if key in always or (value and key not in never)}


def as_text(brief: Brief) -> str:
    """Return plain text that is also valid Markdown. An empty brief gives an empty string."""
    changes, warnings = _fitting_changes(brief), _fitting_warnings(brief)
    sections = {
        "Changes": list(map(_change_entry, changes)),
        "Warnings": list(map(_warning_line, warnings)),
    }
    for note in brief.notes:
        sections.setdefault(_heading(note), []).append(_entry(note))
    parts = ["\n".join([f"{heading}:", *lines]) for heading, lines in sections.items() if lines]
    left_out = {
        "change": len(brief.changes) - len(changes),
        "warning": len(brief.warnings) - len(warnings),
        **brief.left_out,
    }
    if counts := [pluralize(n, _NOUNS.get(kind, kind)) for kind, n in left_out.items() if n]:
        parts.append(f"Left out to fit {pluralize(brief.budget, 'token')}: {', '.join(counts)}.")
    return "\n\n".join([*parts, *brief.unknown])


def fit(brief: Brief) -> Brief:
    """Keep the best notes that fit after the warnings, dropping their details if needed."""
    if len(brief.notes) < brief.budget // 10 and _tokens(as_text(brief)) <= brief.budget:
        return brief
    room = _available_tokens(brief) - sum(
        _tokens(_warning_line(each)) for each in _fitting_warnings(brief)
    )
    kept: list[BriefNote] = []
    for note in brief.notes:
        if not kept or _heading(kept[-1]) != _heading(note):
            room -= _tokens(f"\n{_heading(note)}:")
        forms = (
            note,
            note._replace(summary=""),
            note._replace(summary="", acceptance="", contract=""),
            note._replace(summary="", acceptance="", contract="", rules=()),
        )
        fitting = next((form for form in forms if _tokens(_entry(form)) <= room), None)
        if fitting is None:
            break
        kept.append(fitting)
        room -= _tokens(_entry(fitting))
    left_out = Counter(note.kind for note in brief.notes[len(kept) :])
    return brief._replace(notes=tuple(kept), left_out=dict(left_out))


def _available_tokens(brief: Brief) -> int:
    """Return the room for warnings and notes."""
    return _room(brief) - sum(_tokens(_change_entry(each)) for each in _fitting_changes(brief))


def _room(brief: Brief) -> int:
    return brief.budget - _FOOTER_TOKENS - sum(map(_tokens, brief.unknown))


def _fitting_changes(brief: Brief) -> Sequence[BriefChange]:
    """Changes come first, but leave half of the room to anything else that the brief has."""
    room = _room(brief) // (2 if brief.notes or brief.warnings or brief.left_out else 1)
    return _fitting(brief.changes, _change_entry, room)


def _fitting_warnings(brief: Brief) -> Sequence[BriefWarning]:
    return _fitting(brief.warnings, _warning_line, _available_tokens(brief))


def _fitting(items: Sequence[T], as_line: Callable[[T], str], room: int) -> Sequence[T]:
    for index, item in enumerate(items):
        room -= _tokens(as_line(item))
        if room < 0:
            return items[:index]
    return items


def _tokens(line: str) -> int:
    return count_tokens(f"{line}\n")


def _heading(note: BriefNote) -> str:
    return "Possibly related" if note.possible else _HEADINGS.get(note.kind, "Other notes")


def _change_entry(change: BriefChange) -> str:
    place = f"{change.path}:{change.line}" if change.change == "exception" else change.path
    name = f"{change.label} ({place})" if change.label else place
    return "\n  ".join(filter(None, [f"- [{change.change}] {name}", change.detail, change.summary]))


def _warning_line(warning: BriefWarning) -> str:
    return f"- [{warning.rule}] {warning.message} ({warning.note})"


def _entry(note: BriefNote) -> str:
    state = " [proposed]" if note.status == "proposed" else ""
    details = {"Acceptance": note.acceptance, "Contract": note.contract, "Reason": note.reason}
    lines = [f"- {note.label}{state} ({note.path})", note.summary]
    lines += [f"Rule: {rule}" for rule in note.rules]
    lines += [f"{name}: {text}" for name, text in details.items() if text]
    return "\n  ".join(filter(None, lines))
