"""The status words of proposal processes, and those that a team maps in kmgen.toml."""

import re
from collections.abc import Mapping

from kmgen.core.config import TeamWords
from kmgen.notes.dialects.dates import without_dates
from kmgen.notes.dialects.vocabulary import STATUS_WORDS, fold, word_table

PROCESS_WORDS = word_table(
    accepted="""living, implementable, implementing, being implemented, in implementation,
        partially implemented, partly implemented, stable, done, complete, completed, finished,
        shipped, released, delivered, deployed, merged, landed, committed, published, current,
        enforced, established, confirmed, effective, valid, in use, amended, amended in part,
        partially amended, extended, extended in part, ready for release, recommended""",
    proposed="""provisional, idea, ideation, prediscussion, discussion, discussing, exploring,
        experimental, protoxep, last call, final comment period, fcp, request for comments,
        in review, under review, proposing, drafting, candidate, undecided, deferred, postponed,
        stagnant, dormant""",
    rejected="retracted, cancelled, canceled, dropped, wontfix, won t do, won t fix",
    deprecated="discontinued, revoked, rescinded, reverted, removed, sunset, moot, historic",
)
"""The words of KEPs, PEPs, XEPs, EIPs, RFCs and RFDs.

Most are everyday words too, so unlike STATUS_WORDS they count only as a status's first clause.
"""
_CLAUSE_END = r"[,.;:(—–，。（]| - "
_CONTINUATION = r" (?:by|in|on|since|as|at|with|until|\d+)\b.*"


def team_meaning(text: str, words: TeamWords) -> tuple[str, str] | None:
    """Return the entry of `[statuses]` with which a status begins, preferring the longest."""
    opening = f"{fold(text)} "
    found = [each for each in words.statuses if opening.startswith(f"{fold(each[0])} ")]
    return max(found, key=lambda each: len(each[0]), default=None)


def process_meaning(text: str) -> str | None:
    clause = fold(without_dates(re.split(_CLAUSE_END, text)[0]))
    return PROCESS_WORDS.get(clause) or PROCESS_WORDS.get(re.sub(_CONTINUATION, "", clause))


def is_status_word(text: str, words: TeamWords) -> bool:
    is_common = STATUS_WORDS.get(fold(text), "other") != "other"
    return bool(is_common or process_meaning(text) or team_meaning(text, words))


def team_word(status: str, words: TeamWords) -> str | None:
    """Return the first word that `[statuses]` gives for a status."""
    return next((word for word, meaning in words.statuses if meaning == status), None)


def shown_word(status: str, text: str, words: TeamWords) -> str:
    """Return the record's own word for its status, or else the status."""
    if status == "other":
        return first_clause(text) or first_clause(re.sub(_CONTINUATION, "", text))
    own = team_meaning(text, words)
    word = own[0] if own and own[1] == status else ""
    word = word or _opening(text, status, PROCESS_WORDS) or _opening(text, status, STATUS_WORDS)
    # A block shows the word in bold, where an asterisk would end it.
    word = " ".join(word.replace("*", " ").split())
    return status if fold(word) in ("", status) else word


def first_clause(text: str) -> str:
    """Return a status as a short label. Empty for a sentence, which can't be cut to one."""
    words = re.findall(r"[^\W_]+", re.split(_CLAUSE_END, text)[0])
    return " ".join(words) if len(words) <= 3 else ""


def _opening(text: str, status: str, table: Mapping[str, str]) -> str:
    words = re.findall(r"[^\W_]+", text[:80])
    phrases = (" ".join(words[:count]) for count in (3, 2, 1))
    return next((each for each in phrases if table.get(fold(each)) == status), "")
