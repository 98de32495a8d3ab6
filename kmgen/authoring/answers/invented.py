"""Detect dates, authors and commits in an answer. Models invent them, so kmgen stamps its own."""

import re

from kmgen.git import refs
from kmgen.notes.dialects.dates import find_date
from kmgen.notes.dialects.vocabulary import LABELS, fold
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
    if re.fullmatch(_WHO, name) or (from_model and meaning == "author"):
        return len(words) <= 4
    if re.fullmatch(_WHEN, name) or meaning in ("date", "created", from_model and "accepted_on"):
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
