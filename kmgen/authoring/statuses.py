"""Set a record's status everywhere that it is stated, in the record's own dialect."""

import re
from collections.abc import Iterator

from kmgen.core.config import NO_TEAM_WORDS, TeamWords
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice, verified_splice
from kmgen.notes.dialects.badges import badge_text
from kmgen.notes.dialects.claims import read_claims
from kmgen.notes.dialects.dates import find_date
from kmgen.notes.dialects.statements import (
    ELSEWHERE,
    FRONT_MATTER,
    Statement,
    badge_places,
    read_statements,
    section_meaning,
)
from kmgen.notes.dialects.status import (
    StatedStatus,
    classify,
    is_unfilled,
    read_statuses,
    visible_text,
    with_meanings,
)
from kmgen.notes.dialects.team_words import team_meaning, team_word
from kmgen.notes.dialects.vocabulary import LABELS, STATUS_WORDS, find_word, fold
from kmgen.notes.dialects.wording import Wording, match_case, wording_for
from kmgen.notes.document import Document
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import editable_text, set_fields
from kmgen.notes.markdown import Heading, Span
from kmgen.notes.note import RETIRED
from kmgen.notes.titles import title_heading


def wording_of(document: Document, statuses: list[StatedStatus]) -> Wording:
    """Detect a record's language from its status word, then from its labels and headings."""
    words = (" ".join(fold(each.text).split()[:2]) for each in statuses)
    labels = re.findall(r"(?m)^\W*(\w+)\W{0,3}[:：|]", document.prose[:1500])
    headings = [h.text for h in document.headings if section_meaning(h)]
    around = " ".join([*headings, *(each for each in labels if fold(each) in LABELS)])
    return wording_for(*words, around, prose=document.prose[:1500])


def set_status(
    data: bytes,
    status: str,
    successor: str = "",
    words: TeamWords = NO_TEAM_WORDS,
    kind: str = "adr",
) -> bytes:
    """Return the note with a new status. `successor` is a Markdown link to put after the word."""
    text = editable_text(data)
    document = Document(text.content, words)
    statements = read_statements(document)
    statuses = with_meanings(read_statuses(document, statements), words, kind)
    wording = wording_of(document, statuses)
    if own := team_word(status, words):
        wording = wording._replace(**{status: own})
    word: str = getattr(wording, status)
    notice = next((each.statement for each in statuses if each.statement.field == "notice"), None)
    if notice and status not in RETIRED:
        line = document.line_of(notice.start)
        raise UnsafeEditError(f"the notice on line {line} retires it; remove that first")
    # A changelog is history, and is never reworded.
    statuses = [each for each in statuses if each.statement.field != "changelog"]
    stated = [each.statement for each in statuses] or _unfilled(statements)
    # `Approved` already says accepted, and stays as its author wrote it.
    already_set = [each.statement for each in statuses if each.value == status]
    in_text = [each for each in stated if each.trust != FRONT_MATTER]
    # A link must not go into a tag in the title, such as `[deprecated]`.
    title = title_heading(document)
    title_end = title.end if title else document.front_matter.body_start
    badges = badge_places(document)
    in_badges = {start for places in badges for start, _ in places}
    plain = [each for each in in_text if each.start not in in_badges]
    linked = [each for each in plain if each.start >= title_end][:1] if successor else []
    reworded = [each for each in in_text if each not in already_set or each in linked]
    splices = [
        verified_splice(
            document.text,
            each.start,
            each.value,
            _in_text(each, wording, status, successor if each in linked else "", words),
        )
        for each in reworded
        if each in plain
    ]
    for places in badges:
        splices += _in_badge(document, places, status, word, kind)
    in_front_matter = document.front_matter.root.get("status")
    if (
        not stated
        and not in_front_matter
        and (_status_heading(document) or not document.front_matter.syntax)
    ):
        value = f"{wording.superseded_by} {successor}" if successor else word
        return text.splice([_new_line(document, wording.status, value)])
    data = text.splice(splices)
    only_in_text = in_text and in_text == stated and not in_front_matter
    if only_in_text or any(each.trust == FRONT_MATTER for each in already_set):
        return data
    if (stated or in_front_matter) and not read_front_matter(text.content).root.get("status"):
        return _in_other_key(data, word, words)
    old = in_front_matter.items[0].text if in_front_matter and in_front_matter.items else ""
    return set_fields(data, {"status": _reworded(old, word, words=words)})


def _unfilled(statements: list[Statement]) -> list[Statement]:
    places = (s for s in statements if s.field == "status" and s.trust != ELSEWHERE)
    return [each for each in places if is_unfilled(each.value) or not each.value][:1]


def _in_badge(
    document: Document, places: list[Span], status: str, word: str, kind: str
) -> Iterator[Splice]:
    """Reword a badge's address and its alternative text."""
    for start, end in places:
        old = badge_text(document.text[start:end])
        stated = StatedStatus(classify(old), old, Statement("status", old, start, ELSEWHERE))
        if with_meanings([stated], document.words, kind)[0].value != status:
            new = match_case(old, word)
            in_address = re.search(r"[/=(]\S*$", document.text[max(start - 200, 0) : start])
            is_escaped = in_address and document.text[start - 1] not in "\"'["
            yield Splice(start, end, re.sub("[ -]", "%20", new) if is_escaped else new)


def _in_text(
    statement: Statement, wording: Wording, status: str, link: str, words: TeamWords
) -> str:
    value = statement.value
    word = wording.superseded_by if link else getattr(wording, status)
    start, end = word_span(value, words)
    claims = read_claims(value, is_status=statement.field == "status")
    named = [each.targets[-1] for each in claims if each.status and each.targets]
    if link and named:
        at = named[0][1] + value.startswith("`", named[0][1])
        is_superseded = classify(visible_text(value)) != "deprecated"
        value = f"{value[:at]}, {link}{value[at:]}"
        value = value if is_superseded else _reworded(value, wording.superseded)
    elif status in RETIRED and _keeps_old_status(value, value[end:], status):
        # `Accepted by Ops in May` must not become `Deprecated by Ops in May`.
        new = f"{match_case(value[start:end], word)} {link}".strip()
        at = len(value[:start].rstrip("*_`"))
        value = f"{value[:at]}{new}; {wording.was} {value[at:]}"
    else:
        value = _reworded(value, word, link, words)
    return value


def _keeps_old_status(value: str, tail: str, status: str) -> bool:
    """Return whether replacing the status word would falsify the rest, or lose a date."""
    old = classify(visible_text(value))
    if old == "proposed":
        return status != "rejected" and find_date(tail) is not None
    return old == "accepted" and bool(fold(tail))


def _reworded(value: str, word: str, link: str = "", words: TeamWords = NO_TEAM_WORDS) -> str:
    """Replace the status word, and keep the text around it."""
    start, end = word_span(value, words)
    if link and value[:start].endswith("`") and value.startswith("`", end):
        # Inside code, a link would not render.
        value = value[: start - 1] + value[start:end] + value[end + 1 :]
        start, end = start - 1, end - 1
    new = f"{match_case(value[start:end], word)} {link}".strip()
    return value[:start] + new + (": " if start == end and value else "") + value[end:]


def word_span(value: str, team: TeamWords = NO_TEAM_WORDS) -> tuple[int, int]:
    """Return the span of the current status word, or an empty span if there is none."""
    if is_unfilled(value):
        return 0, len(value)
    live = re.sub(r"~~[^~]*~+|\[[xX]\]", lambda struck: " " * len(struck[0]), value)
    live = re.sub(r"^.*(?:→|->|=>|⇒)", lambda past: " " * len(past[0]), live)
    words = list(re.finditer(r"[^\W\d_]+", live))[:6]
    if (own := team_meaning(live, team)) and len(words) >= (count := len(fold(own[0]).split())):
        return words[0].start(), words[count - 1].end()
    for index, first in enumerate(words):
        for last in reversed(words[index : index + 3]):
            phrase = fold(live[first.start() : last.end()])
            is_unspaced = last is first and phrase[:1] > "\u2e7f"
            meaning = find_word(phrase, STATUS_WORDS) if is_unspaced else STATUS_WORDS.get(phrase)
            if (
                meaning
                and meaning != "other"
                and not (index and fold(words[index - 1][0]) in STATUS_WORDS)
            ):
                # `In review` and `Under review` are replaced as a whole.
                lead = index == 1 and words[0][0].lower() in ("in", "under", "en")
                return (words[0] if lead else first).start(), last.end()
    if 0 < len(words) <= 3 and not re.search(r"[\d\[]", live[: words[-1].end()]):
        return words[0].start(), words[-1].end()
    return (words[0].start(),) * 2 if words else (0, len(value))


def _in_other_key(data: bytes, word: str, words: TeamWords) -> bytes:
    """Set a status that the front matter calls `statut` or `state`, or nests under `extra`."""
    text = editable_text(data)
    stated = [
        s
        for s in read_statements(Document(text.content, words))
        if s.field == "status" and s.trust == FRONT_MATTER
    ]
    if not stated or not text.content.startswith(stated[0].value, stated[0].start):
        raise UnsafeEditError("its status can't be changed safely; edit it by hand")
    new = _reworded(stated[0].value, word, words=words)
    return text.splice([Splice(stated[0].start, stated[0].end, new)])


def _status_heading(document: Document) -> Heading | None:
    return next((h for h in document.headings if section_meaning(h) == "status"), None)


def _new_line(document: Document, label: str, value: str) -> Splice:
    """Add a status line under an empty status section, or else under the title."""
    section = _status_heading(document)
    heading, line = section or title_heading(document), value if section else f"{label}: {value}"
    if heading is None:
        return Splice(0, 0, f"{line}\n\n")
    before = "\n" if document.text.endswith("\n", 0, heading.end) else "\n\n"
    after = "\n" if document.text[heading.end : heading.end + 1] in ("", "\n") else "\n\n"
    return Splice(heading.end, heading.end, before + line + after)
