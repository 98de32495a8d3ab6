"""Formats findings and the brief as Markdown, with user text escaped so that it notifies no one."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from kmgen.brief.render import Brief, BriefChange, BriefNote
from kmgen.checks.report import tally
from kmgen.core.finding import ERROR, Finding
from kmgen.core.terminal import plain, pluralize
from kmgen.core.text import truncate
from kmgen.notes import markup
from kmgen.sensitive.scanner import Patterns, mask

_SHOWN_NOTES, _SHOWN_EDITS, _TITLE_LENGTH = 5, 3, 120
_MARKS = {"weakened": "**Weakened:** ", "exception": "**Exception:** "}
_WORD_JOINER = "\u2060"
# GitHub finds mentions and issue numbers after rendering, so a backslash would not stop them.
_MENTION_OR_ISSUE = re.compile(r"@|#(?=\d)|\bGH-(?=\d)|/(?:issues|pull)/(?=\d)", re.IGNORECASE)


class Writer(NamedTuple):
    files_url: str
    """The URL of the repository's root, at the commit that was checked."""
    patterns: Patterns
    sources: Mapping[str, str] = {}
    """The like URL for each source. It is empty if the source is on no known host."""

    def text(self, text: str) -> str:
        """Mask and escape text for use within a line."""
        whole = mask(text, self.patterns, secrets_only=True).encode("utf-8", "replace").decode()
        line = markup.escape(plain(" ".join(whole.split())))
        return _MENTION_OR_ISSUE.sub(rf"\g<0>{_WORD_JOINER}", line)

    def shortened(self, title: str) -> str:
        """Cut a long title. It is masked first, as half of a secret would not be recognised."""
        return truncate(mask(title, self.patterns, secrets_only=True), _TITLE_LENGTH)

    def link(self, label: str, path: str, line: int = 0) -> str:
        anchor = f"?plain=1#L{line}" if line else ""
        name, colon, inner = path.partition(":")
        root = self.files_url
        if colon and name in self.sources:
            root, path = self.sources[name], inner.lstrip("/")
            label = label if label.startswith(f"{name}:") else f"{name}: {label}"
        if not root:
            return self.text(label)
        return f"[{self.text(label)}]({root}/{markup.address(path)}{anchor})"


def fit(lines: list[str], limit: int, notice: str) -> str:
    """Join the whole lines that fit in `limit` bytes, and add `notice` if any are left out."""
    room = limit - len(notice.encode()) - 2
    for index, line in enumerate(lines):
        room -= len(line.encode()) + 1
        if room < 0:
            return "\n".join([*lines[:index], "", notice])
    return "\n".join(lines)


def of_findings(findings: Sequence[Finding], writer: Writer, *, only_new: bool) -> list[str]:
    lines = [f"### kmgen: {tally(findings)}{' in this change' if only_new else ''}", ""]
    for each in sorted(findings, key=lambda each: each.severity != ERROR):
        location = writer.link(f"{each.path}:{each.line}", each.path, each.line)
        lines.append(f"- **{each.severity}** `{each.rule}` {location}: {writer.text(each.message)}")
    return lines


def of_brief(brief: Brief, writer: Writer) -> list[str]:
    """Format the brief. Return no lines if no note changes or applies."""
    changes, notes = _changes(brief.changes, writer), _notes(brief, writer)
    return [*changes, *([""] if changes and notes else []), *notes]


def _changes(changes: Sequence[BriefChange], writer: Writer) -> list[str]:
    if not changes:
        return []
    major = [line for each in changes if not each.is_minor for line in _change(each, writer)]
    minor = [_change(each, writer) for each in changes if each.is_minor]
    heading = "### What this change decides" if major else "### Notes that this change edits"
    return [heading, "", *major, *_folded(minor, _SHOWN_EDITS, "more edit")]


def _change(change: BriefChange, writer: Writer) -> list[str]:
    place = change.path + (f":{change.line}" if change.line > 1 else "")
    label = writer.shortened(change.label) or place
    name = writer.text(label) if change.is_gone else writer.link(label, change.path, change.line)
    mark = _MARKS.get(change.change, "")
    summary = [f"  - {writer.text(change.summary)}"] if change.summary else []
    return [f"- {mark}{name}: {writer.text(change.detail)}", *summary]


def _notes(brief: Brief, writer: Writer) -> list[str]:
    # A note that this change adds has been summed up already.
    added = {each.path for each in brief.changes if each.change == "added"}
    entries = [_entry(note, writer) for note in brief.notes if note.path not in added]
    if not (entries or brief.warnings):
        return []
    lines = ["### Notes that apply to this change", ""]
    for each in brief.warnings:
        source = writer.link(each.note, each.note)
        lines.append(f"- **Warning** `{each.rule}`: {writer.text(each.message)} ({source})")
    lines += _folded(entries, _SHOWN_NOTES, "more note")
    if left_out := sum(brief.left_out.values()):
        command = "`kmgen brief --since BASE --budget TOKENS`"
        lines += ["", f"Omitted: {pluralize(left_out, 'note')}. To see more, run {command}."]
    return lines


def _entry(note: BriefNote, writer: Writer) -> list[str]:
    title = writer.link(writer.shortened(note.label), note.path)
    kind = "" if note.kind == "adr" else f"{note.kind}; "
    details = {"": note.summary, "Acceptance: ": note.acceptance, "Contract: ": note.contract}
    return [
        f"- {title} ({kind}{writer.text(note.short_reason)})",
        *(f"  - {name}{writer.text(text)}" for name, text in details.items() if text),
    ]


def _folded(entries: list[list[str]], shown: int, noun: str) -> list[str]:
    """Return the lines of the first entries, and the rest in a section that opens on a click."""
    if len(entries) <= shown + 1:
        return list(chain(*entries))
    opening = f"<details><summary>{pluralize(len(entries) - shown, noun)}</summary>"
    return [*chain(*entries[:shown]), "", opening, "", *chain(*entries[shown:]), "", "</details>"]
