"""Parse claims that a whole record is retired, or that it supersedes another.

`Accepted; superseded by ADR-9` is one. `Accepted; the cache is superseded by ADR-9` is not.
"""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.notes.dialects.dates import without_dates
from kmgen.notes.dialects.scope_words import CONDITIONS, LIMITS, NEGATIONS, REASONS
from kmgen.notes.dialects.vocabulary import (
    EMPTY_VALUES,
    FIRST_CJK,
    GRAMMAR,
    LABELS,
    PARTIAL_WORDS,
    STATUS_WORDS,
    VERBS_LAST,
    find_word,
    fold,
)
from kmgen.notes.markdown import Span
from kmgen.notes.note import SUPERSEDED_BY, SUPERSEDES
from kmgen.notes.references import MENTION

RELATIONS = {"supersedes": SUPERSEDES, "superseded_by": SUPERSEDED_BY}
VERBS = {words: RELATIONS[field] for words, field in LABELS.items() if field in RELATIONS}
OUT_OF_USE = ("superseded", "deprecated")

_MARK = "\x01"
_LINK = r"\[\[[^\]]+\]\]|\[[^\[\]]*\](?:\([^)]*\)|\[[^\]]*\])|https?://[^\s)>]+|(?<![\w./-])[\w./-]+\.md\b"
_NUMBER = rf"{MENTION}|(?<![A-Za-z\d§./-])(?:[A-Z]{{1,6}}-\d+|[A-Z]{{1,6}}\d\d+|0\d\d+)(?![\da-z])"
ANY_REFERENCE = re.compile(f"{_LINK}|{_NUMBER}")
_CLAUSE = r"(?:(?! - |[.!](?:[\s*_]|$))[^;,()（）；，。、—–·→|\"])+"


class Verb(NamedTuple):
    status: str = ""
    """`superseded` or `deprecated`, when the word is one of those."""
    relation: str = ""
    rest: tuple[str, ...] = ()
    """The remaining words, without filler."""


class Claim(NamedTuple):
    status: str
    relation: str
    start: int
    """The offset of its clause."""
    targets: list[Span]


def opening_verb(text: str) -> Verb:
    """Parse the verb that opens the text, skipping a subject such as `This record has been`."""
    words = list(itertools.dropwhile(_is_filler, fold(text).split()))
    if not words:
        return Verb()
    status = STATUS_WORDS.get(words[0], "")
    status = status if status in OUT_OF_USE else ""
    rest = [word for word in words[1:] if not (_is_filler(word) or word.isdigit())]
    if status and rest and GRAMMAR.get(rest[0]) == "by":
        return Verb(status, SUPERSEDED_BY, tuple(rest[1:]))
    for phrase in (words, words[1:]) if status else (words,):
        for length in (3, 2, 1):
            if relation := VERBS.get(" ".join(phrase[:length])):
                rest = [word for word in phrase[length:] if not _is_filler(word)]
                return Verb(status, relation, tuple(rest))
    return Verb(status, "", tuple(rest))


def _is_filler(word: str) -> bool:
    return GRAMMAR.get(word) in ("subject", "filler") or word == "and"


def closing_verb(clause: str) -> Verb:
    """Parse a trailing verb, as in Chinese, Japanese and Korean, where the object comes first."""
    text = "".join(itertools.dropwhile(_is_filler, fold(clause).split()))
    while lead := next((w for w in GRAMMAR if w[0] >= FIRST_CJK and text.startswith(w)), ""):
        text = text.removeprefix(lead)
    if find_word(fold(clause), NEGATIONS) or find_word(fold(clause), CONDITIONS):
        return Verb()
    for words, field in VERBS_LAST.items():
        if text.startswith(words.replace(" ", "")):
            return Verb("superseded" if field == "superseded_by" else "", RELATIONS[field])
    status = STATUS_WORDS.get(re.sub("(?:済み?|됨)$", "", text), "")
    return Verb(status if status in OUT_OF_USE else "")


def read_claims(text: str, *, is_status: bool) -> list[Claim]:
    """Parse the claims in a status or a notice. Only a status may open with another clause."""
    if is_status and fold(text) in STATUS_WORDS:
        return []
    masked, targets = _mask(text[:500])
    masked = masked if is_status else _split_off_reason(masked)
    claims = []
    about_a_part = False
    for index, clause in enumerate(_clauses(masked)):
        words = fold(clause[0]).split()
        before = masked[: clause.start()].rstrip(" *_")
        if before.endswith(tuple(";；.。!")) or GRAMMAR.get(words[0]) == "subject":
            about_a_part = False
        opens_status = is_status and not index
        claim = None if about_a_part else _claim(masked, targets, clause, opens_status=opens_status)
        if claim:
            claims.append(claim)
        elif not opens_status and not all(map(_is_filler, words)):
            about_a_part = True
    return claims


def _split_off_reason(masked: str) -> str:
    """Split off the reason in `Deprecated: we moved on`, but not in `Deprecated: --force`."""
    label, _, reason = masked.partition(":")
    verb = opening_verb(label)
    is_bare = verb.status and not (verb.relation or verb.rest)
    is_reason = is_bare and re.match(r"[*_ ]*[^\W_]+,? \S+ \S", reason)
    return f"{label};{reason}" if is_reason else masked


def _clauses(masked: str) -> Iterator[re.Match[str]]:
    return (clause for clause in re.finditer(_CLAUSE, masked) if fold(clause[0]))


def _claim(
    masked: str, targets: list[Span], clause: re.Match[str], *, opens_status: bool
) -> Claim | None:
    lead, has_target, _ = clause[0].partition(_MARK)
    verb = opening_verb(lead)
    if not (verb.status or verb.relation) and max(clause[0]) >= FIRST_CJK:
        verb = closing_verb(clause[0])
    status, relation, rest = verb
    # `Ersetzt` and `Remplace` are verbs before an object, and statuses otherwise.
    has_object = GRAMMAR.get(rest[0]) == "article" if rest else has_target and ":" not in lead
    if opens_status and status and relation == SUPERSEDES and has_object:
        named = [] if rest else _listed_targets(masked, targets, clause.start(), None)
        return Claim("", SUPERSEDES, clause.start(), named)
    if opens_status and status and relation != SUPERSEDED_BY:
        # A record named right after the bare word is the successor.
        gap, has_target, _ = masked[clause.start() :].partition(_MARK)
        words = fold(gap).split()
        is_by = len(words) > 1 and GRAMMAR.get(words[1]) == "by" and ". " not in gap
        near = has_target and (len(words) <= 5 or is_by) and status == "superseded"
        relation = SUPERSEDED_BY if near and not _says_supersedes(gap) else ""
    elif relation == SUPERSEDES and has_target and not rest:
        status = ""
    elif relation != SUPERSEDED_BY:
        status, relation = "" if rest or has_target else status, ""
    sentence = re.split(r"[;；。]|\.\s", masked[clause.start() :])[0]
    unfilled = " ".join(rest) in EMPTY_VALUES or (relation and not (rest or _MARK in masked))
    if not (status or relation) or unfilled or _is_partial(sentence, opens_status=opens_status):
        return None
    named = _listed_targets(masked, targets, clause.start(), len(sentence) if rest else None)
    if relation and not named and rest:
        title = re.search(rf"(?i)\b{re.escape(rest[0])}", clause[0])
        named = [(clause.start() + title.start(), len(masked.rstrip()))] if title else []
    return Claim(status, relation, clause.start(), named if relation else [])


def _says_supersedes(text: str) -> bool:
    return any(opening_verb(each[0]).relation == SUPERSEDES for each in list(_clauses(text))[1:])


def _is_partial(sentence: str, *, opens_status: bool) -> bool:
    """Whether the claim covers only part of the record: `superseded by ADR-9 for the cache`."""
    own, *later = [fold(each[0].replace("-only", "")) for each in _clauses(sentence)] or [""]
    if opens_status:
        later = [" ".join(each.split()[:2]) for each in later[:1]]
        later = [each for each in later if {each, each.split()[0]} & PARTIAL_WORDS.keys()]
    tail = fold(sentence.rpartition(_MARK)[2]).split()[:1] if _MARK in sentence else []
    limited = not opens_status and any(GRAMMAR.get(word) == "limit" for word in tail)
    return limited or bool(find_word(" ".join([own, *later]), PARTIAL_WORDS))


def is_limited(text: str) -> bool:
    """Match `Superseded by ADR-9 for the cache` and `Superseded by ADR-9 (cache only)`."""
    lead, _, rest = _mask(text[:500])[0].partition(_MARK)
    remark = re.match(rf"[{_MARK}\s*_`]*([,;(（—–-]?)([^,;.()（）。{_MARK}]*)", rest)
    if not remark or opening_verb(lead).relation != SUPERSEDED_BY:
        return False
    words = fold(remark[2].replace("-only", "")).split()
    if not words or not REASONS.keys().isdisjoint(words):
        return False
    opens_with_limit = GRAMMAR.get(words[0]) == "limit" or find_word(" ".join(words[:4]), LIMITS)
    return bool(opens_with_limit or (len(words) <= 5 and words[-1] in PARTIAL_WORDS))


def _mask(text: str) -> tuple[str, list[Span]]:
    """Blank out dates and strikethrough, and mask references. Return their spans too."""
    targets = []

    def mark(found: re.Match[str]) -> str:
        targets.append(found.span())
        return _MARK * len(found[0])

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    text = re.sub(r"~~[^~]*~+|\x01", blank, text)
    text = re.sub(_NUMBER, mark, without_dates(re.sub(_LINK, mark, text)))
    text = re.sub(r"[(（]\s*[)）]", blank, text)
    joiners = "|".join(word for word, role in GRAMMAR.items() if role == "joiner")
    between = rf"(?<={_MARK})(?:[\s*_`,、&+/]|\([^()\x01]*\)|{joiners})+(?={_MARK})"
    return re.sub(between, lambda found: _MARK * len(found[0]), text), sorted(targets)


def _listed_targets(masked: str, targets: list[Span], start: int, within: int | None) -> list[Span]:
    """Return the first reference after `start`, and any listed with it."""
    run = re.compile(f"{_MARK}+").search(masked, start)
    if not run or (within and run.start() > start + within):
        return []
    return [span for span in targets if run.start() <= span[0] < run.end()]
