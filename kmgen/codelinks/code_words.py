"""Rank source files by the words and identifiers that they share with a note (TF-IDF cosine)."""

import functools
import heapq
import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from kmgen.core.progress import Progress
from kmgen.core.stemming import STOP_WORDS, stem
from kmgen.core.text import text_or_empty
from kmgen.git.worktree import WorkTree
from kmgen.workspace.workspace import Workspace

FileTerms = tuple[str, bytes]
"""A file's terms, joined by spaces, and how often each occurs."""

# Latin letters are kept apart from others, as Korean joins its particles to an identifier.
_WORD = r"[A-Za-zÀ-ɏ][A-Za-zÀ-ɏ0-9]*(?:[_-][A-Za-zÀ-ɏ0-9]+)*|[^\W\d_A-Za-zÀ-ɏ]{2,}"
_PART = r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\d_A-Z]+\d*"
# A citation is separate evidence, so it must not count as a shared word too.
_RECORD_NUMBER = r"(?i)adr[-_ :#]{0,2}\d+"
_MAX_WORD_LENGTH = 60
_MAX_FILE_BYTES = 300_000  # Larger files are generated, or data. Only their paths count.
_MAX_QUERY_TERMS = 150
_MAX_MATCHES = 20
_PATH_WEIGHT = _TITLE_WEIGHT = 3


class Query(NamedTuple):
    counts: Counter[str]
    title: frozenset[str]
    spellings: dict[str, str]
    """Each term as the note first writes it."""


class Match(NamedTuple):
    file: str
    score: float
    """From 0 to 1."""
    title_terms: list[str]
    """The uncommon terms of the note's title that are in the file's path."""
    identifiers: list[str]
    """The rare compound names that both use, most distinctive first."""
    terms: list[str]
    """All the terms that they share, likewise."""


@functools.lru_cache(1 << 16)
def terms_of(word: str) -> tuple[str, ...]:
    """Return the stems of a word's parts. `LiveView` and `live-view` also give `live_view`."""
    if len(word) > _MAX_WORD_LENGTH:
        return ()
    parts = [part.lower() for part in re.findall(_PART, word)]
    stems = [stem(part) for part in parts if len(part) > 1 and part not in STOP_WORDS]
    return (*stems, "_".join(parts)) if len(parts) > 1 else tuple(stems)


def _words(text: str) -> list[str]:
    return re.findall(_WORD, re.sub(_RECORD_NUMBER, " ", text) if "adr" in text.lower() else text)


def count_terms(text: str) -> Counter[str]:
    counts: dict[str, int] = defaultdict(int)
    for word, count in Counter(_words(text)).items():
        for term in terms_of(word):
            counts[term] += count
    return Counter(counts)


def as_query(title: str, text: str) -> Query:
    spans = " ".join(re.findall(r"`([^`\n]+)`", text))
    whole = f"{title} {spans} {text}"
    spellings: dict[str, str] = {}
    for word in dict.fromkeys(_words(whole)):
        for term in terms_of(word):
            spellings.setdefault(term, word)
    return Query(count_terms(whole), frozenset(count_terms(title)), spellings)


def read_terms(workspace: Workspace, files: list[str], progress: Progress) -> dict[str, FileTerms]:
    """Return the terms of each file, reading only those that are not cached."""
    tree = WorkTree(workspace.root, [""], workspace.repo)
    versions = {path: tree.listing.versions.get(path, "") for path in files}
    by_version = {version: path for path, version in versions.items() if version}

    def read(missing: list[str]) -> dict[str, FileTerms]:
        found = {}
        for done, (path, data) in enumerate(tree.read(by_version[key] for key in missing), 1):
            text = text_or_empty(data) if isinstance(data, bytes) else ""
            counts = count_terms(text if len(text) <= _MAX_FILE_BYTES else "")
            found[versions[path]] = " ".join(counts), bytes(min(n, 255) for n in counts.values())
            progress("Reading code", done, len(missing))
        return found

    cached = workspace.cache("code-terms").get_many(by_version, read, by_version.__contains__)
    return {path: cached.get(version, ("", b"")) for path, version in versions.items()}


class CodeIndex:
    def __init__(
        self, files: Mapping[str, FileTerms], wanted: Collection[str], notes: Collection[str]
    ) -> None:
        """Index the `wanted` terms. A term counts less if many of the `notes`, texts, have it."""
        self._files, self._terms = list(files), files
        self._in_paths = {path: set(count_terms(path.rpartition(".")[0] or path)) for path in files}
        self._path_counts = Counter(term for terms in self._in_paths.values() for term in terms)
        self._file_counts = Counter[str]()
        for path, (terms, _) in files.items():
            self._file_counts.update(self._in_paths[path].union(terms.split()))
        self._notes = len(notes)
        self._note_counts = Counter(term for text in notes for term in count_terms(text))
        self._idf = {t: math.log((len(files) + 1) / n) for t, n in self._file_counts.items()}
        common = max(len(files) / 4, 10)
        self._postings: dict[str, tuple[array[int], array[float]]] = {
            term: (array("I"), array("f"))
            for term in wanted
            if 0 < self._file_counts[term] <= common
        }
        for number, path in enumerate(files):
            weights = self._weights(path)
            length = math.hypot(*weights.values())
            for term in weights.keys() & self._postings.keys():
                numbers, values = self._postings[term]
                numbers.append(number)
                values.append(weights[term] / length)

    def _weights(self, path: str) -> dict[str, float]:
        terms, counts = self._terms[path]
        weights = {term: 1 + math.log(n) for term, n in zip(terms.split(), counts, strict=True)}
        for term in self._in_paths[path]:
            weights[term] = weights.get(term, 0) + _PATH_WEIGHT
        return {term: weight * self._idf[term] for term, weight in weights.items()}

    def search(self, query: Query, also: Collection[str] = ()) -> list[Match]:
        """Return the best files, best first, with those of `also` that share any term."""
        weights = dict(heapq.nlargest(_MAX_QUERY_TERMS, self._weigh(query), key=lambda x: x[1]))
        length = math.hypot(*weights.values())
        totals: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for number, value in zip(*self._postings[term], strict=True):
                totals[number] += weight * value
        ranked = sorted((-total / length, self._files[n]) for n, total in totals.items())
        return [
            self._match(query, weights, file, -score)
            for rank, (score, file) in enumerate(ranked)
            if rank < _MAX_MATCHES or file in also
        ]

    def _weigh(self, query: Query) -> Iterator[tuple[str, float]]:
        for term, count in query.counts.items():
            if term in self._postings:
                frequency = 1 + math.log(count) + _TITLE_WEIGHT * (term in query.title)
                among_notes = math.log(1 + (self._notes + 1) / (self._note_counts[term] + 1))
                yield term, frequency * self._idf[term] * among_notes

    def _match(self, query: Query, wanted: Iterable[str], file: str, score: float) -> Match:
        in_path, common = self._in_paths[file], max(len(self._files) / 10, 8)
        title_terms = sorted(t for t in query.title & in_path if self._path_counts[t] <= common)
        in_file, rare = in_path.union(self._terms[file][0].split()), max(len(self._files) / 50, 3)
        shared = [term for term in wanted if term in in_file]
        names = [term for term in shared if "_" in term and self._file_counts[term] <= rare]
        return Match(file, score, title_terms, names, shared)
