"""A brief, its text and JSON forms, and how it is trimmed to its token budget."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from kmgen.core.terminal import pluralize
from kmgen.core.text import count_tokens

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


class BriefWarning(NamedTuple):
    rule: str
    paths: tuple[str, ...]
    note: str
    message: str


class Brief(NamedTuple):
    notes: tuple[BriefNote, ...]
    """Best first."""
    warnings: tuple[BriefWarning, ...]
    left_out: dict[str, int]
    """How many notes of each kind did not fit the budget."""
    unknown: tuple[str, ...]
    """What could not be checked, and why."""
    budget: int


def as_json(brief: Brief) -> dict[str, Any]:
    return {
        "notes": [_note_as_json(note) for note in brief.notes],
        "side_effect_warning": bool(brief.warnings),
        "warnings": [{**each._asdict(), "paths": list(each.paths)} for each in brief.warnings],
        "left_out": brief.left_out,
        "unknown": list(brief.unknown),
    }


def _note_as_json(note: BriefNote) -> dict[str, Any]:
    always = ("path", "title", "kind", "status", "reason")
    fields = note._asdict().items()
    return {key: value for key, value in fields if key in always or (value and key != "label")}


def as_text(brief: Brief) -> str:
    """Return plain text that is also valid Markdown. An empty brief gives an empty string."""
    warnings = _fitting_warnings(brief)
    sections = {"Warnings": list(map(_warning_line, warnings))}
    for note in brief.notes:
        sections.setdefault(_heading(note), []).append(_entry(note))
    parts = ["\n".join([f"{heading}:", *lines]) for heading, lines in sections.items() if lines]
    left_out = {"warning": len(brief.warnings) - len(warnings), **brief.left_out}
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
    return brief.budget - _FOOTER_TOKENS - sum(map(_tokens, brief.unknown))


def _fitting_warnings(brief: Brief) -> Sequence[BriefWarning]:
    room = _available_tokens(brief)
    for index, warning in enumerate(brief.warnings):
        room -= _tokens(_warning_line(warning))
        if room < 0:
            return brief.warnings[:index]
    return brief.warnings


def _tokens(line: str) -> int:
    return count_tokens(f"{line}\n")


def _heading(note: BriefNote) -> str:
    return "Possibly related" if note.possible else _HEADINGS.get(note.kind, "Other notes")


def _warning_line(warning: BriefWarning) -> str:
    return f"- [{warning.rule}] {warning.message} ({warning.note})"


def _entry(note: BriefNote) -> str:
    state = " [proposed]" if note.status == "proposed" else ""
    details = {"Acceptance": note.acceptance, "Contract": note.contract, "Reason": note.reason}
    lines = [f"- {note.label}{state} ({note.path})", note.summary]
    lines += [f"Rule: {rule}" for rule in note.rules]
    lines += [f"{name}: {text}" for name, text in details.items() if text]
    return "\n  ".join(filter(None, lines))
