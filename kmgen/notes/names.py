"""Read a note's number, date, kind and role from its path."""

import functools
import re
import unicodedata
from typing import NamedTuple

from kmgen.core import paths
from kmgen.notes import note
from kmgen.notes.dialects.dates import iso_date
from kmgen.notes.dialects.vocabulary import (
    KIND_FOLDERS,
    NOT_NOTES,
    STATUS_WORDS,
    TEMPLATE_WORDS,
    fold,
    uncamel,
)

_DATED = re.compile(r"((?:19|20)\d\d)([-_.]?)([01]\d)\2([0-3]\d)(?:\d{4}|\d{6})?(?!\d)[-_. ]*")
_WITH_ADR = re.compile(
    r"((?:[a-z]+[-_ ]){0,3}?)m?adr((?:[-_][a-z]+){0,2}?)[-_ .#]*(\d{1,6})(?!\d)", re.I
)
_NUMBER_FIRST = re.compile(
    r"(?:([A-Z]{1,6}(?=[-_]?\d\d)|(?i:decision|dec|[a-z]{0,2}dr|rfc))[-_]?"
    r"|(?i:n[ro])\.?[-_ ]?(?=0))?(\d{1,6})"
    r"(?=[-_. ]|$|[^\x00-\x7f]|(?<=\d{3})(?:[A-Z][a-z]|[a-z][-_]))"
)
_BY_YEAR = re.compile(r"(?:20[12]\d(?:[-_.]\d{2,4}|[01]\d)|[12]\d[01]\d[0-3]\d)(?![^\W_])")
_LESSON_FOLDER = re.compile(
    r"solutions|(?:incident )?(?:post ?mortems?|retros|retrospectives)|incidents|rcas?|outages"
    r"|incident (?:reports|reviews)"
)
_MAX_SLUG_LENGTH = 60
_TOP_LEVEL_GUIDES = ("rules", "me", "triggers", "memory", "memory archive")


class Name(NamedTuple):
    slug: str
    number: int | None = None
    digits: tuple[int, int] = (0, 0)
    """The span of the number in the stem."""
    prefix: str = ""
    date: str | None = None
    says_adr: bool = False

    @property
    def code(self) -> str:
        """The code before the number, such as `DEC` in `DEC-88`."""
        return "ADR" if self.says_adr or not self.prefix else self.prefix


def read_name(stem: str) -> Name:
    says_adr = bool(re.match(r"adr(?![a-z])", stem, re.I))
    undated = re.sub(r"(?i)^adr[-_ ]*", "", stem)
    if dated := _DATED.match(undated):
        date = iso_date(int(dated[1]), int(dated[3]), int(dated[4]))
        return Name(undated[dated.end() :], date=date, says_adr=says_adr)
    # `2024-007`, `202403` and `240131` are numbered within a year, so they have no single number.
    if _BY_YEAR.match(undated):
        return Name(undated, says_adr=says_adr)
    if (found := _WITH_ADR.match(stem)) and _is_prefixed_number(*found.groups()):
        prefix, slug = sequence_prefix(found[1] + found[2]), stem[found.end() :].lstrip("-_. ")
        return Name(slug, int(found[3]), found.span(3), prefix, says_adr=True)
    if found := _NUMBER_FIRST.match(stem):
        slug = stem[found.end() :].lstrip("-_. ")
        return Name(slug, int(found[2]), found.span(2), (found[1] or "").upper())
    return Name(undated if says_adr else stem, says_adr=says_adr)


def _is_prefixed_number(before: str, after: str, digits: str) -> bool:
    """Distinguish `ACME-ADR-7` and `acme-adr-007` from prose like `why-we-dropped-adr-7`."""
    short = before.isupper() or "-" not in before[:-1]
    return short and (len(digits) >= 3 or not (after or before.islower()))


def sequence_prefix(words: str) -> str:
    return "-".join(re.findall(r"[A-Z0-9]+", words.upper()))


def naming_stem(path: str) -> str:
    """Return the file's stem, or the folder's name for `0007-x/README.md`."""
    stem, folder = paths.stem_of(path), paths.name_of(paths.folder_of(path))
    return folder if stem.lower() in ("readme", "index") and folder else stem


@functools.lru_cache(maxsize=1024)
def kind_of_folder(folder: str) -> str | None:
    """Return the kind implied by the nearest folder with a known name."""
    for name in reversed(folder.split("/")):
        words = re.sub(r"^\d+ ", "", fold(name))
        if kind := KIND_FOLDERS.get(words) or KIND_FOLDERS.get(fold(uncamel(name))):
            return kind
    return None


def suggests_lessons(folder: str) -> bool:
    """Whether a folder is named for a sort of lesson. Any name of a kind takes precedence."""
    return any(map(_LESSON_FOLDER.fullmatch, map(fold, folder.split("/"))))


def records_folder(path: str) -> str | None:
    """Return the outermost ADR folder above the file."""
    return _records_folder(paths.folder_of(path))


@functools.lru_cache(maxsize=256)
def _records_folder(folder: str) -> str | None:
    outer = _records_folder(paths.folder_of(folder)) if "/" in folder.strip("/") else None
    return outer or (folder if kind_of_folder(paths.name_of(folder)) == "adr" else None)


def status_of_folder(path: str, collection_dir: str) -> str | None:
    """Return the status implied by a folder such as `_superseded/`."""
    for folder in map(fold, paths.below(path, collection_dir).split("/")[:-1]):
        status = STATUS_WORDS.get(folder)
        if status in note.RETIRED or status == folder:
            return status
    return None


def role_by_name(path: str, collection_dir: str) -> str | None:
    folders = paths.below(path, collection_dir).split("/")[:-1]
    stem = paths.stem_of(path)
    words = fold(stem)
    in_lessons = kind_of_folder("/".join(folders)) == "lesson"
    if not in_lessons and any(TEMPLATE_WORDS.get(fold(name)) == "template" for name in folders):
        return note.TEMPLATE
    if not folders and words in _TOP_LEVEL_GUIDES:
        return note.GUIDE
    # A translation adds a language code: README.de.md, README_zh-CN.md.
    untranslated = re.sub(r"(?i)^(readme|index)[-_.][a-z]{2}(?:[-_][a-z]{2,4})?$", r"\1", stem)
    if role := NOT_NOTES.get(fold(untranslated)):
        # `lessons/claude.md` is a lesson; the files that tools look for are in capitals.
        is_conventional = stem.isupper() or words in ("index", "readme") or untranslated != stem
        return role if is_conventional or not folders else None
    if re.match(r"kg (category )?index", words):
        return note.INDEX
    return None


def is_template_name(name: Name) -> bool:
    return "template" in _template_words(name)


def mentions_template(name: Name) -> bool:
    return "template" in map(TEMPLATE_WORDS.get, fold(name.slug).split())


def is_sample_name(name: Name) -> bool:
    """Match names such as `empty-adr`, `0000-example` and `NNNN-short-title`."""
    return "sample" in _template_words(name)


def _template_words(name: Name) -> set[str]:
    """Return the categories of a name's words, or nothing if any word is not generic."""
    words = [word for word in fold(name.slug).split() if not word.isdigit()]
    # Two letters are a language code, as in `adr-template-de`.
    categories = {TEMPLATE_WORDS.get(word, "filler" if len(word) == 2 else "") for word in words}
    return set() if "" in categories else categories


def is_index_name(name: Name) -> bool:
    """Match names such as `adr-index`, `0000-readme`, `decision-log` and `decisions`."""
    words = [word for word in fold(name.slug).split() if TEMPLATE_WORDS.get(word) != "filler"]
    lists = len(words) == 1 and (words[0] == "log" or NOT_NOTES.get(words[0]) == "index")
    lists = lists or KIND_FOLDERS.get(fold(name.slug)) == "adr"
    return lists and not name.number and not name.date


def slugify(title: str) -> str:
    """Turn a title into a file name that is valid on every system, keeping all letters."""
    bare = unicodedata.normalize("NFC", title).lower().replace("'", "").replace("’", "")
    kept = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in bare)
    slug = "-".join(kept.split())
    if len(slug) > _MAX_SLUG_LENGTH:
        slug = slug[: _MAX_SLUG_LENGTH + 1].rpartition("-")[0] or slug[:_MAX_SLUG_LENGTH]
    return f"{slug}-note" if re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", slug) else slug
