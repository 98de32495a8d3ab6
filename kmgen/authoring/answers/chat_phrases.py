"""Tell a model's greeting or sign-off from a person's sentence that starts the same way.

A phrase alone proves nothing: "OK, so the deploy failed" is part of a note. It counts only if the
line says nothing else, or clearly introduces the note.
"""

import re

from kmgen.notes.dialects.vocabulary import fold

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
