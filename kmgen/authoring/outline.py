"""Derive a template from an existing record, for a folder that has none."""

import re

from kmgen.authoring.statuses import word_span, wording_of
from kmgen.notes.dialects.dating import DATE_FIELDS
from kmgen.notes.dialects.statements import (
    ELSEWHERE,
    FRONT_MATTER,
    SECTION,
    Statement,
    read_statements,
    section_meaning,
)
from kmgen.notes.dialects.status import read_statuses
from kmgen.notes.dialects.vocabulary import LABELS, fold
from kmgen.notes.dialects.wording import match_case, wording_for
from kmgen.notes.document import Document


def outline(example: Document) -> str:
    """Return a template with the example's status, date and main sections, but not its content."""
    statements = read_statements(example)
    statuses = [s for s in read_statuses(example, statements) if s.statement.field == "status"]
    status = statuses[0].statement if statuses else None
    dates = (s for s in statements if s.field in DATE_FIELDS[1:] and s.trust != ELSEWHERE)
    date = min(dates, key=lambda each: each.field != "date", default=None)
    proposed = wording_of(example, statuses).proposed
    values = {date: "DATE"} if date else {}
    if status:
        values[status] = match_case(status.value[slice(*word_span(status.value))], proposed)
    labels = [_label(example, each) for each in values]
    sections = {section_meaning(h): h.text for h in reversed(example.headings) if h.level == 2}
    usual = ("context", "decision", "consequences")
    wording = wording_for(" ".join(sections.get(name, "") for name in usual), *labels, proposed)
    in_front_matter = {each: value for each, value in values.items() if each.trust == FRONT_MATTER}
    fields = [
        _field(example, each, values[each], getattr(wording, "date" if each == date else "status"))
        for each in sorted(values.keys() - in_front_matter.keys(), key=lambda each: each.start)
    ]
    blocks = [
        *_front_matter(example, in_front_matter),
        "# Title",
        *([] if date else [f"{wording.date}: DATE"]),
        *fields,
        *(f"## {sections.get(name) or getattr(wording, name)}" for name in usual),
    ]
    text = re.sub(r"(?m)^([-*|] .*\n)\n(?=[-*|] )", r"\1", "\n\n".join(blocks) + "\n")
    return re.sub(r"(?m)^\| ", lambda row: _table_head(example) + row[0], text, count=1)


def _front_matter(example: Document, values: dict[Statement, str]) -> list[str]:
    is_toml = example.front_matter.syntax == "toml"
    lines = ['title = "Title"' if is_toml else "title: Title"]
    lines = lines if example.front_matter.root.get("title") else []
    for statement, value in sorted(values.items(), key=lambda pair: pair[0].start):
        key = _label(example, statement).rstrip("\"'[ =:")
        key = key if fold(key) in LABELS else statement.field
        quoted = value if value == "DATE" else f'"{value}"'
        lines.append(f"{key} = {quoted}" if is_toml else f"{key}: {value}")
    fence = "+++" if is_toml else "---"
    return ["\n".join([fence, *lines, fence])] if lines else []


def _label(example: Document, statement: Statement) -> str:
    """Return the text before a value on its line, starting after any earlier field."""
    lead = example.text[example.text.rfind("\n", 0, statement.start) + 1 : statement.start]
    lead = lead.lstrip("> \t")
    return lead if lead[:1] == "|" else re.split(r"\s[|·•]\s|<br ?/?>|(?<=\w) (?=\*\*)", lead)[-1]


def _field(example: Document, statement: Statement, value: str, usual_label: str) -> str:
    label = _label(example, statement)
    is_named = fold(label) in LABELS
    if is_named and label[0] == "|":
        return f"| {label.strip('| ')} | {value} |"
    if is_named:
        return label + value + "**" * (label.count("**") % 2)
    above = [h for h in example.headings if h.end <= statement.start][-1:]
    if statement.trust == SECTION and above and section_meaning(above[0]) == statement.field:
        return f"## {above[0].text}\n\n{value}"
    return f"{usual_label}: {value}"


def _table_head(example: Document) -> str:
    head = re.search(r"(?m)^\|([^|\n]*)\|([^|\n]*)\|\n\|[-:| ]+$", example.prose)
    if head and fold(head[1]) not in LABELS and not re.search(r"\d", head[2]):
        return f"|{head[1]}|{head[2]}|\n|---|---|\n"
    return "| | |\n|---|---|\n"
