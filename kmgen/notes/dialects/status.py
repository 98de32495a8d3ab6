"""Choose a note's status from all the statuses that it states."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kmgen.core.config import TeamWords
from kmgen.notes.dialects.claims import OUT_OF_USE, is_limited, read_claims
from kmgen.notes.dialects.dates import without_dates
from kmgen.notes.dialects.scopes import has_numbered_part, keeps_the_rest, words_of
from kmgen.notes.dialects.statements import ELSEWHERE, SECTION, Statement, section_meaning
from kmgen.notes.dialects.team_words import process_meaning, team_meaning
from kmgen.notes.dialects.vocabulary import (
    EMPTY_VALUES,
    LABELS,
    PARTIAL_WORDS,
    STATUS_WORDS,
    find_word,
    fold,
)
from kmgen.notes.document import Document
from kmgen.notes.markdown import plain_text
from kmgen.notes.note import RETIRED

_STAGE = {"other": 0, "proposed": 1, "accepted": 2, "rejected": 3, "deprecated": 4, "superseded": 5}


class StatedStatus(NamedTuple):
    value: str
    text: str
    statement: Statement
    is_uncommon: bool = False
    """Whether STATUS_WORDS alone gives it no meaning."""


def visible_text(value: str) -> str:
    """Return a statement's text without markup or strikethrough."""
    value = re.sub(r"~~[^~]*~+|<(s|del|strike)>.*?</\1>", " ", value[:500]).replace("~", "")
    value = re.sub(r"^[-*+>\s]*\s(\[[xX]\])?|^#+ ", "", value)
    return plain_text(
        value.replace("<", "\\<") if value[:1] == "<" and "</" not in value else value
    ).strip("*_→ ")


def is_unfilled(value: str) -> bool:
    """Whether the value is a template's placeholder or list of choices."""
    text = visible_text(value)
    if _lists_choices(text[:120]) or re.fullmatch(r"(?:`[^`\d]+`[ ,]*){3,}", value[:200]):
        return True
    if text.count(",") > 3 and _is_every_status(text.split(",")):
        return True
    words = fold(text)
    if words in STATUS_WORDS:
        return False
    if re.fullmatch(r"\[[^\W\d]+(?:[ ,:(]+\d[\d./)-]+)?\]", text):
        # Teams often keep the template's brackets around their own word.
        return words in LABELS or words in EMPTY_VALUES or words in ("tbd", "todo")
    return bool(re.fullmatch(r"\{.*\}|<.*>|\[.*\]", text))


def _lists_choices(text: str) -> bool:
    """Match two statuses split by a bar or slash, or three split by commas."""
    for separator, least in ((r"[|｜]|(?<!\d)/", 2), ("[,·、]", 3)):
        parts = [fold(part) for part in re.split(separator, text)][:3]
        if (
            len(parts) >= least
            and len(parts[0]) < 20
            and not re.search("[1-9]", " ".join(parts[:2]))
        ):
            choices = {find_word(" ".join(part.split()[:2]), STATUS_WORDS) for part in parts}
            if len(choices - {None, "other"}) >= least:
                return True
    return False


def classify(text: str) -> str:
    """Classify by the first status word, or by the one after the last arrow."""
    steps = re.split(r"\s(?:→|->|=>|⇒)\s", text)
    first = find_word(" ".join(fold(text).split()[:6]), STATUS_WORDS)
    last = find_word(_first_word(steps[-1]), STATUS_WORDS) if first and steps[1:] else None
    if first in OUT_OF_USE and not last and _is_partly_retired(text):
        return "other"
    return last or first or "other"


def _is_partly_retired(text: str) -> bool:
    """Match `Superseded in part by X` and `Superseded by X (in part)`."""
    words = fold(re.split(r"[,;.(（，—–-]", text)[0]).split()
    phrases = (*words[1:2], " ".join(words[1:3]), *re.findall(r"\(([^()]{2,20})\)", text))
    return any(fold(phrase) in PARTIAL_WORDS for phrase in phrases) or _spares_a_part(text)


def _spares_a_part(text: str) -> bool:
    """Match `Superseded by X (sections 2 and 3)` and `Superseded by X; the rest still holds`."""
    remarks = (words_of(each).split()[:2] for each in re.findall(r"[(（]([^()（）]+)", text))
    return keeps_the_rest(words_of(text)) or any(has_numbered_part(" ".join(w)) for w in remarks)


def read_statuses(document: Document, statements: list[Statement]) -> list[StatedStatus]:
    """Return every status that the note states, most trusted first."""
    stated = [each for each in statements if each.field == "status"]
    found = [status for each in stated if each.trust < SECTION and (status := _read(each))]
    found += _latest_status(_without_legend([each for each in stated if each.trust == SECTION]))
    if not any(each.value in RETIRED for each in found):
        notices = (each for each in statements if each.field == "notice")
        whole = (x for x in notices if not (_spares_a_part(x.value) or is_limited(x.value)))
        found += [_from_notice(each) for each in whole][:1]
    late = _without_legend([each for each in stated if each.trust == ELSEWHERE])
    if not (found or late):
        return _from_changelog(statements)
    # Far down, a status may be that of an option or a task. It counts when it is the only one.
    if not found and len({document.line_of(each.start) - n for n, each in enumerate(late)}) == 1:
        is_own = _is_in_footer(document, late[0]) or _is_about_the_record(document, late[0])
        return [each for each in _latest_status(late) if is_own or each.value not in RETIRED]
    footer = [_read(each) for each in late if _is_in_footer(document, each)]
    return found + [status for status in footer if status]


def _without_legend(lines: list[Statement]) -> list[Statement]:
    """Drop a list that explains all the possible statuses."""
    items = [each for each in lines if each.value[:2] in ("- ", "* ", "+ ")]
    if len(items) < 3 or any(re.search(r"\d|\[[ xX]\]|~~", each.value) for each in items):
        return lines
    is_legend = _is_every_status(each.value for each in items)
    return [each for each in lines if each not in items] if is_legend else lines


def _is_every_status(choices: Iterable[str]) -> bool:
    """Whether these statuses are too many or too contradictory to be one record's history."""
    named = {STATUS_WORDS.get(_first_word(each)) for each in choices} - {None, "other"}
    return len(named) > 3 or named >= {"proposed", "accepted", "rejected"}


def _from_changelog(statements: list[Statement]) -> list[StatedStatus]:
    """Read the status from changelog entries like `- approved (2024-01-31)` or `Approved: DATE`."""
    steps = []
    for each in statements:
        if each.field == "changelog" and each.value.lstrip("-*+ [")[:1].isalpha():
            text = visible_text(each.value)
            label = re.match(r"([^\W\d]+): *\d", text)
            word = label[1] if label else without_dates(text).strip(" ():,-")
            if (status := STATUS_WORDS.get(fold(word), "other")) != "other":
                steps.append(StatedStatus(status, word, each))
    return sorted(steps, key=lambda step: _STAGE[step.value])[-1:]


def _from_notice(notice: Statement) -> StatedStatus:
    claim = read_claims(notice.value, is_status=False)[0]
    return StatedStatus(claim.status, visible_text(notice.value).strip('"'), notice)


def _latest_status(lines: list[Statement]) -> list[StatedStatus]:
    """Return the first status in a section, or a later one that advances it."""
    latest = None
    has_placeholder = any(is_unfilled(line.value) for line in lines[:1])
    for status in filter(None, map(_read, lines)):
        opens_with_word = (
            find_word(_first_word(status.text), STATUS_WORDS) == status.value != "other"
        )
        if latest is None:
            latest = status if opens_with_word or not has_placeholder else None
        elif opens_with_word and _is_step(status, latest):
            latest = status
    return [latest] if latest else []


def _first_word(text: str) -> str:
    return next((word for word in fold(text).split() if not word.isdigit()), "")


def _is_step(later: StatedStatus, earlier: StatedStatus) -> bool:
    words = fold(later.text).split()
    unfilled = words[-1] in (*EMPTY_VALUES, "by") or words[-2:] == ["n", "a"]
    partial = find_word(f"{fold(earlier.text)} {' '.join(words)}", PARTIAL_WORDS)
    if unfilled or partial or _STAGE[later.value] <= _STAGE[earlier.value]:
        return False
    return len(words) <= 8 or " ".join(words[:2]) in LABELS


def _read(statement: Statement) -> StatedStatus | None:
    value = statement.value
    if re.match(r"[-*+] \[ \]|:::", value):
        return None
    # A badge has a statement of its own. The text beside it may be a date or a caption.
    if re.match(r"\[?!\[", value) and _first_word(visible_text(value)) not in STATUS_WORDS:
        return None
    if is_unfilled(value):
        return _chosen(statement)
    text = visible_text(value.replace("%20", " "))
    words = fold(text)
    if not words or words in EMPTY_VALUES:
        return None
    # Guidance quoted under the heading names statuses without giving one.
    if (
        value.startswith((">", "_", "*"))
        and len(words.split()) > 8
        and _first_word(text) not in STATUS_WORDS
    ):
        return None
    status = classify(text)
    claims = read_claims(value, is_status=True)
    retiring = (
        "superseded" if claim.relation else claim.status for claim in claims if claim.status
    )
    if status not in RETIRED:
        is_partial = _spares_a_part(text) or any(is_limited(value[c.start :]) for c in claims)
        status = status if is_partial else next(retiring, status)
    elif is_limited(value):
        status = "other"
    elif status == "superseded" and claims and not fold(value[: claims[0].start]):
        # `Ersetzt ADR-2` names what this record replaces.
        status = next(retiring, "other")
    return StatedStatus(status, text, statement)


def _chosen(statement: Statement) -> StatedStatus | None:
    """Return the status in a list of choices that has exactly one in bold."""
    bold = re.findall(r"\*\*([^*]+)\*\*", statement.value[:200])
    status = STATUS_WORDS.get(fold(bold[0])) if len(bold) == 1 else None
    return StatedStatus(status, bold[0], statement) if status else None


def _is_in_footer(document: Document, statement: Statement) -> bool:
    """Whether the statement is below a horizontal rule that follows the last heading."""
    last_heading = document.headings[-1].start if document.headings else 0
    return document.prose.rfind("\n---", last_heading, max(statement.start, last_heading)) > 0


def _is_about_the_record(document: Document, statement: Statement) -> bool:
    """Whether the statement is under a heading such as `Decision`, rather than an option's."""
    above = [heading for heading in document.headings if heading.start < statement.start]
    meanings = [section_meaning(heading) for heading in above]
    if meanings[-1:] == ["status"] and above[-1].level > 2:
        parents = [each for each in above[1:] if each.level < above[-1].level]
        return not parents or section_meaning(parents[-1]) in ("decision", "metadata")
    return not meanings or meanings[-1] in ("decision", "metadata", "status", "summary")


def with_meanings(statuses: list[StatedStatus], words: TeamWords, kind: str) -> list[StatedStatus]:
    """Apply the team's `[statuses]`, and then the words of proposal processes."""
    return [
        each._replace(value=_meaning(each, words, kind), is_uncommon=each.value == "other")
        for each in statuses
    ]


def _meaning(status: StatedStatus, words: TeamWords, kind: str) -> str:
    own = team_meaning(status.text, words)
    # In `Live, superseded by ADR-9` the first word is not the last.
    if own and (status.value not in RETIRED or classify(own[0]) == status.value):
        return own[1]
    # A lesson that is `Done` or `Removed` still holds.
    if status.value == "other" and kind not in ("lesson", "session"):
        return process_meaning(status.text) or "other"
    return status.value


def choose_status(statuses: list[StatedStatus]) -> StatedStatus | None:
    """Return the most trusted status, preferring a retired one from any trusted source."""
    trusted = [each for each in statuses if each.statement.trust != ELSEWHERE]
    retired = [each for each in trusted if each.value in RETIRED]
    return next(iter(retired or statuses), None)
