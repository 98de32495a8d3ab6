"""Tokenisation, stop words and synonyms, shared by `recall` and the site's search."""

import re
import unicodedata
from collections.abc import Sequence

from kmgen.core.stemming import STOP_WORDS

# Chinese, Japanese, Korean and Thai, where spaces don't set words apart.
_UNSPACED = "\u0e00-\u0eff\u3005\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_NO_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | {"‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-", "–": "-", "—": "-", "−": "-"}
)
_ADR_NUMBER = r"\badr[-_ ]?#?0*(\d{1,6})(?![\da-z])"
# As site/assets/numbers.js reads it.
_NUMBER_QUERY = r"(?:adr|dr|decision|record)?[-\s_.:]*(?:no\.? ?)?#?(\d{1,8})[.:]?"
_MAX_PREAMBLE_LINES, _MIN_PROSE_WORDS = 50, 7
_TABLE = """
    delete remove drop erase; create make generate; show display print view list see;
    get fetch retrieve grab obtain; find search locate lookup; change modify alter update edit;
    run execute invoke; start launch; stop kill terminate abort cancel; exit quit;
    check verify validate; enable activate; disable deactivate; hide suppress silence;
    convert transform; replace substitute; swap exchange switch; combine merge join concatenate;
    copy duplicate clone; undo revert rollback; skip ignore exclude omit; choose pick select;
    save store persist; wait sleep pause delay; sort order; count number; compute calculate;
    jump go navigate move; add append insert; prevent avoid block; allow permit;
    error exception failure crash; bug fault defect; slow latency performance; fast quick speed;
    big large huge; small tiny; many multiple several; previous last prior; empty blank;
    maximum max biggest largest; minimum min smallest; folder directory dir;
    setting option config configuration preference; argument parameter param arg; flag option;
    function method; package library dependency module; text string; list array;
    dictionary dict hash map; item element entry; field attribute property; row record;
    shortcut keybinding hotkey; terminal shell console cli; server host machine;
    url link address; image picture; password credential secret; permission privilege;
    login signin authentication; database db; repository repo; documentation docs manual help;
    memory ram; javascript js; typescript ts; postgres postgresql pg psql; kubernetes k8s;
    mac macos osx; go golang; regex regexp; application app program
"""
_GROUPS = [group.split() for group in _TABLE.split(";")]


def fold(text: str) -> str:
    """Normalise case, accents, full-width characters and curly quotes."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text.encode(errors="ignore").decode())
    bare = apart.translate(_NO_ACCENTS)
    return unicodedata.normalize("NFC", bare).casefold().translate(_PLAIN_LETTERS)


def words_of(text: str) -> list[str]:
    """Split text into folded words. Scripts without spaces are split into bigrams."""
    text = fold(text)
    if "'" in text:
        text = re.sub(r"'(?<=\w')(?:(t)|s|d|m|re|ve|ll)\b", r"\1", text)
    if "adr" in text:
        text = re.sub(_ADR_NUMBER, r"adr\1", text)
    if text.isascii():
        return re.findall("[a-z0-9]+", text)
    text = re.sub(f"[{_UNSPACED}]+", _in_pairs, text).replace("_", " ")
    return re.findall(rf"[\w{_INDIC}\u0e00-\u0eff]+", text)


def record_number(query: str) -> int | None:
    """Return 32 for `ADR 32`, `adr-032`, `#32` or `0032`, and None for any other query."""
    found = re.fullmatch(_NUMBER_QUERY, text := fold(query).strip())
    return int(found[1]) if found and text[0] not in "-_.:" else None


def keywords(text: str) -> list[str]:
    """Return the words of the text that are not stop words."""
    return [word for word in words_of(text) if word not in STOP_WORDS]


def _in_pairs(run: re.Match[str]) -> str:
    pairs = (run[0][start : start + 2] for start in range(max(1, len(run[0]) - 1)))
    return f" {' '.join(pairs)} "


def subwords(text: str) -> list[str]:
    """Return the segments of camelCase names, and each character of scripts without spaces."""
    names = re.findall(r"\b[A-Za-z][A-Za-z0-9]*?[a-z][A-Z][A-Za-z0-9]*", text)
    segments = re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", " ".join(names))
    characters = [] if text.isascii() else re.findall(f"[{_UNSPACED}]", fold(text))
    return [segment.lower() for segment in segments] + characters


def without_link_targets(markdown: str) -> str:
    """Replace `[text](url)` with `text`, since a URL says little about the note."""
    return re.sub(
        r"!?\[([^\[\]]{0,300})\]\((?:[^\s()]*[/#][^\s()]*|\S{1,200}?\.md)\)", r"\1", markdown
    )


def opening_line(lines: Sequence[str]) -> int | None:
    """Return the index of the first line of prose, after any date, status, changelog or table."""
    nonblank = [n for n, line in enumerate(lines) if line.strip() and line[0] != "#"]
    prose = (
        n
        for n in nonblank[:_MAX_PREAMBLE_LINES]
        if len(words_of(without_link_targets(lines[n]))) >= _MIN_PROSE_WORDS
        and not re.match(r"\s|[-+*] |[|<]|\*\*[^*]+(?::\*\*|\*\*:)", lines[n])
    )
    return next(prose, nonblank[0] if nonblank else None)


def synonyms(word: str) -> list[str]:
    forms = {word, word.removesuffix("s")}
    groups = (group for group in _GROUPS if forms.intersection(group))
    return sorted({each for group in groups for each in group} - forms)


def rules() -> dict[str, object]:
    """Return the tables with which a browser splits a query as `words_of` would."""
    return {
        "stopWords": sorted(STOP_WORDS),
        "synonyms": _GROUPS,
        "letters": {chr(code): plain for code, plain in _PLAIN_LETTERS.items()},
        "unspaced": _UNSPACED,
        "marks": _INDIC,
        "number": _ADR_NUMBER,
    }
