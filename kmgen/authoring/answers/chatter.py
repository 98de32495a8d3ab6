"""Strip what a model puts around a note. A person's text also comes here, so if unsure, keep it.

A phrase alone proves nothing: "OK, so the deploy failed" is part of a note. It counts only if the
line says nothing else, or clearly introduces the note.
"""

import re
import unicodedata

from kmgen.notes.dialects.vocabulary import fold

_THINKING = (
    r"(?s)\A\s*(?:<think(?:ing)?>.*?</think(?:ing)?>|Thinking\.\.\.\n.*?\.\.\.done thinking\.)"
)
_END_TOKENS = r"(?:<\|(?:im_end|eot_id|end|endoftext)\|>|<end_of_turn>|\[end of text\])\Z"
_NOTE_TAGS = r"(?s)<note(?: [^>\n]*)?>\n(.*?)(?:</note>)?"
_ECHOED_OUTLINE = r"\A## (\w[\w ]*)\n+(?:## [\w ]+\n+){1,9}?(?=## \1:?\n)"
_WRAP = r"(?:\x1b\[(\d{1,3})D)?\x1b\[K\n"
_ESCAPES = r"\x1b\[[0-9;?]*[A-Za-z]"

_FENCE = re.compile(r"(?m)^(`{3,}|~{3,})[ \t]*([^`\s]*)[^`\n]*$")
_WRAPPER = r"# |---\n\w+:|<note[ >]"
_REMARK = r"(?i)(?:this|the above) (?:note|lesson|adr|record|draft|summary|document) [^\n]*"
_ASSENT = (
    r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|no problem"
    r"|understood|great(?: question)?)"
)
_CLAUSE = r"(?:[^.:!?\n]|\.(?=\w)){0,200}"
_OFFER = (
    r"(?:here(?:['’]s| is| are)|below is|i(?:['’]ve| have) (?:written|drafted|created|prepared)"
    r"|i(?:['’]ll| will| can|['’]d be (?:happy|glad) to) (?:write|draft|create|help))"
)
_A_NOTE = (
    r"(?:lessons?|adr|decision record|session summary"
    r"|(?:note|draft|markdown|write[- ]up|entry)(?! (?:\w+ )?(?:that|which|from|we|i)\b))"
)
_PRESENTS_NOTE = rf"(?:(?:based on|as requested){_CLAUSE}, )?{_OFFER} (?:\S+ ){{0,5}}{_A_NOTE}\b"
_ASSENT_AND_OFFER = (
    rf"(?:{_ASSENT}!|(?:sure|certainly|absolutely)[.,])\s+{_OFFER}\b"
    rf"|{_ASSENT}[!.,]\s+(?:{_OFFER}\b{_CLAUSE}[.!]\s+)?{_PRESENTS_NOTE}"
)
_LEAD_IN = rf"\A{_ASSENT}[!.,]|\b{_OFFER}\b|\bhere you go\b|\b(?:as|you) (?:requested|asked for)\b"
_SIGN_OFF = (
    r"(?:i )?hope (?:this|that) helps|(?:would|do) you (?:like|want) me to "
    r"|(?:please |just )?let me know (?:if|whether|what)\b"
    r"|feel free to (?:ask|adjust|modify|customi[sz]e|tweak|let me know)"
    r"|is there anything else"
    r"|if you (?:need|have|want|['’]d like) .{0,80}(?:let me know|ask[.!]?$)"
)
_OFFERS_MORE = r"you(?:['’]d| would)? (?:like|want) me to (?:add|adjust|expand|revise|make|change)"
_CLOSING_WORDS = r"anything else|hope (?:this|that) helps|changes|adjust|modif|edits"
_HEADING = r"#{1,3} |\*\*[^*\n]+\*\*|(?:Title|Problem|Context|Date):"
_SMALL_TALK = """a about above absolutely add additional adjust adjusted adjustments adr alright an
    and any anything are as ask asked assist based be below came can certainly change changed
    changes conversation course created customise customize d decision detail details do document
    draft drafted edits else expand feel file following for format formatted free further glad go
    got great happy have help helps here hope i if in is it just know learned lesson lessons let
    like ll make markdown me modifications modify more need needed needs no note of ok okay on or
    other our please prepared problem question questions record requested revise revised s section
    sections session summary sure that the there thing this to tweak understood up ve version want
    what whether will with would write written you your"""


def unwrap(answer: str, title: str) -> tuple[str, bool]:
    """Return the note inside an answer, and whether there was evidence that a model wrote it."""
    plain = _without_escapes(answer).strip("\n").rstrip()
    text = _without_greeting(_without_thinking(plain), title)
    if tagged := re.fullmatch(_NOTE_TAGS, text):
        text = tagged[1].strip("\n").rstrip()
    text = _unfenced(text, greeted=text != plain)
    text = _without_sign_off(re.sub(_ECHOED_OUTLINE, "", text), title, from_model=text != plain)
    return (text, text != plain) if text.strip() else (plain, False)


def left_out(answer: str, note: str) -> list[str]:
    """Return the lines of text that `unwrap` removed, other than the model's thinking."""
    kept = set(map(str.strip, note.split("\n")))
    lines = map(str.strip, _without_thinking(_without_escapes(answer)).split("\n"))
    return [line for line in lines if re.match(r"(?:#+ )?\w", line) and line not in kept]


def _without_escapes(answer: str) -> str:
    """Undo the line wrapping of `ollama run`, which uses terminal escapes even in a pipe."""
    first, *others = re.split(_WRAP, answer)
    lines = [first]
    for columns, line in zip(others[::2], others[1::2], strict=True):
        lines[-1] = _without_last(lines[-1], int(columns or 0))
        lines.append(line)
    return re.sub(_ESCAPES, "", "".join(lines))


def _without_last(line: str, columns: int) -> str:
    while line and columns > 0:
        columns -= 2 if unicodedata.east_asian_width(line[-1]) in "WF" else 1
        line = line[:-1]
    return line


def _without_thinking(answer: str) -> str:
    return re.sub(_END_TOKENS, "", re.sub(_THINKING, "", answer).rstrip()).strip("\n").rstrip()


def _without_greeting(text: str, title: str, lines_left: int = 3) -> str:
    first, _, rest = text.partition("\n")
    rest = rest.lstrip("\n")
    if lines_left and first[:1].isalpha():
        rest = _without_greeting(rest, title, lines_left - 1)
    rest = re.sub(r"\A(?:---|\*\*\*)\n(?:\n+|(?=#))", "", rest)
    wrapper = bool(re.match(_WRAPPER, rest)) or _unfenced(rest, greeted=True) != rest
    return rest if is_greeting(first.strip(), title, rest, before_wrapper=wrapper) else text


def _unfenced(text: str, *, greeted: bool) -> str:
    fences = list(_FENCE.finditer(text))
    if not fences or fences[0].start():
        return text
    opening, closing = fences[0], _closing_fence(fences)
    inner = text[opening.end() : closing.start() if closing else len(text)].strip("\n")
    after = text[closing.end() :].strip("\n") if closing else ""
    language = opening[2].lower()
    if language in ("yaml", "yml", "") and after and _is_front_matter(inner):
        return f"---\n{inner.strip('-').strip()}\n---\n\n{after}"
    has_sections = re.search(r"(?m)^## \w", inner) or re.match(r"---\ntitle:", inner)
    is_note = language in ("markdown", "md") or (language in ("", "text", "yaml") and has_sections)
    after = _without_sign_off(f".\n\n{after}".rstrip(), "", from_model=True)[3:]
    # With more text after it, the fence may be an example that a person opens a note with.
    is_remark = has_sections and re.fullmatch(_REMARK, after)
    if not is_note or (after and not (greeted or is_remark)):
        return text
    return inner if is_remark and greeted else f"{inner}\n\n{after}".rstrip()


def _is_front_matter(text: str) -> bool:
    return bool(re.match(r"(?s)---\n(?:.*\n)?title: .*\n---\Z", text))


def _closing_fence(fences: list[re.Match[str]]) -> re.Match[str] | None:
    """Find the fence that closes the first one. Models nest fences of the same length."""
    mark = fences[0][1]
    alike = [each for each in fences[1:] if each[1].startswith(mark)]
    if (
        fences[0][2].lower() in ("yaml", "yml")
        and alike
        and alike[0].string.endswith("---\n", 0, alike[0].start())
    ):
        return alike[0]
    return alike[-1] if len(alike) % 2 and not alike[-1][2] else None


def _without_sign_off(text: str, title: str, *, from_model: bool) -> str:
    rest, _, last = text.rpartition("\n\n")
    if not (rest and is_sign_off(last, title, from_model=from_model)):
        return text
    rest = re.sub(r"\n\n(?:---|\*\*\*)\Z", "", rest.rstrip())
    return _without_sign_off(rest, title, from_model=from_model)


def is_greeting(line: str, title: str, note: str, *, before_wrapper: bool) -> bool:
    """Return whether a line is a model's introduction to the note that follows it.

    `before_wrapper` means that front matter, a title or an enclosing code fence comes next. People
    rarely write anything above those.
    """
    line = line.lower()
    if len(line) > 400 or not line[:1].isalpha() or not re.search(_LEAD_IN, line):
        return False
    is_empty = _is_small_talk(line, title)
    if re.match(_ASSENT_AND_OFFER, line) or (is_empty and re.match(f"{_ASSENT}[!.,]", line)):
        return True
    presents_note = bool(re.match(f"{_PRESENTS_NOTE}|{_ASSENT}!", line))
    if before_wrapper:
        return is_empty or presents_note
    introduces = presents_note and (line.endswith(":") or _is_small_talk(line, f"{title} {note}"))
    return bool(re.match(_HEADING, note)) and (is_empty or introduces)


def is_sign_off(line: str, title: str, *, from_model: bool) -> bool:
    """Return whether a line is a model's closing remark, such as an offer of more help."""
    line = line.lower()
    if len(line) > 300 or "\n" in line or not re.match(_SIGN_OFF, line):
        return False
    if from_model or re.search(_OFFERS_MORE, line):
        return True
    return _is_small_talk(line, title) and bool(re.search(_CLOSING_WORDS, line))


def _is_small_talk(line: str, known: str) -> bool:
    return set(fold(line).split()) <= {*_SMALL_TALK.split(), *fold(known).split()}
