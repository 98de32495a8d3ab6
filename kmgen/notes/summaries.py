"""Choose the sentence of a note that says what was decided or learned."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice, takewhile
from operator import attrgetter
from typing import NamedTuple

from kmgen.core.text import truncate
from kmgen.notes.dialects.dates import find_date
from kmgen.notes.dialects.outcomes import CUES, HEADINGS, OPENINGS, OPTIONS, POINTERS
from kmgen.notes.dialects.vocabulary import LABELS, SECTIONS, STATUS_WORDS, PhraseIndex, fold
from kmgen.notes.document import Document
from kmgen.notes.markdown import Span, plain_text
from kmgen.notes.titles import title_heading

LENGTH = 200
_MEANINGS = LABELS | SECTIONS | HEADINGS
# Where each kind of note gives its outcome, best first.
_PLACES = {
    "adr": ("decision", "proposal", "fix", "summary", "design"),
    "lesson": ("summary", "fix", "lesson", "decision", "cause"),
    "note": ("summary", "decision", "fix", "lesson"),
}
# A postmortem's summary tells what happened.
_POSTMORTEM_PLACES = ("lesson", "fix", "cause")
_ASIDES = ("background", "options")
_CUES, _POINTERS = PhraseIndex(CUES), PhraseIndex(POINTERS)
_CUES_BY_STRENGTH = tuple(dict.fromkeys(CUES.values()))
_MAX_SOURCE, _MAX_BLOCKS = 6000, 30
_BULLET = r"(?:[-*+]|\d{1,3}[.)]) +"
_OPEN_END = r"\b(?:of|to|are|is|will|by|that|with|includes?)$"
_UNDECIDED = r"(?i)^[^:]{2,30}:\W*(?:none yet|not yet \w+|undecided|tbd|todo)\W*$"
_BOLD_SENTENCE = r"\*\*(?:[^*\s]+\s){3}"
_BLOCK = re.compile(
    rf"^( *)(?:> ?)*(?:(#+) .*|({_BULLET})?\S.*(?:\n(?![ >]*(?:{_BULLET}|#+ |\||$)).*)*)",
    re.MULTILINE,
)
_LABEL = re.compile(r"^[->* ]*?(?:\*\*|__)?([^\n:：*_#]{2,30})[*_]*[:：][*_]*", re.MULTILINE)
# The table's words have lost their accents.
_OPTION_WORDS = "|".join([*OPTIONS, "opción", "opção"])
_OPTION = rf"(?<![a-zA-Z])((?i:{_OPTION_WORDS})) ?#?(\d\d?|[A-H])(?![a-zA-Z\d]|\.\d)"
_SENTENCE_END = re.compile(
    # The mark comes first, so that the engine skips the other characters quickly.
    r"[.!?。！？](?:(?<=[。！？])|(?<!\b[a-z]\.[a-z].)(?<!\b(?:ie|eg|vs|cf|ca|Dr|Mr|No).)"
    r"(?<!\b(?:etc|bzw|inc).)(?<!\b\w.)(?<!\..)[\"”)]?(?= ))"
)


class _Block(NamedTuple):
    text: str
    level: int = 0
    """The level of a heading, or 0."""
    is_item: bool = False
    is_bold: bool = False


def read_summary(document: Document, kind: str, title: str, is_safe: Callable[[str], bool]) -> str:
    """Return the note's outcome in a sentence, or nothing. `is_safe` rejects sensitive text."""
    found = _Summariser(document, kind, is_safe).candidates(title)
    named = (_with_option_named(text, document) for text in found if text)
    return _shorten(next(filter(is_safe, named), ""))


def _with_option_named(text: str, document: Document) -> str:
    """Complete `We chose option 2` from that option's heading."""
    chosen = re.search(_OPTION, text)
    if not chosen or re.match(r" ?[:：(（\"“–—-]", text[chosen.end() :]):
        return text
    word, mark = map(re.escape, chosen.groups())
    lead = rf"(?:[^\w\n]{{0,9}}(?i:{word}) ?#?|#+ \(?(?=[A-H]\))){mark}[*_ ]*[:：.)–—-][*_ ]*"
    rest = r"([^\[\]\n]{2,80})$"
    option = re.search(rf"(?m)^{lead}{rest}", document.prose) or re.search(
        rf"(?m)^{mark}[.)] +{rest}", _list_of_options(document)
    )
    name = _visible(option[1]).strip("*_.") if option else ""
    if fold(name) in fold(text):
        return text
    end = chosen.end() + (text.startswith(")", chosen.end()) and "(" not in text)
    return f"{text[:end]} ({name}){text[end:]}"


def _list_of_options(document: Document) -> str:
    """Return the text under a heading such as `Considered options`."""
    for heading, (start, end) in document.sections:
        if _meaning(heading.text) == "options":
            return document.prose[start:end]
    return ""


class _Summariser:
    def __init__(self, document: Document, kind: str, is_safe: Callable[[str], bool]) -> None:
        self._document, self._kind, self._is_safe = document, kind, is_safe
        self._title = title_heading(document)
        self._meanings = [None if h is self._title else _meaning(h.text) for h in document.headings]

    def candidates(self, title: str) -> Iterator[str]:
        """Yield summaries from the best to the worst. Any of them may be empty."""
        for key in ("summary", "decision", "description"):
            node = self._document.front_matter.root.get(key)
            text = " ".join(node.text.split()) if node else ""
            # A description that opens with the record's number is another title.
            is_title = key == "description" and re.match(r"ADR[- ]?\d+ ?[-–—:：]", text)
            if not is_title and fold(text) not in fold(title):
                yield text if key == "summary" or _is_statement(text) else ""
        is_postmortem = self._kind == "lesson" and "timeline" in self._meanings
        places = _POSTMORTEM_PLACES if is_postmortem else _PLACES.get(self._kind, ("summary",))
        for place in places:
            for span in islice(self._spans(place), 3):
                is_abstract = self._kind == "adr" and place in ("summary", "design")
                yield _outcome(self._blocks(span), needs_cue=is_abstract)
        yield from self._from_plain_text()

    @cached_property
    def _labels(self) -> list[tuple[re.Match[str], str | None]]:
        prose = self._document.prose[:_MAX_SOURCE]
        lines = re.finditer(r"(?m)^[^\n:：]*[:：]", prose)
        labels = filter(None, (_LABEL.match(prose, line.start()) for line in lines))
        return [(found, _MEANINGS.get(fold(found[1]))) for found in labels]

    def _spans(self, place: str) -> Iterator[Span]:
        """Yield the text after each label or heading with this meaning."""
        document = self._document
        top = next((h.start for h in document.headings if h is not self._title), len(document.text))
        labels = [
            (found.end(), top if found.start() < top else found.end() + 1000)
            for found, meaning in self._labels
            if meaning == place
        ]
        yield from (span for span in labels if span[0] <= top)
        meanings = list(zip(document.headings, self._meanings, strict=True))
        named = [heading for heading, meaning in meanings if meaning == place]
        if named and place != "decision" and self._kind == "adr":
            # `Workaround` or `Summary` under `Alternatives` is about an alternative.
            asides = [document.with_subsections(h) for h, m in meanings if m in _ASIDES][:20]
            named = [h for h in named if not any(start <= h.start < end for start, end in asides)]
        for heading in sorted(named, key=lambda heading: heading.level):
            start, end = document.with_subsections(heading)
            # `## Decision: use a queue` says it in the heading.
            value = re.search(r"[:：] *(?=\S+ \S+ \S)", document.prose[heading.start : start])
            if not (value and heading.level == 1):
                yield (heading.start + value.end(), end) if value else (start, end)
        yield from (span for span in labels if span[0] > top)

    def _from_plain_text(self) -> Iterator[str]:
        """Look outside the sections that are known to give background."""
        document = self._document
        first = document.headings[0].start if document.headings else len(document.text)
        spans = [(0, first)]
        skipped_below = 7
        for (heading, span), meaning in zip(document.sections, self._meanings, strict=True):
            if heading.level <= skipped_below:
                skipped_below = heading.level if meaning else 7
                spans += [] if meaning else [span]
        blocks = islice((b for span in spans for b in self._read_blocks(*span)), _MAX_BLOCKS)
        if self._kind not in ("adr", "lesson"):
            yield _outcome([*islice((b for b in blocks if not b.is_item), 1)], needs_cue=False)
            return
        read = []
        for block in blocks:
            read.append(block)
            for sentence in () if block.is_item else _sentences(block.text):
                cue = _cue(sentence)
                fits = cue == "chosen" if self._kind == "adr" else cue not in (None, "binding")
                if fits and _is_statement(sentence):
                    yield sentence if self._kind == "adr" else _tidy(sentence)
        # A note of a few lines with no sections is all outcome.
        if len(document.headings) <= 1 and len(read) == 1 and not read[0].is_item:
            yield _outcome(read, needs_cue=False)

    def _blocks(self, span: Span) -> list[_Block]:
        return list(islice(self._read_blocks(*span), _MAX_BLOCKS))

    def _read_blocks(self, start: int, end: int) -> Iterator[_Block]:
        """Yield the headings, paragraphs and outer list items, without fields or background."""
        skipped_below, in_list = 7, False
        source = self._document.prose[start : min(end, start + _MAX_SOURCE)]
        for found in _BLOCK.finditer(source):
            indent, hashes, bullet = found.groups()
            if (in_list and len(indent) > 1) or (len(hashes or "#" * 7) > skipped_below):
                continue
            in_list = bool(bullet)
            body = re.sub(r"(?m)^[ >]+", "", found[0]).removeprefix(bullet or "")
            text = _visible(body)
            if hashes:
                is_aside = _meaning(text) not in (None, *_PLACES["adr"])
                skipped_below = len(hashes) if is_aside else 7
                if text and not _meaning(text):
                    yield _Block(text, len(hashes))
            elif re.match(r"\||:::|!!!|\[\^?[^\]]+\]:|import |\{|\[!(?!\[)\w+\]$", body):
                continue
            elif (text := _without_label(text)) and self._is_safe(found[0]):
                yield _Block(text, 0, bool(bullet), bool(re.match(_BOLD_SENTENCE, body)))


def _meaning(heading: str) -> str | None:
    """Return the meaning of a heading, or of its first part: `2. Decision (revised)`."""
    for text in (heading, re.split(r"[:：(（/]| [-–—] ", heading)[0]):
        words = re.sub(r"^(?:\d+ )*(?:the )?|(?: \d+)+$", "", fold(text))
        if meaning := _MEANINGS.get(words):
            return meaning
    return None


def _visible(markdown: str) -> str:
    # A block is parsed without the file's footnotes and link definitions.
    markdown = re.sub(r"\[\^[^\]\s]+\]|^\[!\w+\]|^https?://\S+\n", "", markdown[:1500])
    markdown = re.sub(r"\[([^\[\]]+)\]\[[^\[\]]*\]", r"\1", markdown)
    return plain_text(markdown, struck=False)


def _without_label(text: str) -> str:
    """Drop a label such as `Decision:`, and all of a line such as `Status: accepted`."""
    label = re.match(r"([^:：]{2,30})[:：] ?", text)
    meaning = _MEANINGS.get(fold(label[1] if label else text))
    if not meaning or (label and CUES.get(fold(label[1]))):
        return text
    is_outcome = any(meaning in places for places in _PLACES.values())
    # `Decided: use a queue`, but not `Decided: 3 May 2024`.
    is_outcome |= bool(label and fold(label[1]) in STATUS_WORDS and not find_date(text[:60]))
    return text[label.end() :] if label and is_outcome else ""


def _outcome(blocks: list[_Block], *, needs_cue: bool) -> str:
    """Return what a section states. One that is all subsections needs a statement of the whole."""
    level = next((block.level for block in blocks if block.level), 0)
    starts = [index for index, block in enumerate(blocks) if level and block.level == level]
    if len(starts) < 2:
        return _first_statement(blocks, needs_cue=needs_cue)
    if text := _first_statement(blocks[: starts[0]], needs_cue=needs_cue):
        return text
    headings = [blocks[index].text for index in starts]
    names = [re.sub(r"^(?:\w+ )?[A-Z]?[\d.]+(?:[.):：]| [-–—]) *", "", each) for each in headings]
    # Numbered headings that are long enough to say something are the decisions themselves.
    are_decisions = [
        _opening(name) == "command" or (name != heading and _weight(name) > 3)
        for heading, name in zip(headings, names, strict=True)
    ]
    if are_decisions[0] and 2 * sum(are_decisions) > len(are_decisions) and not needs_cue:
        return _listed(names)
    return _first_statement(blocks[starts[0] + 1 : starts[1]], needs_cue=True, may_bind=True)


def _first_statement(blocks: list[_Block], *, needs_cue: bool, may_bind: bool = False) -> str:
    """Return the first statement, unless it is unmarked and a marked one soon follows."""
    first, seen, is_nested = "", 0, False
    for index, block in enumerate(blocks):
        if block.level:
            if first:
                break
            if _opening(block.text) == "command" and not needs_cue:
                return block.text
            is_nested = True
            continue
        sentences = _sentences(block.text)
        for number, sentence in enumerate(sentences[:5]):
            cue, seen = _cue(sentence), seen + 1
            text = _completed(sentence, sentences[number + 1 :], blocks[index + 1 :])
            if not text:
                continue
            # `adopts` or `is added` also describes details, so it displaces no earlier statement.
            is_stated = cue == "stated" or (cue == "described" and not first)
            if cue == "chosen" or (is_stated and seen <= 4) or (cue, seen) == ("command", 1):
                return text
            if may_bind and seen == 1 and (cue == "binding" or block.is_bold):
                return text
            if not (first or needs_cue):
                if cue not in (None, "learned") or (block.is_bold and not number):
                    return text
                # Under a subheading, a fragment or a definition is about a detail.
                is_detail = is_nested and (block.is_item or _LABEL.match(sentence))
                first = "" if is_detail else text
        if seen > 8:
            break
    return first


def _completed(sentence: str, rest: list[str], below: list[_Block]) -> str:
    """Return a sentence with what it introduces, or nothing if it states nothing."""
    points = bool(_POINTERS.meanings(fold(sentence))) and not re.search(r"[:：] ?\S", sentence)
    is_open = not rest and below[:1] and below[0].is_item and re.search(_OPEN_END, sentence)
    if not (sentence.endswith((":", "：", "because")) or is_open or (points and not rest)):
        if not _is_statement(sentence):
            return ""
        is_short = rest and _weight(sentence) < 8 and _is_statement(rest[0])
        return _tidy(f"{sentence} {rest[0]}") if is_short else sentence
    if _opening(sentence) == "background":
        return ""
    listed = _listed(_sentences(each.text)[0] for each in takewhile(attrgetter("is_item"), below))
    if _weight(sentence) < 3 or (points and _weight(sentence) < (9 if listed else 7)):
        return listed
    if points and not listed and _cue(sentence) not in ("chosen", "stated", "described", "command"):
        return ""
    return f"{sentence.rstrip('.:。： ')}: {listed}" if listed else _tidy(sentence)


def _listed(parts: Iterable[str]) -> str:
    return "; ".join(re.sub(r"^[\d.]+[.)] ", "", part).rstrip(".:;,。：") for part in parts)


def _sentences(text: str) -> list[str]:
    """Split text into sentences, but not inside brackets."""
    sentences, start = [], 0
    for found in _SENTENCE_END.finditer(text):
        sentence = text[start : found.end()]
        if sentence.count("(") <= sentence.count(")"):
            sentences.append(sentence.strip())
            start = found.end()
    return [*sentences, text[start:].strip()] if text[start:].strip() else sentences


def _cue(sentence: str) -> str | None:
    """Return the strongest sign that a sentence gives an outcome."""
    if found := _CUES.meanings(fold(sentence[:400])):
        return min(found, key=_CUES_BY_STRENGTH.index)
    return "command" if _opening(sentence) == "command" else None


def _opening(sentence: str) -> str | None:
    words = fold(sentence[:60]).split()
    for count in (4, 3, 2, 1):
        if meaning := OPENINGS.get(" ".join(words[:count])):
            return meaning
    return None


def _is_statement(sentence: str) -> bool:
    """Whether a sentence could be an outcome: not a question, a status or background."""
    if _is_about_the_file(sentence) and not _cue(sentence):
        return False
    words = fold(sentence)
    if _weight(words) < 2 or sentence.endswith(("?", "？")) or words in STATUS_WORDS:
        return False
    if re.search(_UNDECIDED, sentence):
        return False
    return _cue(sentence) == "chosen" or _opening(sentence) != "background"


def _is_about_the_file(text: str) -> bool:
    """Match `This ADR describes…` and `Architecture decision record on…`."""
    return bool(
        re.match(
            r"(?i)(?:an? |this )?(?:adr|(?:architectur\w+ )?decision record|document|page|proposal)"
            r"(?: \(adr\))? (?:(?:on|for|about|is kept|is intended)\b"
            r"|describ|explain|cover|outlin|document|focus)",
            text,
        )
    )


def _weight(text: str) -> int:
    """Count words. In scripts without spaces, two characters make one."""
    if text.isascii():
        return len(text.split())
    return len(re.findall(r"[\u2e80-\u9fff]{1,2}|[^\s\u2e80-\u9fff]+", text))


def _tidy(text: str) -> str:
    """Replace the end of a sentence that introduces code or a table."""
    return re.sub(r"(?:,? (?:because|with|by|via|as follows))? ?[:：]$|,? because$", ".", text)


def _shorten(text: str) -> str:
    if len(text) <= LENGTH:
        return text
    ends = [found.end() for found in _SENTENCE_END.finditer(text, 0, LENGTH)]
    if ends and ends[-1] > 60:
        return text[: ends[-1]]
    return truncate(text, LENGTH - 1)[:-1].rstrip(",;:—– ") + "…"
