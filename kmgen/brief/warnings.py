"""The side effects of a change. Only stated ties can raise one."""

from collections.abc import Iterable, Iterator, Sequence

from kmgen.brief.catalog import Card
from kmgen.brief.dependents import widely_used
from kmgen.brief.leads import Lead
from kmgen.brief.model import BriefWarning, some
from kmgen.brief.subject import Subject
from kmgen.codelinks.drift import Governor, drifted
from kmgen.codelinks.file_kinds import is_own_code
from kmgen.core.globs import Globs
from kmgen.git.snapshot import Snapshot

CONTRADICTS = "contradicts-decision"
_RETIRED_OR_DRIFTING = "retired-or-drifting"


def outside_budget(subject: Subject, leads: Iterable[Lead]) -> Iterator[BriefWarning]:
    for card, _, _, files, _ in leads:
        if card.in_force and card.touch_budget is not None:
            allowed = card.touch_budget or card.governs or files
            budget = Globs(allowed)
            outside = [f for f in subject.files if is_own_code(f) and not budget.matches(f)]
            if outside:
                message = (
                    f"{card.label} lets a change to {some(files)} touch only "
                    f"{some(allowed, 5)}. "
                    f"This one also touches {some(outside)}."
                )
                yield BriefWarning("outside-budget", tuple(outside), card.path, message)


def many_dependents(subject: Subject, ranked: Sequence[Lead]) -> Iterator[BriefWarning]:
    """One for each file, citing the first note that governs it."""
    users = widely_used(subject.workspace) if ranked else {}
    for card, _, _, files, _ in ranked:
        for file in files:
            if found := users.pop(file, None):
                message = (
                    f"{file}, which {card.label} governs, has {len(found):,} dependents: "
                    f"{some(found, 4)}."
                )
                yield BriefWarning("many-dependents", (file,), card.path, message)


def retired(leads: Iterable[Lead]) -> Iterator[BriefWarning]:
    for card, _, _, files, reason in leads:
        orphaned = card.retired and not card.successors and card.status != "rejected"
        if card.status == "deprecated" or orphaned:
            state = "deprecated" if card.status == "deprecated" else "superseded"
            sequel = ", and nothing in force replaces it" if orphaned else ""
            message = f"{card.label} {reason}, but it is {state}{sequel}."
            yield BriefWarning(_RETIRED_OR_DRIFTING, files, card.path, message)


def drifting(subject: Subject, leads: Sequence[Lead]) -> Iterator[BriefWarning]:
    if not leads or subject.workspace.config.rules.get("drift") == "off" or not subject.head:
        return
    governors = (Governor(c.path, c.governs or (), c.digest) for c, *_ in leads)
    drifts = drifted(subject.workspace, subject.head, governors)
    for card, _, _, files, _ in leads:
        if card.path in drifts:
            message = f"{card.label} may no longer be true: {drifts[card.path]}"
            yield BriefWarning(_RETIRED_OR_DRIFTING, files, card.path, message)


def contradictions(
    subject: Subject, snapshot: Snapshot, cards: Iterable[Card], unknown: list[str]
) -> Iterator[BriefWarning]:
    rows, workspace = [row for card in cards for row in card.bans], subject.workspace
    if not rows or workspace.config.rules.get("forbidden-code") == "off":
        return
    if not (subject.may_add_lines and subject.change):
        return
    from kmgen.codelinks.forbidden import Ban, explain, find_breaches

    bans = [Ban(*row) for row in rows]
    breaches, failures = find_breaches(workspace, snapshot, subject.change, bans, subject.files)
    unknown += [f"A `forbid` in {ban.note} was not tried: {why}." for ban, why in failures.items()]
    for ban in dict.fromkeys(each.ban for each in breaches):
        own = [each for each in breaches if each.ban == ban]
        places = some([f"{each.path}:{each.line}" for each in own])
        files = tuple(dict.fromkeys(each.path for each in own))
        yield BriefWarning(CONTRADICTS, files, ban.note, f"{places}: {explain(ban)}")
