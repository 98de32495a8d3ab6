"""Parse what a sentence says of how much of a record is replaced.

`This supersedes ADR-7 point 2` and `Section 3 is superseded by ADR-9` are amendments.
"""

import functools
import re
from collections.abc import Iterator

from kmgen.notes.dialects.scope_words import (
    CHANGE_VERBS,
    CONDITIONS,
    LIMITS,
    NEGATIONS,
    PARTS,
    REMAINS,
    REST_WORDS,
)
from kmgen.notes.dialects.vocabulary import (
    FIRST_CJK,
    GRAMMAR,
    LABELS,
    PARTIAL_WORDS,
    STATUS_WORDS,
    find_word,
    fold,
)
from kmgen.notes.note import AMENDED_BY, AMENDS, DIVIDES, KEEPS, TOUCHES

REFERENCE = "ǂ"
"""Stands for a reference to another record. It is a letter, so `fold` keeps it."""
_BREAK = "ǁ"

_VERBS = {
    **{word: "replaced" for word, status in STATUS_WORDS.items() if status == "superseded"},
    **{word: "replaces" for word, field in LABELS.items() if field == "supersedes"},
    **CHANGE_VERBS,
}
_FIRST_WORDS = {verb.partition(" ")[0] for verb in _VERBS}
_PART_NOUNS = {word: kind for word, kind in PARTS.items() if kind == "part"}
_NUMBERED = "|".join(PARTS)
_SELF = ("we", "wir", "nous", "본", "本", "この", "이")
_ASIDES = ("and", "also", "are", "were", "further", "hereby", "therefore", "thus", "explicitly")


def words_of(text: str) -> str:
    """Fold a sentence, keeping its references, clause breaks and section signs as words."""
    text = re.sub(r"-only\b", "", text).replace("§", " section ").replace("n't", " not")
    text = re.sub(r"[,;()（）；，、—–]| - ", f" {_BREAK} ", text)
    return fold.__wrapped__(text.replace(REFERENCE, f" {REFERENCE} "))


def has_numbered_part(words: str) -> bool:
    pattern = rf"\b(?:{_NUMBERED}) ?(?:[a-z]?\d{{1,2}}|[b-d])\b|\d ?[节節章条條項项点點절항조]"
    return bool(re.search(rf"{pattern}|第[一二三四五六七八九十]", words))


def names_a_part(words: str) -> bool:
    return bool(
        find_word(words, PARTIAL_WORDS) or find_word(words, _PART_NOUNS) or has_numbered_part(words)
    )


def still_holds(words: str) -> bool:
    """Whether a clause says that something stays in force."""
    clauses = words.split(_BREAK)
    return any(find_word(each, REMAINS) and not find_word(each, NEGATIONS) for each in clauses)


def keeps_the_rest(words: str) -> bool:
    return still_holds(words) and bool(find_word(words, REST_WORDS) or has_numbered_part(words))


def is_hedge(words: str) -> bool:
    """Whether a sentence limits a replacement, though it may not say of what."""
    return keeps_the_rest(words) or (bool(_verb_pattern().search(words)) and names_a_part(words))


def is_denied(before: str, after: str) -> bool:
    """Whether the words around a reference deny the claim: `Ersetzt ADR-7 nicht`."""
    lead = before.rpartition(_BREAK)[2]
    tail = after.partition(_BREAK)[0].rpartition(REFERENCE)[2].split()
    # Further on, a negation belongs to a title or a reason, unless the verb comes last.
    near = tail if max("".join(tail), default="") >= FIRST_CJK or len(tail) <= 2 else []
    return bool(find_word(lead, NEGATIONS) or find_word(" ".join(near), NEGATIONS))


def is_deferred(words: str) -> bool:
    return bool(find_word(words, CONDITIONS))


@functools.lru_cache(maxsize=1024)
def label_scope(label: str) -> str:
    """Return AMENDS or AMENDED_BY for a key or a link's type such as `partially_supersedes`."""
    scope = next(read_scopes(f"{words_of(label)} {REFERENCE}", is_header=False))
    return scope if scope in (AMENDS, AMENDED_BY) else ""


def may_have_verb(text: str) -> bool:
    """A quick test of raw text, which spares most paragraphs a closer reading."""
    words = fold.__wrapped__(text)
    return not _FIRST_WORDS.isdisjoint(words.split()) or (not words.isascii() and has_verb(words))


def has_verb(words: str) -> bool:
    return bool(_verb_pattern().search(words))


def read_scopes(words: str, *, is_header: bool) -> Iterator[str]:
    """Yield the scope of each reference in a sentence, or an empty string.

    In a record's header, the subject of `the cache is superseded by` is a part of that record.
    """
    pieces = [piece.strip() for piece in words.split(REFERENCE)]
    lead, is_first = pieces[0], True
    for index, after in enumerate(pieces[1:]):
        if index and not _continues_a_list(pieces[index]):
            lead, is_first = pieces[index], False
        # In `A and B (in part)` the remark is B's alone, but a trailing verb is shared.
        rest = pieces[index + 1 :]
        shared = next((each for each in rest if not _is_joiner(each)), "")
        after = shared if has_verb(shared.partition(_BREAK)[0]) else after
        is_own = is_first or _opens_with_self(pieces[0])
        scope = _verb_first(lead, after, is_own=is_own, is_header=is_header)
        scope = scope or (_verb_last(lead, after, is_header=is_header) if is_first else "")
        if scope and is_denied(lead, after):
            scope = ""
        near = f"{lead.rpartition(_BREAK)[2]} {after}"
        if not scope and still_holds(f"{lead.rpartition(_BREAK)[2]} {after.partition(_BREAK)[0]}"):
            scope = KEEPS
        yield scope or (DIVIDES if is_hedge(near) or still_holds(near) else "")


@functools.cache
def _verb_pattern() -> re.Pattern[str]:
    verbs = sorted(_VERBS, key=len, reverse=True)
    spaced = "|".join(verb for verb in verbs if verb[0] < FIRST_CJK)
    stems = "|".join(verb for verb in verbs if _VERBS[verb].endswith("stem"))
    return re.compile(rf"\b(?:{spaced})\b|{stems}")


def _is_joiner(words: str) -> bool:
    return all(word == _BREAK or GRAMMAR.get(word) == "joiner" for word in words.split())


def _continues_a_list(between: str) -> bool:
    """Whether only a joiner, perhaps after a remark in brackets, separates two references."""
    _, has_break, last = between.rpartition(_BREAK)
    return _is_joiner(between) or bool(has_break and _is_joiner(last) and not has_verb(between))


def _content(words: str) -> list[str]:
    """Return the words that name something, other than this record and its status."""
    for phrase in ("in part", "en partie", "in parte", "en parte", "em parte"):
        words = words.replace(phrase, "")
    return [
        word
        for word in words.split()
        if not (word in (_BREAK, *_SELF, *_ASIDES) or word.isdigit() or word in PARTIAL_WORDS)
        and GRAMMAR.get(word) not in ("subject", "filler", "joiner", "article")
        and STATUS_WORDS.get(word) not in ("accepted", "proposed")
        and LABELS.get(word) != "status"
        and not re.fullmatch(
            "(?:本|この|该|此)?(?:决策|決定|결정|文档)?(?:は|은|는)?已?(?:部分)?", word
        )
    ]


def _opens_with_self(words: str) -> bool:
    verb = _verb_pattern().search(words)
    first = words.partition(" ")[0]
    is_self = first in (*_SELF, "it") or GRAMMAR.get(first) == "subject"
    return is_self or bool(verb and not _content(words[: verb.start()]))


def _verb_first(lead: str, after: str, *, is_own: bool, is_header: bool) -> str:
    """Return the scope of a reference that follows its verb."""
    verbs = list(_verb_pattern().finditer(lead))
    if not verbs:
        return ""
    kind, gap = _VERBS[verbs[-1][0]], lead[verbs[-1].end() :].strip()
    opening = lead[: verbs[-1].start()]
    subject = opening.rpartition(_BREAK)[2]
    if is_deferred(subject) or re.search(r"\b(?:will|may|might|would|could|should|be)\b", subject):
        return ""
    is_partial = names_a_part(f"{subject} {gap}") or _is_narrowed(after)
    says_by = any(GRAMMAR.get(word) == "by" for word in gap.split()[-2:] + gap.split()[:1])
    is_passive = kind in ("amended", "replaced") or (says_by and len(_content(gap)) == 1)
    if is_passive or re.search("[被由]", subject):
        is_bare = len(_content(gap)) <= says_by or (says_by and is_partial and len(gap) < 60)
        is_bare = is_bare and (says_by or not verbs[-1][0].isascii() or not gap)
        is_whole = not _content(re.sub("[被由]", "", subject))
        is_part = is_header or (has_numbered_part(subject) and len(_content(subject)) <= 2)
        is_amended = is_partial or kind.startswith("amend") or not is_whole
        is_ours = (is_own or is_header) and (is_whole or is_part)
        return AMENDED_BY if is_bare and is_ours and is_amended else ""
    is_joined = subject.split()[-1:] == ["and"] and _opens_with_self(lead)
    if not is_own or (_content(subject) and not is_joined) or len(gap.split()) > 12:
        return ""
    if not (_opens_with_self(lead) or _opens_with_self(subject.strip()) or is_header):
        return ""
    if _content(gap.rpartition(_BREAK)[2]) and _BREAK in gap:
        return ""
    if is_partial or (kind.startswith("amend") and not _content(gap)):
        return AMENDS
    is_possessive = re.search(r"\b(?:of|in|from|aus|von|de|du|del|da|di|van)$", gap)
    return TOUCHES if (is_possessive and _content(gap)) or re.match(r"s\b|的", after) else ""


def _is_narrowed(after: str) -> bool:
    """Whether the words after a reference limit the claim, rather than give a title or a reason."""
    own, *later = (each.strip() for each in after.split(_BREAK))
    remark = next((each for each in later if each), "") if len(own.split()) <= 4 else ""
    if re.match(r"(?:see|cf|siehe|voir|ver|which|because|since|whose|kept)\b", remark):
        remark = ""
    is_limited = any(GRAMMAR.get(each.partition(" ")[0]) == "limit" for each in (own, remark))
    is_limited = is_limited and not re.search(r"\b(?:reasons?|details|good|all)\b", after)
    near = " ".join([*own.split()[:8], *remark.split()[:8]])
    return bool(is_limited or find_word(near, LIMITS) or names_a_part(near) or still_holds(after))


def _verb_last(lead: str, after: str, *, is_header: bool) -> str:
    """Return the scope of a reference that comes before its verb."""
    clause = re.sub(rf"^{_BREAK}[^{_BREAK}]*{_BREAK} ?", "", after).partition(_BREAK)[0]
    verb = _verb_pattern().search(clause)
    if not verb or has_verb(lead) or is_deferred(clause) or find_word(clause, NEGATIONS):
        return ""
    kind, gap, subject = _VERBS[verb[0]], clause[: verb.start()], lead.rpartition(_BREAK)[2]
    is_partial = kind.startswith("amend") or names_a_part(f"{subject} {after}")
    is_partial = is_partial or keeps_the_rest(after)
    if not kind.endswith("stem"):
        # `Section 2 of ADR-3 is superseded by this record.`
        roles = [GRAMMAR.get(word) for word in clause[verb.end() :].split()[:2]]
        return AMENDS if roles == ["by", "subject"] and is_partial else ""
    if re.search("[被由]", subject) or re.match("に|で|로|으로|에 의해|에서", gap):
        is_whole = not _content(re.sub("[被由]", "", subject))
        is_ours = is_whole or is_header or names_a_part(subject)
        return AMENDED_BY if is_ours and (is_partial or not is_whole) else ""
    if _content(subject) or not re.search("[を을를]|^(?:の|의|일부|부분|一部)", gap):
        return ""
    if re.match("[はが은는이가]", gap):
        return ""
    return AMENDS if is_partial else TOUCHES if re.match("の|의", gap) else ""
