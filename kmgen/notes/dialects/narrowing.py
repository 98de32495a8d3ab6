"""Find the sentence or field around each link, and apply what it says of the link's scope."""

import bisect
import re
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.notes.dialects import scopes
from kmgen.notes.dialects.claims import ANY_REFERENCE, VERBS, opening_verb
from kmgen.notes.dialects.dates import without_dates
from kmgen.notes.dialects.statements import (
    ELSEWHERE,
    FRONT_MATTER,
    Statement,
    section_meaning,
    top_end,
)
from kmgen.notes.dialects.targets import links_in_value
from kmgen.notes.dialects.vocabulary import GRAMMAR, LABELS, STATUS_WORDS, fold, uncamel
from kmgen.notes.document import Document
from kmgen.notes.markdown import Span
from kmgen.notes.note import AMENDED_BY, AMENDS, KEEPS, LEFT_OUT, SUPERSEDED_BY, SUPERSEDES, Link

Located = tuple[int, Link]
_Block = tuple[str, int, int, bool]
"""The label that introduces some text, its start and end, and whether it is in the header."""

_HEADER_LENGTH = 1500
_SENTENCE_LENGTH = 1200
_BLOCK_LENGTH = 5000
"""The rest of a longer paragraph is not read, which keeps the time linear."""
_BLOCK = re.compile(
    # A heading, a table row, or lines up to a blank one, a list item or a label.
    r"^[ \t>]*[#|].*|\S.*"
    r"(?:\n(?![ \t>]*(?:$|[-*+] |\d+\. |[#|]|[*_]*+[^\W\d][\w -]{0,24}[*_]*+[:：])).*)*",
    re.MULTILINE,
)
_SENTENCE = re.compile(r"(?:[^.!?。]|[.!?](?![\s*_]|$)|(?<=\d)\.(?= \d))+[.!?。]?")


class Sentence(NamedTuple):
    words: str
    """Folded, with a mark for each reference."""
    references: list[Span]
    start: int
    is_header: bool
    """Whether it is in the front matter, just under the title, or in the status section."""
    is_question: bool


def with_scopes(
    document: Document, path: str, statements: list[Statement], located: list[Located]
) -> list[Link]:
    """Return the links with their scopes and qualifiers. A denied claim becomes a plain link."""
    order = sorted(range(len(located)), key=lambda index: located[index][0])
    offsets = [located[index][0] for index in order]
    links = [_with_stated_scope(link) for _, link in located]
    fields = sorted((s.start, s.end) for s in statements if s.trust != ELSEWHERE and _is_claim(s))
    has_claims = any(link.relation == SUPERSEDES for link in links)
    names_a_successor = any(link.relation == SUPERSEDED_BY for link in links)
    is_hedged = False
    claimed: list[int] = []
    sentences = _sentences(
        document, path, statements, every=has_claims, has_successor=names_a_successor
    )
    for sentence in sentences:
        words = sentence.words
        if not (has_claims or names_a_successor or scopes.has_verb(words)):
            continue
        if not sentence.references:
            is_hedged = is_hedged or scopes.is_hedge(words)
            for index in claimed if scopes.keeps_the_rest(words) else ():
                links[index] = links[index]._replace(scope=links[index].scope or KEEPS)
        claimed = []
        pieces = words.split(scopes.REFERENCE)
        found = scopes.read_scopes(words, is_header=sentence.is_header)
        for number, ((start, end), scope) in enumerate(
            zip(sentence.references, found, strict=True)
        ):
            within = order[bisect.bisect_left(offsets, start) : bisect.bisect_left(offsets, end)]
            if not within and sentence.is_header and scope in (AMENDS, AMENDED_BY):
                named = links_in_value(
                    document, path, document.text[start:end], start, scope, definite=False
                )
                links += [
                    link._replace(scope=scope, definite=False, at_format_1=LEFT_OUT)
                    for link in named
                ]
            for index in within:
                links[index] = links[index]._replace(scope=scope or links[index].scope)
                if links[index].relation in (SUPERSEDES, SUPERSEDED_BY):
                    is_field = _is_within(fields, start) or _is_label(document, sentence)
                    links[index] = _claim(links[index], sentence, pieces, number, is_field=is_field)
                claimed += [index] * (links[index].relation == SUPERSEDES)
    return [
        link._replace(qualifier=None) if is_hedged and link.relation == SUPERSEDES else link
        for link in links
    ]


def _with_stated_scope(link: Link) -> Link:
    if link.relation in ("", "related", SUPERSEDES, SUPERSEDED_BY):
        return link
    return link._replace(scope=scopes.label_scope(link.relation))


def _is_claim(statement: Statement) -> bool:
    return statement.field in ("status", "notice", "supersedes", "superseded_by")


def _is_within(spans: list[Span], at: int) -> bool:
    index = bisect.bisect_right(spans, (at + 1, 0))
    return any(start <= at < end for start, end in spans[max(index - 3, 0) : index])


def _is_label(document: Document, sentence: Sentence) -> bool:
    """Whether a sentence is a line like `Supersedes ADR-7`, which starts with its verb."""
    line = document.text[document.text.rfind("\n", 0, sentence.start) + 1 : sentence.start]
    verb = opening_verb(sentence.words.partition(scopes.REFERENCE)[0])
    has_subject = GRAMMAR.get(sentence.words.partition(" ")[0]) in ("subject", "filler")
    if fold(line) or has_subject or not verb.relation:
        return False
    section = bisect.bisect_right(document.headings, sentence.start, key=lambda each: each.start)
    return sentence.is_header or (
        section > 0 and fold(document.headings[section - 1].text) == "links"
    )


def _claim(
    link: Link, sentence: Sentence, pieces: list[str], number: int, *, is_field: bool
) -> Link:
    """Return a link that says "supersedes" or "superseded by", as its sentence qualifies it."""
    before, after = pieces[number], scopes.REFERENCE.join(pieces[number + 1 :])
    if sentence.is_question or scopes.is_denied(before, after):
        return link._replace(relation="", scope="")
    if link.relation == SUPERSEDES:
        return link._replace(qualifier=_qualifier(sentence.words) if is_field else None)
    link = link._replace(scope=AMENDED_BY) if link.scope == AMENDS else link
    is_own_word = (is_field or sentence.is_header) and not scopes.is_deferred(pieces[number + 1])
    return link._replace(qualifier="" if is_own_word else None)


def _qualifier(words: str) -> str:
    known = {word for phrase in (*VERBS, "ab", "status") for word in phrase.split()}
    return " ".join(
        word
        for word in re.sub("[ǂǁ]", " ", words).split()
        if not (word in known or word in GRAMMAR or word in LABELS or word.isdigit())
        and STATUS_WORDS.get(word) != "accepted"
    )


def _sentences(
    document: Document, path: str, statements: list[Statement], *, every: bool, has_successor: bool
) -> Iterator[Sentence]:
    """Yield the sentences that name a record or, with `every`, all of them."""
    own = re.match(r"\D{0,12}(\d{1,6})(?!\d|-\d\d-)", path.rpartition("/")[2])
    blocks = list(_field_blocks(document))
    if every or has_successor or scopes.may_have_verb(document.prose):
        blocks += _body_blocks(document, statements)
    for label, start, end, is_header in blocks:
        text = (document.prose if start >= document.front_matter.body_start else document.text)[
            start:end
        ]
        # Without a verb or a claim, a sentence says nothing of a link's scope.
        if not (every or label or (is_header and has_successor) or scopes.may_have_verb(text)):
            continue
        references = list(ANY_REFERENCE.finditer(without_dates(text) if is_header else text))
        if not (every or references):
            continue
        masked = ANY_REFERENCE.sub(lambda found: "x" * len(found[0]), text)
        starts = [each.start() for each in references]
        for found in _SENTENCE.finditer(masked):
            first, last = (bisect.bisect_left(starts, at) for at in found.span())
            if len(masked[slice(*found.span())].replace("x", "")) > _SENTENCE_LENGTH:
                continue
            if not (first < last or every) or last - first > 50:
                continue
            parts, spans, at = [label if not found.start() else ""], [], found.start()
            for each in references[first:last]:
                name = text[slice(*each.span())]
                number = re.match(r"[\[*`]*(?:ADR\W?)?(\d+)", name)
                is_self = own and number and int(number[1]) == int(own[1]) and "/" not in name
                parts += [_inert(text[at : each.start()]), " this " if is_self else _mark(name)]
                spans += [] if is_self else [(start + each.start(), start + each.end())]
                at = each.end()
            body = "".join([*parts[1:], _inert(text[at : found.end()])]).lstrip("-*+ \t")
            words = scopes.words_of(parts[0] + body)
            yield Sentence(words, spans, start + found.start(), is_header, found[0].endswith("?"))


def _inert(text: str) -> str:
    return text.replace(scopes.REFERENCE, " ")


def _mark(reference: str) -> str:
    """Return the mark for a reference, keeping a part that its text names: `[ADR-7 §2](…)`."""
    text = scopes.words_of(_inert(reference.partition("](")[0]))
    return scopes.REFERENCE + (" section 1 " if scopes.has_numbered_part(text) else "")


def _field_blocks(document: Document) -> Iterator[_Block]:
    """Yield each value of the front matter's status and relations."""
    for key, node in document.front_matter.fields.items():
        name = fold(uncamel(key))
        for item in node.items if name in VERBS or LABELS.get(name) == "status" else ():
            if item.start >= 0:
                comment = re.compile(r"[\]\"' \t]*#.*").match(document.text, item.end)
                yield f"{_inert(name)} ", item.start, comment.end() if comment else item.end, True


def _body_blocks(document: Document, statements: list[Statement]) -> Iterator[_Block]:
    """Yield each paragraph, list item and table row."""
    top = min(top_end(document), document.front_matter.body_start + _HEADER_LENGTH)
    sections = [
        span for h, span in document.sections if section_meaning(h) == "status" and h.level < 3
    ]
    stated = [(s.start, s.end) for s in statements if s.trust not in (FRONT_MATTER, ELSEWHERE)]
    stated.sort()
    label = ""
    for block in _BLOCK.finditer(document.prose):
        text = block[0].strip()
        is_item = text[:2] in ("- ", "* ", "+ ")
        is_header = block.start() < top or _is_within(sections, block.start())
        is_header = is_header or _is_within(stated, block.end() - 1)
        if is_header or text[:1] != "|":
            yield label, block.start(), min(block.end(), block.start() + _BLOCK_LENGTH), is_header
        is_label = len(text) < 50 and (text[:1] == "#" or text.rstrip("*_")[-1:] in (":", "："))
        if is_label:
            words = scopes.words_of(_inert(text))
            label = f"{words} " if scopes.has_verb(words) and len(words.split()) <= 4 else ""
            label = "" if ANY_REFERENCE.search(text) else label
        elif not is_item:
            label = ""
