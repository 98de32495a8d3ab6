"""The site's search index, in small files, so that a query fetches only the terms it needs.

`index.json` lists the first term of each file in `terms/`. A term's value is a flat list of
pairs: the gap to the next note's id, and that note's weight. `notes/` holds what a result shows.
"""

import contextlib
import hashlib
import itertools
import json
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from kmgen.core.errors import KmgenError
from kmgen.graph.view import NoteView
from kmgen.search import words
from kmgen.search.index import COLUMN_WEIGHTS
from kmgen.search.indexing import columns_of, stems_of
from kmgen.site.catalog import KIND_NAMES, SiteCatalog, plain_title
from kmgen.site.destinations import Destinations
from kmgen.site.rendering.body import Body
from kmgen.site.rendering.inline import text_of

FOLDER = "assets/kmgen-search"
_PAGES_WORTH_A_PROCESS = 500
_CHILD = "from kmgen.site.search import index_standard_input as run; run()"
_SHARD_CHARACTERS = 6_000
_MAX_EXCERPTED = 24_000
"""How much of a note is kept for excerpts. All of it is indexed."""
_MAX_TERM = 64
_UNREAD = re.compile(
    r'(?s)<a class="headerlink".*?</a>|<pre class="kg-diagram.*?</pre>| <sup>broken link</sup>'
)
_BREAK = re.compile(r"<(?:br|/(?:p|div|li|td|th|dt|dd|pre|summary|h\d))>")
# In an excerpt, a heading or an item with no full stop would run into the next.
_OPEN_END = re.compile(r"<(?<![.:;!?\s]<)/(?:h\d|li)>")
# What words alone would lose: `c++`, `--force`, `$home`, `=~`, and each joint of `a_b.c`.
# The browser uses the same pattern.
_SYMBOL = (
    r"(?<![a-z0-9])(?:(?=([a-z0-9]{1,30}(?:\+\+|#(?![a-z0-9])|(?:[_.]|::)[a-z0-9]{1,30})))"
    r"|(?=((?:--?|[$@%.\\])[a-z][a-z0-9]{0,30}))[-$@%.\\]+)"
    r"|([-+*/<>=!?~&|^%$#@:\\]{2,4}|\?\.|\.\.\.?)"
)
_LABEL = 1
"""The lowest bit of a weight: the term is in the note's folder, tags or number."""


class SearchPage(NamedTuple):
    url: str
    html: str
    note: NoteView
    facets: tuple[tuple[str, str], ...]
    """The name and value of each filter that lets it through. A guide has none."""


def search_pages(
    catalog: SiteCatalog, bodies: Mapping[str, Body], destinations: Destinations
) -> dict[str, SearchPage]:
    """Return the notes and guides to index. List pages would only duplicate their matches."""
    graph, found = catalog.graph, {}
    for path in [*catalog.cards, *destinations.guides]:
        view, route, facets = graph.view(graph.documents[path]), destinations.pages[path], []
        if card := catalog.cards.get(path):
            status = view.status_word.lower() if view.status == "other" else view.status
            top = catalog.folders.get(view.collection)
            facets = [("kind", KIND_NAMES[view.kind]), ("status", status or "")]
            facets += [("collection", top.title if top else view.collection)]
            facets += [("tag", tag) for tag in card.tags]
        kept = tuple(each for each in facets if each[1])
        found[route.output] = SearchPage(route.url, bodies[path].html, view, kept)
    return found


@contextlib.contextmanager
def indexing(pages: Mapping[str, SearchPage], site_dir: Path) -> Iterator[None]:
    """Write the index. For a large site, another process does so while the caller works."""
    if len(pages) < _PAGES_WORTH_A_PROCESS:
        yield
        write_index(pages, site_dir)
        return
    # Unlike `multiprocessing`, `-P` keeps the project's own modules off the path.
    command = [sys.executable, "-P", "-c", _CHILD]
    with tempfile.TemporaryFile() as given:
        # One page at a time, so that neither process holds a second copy of them all.
        for each in ((_paths(pages), site_dir), *pages.values()):
            pickle.dump(each, given)
        given.seek(0)
        with subprocess.Popen(command, stdin=given, stderr=subprocess.PIPE) as child:
            try:
                yield
                errors = child.communicate()[1].decode(errors="replace").strip()
            finally:
                child.kill()
    if child.returncode:
        cause = errors.rpartition("\n")[2] or f"exit code {child.returncode}"
        raise KmgenError(f"The search index could not be written: {cause}")


def index_standard_input() -> None:
    paths, site_dir = pickle.load(sys.stdin.buffer)
    _write(paths, (pickle.load(sys.stdin.buffer) for _ in paths), site_dir)


def write_index(pages: Mapping[str, SearchPage], site_dir: Path) -> None:
    _write(_paths(pages), pages.values(), site_dir)


def _paths(pages: Mapping[str, SearchPage]) -> list[str]:
    return [page.note.path for page in pages.values()]


def _write(paths: list[str], pages: Iterable[SearchPage], site_dir: Path) -> None:
    folder, digest = site_dir / FOLDER, hashlib.sha256()
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("notes", "terms"):
        (folder / name).mkdir(parents=True)

    def write(name: str, text: str) -> None:
        digest.update(data := text.encode(errors="replace"))
        (folder / f"{name}.json").write_bytes(data)

    terms, starts = _Terms(), []
    ids = {path: id_ for id_, path in enumerate(paths)}
    filters: set[tuple[str, str]] = set()
    retired: dict[int, list[int]] = {}
    for id_, page in enumerate(pages):
        text = _searchable_text(page.html)
        terms.add(page, text)
        filters.update(page.facets)
        if page.note.retired:
            retired[id_] = [ids[path] for path in page.note.current if path in ids]
        write(f"notes/{id_}", _json(_result(page, text, ids)))
    for number, shard in enumerate(_shards(terms.entries())):
        starts.append(shard[0][0])
        write(f"terms/{number}", f"{{{','.join(entry for _, entry in shard)}}}")
    facets: dict[str, list[str]] = {}
    for name, value in sorted(filters):
        facets.setdefault(name, []).append(value)
    rules = words.rules() | {"symbol": _SYMBOL}
    index = {"rules": rules, "facets": facets, "retired": retired, "starts": starts}
    digest.update(_json(index).encode(errors="replace"))
    version = digest.hexdigest()[:12]
    write("index", _json(index | {"lengths": terms.lengths, "version": version}))
    write("version", _json(version))


def _result(page: SearchPage, text: str, ids: Mapping[str, int]) -> dict[str, object]:
    note, facets = page.note, dict(page.facets)
    return {
        "url": page.url,
        "title": plain_title(note.label),
        "kind": note.kind,
        "status": note.status if "status" in facets else "",
        "statusWord": note.status_word or note.status,
        "collection": facets.get("collection", ""),
        "successors": [ids[path] for path in note.superseded_by if path in ids],
        "summary": note.summary,
        "text": text[:_MAX_EXCERPTED],
        "isCut": len(text) > _MAX_EXCERPTED,
    }


def _searchable_text(markup: str) -> str:
    markup = _OPEN_END.sub(" · ", _UNREAD.sub("", markup))
    return " ".join(text_of(_BREAK.sub(" ", markup)).split())


class _Terms:
    """Which notes have each term. A key that is not a word's stem starts with a space."""

    def __init__(self) -> None:
        self.lengths: list[int] = []
        self._words: dict[str, array[int]] = defaultdict(lambda: array("I"))
        self._others: dict[str, array[int]] = defaultdict(lambda: array("I"))

    def add(self, page: SearchPage, text: str) -> None:
        id_, note = len(self.lengths), page.note
        columns = columns_of(note, note.title, text)
        weights = dict.fromkeys(columns[1], _LABEL)
        for column, weight in zip(columns, COLUMN_WEIGHTS, strict=True):
            each = int(4 * weight)
            for word, count in Counter(column).items():
                weights[word] = weights.get(word, 0) + each * count
        for word, weight in weights.items():
            self._words[word].extend((id_, weight))
        symbols = set(re.findall(_SYMBOL, words.fold(f"{note.title} {text}")))
        others = [f" symbol {''.join(groups)}" for groups in symbols]
        others += [f" {name} {value}" for name, value in page.facets]
        others += [] if note.number is None else [f" number {note.number}"]
        for key in others:
            self._others[key].extend((id_, 4))
        self.lengths.append(sum(map(len, columns)))

    def entries(self) -> Iterator[tuple[str, object]]:
        """Yield each key and its value, in the order in which JavaScript compares strings."""
        known = sorted(word for word in self._words if len(word) <= _MAX_TERM)
        lists = defaultdict(list, {key: [pairs] for key, pairs in self._others.items()})
        for word, stem in stems_of(known).items():
            lists[stem].append(self._words[word])
        correctable = (word for word in known if len(word) > 2 and word.isalpha())
        spellings = {
            f" words {initial}": " ".join(group)
            for initial, group in itertools.groupby(correctable, lambda word: word[0])
        }
        for key in sorted([*lists, *spellings], key=lambda k: k.encode("utf-16-be", "replace")):
            yield key, spellings.get(key) or _merged(lists[key])


def _merged(lists: "list[array[int]]") -> list[int]:
    weights: dict[int, int] = {}
    for pairs in lists:
        for id_, weight in zip(pairs[::2], pairs[1::2], strict=True):
            known = weights.get(id_, 0)
            weights[id_] = known + weight - (known & weight & _LABEL)
    flat: list[int] = []
    last = 0
    for id_ in sorted(weights):
        flat += (id_ - last, weights[id_])
        last = id_
    return flat


def _shards(entries: Iterable[tuple[str, object]]) -> Iterator[list[tuple[str, str]]]:
    """Cut the entries into files. A common term gets its own, so rare ones don't pay for it."""
    shard: list[tuple[str, str]] = []
    size = 0
    for key, value in entries:
        entry = f"{_json(key)}:{_json(value)}"
        if shard and size + len(entry) > _SHARD_CHARACTERS:
            yield shard
            shard, size = [], 0
        shard.append((key, entry))
        size += len(entry)
    if shard:
        yield shard


_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
