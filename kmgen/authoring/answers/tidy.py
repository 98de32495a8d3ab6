"""Turn a model's answer, or a person's Markdown, into the body and fields of a new note."""

import functools
import re
from collections.abc import Callable

from kmgen.authoring.answers import invented
from kmgen.authoring.answers.chatter import left_out, unwrap
from kmgen.authoring.compose import Draft
from kmgen.authoring.placement import FOLDERS
from kmgen.core.config import STATUSES
from kmgen.notes import titles
from kmgen.notes.dialects.statements import ELSEWHERE, read_statements
from kmgen.notes.dialects.status import choose_status, classify, read_statuses
from kmgen.notes.dialects.vocabulary import fold
from kmgen.notes.document import Document
from kmgen.notes.front_matter import FieldNode, key_name
from kmgen.notes.markdown import plain_text
from kmgen.sensitive.scanner import mask
from kmgen.workspace.workspace import Workspace

_LABELLED = re.compile(
    r"(?m)^(?:[-*] +|#+ +)?[*_\[]*(\w[\w -]{1,24})[*_]*:[*_]* *(\S.{0,100})(?:\n|\Z)"
)


def tidy_answer(
    draft: Draft, workspace: Workspace, tell: Callable[[str], None], *, piped: bool = True
) -> Draft:
    """Clean up a draft's body, and move its front matter into the draft's fields.

    Everything that is dropped is passed to `tell`, in case a person wrote it. The date and author
    in piped front matter are assumed to be invented. Those in a file are kept, unless there is
    other evidence that a model wrote it.
    """
    answer = draft.body or ""
    text, from_model = unwrap(answer, draft.title)
    document = Document(f"{text}\n")
    fields = {key: _as_text(node) for key, node in document.front_matter.fields.items()}
    opening = _opening_labels(document)
    from_model = from_model or any(
        invented.is_made_up(value) and invented.is_stamp_field(label, value, from_model=True)
        for label, value in [*fields.items(), *(line.groups() for line in opening)]
    )
    has_front_matter = from_model or (
        piped and any(_starts_front_matter(workspace, line) for line in opening)
    )
    stated = [
        x for x in opening if has_front_matter and fold(x[1]) in ("title", "tags", "category")
    ]
    labelled = opening if has_front_matter else []
    if from_model:
        labelled = list(_LABELLED.finditer(document.prose))
    stamps = [x for x in labelled if invented.is_stamp(x[1], x[2], from_model=from_model)]
    dropped = [*left_out(answer, text), *(line[0] for line in stamps)]
    for key, node in [*document.front_matter.fields.items(), *map(_as_field, stated)]:
        value = _as_text(node)
        is_stamp = invented.is_stamp_field(key, value, from_model=from_model)
        if (
            (is_stamp and (piped or from_model))
            or invented.is_address(key, value)
            or _is_set_by_kmgen(workspace, draft, key, node)
        ):
            dropped.append(f"{key}: {value}")
        else:
            draft = _with_field(draft, key, node)
    draft = _with_body(draft, document, [*stated, *stamps])
    if from_model:
        draft, dead = invented.without_dead_links(workspace, draft)
        dropped += (f"the link to {target}" for target in dead)
    _report(dropped, workspace, tell)
    return draft


def _report(lines: list[str], workspace: Workspace, tell: Callable[[str], None]) -> None:
    if lines:
        listed = mask("".join(f"\n  {line.strip()}" for line in lines), workspace.config.patterns)
        tell(f"Left out, as a model's chatter or as what kmgen sets itself:{listed}")


def _as_text(node: FieldNode) -> str:
    if isinstance(node.value, dict):
        return ", ".join(f"{key}: {_as_text(inner)}" for key, inner in node.value.items())
    return ", ".join(map(_as_text, node.value)) if isinstance(node.value, list) else node.text


def _starts_front_matter(workspace: Workspace, line: re.Match[str]) -> bool:
    return fold(line[1]) == "title" or invented.is_unknown_commit(workspace, line[1], line[2])


def _is_set_by_kmgen(workspace: Workspace, draft: Draft, key: str, node: FieldNode) -> bool:
    """Return whether the command or the config overrides this field."""
    name, allowed = key_name(key), workspace.config.of_kind(draft.kind).statuses
    if name == "status" and allowed:
        return not {classify(node.text), node.text.lower()} & set(map(str.lower, allowed))
    return (
        name == "kind"
        or (name == "type" and node.text.lower() in FOLDERS)
        or (name in ("id", "number") and draft.kind == "adr")
    )


def _with_field(draft: Draft, key: str, node: FieldNode) -> Draft:
    """Add a field to the draft. Values from the command line take precedence."""
    name, words = key_name(key), tuple(map(_as_text, node.items))
    if not node.value:
        return draft
    if name == "title":
        return _with_alias(draft, _as_text(node))
    if name == "aliases":
        return functools.reduce(_with_alias, words, draft)
    if name in ("tags", "keywords"):
        tags = (tag.lstrip(" #").rstrip() for word in words for tag in re.split(r",| #", word))
        return draft._replace(tags=(*draft.tags, *filter(None, tags)))
    if name == "governs":
        return draft._replace(governs=tuple(dict.fromkeys([*(draft.governs or ()), *words])))
    is_folder = re.fullmatch(r"\w[\w -]*", node.text) and draft.category in (None, node.text)
    if name == "category" and is_folder and draft.kind == "lesson":
        return draft._replace(category=node.text)
    if name == "status" and classify(node.text) in STATUSES:
        draft = draft._replace(status=classify(node.text))
        if fold(node.text) == draft.status:
            return draft
    return draft._replace(fields={key: node.plain(), **draft.fields})


def _with_alias(draft: Draft, title: str) -> Draft:
    """Keep a title from the text as an alias, if it differs from the command line's."""
    title = re.sub(r"(?i)^(?:adr[- ]?[\dNX]*|lesson(?: learned)?|title) ?[:.–—-] +", "", title)
    if fold(title) in ("", "title", fold(draft.title)):
        return draft
    known = draft.fields.get("aliases")
    aliases = [*known, title] if isinstance(known, list) else [title]
    return draft._replace(fields={**draft.fields, "aliases": list(dict.fromkeys(aliases))})


def _with_body(draft: Draft, document: Document, dropped: list[re.Match[str]]) -> Draft:
    body = document.text[document.front_matter.body_start :]
    for span in sorted((line.span() for line in dropped), reverse=True):
        start, end = (each - document.front_matter.body_start for each in span)
        body = body[:start] + body[end:].removeprefix("\n" * body.endswith("\n\n", 0, start))
    own, above = Document(body), _unparsed_lines(document)
    if heading := titles.opening_title(own):
        draft, source = _with_alias(draft, heading.text), body[heading.start : heading.end]
        # An alias is plain text, so a title with a link or a comment stays as a line too.
        if fold(source) != fold(heading.text):
            above.append(source.strip("# =\n"))
        body = body[heading.end :] if above else body
    # The template's "Proposed" must not contradict a status that the text states.
    stated = [each for each in read_statements(own) if each.trust != ELSEWHERE]
    status = choose_status(read_statuses(own, stated))
    if status and status.value in STATUSES and draft.kind == "adr":
        draft = draft._replace(status=draft.status or status.value)
    body = "\n\n".join([*above, body.lstrip("\n")]) if above else body
    return draft._replace(body=body + _missing_fence(own))


def _unparsed_lines(document: Document) -> list[str]:
    """Return the front matter lines that are in no field: comments and invalid lines."""
    front_matter, unparsed = document.front_matter, []
    in_fields = set(fold(_as_text(front_matter.root)).split())
    for line in map(str.strip, document.text[front_matter.start : front_matter.end].split("\n")):
        code, *comment = re.split(r"(?:^|\s)#+", line, maxsplit=1)
        if front_matter.problem and not in_fields.issuperset(fold(code).split()):
            unparsed.append(line)
        elif comment and not in_fields.issuperset(fold(comment[0]).split()):
            unparsed.append(f"<!-- {comment[0].strip()} -->")
    return unparsed


def _opening_labels(document: Document) -> list[re.Match[str]]:
    """Return the `Label: value` lines at the top, which act as front matter without fences."""
    lines: list[re.Match[str]] = []
    for line in _LABELLED.finditer(document.prose):
        between = document.prose[lines[-1].end() if lines else 0 : line.start()]
        if not re.fullmatch(r"(?:# .*|\*\*.*\*\*|---)?", between.strip()):
            break
        lines.append(line)
    return lines


def _as_field(line: re.Match[str]) -> tuple[str, FieldNode]:
    return line[1], FieldNode(plain_text(line[2]).strip('[]" '))


def _missing_fence(document: Document) -> str:
    """Return the closing fence for an answer that was cut off inside a code block."""
    start, end = document.body.code_blocks[-1] if document.body.code_blocks else (0, 0)
    fence = re.match(r"`{3,}|~{3,}", document.text[start:end])
    if not fence or document.text[end:].strip():
        return ""
    lines = document.text[start:end].rstrip().split("\n")
    return "" if len(lines) > 1 and lines[-1].strip().startswith(fence[0]) else f"{fence[0]}\n"
