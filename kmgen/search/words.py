"""What counts as a word. Notes and queries both pass through here, so they agree."""

import functools
import re
import unicodedata
from collections.abc import Sequence

# Chinese, Japanese, Korean and Thai, where spaces don't set words apart.
_UNSPACED = "\u0e00-\u0eff\u3005\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_NO_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | {"‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-"}
)
_ADR_NUMBER = r"\badr[-_ ]?#?0*(\d{1,6})(?![\da-z])"
_ENGLISH = """
    a about after again all also am an and any are as at be because been before being but by can
    cant could did didnt do does doesnt doing dont for from had has have having he her here him
    his how i if in into is isnt it its just let may me might my need no not of on onto or our
    please she should so some such than that the their them then there these they this those to
    too us very want was wasnt we were what when where whether which while who why will with
    wont would you your
"""
STOP_WORDS = frozenset(_ENGLISH.split())
_MOST_PREAMBLE, _FEWEST_IN_PROSE = 50, 7


def fold(text: str) -> str:
    """Without case, accents, or the width and curl of characters."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text.encode(errors="ignore").decode())
    bare = apart.translate(_NO_ACCENTS)
    return unicodedata.normalize("NFC", bare).casefold().translate(_PLAIN_LETTERS)


def words_of(text: str) -> list[str]:
    """In order. Text without spaces gives each pair of neighbouring characters."""
    text = fold(text)
    if "'" in text:
        text = re.sub(r"'(?<=\w')(?:(t)|s|d|m|re|ve|ll)\b", r"\1", text)
    if "adr" in text:
        text = re.sub(_ADR_NUMBER, r"adr\1", text)
    if text.isascii():
        return re.findall("[a-z0-9]+", text)
    text = re.sub(f"[{_UNSPACED}]+", _in_pairs, text).replace("_", " ")
    return re.findall(rf"[\w{_INDIC}\u0e00-\u0eff]+", text)


def telling_words(text: str) -> list[str]:
    return [word for word in words_of(text) if word not in STOP_WORDS]


def _in_pairs(run: re.Match[str]) -> str:
    pairs = (run[0][start : start + 2] for start in range(max(1, len(run[0]) - 1)))
    return f" {' '.join(pairs)} "


@functools.lru_cache(4096)
def stem_of(word: str) -> str:
    """What a folded word's forms start with. Nearly the index's stem, which SQLite won't tell."""
    ending = r"(?:(?<=(.))\1?(?:ing|ed)|ations?|ions?|ie[sd]|es|ly|(?<!s)s|[ey])$"
    return re.sub(f"(?<=...){ending}", "", word)


def pieces_of(text: str) -> list[str]:
    """What `words_of` leaves joined: the humps of camelCase, and single unspaced characters."""
    names = re.findall(r"\b[A-Za-z][A-Za-z0-9]*?[a-z][A-Z][A-Za-z0-9]*", text)
    humps = re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", " ".join(names))
    characters = [] if text.isascii() else re.findall(f"[{_UNSPACED}]", fold(text))
    return [hump.lower() for hump in humps] + characters


def without_link_targets(markdown: str) -> str:
    """`[text](address)` as `text`: an address says little about the note that holds it."""
    return re.sub(
        r"!?\[([^\[\]]{0,300})\]\((?:[^\s()]*[/#][^\s()]*|\S{1,200}?\.md)\)", r"\1", markdown
    )


def opening_line(lines: Sequence[str]) -> int | None:
    """Where the prose starts, past any date, status, changelog or table of facts."""
    said = [n for n, line in enumerate(lines) if line.strip() and line[0] != "#"]
    prose = (
        n
        for n in said[:_MOST_PREAMBLE]
        if len(words_of(without_link_targets(lines[n]))) >= _FEWEST_IN_PROSE
        and not re.match(r"\s|[-+*] |[|<]|\*\*[^*]+(?::\*\*|\*\*:)", lines[n])
    )
    return next(prose, said[0] if said else None)
