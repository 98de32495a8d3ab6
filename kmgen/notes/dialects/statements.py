"""Find metadata fields in a note. To support a new dialect, add a function to READERS."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.core.text import find_or_end
from kmgen.notes.dialects.badges import status_badges
from kmgen.notes.dialects.dates import find_date
from kmgen.notes.dialects.notices import notices
from kmgen.notes.dialects.vocabulary import FIRST_CJK, LABELS, SECTIONS, STATUS_WORDS, fold, uncamel
from kmgen.notes.document import Document
from kmgen.notes.markdown import Heading, Span
from kmgen.notes.note import RETIRED

# Where a statement was found, from most to least trusted.
FRONT_MATTER, TOP, SECTION, ELSEWHERE = range(4)

_LABELLED = re.compile(r"^([^\n:：|]{2,48}+)[:：]([*_]*)[ \t]*", re.MULTILINE)
_NEXT_FIELD = re.compile(r"(?:\s[|·•]\s|<br ?/?>|\s(?=\*\*))\s?([^\n:：|]{2,32})[:：]([*_]*)[ \t]*")
_LINE = re.compile(r"\S[^\n]*")
_IN_BRACKETS = r"[\[(【]([^\[\]()【】\n]{2,40})[\])】]"
_STEPS = ("proposed", "accepted", "approved", "rejected", "withdrawn")


class Statement(NamedTuple):
    field: str
    """A meaning from LABELS, or `changelog`, or `notice`."""
    value: str
    """The source text, including Markdown."""
    start: int
    trust: int

    @property
    def end(self) -> int:
        return self.start + len(self.value)


def read_statements(document: Document) -> list[Statement]:
    top = top_end(document)
    found = [statement for reader in READERS for statement in reader(document, top)]
    return sorted(found, key=lambda statement: (statement.trust, statement.start))


def section_meaning(heading: Heading) -> str | None:
    return _meaning(heading.text)


@functools.lru_cache(maxsize=1024)
def _meaning(heading: str) -> str | None:
    words = re.sub(r"^\d+( \d+)* ", "", fold(heading))
    meaning = LABELS.get(words) or SECTIONS.get(words)
    # A heading in two languages: `状态 (Status)`, `Estado / Status`.
    if not meaning and re.search("[(（/]", heading):
        first = fold(re.split("[(（/]", heading)[0])
        return LABELS.get(first) or SECTIONS.get(first)
    return meaning


def top_end(document: Document) -> int:
    """Return the offset where the metadata under the title ends."""
    for index, heading in enumerate(document.headings):
        meaning = section_meaning(heading)
        is_title = index == 0 and not meaning
        is_field = LABELS.get(fold(heading.text.partition(":")[0])) or meaning == "metadata"
        if not (is_title or is_field):
            return heading.start
    return len(document.text)


def _front_matter_keys(document: Document, top: int) -> Iterator[Statement]:
    tables = (document.front_matter.root.get(name) for name in ("extra", "metadata", "params"))
    for table in (document.front_matter.root, *tables):
        for key, node in table.value.items() if table and isinstance(table.value, dict) else ():
            field = LABELS.get(fold(uncamel(key)))
            for item in node.items if field else ():
                inner = item.get("created" if field == "date" else "name") or item
                if field and inner.text:
                    at = document.text.find(inner.text, max(inner.start, 0), max(inner.end, 0))
                    yield Statement(
                        field, inner.text, at if at >= 0 else node.key_start, FRONT_MATTER
                    )


def _labelled_lines(document: Document, top: int) -> Iterator[Statement]:
    """Read `Status: X`, with any bullet or emphasis, and several fields per line."""
    prose = document.prose
    for line in _LABELLED.finditer(prose):
        label: re.Match[str] | None = line
        # Far down, a label in backticks names a field of the software.
        if line.start() >= top and (fold(line[1]) not in LABELS or "`" in line[1]):
            continue
        line_end = find_or_end(prose, "\n", line.end())
        while label:
            following = _NEXT_FIELD.search(prose, label.end(), min(line_end, label.end() + 500))
            if following and following[0][1] == "*" and fold(following[1]) not in LABELS:
                following = None
            if field := LABELS.get(fold(label[1])):
                trust = TOP if line.start() < top else ELSEWHERE
                value = prose[label.end() : following.start() if following else line_end]
                if field in ("supersedes", "superseded_by") and value.strip() and not following:
                    value += _wrapped_lines(prose, value, line_end)
                if value.strip() or following:
                    yield Statement(field, value.rstrip(), label.end(), trust)
                else:
                    yield from _values_below(prose, field, line_end, trust)
            label = following


def _wrapped_lines(prose: str, value: str, start: int) -> str:
    """Return the following lines that go on with a list of records."""
    more = re.compile(r"(?:\n[ \t>]*(?:(?<=\s\s)[-*+] |(?:and|und|et|y) )?(?:\[|ADR).*){1,20}")
    found = more.match(prose, start)
    is_open = re.search(r"(?:[,、，;；]|\b(?:and|und|et|y))\s*$", value[-20:])
    return found[0] if found and (is_open or found[0][1] in " \t") else ""


def _values_below(prose: str, field: str, start: int, trust: int) -> Iterator[Statement]:
    """Read the line or list under a label that has no value on its own line."""
    for index, line in enumerate(_LINE.finditer(prose, start, start + 2000)):
        label = _LABELLED.match(line[0])
        is_item = line[0][:2] in ("- ", "* ", "+ ")
        if line[0][0] == "#" or (label and fold(label[1]) in LABELS) or (index and not is_item):
            return
        yield Statement(field, line[0].rstrip(), line.start(), trust)
        if not is_item:
            return


def _lines_without_colons(document: Document, top: int) -> Iterator[Statement]:
    """Read `**Status** Accepted`, `Date 2024-01-31`, a label above its value, or a bare date."""
    headings = {fold(heading.text) for heading in document.headings if heading.start < top}
    for line in _LINE.finditer(
        document.prose, 0, min(top, document.front_matter.body_start + 2000)
    ):
        if line[0][0] in "#|" or len(line[0]) > 80:
            continue
        label, _, value = line[0].lstrip("-*+> ").partition(" ")
        field, value = LABELS.get(fold(label)), value.strip()
        date = find_date(line[0])
        if not (field or date) or fold(line[0]) in headings:
            continue
        around = line[0][: date.start] + line[0][date.end :] if date else ""
        # In East Asian scripts, three characters can be a whole label.
        is_labelled = any(each in ":：" or FIRST_CJK <= each <= "\ud7ff" for each in around)
        if date and len(fold(around)) <= 3 and not is_labelled:
            yield Statement("created", line[0].rstrip(), line.start(), SECTION)
        elif field in ("status", "date", "created") and not re.search("[:：](?!\\d)", line[0]):
            start = line.start() + line[0].rfind(value)
            if not value:
                # A wrapped sentence may end with `state.` on a line of its own.
                if not re.fullmatch(r"[a-z]+\W*[.!?]\W*", label):
                    yield from _values_below(document.prose, field, line.end(), TOP)
            elif (
                fold(value.lstrip("-– ").split(" ")[0]) in STATUS_WORDS
                if field == "status"
                else date
            ):
                yield Statement(field, value, start, TOP)


def _table_rows(document: Document, top: int) -> Iterator[Statement]:
    """Read tables with a label and value per row, or with labels above one row of values."""
    if document.prose.find("|", 0, top) < 0:
        return
    for table in re.compile(r"(?:^[ \t>]*\|.*\n?)+", re.MULTILINE).finditer(document.prose, 0, top):
        rows = [
            list(re.compile(r"\|[ \t]*((?:\\\||[^|\n])*)").finditer(document.prose, *row.span()))
            for row in _LINE.finditer(document.prose, *table.span())
            if row[0].strip("|-:> ")
        ]
        heads = [fold(cell[1]) for cell in rows[0]] if rows else []
        if sum(head in LABELS and head not in STATUS_WORDS for head in heads) > 1:
            pairs = list(zip(rows[0], rows[-1], strict=False)) if len(rows) > 1 else []
        else:
            pairs = [(row[0], row[1]) for row in rows if len(row) > 1]
        for label, cell in pairs:
            if field := LABELS.get(fold(label[1])):
                yield Statement(field, cell[1].rstrip(), cell.start(1), TOP)


def _sections(document: Document, top: int) -> Iterator[Statement]:
    """Read each line under a heading such as `## Status`."""
    for heading, (start, end) in document.sections:
        field = section_meaning(heading)
        if field in SECTIONS.values() or not field or field == "accepted_on":
            continue
        # Deep in a record, `### Status` belongs to an option or a task.
        trust = SECTION if heading.level <= 2 or heading.start < top else ELSEWHERE
        lines = _LINE.finditer(document.prose, start, min(end, start + 3000))
        for index, line in enumerate(lines):
            label = _LABELLED.match(line[0])
            stated = LABELS.get(fold(label[1])) if label else None
            if label and stated == field:
                value = line[0][label.end() :].rstrip()
                yield Statement(field, value, line.start() + label.end(), trust)
            elif line[0][0] != "|" and stated in (None, "superseded_by", "accepted_on"):
                replaces = index and field == "status" and _names_a_predecessor(line[0])
                yield Statement(
                    "supersedes" if replaces else field, line[0].rstrip(), line.start(), trust
                )


def _names_a_predecessor(line: str) -> bool:
    """Whether a line like `Ersetzt ADR-2` uses a status word as the verb "supersedes"."""
    words = fold(line).split()
    is_verb = len(words) > 1 and LABELS.get(words[0]) == "supersedes"
    return is_verb and LABELS.get(" ".join(words[:2])) != "superseded_by"


def _changelog(document: Document, top: int) -> Iterator[Statement]:
    for heading, span in document.sections:
        if section_meaning(heading) == "changelog":
            for line in _LINE.finditer(document.prose, *span):
                yield Statement("changelog", line[0], line.start(), ELSEWHERE)


def _dated_steps(document: Document, top: int) -> Iterator[Statement]:
    """Read `Accepted: DATE` under the title or in a timeline as an entry of a changelog."""
    timelines = (span for heading, span in document.sections if fold(heading.text) == "timeline")
    for span in ((document.front_matter.body_start, top), *timelines):
        for label in _LABELLED.finditer(document.prose, *span):
            if fold(label[1]) in _STEPS and (line := _LINE.search(document.prose, label.start())):
                date = find_date(document.prose[label.end() : line.end()][:40])
                if date and not date.start:
                    yield Statement("changelog", line[0], line.start(), ELSEWHERE)


def _badges(document: Document, top: int) -> Iterator[Statement]:
    for (start, end), *_ in badge_places(document):
        yield Statement("status", document.prose[start:end], start, SECTION)


def badge_places(document: Document) -> list[list[Span]]:
    """Return, for each status badge, the spans in which it gives the status."""
    if not any(sign in document.prose for sign in ("![", "<img", "Badge", "badge")):
        return []
    top = top_end(document)
    labelled = [
        span
        for heading, span in document.sections
        if section_meaning(heading) == "status" and (heading.level <= 2 or heading.start < top)
    ]
    labelled += [
        (each.start, each.end)
        for reader in (_labelled_lines, _table_rows)
        for each in reader(document, top)
        if each.field == "status" and each.trust == TOP
    ]
    found = [each for span in labelled for each in status_badges(document, span, labelled=True)]
    found += status_badges(document, (0, top), labelled=False)
    return list({places[0]: places for places in found}.values())


def _title_status(document: Document, top: int) -> Iterator[Statement]:
    """Read a status in the title, such as `[superseded]`."""
    title = document.front_matter.root.get("title")
    spans = [(title.start, title.end)] if title else []
    spans += [(heading.start, heading.end) for heading in document.headings[:1]]
    for span in spans:
        for mark in re.compile(_IN_BRACKETS).finditer(document.text, *span):
            if STATUS_WORDS.get(fold(mark[1]).split(" by ")[0]) in RETIRED:
                yield Statement("status", mark[1], mark.start(1), SECTION)


def _notices(document: Document, top: int) -> Iterator[Statement]:
    for start, end in notices(document, top):
        yield Statement("notice", document.prose[start:end], start, SECTION)


READERS = (
    _front_matter_keys,
    _labelled_lines,
    _lines_without_colons,
    _table_rows,
    _sections,
    _changelog,
    _dated_steps,
    _badges,
    _title_status,
    _notices,
)
