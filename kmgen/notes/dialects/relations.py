"""Read a note's links and their relations from front matter, labelled fields and sentences."""

import bisect
import re
from collections.abc import Iterator

from kmgen.notes.dialects.claims import RELATIONS, VERBS, closing_verb, opening_verb, read_claims
from kmgen.notes.dialects.narrowing import with_scopes
from kmgen.notes.dialects.scopes import label_scope
from kmgen.notes.dialects.statements import ELSEWHERE, FRONT_MATTER, Statement
from kmgen.notes.dialects.targets import links_in_value
from kmgen.notes.dialects.vocabulary import (
    EMPTY_VALUES,
    GRAMMAR,
    PARTIAL_WORDS,
    find_word,
    fold,
    uncamel,
)
from kmgen.notes.document import Document
from kmgen.notes.front_matter import FieldNode, key_name
from kmgen.notes.links.finder import body_links
from kmgen.notes.note import (
    AMENDED_BY,
    AMENDS,
    IMAGE,
    LEFT_OUT,
    RELATED,
    SUPERSEDED_BY,
    SUPERSEDES,
    UNTYPED,
    WIKI,
    Link,
)
from kmgen.notes.references import MENTION

# Keys whose values must be notes, and keys whose values may be anything.
_NOTE_KEYS = {"relatedadrs": RELATED, "relatedlessons": RELATED}
_FREE_FORM_KEYS = {
    **dict.fromkeys(("related", "relatedto", "relatesto", "relateddocs", "seealso"), RELATED),
    "amends": AMENDS,
    "amendedby": AMENDED_BY,
    "dependson": "depends-on",
}
_NOT_LINKS = (
    "title",
    "forbid",
    "enforce",
    "governs",
    "touchbudget",
    "git",
    "source",
    "deciders",
    "authors",
)


def read_links(
    document: Document, path: str, statements: list[Statement], *, is_retired: bool
) -> tuple[Link, ...]:
    """Return a note's links. `is_retired` tells whether its status statement retires it."""
    used = body_links(document, path)
    offsets = [at for at, _ in used]
    links = [link for _, link in used]
    for index, (at, link) in enumerate(used):
        if link.form != IMAGE and link.target:
            links[index] = link._replace(
                relation=_relation_from_sentence(document, used, links, index, at)
            )
    for statement in statements:
        for relation, start, value in _stated_targets(document, statement):
            first, last = (bisect.bisect_left(offsets, at) for at in (start, start + len(value)))
            for index in range(first, last):
                if index == first or not _is_aside(document.prose[start : offsets[index]]):
                    links[index] = links[index]._replace(relation=relation)
            if first == last:
                named = links_in_value(document, path, value, start, relation, definite=False)
                links += named if statement.trust == ELSEWHERE else map(_as_field, named)
    located = [
        *((link.start, link) for link in _front_matter_links(document, path)),
        *zip(offsets, links, strict=False),
        *((link.start, link) for link in links[len(offsets) :]),
    ]
    scoped = with_scopes(document, path, statements, located)
    return tuple(dict.fromkeys(_settled(link, is_retired=is_retired) for link in scoped))


def _settled(link: Link, *, is_retired: bool) -> Link:
    """Keep "superseded by" only where the record says it of its whole self."""
    if link.relation != SUPERSEDED_BY or is_retired:
        return link
    if link.scope == AMENDED_BY:
        return link._replace(relation=AMENDED_BY, at_format_1=UNTYPED)
    return link._replace(relation="") if link.qualifier is None else link


def _is_aside(before: str) -> bool:
    """Whether a field's later link is in a remark: `ADR-3 (see ADR-4)`, `ADR-3; extends ADR-4`."""
    text = re.sub(MENTION, "\0", re.sub(r"\[[^\]]*\]+(\([^)]*\))?", "\0", before[-600:]))
    text = re.sub(r"[(（][^()（）]*[)）]", " ", text)
    clause = re.split(r"[;；。]|\.\s", text)
    return bool(re.search("[(（]", text) or (clause[1:] and fold(clause[-1].partition("\0")[0])))


def _stated_targets(document: Document, statement: Statement) -> Iterator[tuple[str, int, str]]:
    """Yield each relation in a statement, with the offset and text of its target."""
    field, value, start, trust = statement
    if field in RELATIONS and trust != FRONT_MATTER:
        # `None (builds on ADR-3)` and `— (see ADR-3)` name nothing that is replaced.
        opening = re.split(r"[(（;；,，.。—–]| - ", value, maxsplit=1)[0]
        is_dash = re.match(r"[\s*_]*[-—–]+\s*[(（]", value)
        if not (is_dash or fold(opening) in EMPTY_VALUES):
            yield RELATIONS[field], start, value
    elif field in ("status", "notice"):
        if trust != FRONT_MATTER and GRAMMAR.get(fold(value[-20:]).rpartition(" ")[2]) == "by":
            below = document.prose[statement.end : statement.end + 400]
            wrapped = re.match(r" *\n[\s>*-]*(?:\[|ADR).*", below)
            value += wrapped[0] if wrapped else ""
        for claim in read_claims(value, is_status=field == "status"):
            yield from ((claim.relation, start + a, value[a:b]) for a, b in claim.targets)


def _outside_links(text: str) -> str:
    return re.sub(r"\[[^\]]*\]+(\([^)]*\))?", " ", text)


def _relation_from_sentence(
    document: Document, used: list[tuple[int, Link]], links: list[Link], index: int, at: int
) -> str:
    """Return the relation of a link in a sentence like `Supersedes [x] and [y]`."""
    prose = document.prose
    window = prose[max(at - 160, 0) : at]
    lead = re.split(r"\n\s*\n|\n\s*(?:[-*+>#]|\d+\.)|[.!|]\s", window)[-1]
    # A cell is about its row's first cell, not about this record.
    row = window.rpartition("\n")[2]
    if "|" in row and fold(_outside_links(row).rpartition("|")[0]):
        return ""
    relation = ""
    if index and links[index - 1].relation and at - used[index - 1][0] < 300:
        between = re.sub(MENTION, "", _outside_links(prose[used[index - 1][0] : at]))
        relation = (
            links[index - 1].relation if GRAMMAR.get(fold(between) or "and") == "joiner" else ""
        )
        relation = (
            relation if between.count("\n") < 2 and not re.search(r"\n\s*[-*+]", between) else ""
        )
    for candidate in (lead, lead.rpartition("\n")[2]):
        verb = opening_verb(candidate)
        relation = relation or ("" if verb.rest else verb.relation)
    if not relation and not fold(lead):
        after = _outside_links(prose[at : at + 400].partition("\n")[0]).strip()
        relation = closing_verb(after).relation if after[:1] > "\u2e7f" else ""
    if not relation:
        return ""
    rest = re.split(r"\n\s*\n|\n\s*[-*+]|\.\s", _outside_links(prose[at : at + 400]))[0]
    partial = find_word(fold(rest), PARTIAL_WORDS) or re.match(rf"(?:{MENTION}|\s)['’]s", rest)
    return "" if partial else relation


def _front_matter_links(document: Document, path: str) -> Iterator[Link]:
    for key, node in document.front_matter.fields.items():
        name = key_name(key)
        relation = VERBS.get(fold(uncamel(key))) or _NOTE_KEYS.get(name)
        if relation:
            yield from map(_as_field, _from_node(document, path, node, relation, definite=True))
        elif relation := _FREE_FORM_KEYS.get(name):
            yield from _from_node(document, path, node, relation, definite=False)
        elif relation := label_scope(uncamel(key)):
            for link in _from_node(document, path, node, relation, definite=False):
                yield link._replace(at_format_1=UNTYPED if link.form == WIKI else LEFT_OUT)
        elif name in ("relations", "links"):
            for item in node.items:
                kind, target = item.get("type", "kind", "rel"), item.get("target", "to")
                relation = "-".join(fold(kind.text).split()) if kind else ""
                relation = VERBS.get(relation.replace("-", " "), relation or RELATED)
                if target or item.text:
                    named = _from_node(
                        document, path, target or item, relation, definite=name == "relations"
                    )
                    yield from map(_as_field, named)
        elif name not in _NOT_LINKS:
            for item in node.items:
                if item.text.startswith("[["):
                    yield from _from_node(document, path, item, RELATED, definite=False)


def _as_field(link: Link) -> Link:
    return link._replace(qualifier="") if link.relation in (SUPERSEDES, SUPERSEDED_BY) else link


def _from_node(
    document: Document, path: str, node: FieldNode, relation: str, *, definite: bool
) -> Iterator[Link]:
    if isinstance(node.value, dict):
        for key in ("adrs", "lessons", "kg_entries"):
            if inner := node.get(key):
                yield from _from_node(document, path, inner, relation, definite=key != "kg_entries")
    elif isinstance(node.value, list):
        source = document.text[max(node.start, 0) : max(node.end, 0)]
        # Without quotes, YAML parses `[[Note]]` as a nested list.
        if re.fullmatch(r"\[\[[^\[\]]+\]\]", source):
            yield from links_in_value(
                document, path, source, node.start, relation, definite=definite
            )
        else:
            for item in node.value:
                yield from _from_node(document, path, item, relation, definite=definite)
    elif node.text:
        at = document.text.find(node.text, max(node.start, 0), max(node.end, 0))
        for link in links_in_value(
            document, path, node.text, max(at, node.start, 0), relation, definite=definite
        ):
            yield link if at >= 0 else link._replace(start=-1, end=-1)
