"""Tell what a file holds from its headings and labels, in any of the formats of notes."""

import os
import re

from kmgen.core.text import NotTextError, decode
from kmgen.notes.dialects.vocabulary import LABELS, SECTIONS, fold

DECISIONS = "decisions"
PROPOSALS = "proposals"
LESSONS = "lessons"
POSTMORTEMS = "postmortems"
KINDS = (DECISIONS, PROPOSALS, POSTMORTEMS, LESSONS)
NAME_HINT = re.compile(
    r"(?i)adr|decis|arch|rec|rf[cd]|kep|propos|enhanc|design|lesson|learn|solut|mortem|incid"
    r"|retro|rca|outag|report"
)
"""Matches any English folder name that may mean one of KINDS. It spares folding the rest."""

_MAX_BYTES = 24_000
_HEADING_OR_LABEL = re.compile(
    r"(?m)^(?:[#=]{1,4} +([^\n]{2,60})$|([^\n]{2,60})\n[-=~^*#]{3,} *$"
    r"|[-*>|: ]{0,6}([^\n:|]{2,32})[:|：])"
)
_PROPOSAL_PARTS = re.compile(
    r"motivation|proposal|proposed (?:solution|change|design|approach)s?|rationale|drawbacks"
    r"|alternatives|non goals|detailed design|specification|unresolved questions|open questions"
    r"|prior art|backwards? compatibility|options considered|rfc (?:pr|type)"
)
_INCIDENT_PARTS = re.compile(
    r"timeline|impact|action items|what went \w+|detection|resolution|root cause"
    r"|contributing factors|lessons learn"
)
_LESSON_PARTS = re.compile(
    r"root cause|lessons? learn|prevention|symptoms?|problem type|takeaways?|why this matters"
)


def reads_as(file: str, *, loosely: bool = False) -> set[str]:
    """Return the KINDS that a file's parts fit. `loosely` needs fewer, as a folder's name helps."""
    found = _HEADING_OR_LABEL.findall(start_of(file))[:150]
    parts = {re.sub(r"^(?:\d+ )+", "", fold("".join(each))) for each in found}
    meanings = {LABELS.get(part) or SECTIONS.get(part) for part in parts}

    def count(pattern: re.Pattern[str]) -> int:
        return len({hit[0] for part in parts if (hit := pattern.match(part))})

    has_status = "status" in meanings
    around = len(meanings & {"context", "consequences", "status"})
    decides = "decision" in meanings
    fits = {
        DECISIONS: (decides and around >= 2 - loosely) or (loosely and has_status and around > 1),
        PROPOSALS: count(_PROPOSAL_PARTS) + has_status >= 3 - loosely,
        POSTMORTEMS: count(_INCIDENT_PARTS) >= 3 - loosely,
        LESSONS: count(_LESSON_PARTS) >= 3 - 2 * loosely,
    }
    return {kind for kind, fit in fits.items() if fit}


def start_of(file: str) -> str:
    """Return the start of a text file, or nothing if it can't be read."""
    try:
        if os.path.islink(file):
            return ""
        with open(file, "rb") as opened:
            data = opened.read(_MAX_BYTES)
        # Don't end in the middle of a character.
        return decode(data.rpartition(b"\n")[0] if len(data) == _MAX_BYTES else data).content
    except (OSError, NotTextError):
        return ""
