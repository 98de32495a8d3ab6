"""Spotting a hand-written line that looks like an entry, from its block or its words.

This covers a line that was committed without the hook, and so is in the parent's block.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kmgen.graph.sequences import listing_folder
from kmgen.notes import markup
from kmgen.notes.links.finder import percent_decode
from kmgen.sensitive.scanner import REDACTED

_CODE = r"^[\w-]*\d(?:: |$)"
_REMARKS = r"\((?:amend|.* to supersede it).*\)$"


class _Entry(NamedTuple):
    line: str
    label: str
    address: str
    details: str


def misfits(lines: Iterable[str], wanted: Iterable[str], *, is_index: bool) -> set[str]:
    """Return the lines that list a note a second time, or that an index would not list."""
    groups: dict[str, list[_Entry]] = defaultdict(list)
    for entry in _entries(lines):
        groups[entry.address].append(entry)
    models = {entry.address: entry for entry in _entries(wanted)}
    found: set[str] = set()
    for address, group in groups.items():
        if is_index and listing_folder(address) and not group[0].label.endswith("/"):
            found.update(entry.line for entry in group)
        elif len(group) > 1:
            generated, *rivals = _likeliest(group, models.get(address))
            # If either of two could be a person's, both are kept.
            is_clear = all(_are_versions(each, generated) for each in rivals)
            found.update(e.line for e in group if not (is_clear and _are_versions(e, generated)))
    return found


def quoted_words(line: str) -> tuple[str, set[str]]:
    """Return an entry's address, and the words that kmgen would have taken from that note."""
    entry = next(_entries([line]), None)
    if entry is None or entry.label.endswith("/") or REDACTED in line.replace("\\", ""):
        return "", set()
    title = re.sub(_CODE, "", entry.label)
    summary = re.sub(_REMARKS, "", entry.details.partition(" — ")[2])
    # Markup can split a run of Chinese or Japanese anywhere, so each character is a word.
    words = re.findall(r"[\u2e80-\uffff]|[^\W\d_\u2e80-\uffff]+", _plain(f"{title} {summary}"))
    return entry.address.partition("#")[0], set(filter(str.isalpha, words))


def missing_words(text: str, words: set[str]) -> set[str]:
    """Return the words that a note's source does not have, in any markup."""
    letters = re.sub(r"[\W\d_]+", "", _plain(re.sub(r"\]\([^()\s]*\)|</?\w+>", "", text)))
    folded = text.casefold()
    return {word for word in words if word not in letters and word not in folded}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", html.unescape(text)).casefold()


def _entries(lines: Iterable[str]) -> Iterator[_Entry]:
    for line in lines:
        found = re.fullmatch(rf"[-*+] +{markup.LINK}(.*)", line)
        # The memory block has many rules with one link.
        if found and not re.match(r" \S+ rule ", found[3]):
            yield _Entry(line, found[1], percent_decode(found[2]), found[3])


def _likeliest(group: list[_Entry], model: _Entry | None) -> list[_Entry]:
    """Return the entries with the most signs that kmgen wrote them."""

    def signs(each: _Entry) -> tuple[int, ...]:
        return (
            each == model,
            model is not None and _are_versions(each, model),
            each.label == model.label if model else bool(re.match(_CODE, each.label)),
            each.details.count("·"),
        )

    most = max(map(signs, group))
    return [each for each in group if signs(each) == most]


def _are_versions(one: _Entry, other: _Entry) -> bool:
    """Whether both may be generated, as when a merge kept each side's line for a note."""
    if one.details == other.details:
        return one.label == other.label or bool(re.search(r"[\d—]", one.details))
    # The entry of a note with no status may be its title alone, until it gains a date or summary.
    is_bare = not (one.details and other.details) and "**" not in one.details + other.details
    return one.label == other.label and (is_bare or all("·" in e.details for e in (one, other)))
