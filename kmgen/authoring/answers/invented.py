"""Detect what models invent in an answer: dates, authors, commits and links."""

import datetime
import re

from kmgen.authoring.compose import Draft, compose
from kmgen.core.text import Splice
from kmgen.git import refs
from kmgen.graph.graph import Graph
from kmgen.notes.dialects.dates import find_date
from kmgen.notes.dialects.vocabulary import LABELS, PEOPLE, fold
from kmgen.notes.document import Document
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.links import rewriter
from kmgen.notes.links.finder import markdown_links
from kmgen.notes.markdown import plain_text
from kmgen.workspace.workspace import Workspace

_WHEN = r"(?:last ?)?(?:updated|modified)(?: at| on| date)?|timestamp"
_WHO = r"authors?|author name|(?:written|created) by"
_COMMIT = r"(?:git )?(?:commit(?: hash| id| sha| short)?|hash|sha)"
_HASH = r"(?i)[0-9a-f]{6,64}"
_MADE_UP = (
    r"(?i)\b(?:abc(?:def)?1234?|a1b2c3|1234567|j(?:ohn|ane) (?:doe|smith)|your name|example\.com)"
    r"|<name>|\[(?:insert|current|today)|yyyy-mm"
)


def is_stamp(label: str, value: str, *, from_model: bool) -> bool:
    """Return whether a `Label: value` line gives a date, author, commit or branch.

    The value must fit too: `Hash: sha256 mismatch` is not a stamp. Deciders count only if a model
    wrote the text.
    """
    name, meaning, words = fold(label), LABELS.get(fold(label)), plain_text(value).split()
    if re.fullmatch(_COMMIT, name):
        return is_made_up(value) or bool(re.fullmatch(_HASH, " ".join(words)))
    if re.fullmatch(_WHO, name) or (from_model and meaning in PEOPLE):
        return len(words) <= 4
    is_date = meaning in ("date", "created") or (from_model and meaning == "accepted_on")
    if is_date or re.fullmatch(_WHEN, name):
        return is_made_up(value) or (len(words) <= 6 and bool(find_date(value)))
    return is_address(label, value) or (name in ("branch", "git branch") and len(words) == 1)


def is_stamp_field(key: str, value: str, *, from_model: bool) -> bool:
    """Like `is_stamp`, for front matter, where some keys are stamps whatever their value."""
    is_plain = re.fullmatch(f"git|date|created|(?:git )?commit|{_WHEN}", fold(key))
    return bool(is_plain) or is_stamp(key, value, from_model=from_model)


def is_address(label: str, value: str) -> bool:
    return bool(re.fullmatch("(?:author )?e ?mail", fold(label))) and "@" in value


def is_made_up(value: str) -> bool:
    return bool(re.search(_MADE_UP, value))


def is_unknown_commit(workspace: Workspace, label: str, value: str) -> bool:
    commit = plain_text(value)
    if not (re.fullmatch(_COMMIT, fold(label)) and re.fullmatch(_HASH, commit)):
        return False
    return workspace.repo is None or refs.commit_of(workspace.repo, commit) is None


def without_dead_links(workspace: Workspace, draft: Draft) -> tuple[Draft, list[str]]:
    """Unlink broken links and drop fields that hold one. Return the draft and their targets."""
    graph = Graph.load(workspace)
    path, data = compose(graph, draft, datetime.date.today().isoformat(), lambda: ())
    graph = graph.after({path: data})
    if (note := graph.documents.get(path)) is None:
        return draft, []
    dead = [link for link in note.links if link.definite and not graph.resolve(note, link)]
    text = data.decode()
    broken_fields = {
        key
        for key, node in read_front_matter(text).fields.items()
        for link in dead
        if text.count("\n", 0, node.key_start) < link.line <= text.count("\n", 0, node.end - 1) + 1
    }
    body, targets = draft.body or "", {link.target for link in dead}
    splices: list[Splice] = []
    for reference, link in markdown_links(Document(body), path):
        if link and link.target in targets:
            if reference.syntax in ("Inline", "WikiLink"):
                splices.append(rewriter.as_text(body, reference, keep_alt=True))
            else:
                splices += rewriter.unlink(body, reference, link)
    fields = {key: value for key, value in draft.fields.items() if key not in broken_fields}
    body = rewriter.rewrite(body, splices)
    return draft._replace(body=body, fields=fields), sorted(targets)
