"""Split a memory file that people or assistants wrote into entries."""

import hashlib
import itertools
import re
import textwrap
import unicodedata
from collections.abc import Container, Iterator
from typing import NamedTuple

from kmgen.notes.dialects.statements import section_meaning
from kmgen.notes.document import Document
from kmgen.notes.markdown import Heading, plain_text
from kmgen.notes.markup import escape
from kmgen.notes.passages import HEADING, ITEM, PARAGRAPH, Passage, PassageGroup, read_sections

_BULLET = r"(?:[-*+]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?"
_LABELLED = rf"{_BULLET}\*\*(?i:problem|symptom|(?:root )?cause|fix|solution|why|created)\b"


class MemoryEntry(NamedTuple):
    title: str
    body: str
    line: int
    last_line: int
    checksums: tuple[str, ...]
    """One for each passage, unaffected by rewrapping, reordering or moving."""


def new_entries(document: Document, pulled: Container[str]) -> Iterator[MemoryEntry]:
    """Yield the entries whose checksums are not in `pulled`, or only their new passages."""
    for topic, passages, is_titled in _groups(document):
        # Under a title, a line such as "Fix: restart it" may also appear in another entry.
        salt = topic if is_titled else ""
        new = [
            each
            for each in passages
            if each.kind == HEADING or not any(_checksum(s, each) in pulled for s in {topic, ""})
        ]
        while new and new[-1].kind == HEADING:
            new.pop()
        if new:
            checksums = tuple(_checksum(salt, each) for each in new if each.kind != HEADING)
            title = topic if is_titled else _title(new[0]) or topic
            body = _body(new) if is_titled else _with_heading(topic, new)
            yield MemoryEntry(
                title or "From memory", body, new[0].line, new[-1].last_line, checksums
            )


def _groups(document: Document) -> Iterator[tuple[str, list[Passage], bool]]:
    """Yield each entry's heading and passages, and whether that heading is its title."""
    sections = read_sections(document)
    root = document.front_matter.root
    if (name := root.get("name")) and (description := root.get("description")):
        # An assistant's topic file is a single memory.
        passages = [each for s in sections for each in (s.heading, *s.passages) if each]
        if description.text:
            passages.insert(0, Passage(PARAGRAPH, 0, description.text, 1))
        yield name.text, passages, True
        return
    for heading, passages in _merge_subsections(sections):
        topic = heading.words if heading else ""
        if heading and topic and _is_one_entry(heading, passages):
            yield topic, passages, True
        else:
            topic = topic if heading and heading.level > 1 else ""
            yield from ((topic, run, False) for run in _runs(passages))


def _merge_subsections(sections: list[PassageGroup]) -> list[PassageGroup]:
    """Merge a subsection such as "Problem" into the section above it."""
    joined: list[PassageGroup] = []
    for heading, passages in sections:
        above = joined[-1].heading if joined else None
        if heading and above and heading.level > above.level and _is_subsection(heading, above):
            joined[-1].passages.extend([heading, *passages])
        else:
            joined.append(PassageGroup(heading, list(passages)))
    return joined


def _is_subsection(heading: Passage, above: Passage) -> bool:
    is_known = section_meaning(Heading(heading.level, heading.words, "", 0, 0))
    is_usual = re.fullmatch(r"(?i)(root )?cause|fix|solution|prevention|why", heading.words)
    return above.level > 2 or (above.level == 2 and bool(is_known or is_usual))


def _is_one_entry(heading: Passage, passages: list[Passage]) -> bool:
    """Return whether a section is one entry. A plain list under a broad heading is many."""
    if heading.level != 2:
        return heading.level > 2
    return any(each.kind != ITEM or re.match(_LABELLED, each.source) for each in passages)


def _runs(passages: list[Passage]) -> list[list[Passage]]:
    """Group each item or paragraph with the code block or list that belongs to it."""
    runs: list[list[Passage]] = []
    for each in passages:
        listed = each.kind == ITEM and runs and runs[-1][0].introduces_next
        if runs and (listed or each.kind not in (ITEM, PARAGRAPH)):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _checksum(salt: str, passage: Passage) -> str:
    words = " ".join(_without_bullet(passage).split())
    text = unicodedata.normalize("NFC", f"{salt}\n{words}")
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _title(passage: Passage) -> str:
    if passage.kind not in (ITEM, PARAGRAPH):
        return ""
    source = _without_bullet(passage)
    lead = re.match(r"\*\*([^*\n]{12,})\*\*|\[([^\]\n]+)\]\(", source)
    words = plain_text(
        lead[1] or lead[2] if lead else re.split(rf"\n\s*(?:\n|{_BULLET})", source)[0]
    )
    sentence = re.match(r".{12,}?(?=(?<!\be\.g)(?<!\bi\.e)[.!?;] |[。！？]| [—–] )", words)
    return (sentence[0] if sentence else words).rstrip(".:：。 ")


def _without_bullet(passage: Passage) -> str:
    if passage.kind != ITEM:
        return passage.source
    first, _, rest = re.sub(f"^ *{_BULLET}", "", passage.source).partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".rstrip()


def _with_heading(topic: str, passages: list[Passage]) -> str:
    text = _without_bullet(passages[0]) if len(passages) == 1 else _body(passages)
    return f"## {escape(topic)}\n\n{text}" if topic else text


def _body(passages: list[Passage]) -> str:
    text = passages[0].source
    for before, each in itertools.pairwise(passages):
        text += ("\n" if before.kind == each.kind == ITEM else "\n\n") + each.source
    return text
