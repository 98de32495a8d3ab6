"""Tokenisation, stop words and synonyms, shared by `recall` and the site's search."""

import functools
import re
import unicodedata
from collections.abc import Sequence

from kmgen.core.stemming import STOP_WORDS, stem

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
    mac macos osx; go golang; regex regexp; application app program;
    clear reset wipe purge flush; discard abandon; restore recover; restart reboot reload;
    repeat loop iterate; split separate divide; trim strip; compare diff difference;
    send post submit; read load parse; download fetch pull; upgrade update bump; fix repair solve;
    inspect examine debug; test spec; mock stub fake; import require include; toggle flip;
    deploy release publish ship; install setup; define declare; group aggregate; sum total;
    limit cap restrict; increase raise grow; decrease reduce shrink; resize scale;
    hang freeze stall stuck; fail break crash; flaky intermittent; missing absent;
    old stale outdated obsolete; new fresh; latest newest recent; same identical equal;
    unique distinct; whole entire full; part partial portion; start beginning first;
    temporary temp tmp; null nil none; boolean bool; integer int; character char letter;
    variable var; environment env; production prod; development dev; column col field;
    size length; date time timestamp; log history; version revision; job task worker;
    color colour; behavior behaviour; center centre; license licence; gray grey;
    uppercase capitalize; async asynchronous; concurrent parallel; auth authorization;
    certificate cert; plugin extension addon; email mail; website site; python py
"""
# The forms that no stemmer joins.
_IRREGULAR = """
    begin began begun; break broke broken; build built; catch caught; choose chose chosen;
    find found; freeze froze frozen; get got; give gave given; hang hung; hide hid hidden;
    hold held; keep kept; lose lost; make made; run ran; see saw seen; send sent; take took taken;
    throw threw thrown; write wrote written; child children; index indices; person people
"""
_GROUPS = [group.split() for group in f"{_TABLE};{_IRREGULAR}".split(";")]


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


def keyword_stems(text: str) -> set[str]:
    return set(map(stem, keywords(text)))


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
    """Return the words that mean the same as any form of this one."""
    roots = {stem(word), stem(word.removesuffix("s"))}
    found = {each for root in roots for each in _by_stem().get(root, ())}
    return sorted(each for each in found if stem(each) not in roots)


@functools.cache
def _by_stem() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for group in _GROUPS:
        for word in group:
            found.setdefault(stem(word), []).extend(group)
    return found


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
