"""Formats findings and the brief as lines of Markdown."""

from collections.abc import Sequence

from kmgen.brief.model import Brief, BriefNote
from kmgen.checks.report import tally
from kmgen.core.finding import ERROR, Finding
from kmgen.core.terminal import pluralize
from kmgen.github.markdown import Writer


def of_findings(findings: Sequence[Finding], writer: Writer, *, only_new: bool) -> list[str]:
    lines = [f"### kmgen: {tally(findings)}{' in this change' if only_new else ''}", ""]
    for each in sorted(findings, key=lambda each: each.severity != ERROR):
        location = writer.link(f"{each.path}:{each.line}", each.path, each.line)
        lines.append(f"- **{each.severity}** `{each.rule}` {location}: {writer.text(each.message)}")
    return lines


def of_brief(brief: Brief, writer: Writer) -> list[str]:
    """Format the brief. Return no lines if no note applies."""
    if not (brief.notes or brief.warnings):
        return []
    lines = ["### Notes that apply to this change", ""]
    for each in brief.warnings:
        source = writer.link(each.note, each.note)
        lines.append(f"- **Warning** `{each.rule}`: {writer.text(each.message)} ({source})")
    for note in brief.notes:
        lines += _entry(note, writer)
    if left_out := sum(brief.left_out.values()):
        command = "`kmgen brief --since BASE --budget TOKENS`"
        lines += ["", f"Omitted: {pluralize(left_out, 'note')}. To see more, run {command}."]
    return lines


def _entry(note: BriefNote, writer: Writer) -> list[str]:
    kind = {"adr": "decision"}.get(note.kind, note.kind)
    state = f"proposed {kind}" if note.status == "proposed" else kind
    title = writer.link(note.label, note.path)
    details = {"In short": note.summary, "Acceptance": note.acceptance, "Contract": note.contract}
    return [
        f"- **{title}** ({state}): {writer.text(note.reason)}",
        *(f"  - {name}: {writer.text(text)}" for name, text in details.items() if text),
    ]
