"""How near each part is in meaning to a query. A text is embedded once, and its vector kept."""

import functools
import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence

import numpy

from kmgen.core import paths
from kmgen.core.terminal import is_fancy
from kmgen.search.corpus import Corpus, Scores
from kmgen.search.database import Connect, with_databases
from kmgen.search.index import Index
from kmgen.search.model import Model
from kmgen.search.words import opening_line, without_link_targets

_MOST_CHARACTERS = 2000
_SAVE_EVERY = 32
_FLOAT = numpy.dtype(numpy.float32)
_UNRELATED = 0.15
_LEAST_FOR_WORDS, _MOST_FOR_WORDS = 0.1, 0.3


class Meanings:
    def __init__(self, model: Model, passages: Sequence[tuple[Index, list[str]]]) -> None:
        """This can take minutes, so call it with the indexes closed: they stay free to update."""
        self._model = model
        self._vectors: dict[str, bytes] = {}
        for index, texts in passages:
            self._vectors |= with_databases(functools.partial(self._keep, index, texts))

    def _keep(self, index: Index, texts: list[str], connect: Connect) -> dict[str, bytes]:
        db = connect(index.workspace.cache_folder(), f"vectors_{index.name}", self._model.identity)
        db.execute("CREATE TABLE IF NOT EXISTS vectors (digest PRIMARY KEY, vector)")
        whole = "SELECT digest, vector FROM vectors WHERE length(vector) = ?"
        kept = dict(db.execute(whole, [self._model.size * _FLOAT.itemsize]))
        wanted = {hashlib.blake2s(text.encode()).digest(): text for text in texts}

        def write(statement: str, rows: Iterable[tuple[bytes, ...]]) -> None:
            db.execute("BEGIN")
            db.executemany(statement, rows)
            db.execute("COMMIT")

        missing = [digest for digest in wanted if digest not in kept]
        # Saved as it goes, so that an interrupted run is not wasted.
        for batch in _with_progress(missing):
            new = {digest: self._model.embed(wanted[digest]).tobytes() for digest in batch}
            write("REPLACE INTO vectors VALUES (?, ?)", new.items())
            kept |= new
        # Some spares are kept for notes that come back, as on a switch of branches.
        if len(kept) > 2 * len(wanted):
            write("DELETE FROM vectors WHERE digest = ?", zip(kept.keys() - wanted.keys()))
        return {text: kept[digest] for digest, text in wanted.items()}

    def blend(self, corpus: Corpus, query: str, by_words: Scores) -> Scores:
        """Meaning leads, and the words decide between parts that are about as near."""
        texts = {
            (n, id_): text
            for n, index in enumerate(corpus.indexes)
            for id_, text in passages_of(index)
            if text in self._vectors
        }
        if not texts:
            return by_words
        matrix = numpy.frombuffer(b"".join(map(self._vectors.__getitem__, texts.values())), _FLOAT)
        cosines = matrix.reshape(-1, self._model.size) @ self._model.embed(query)
        share, best = _share_of_words(texts.values()), max(by_words.values(), default=0) or 1
        return dict.fromkeys(by_words, 0.0) | {
            key: (1 - share) * cosine + share * by_words.get(key, 0) / best
            for key, cosine in zip(texts, cosines.tolist(), strict=True)
            if key in by_words or cosine > _UNRELATED
        }


def passages_of(index: Index) -> Iterator[tuple[int, str]]:
    """What the model is given of each part: its folder, its title and the start of its prose."""
    for id_, path, title, text in index.texts():
        folder = paths.name_of(paths.folder_of(paths.below(path, index.workspace.home.dir)))
        lines = text.split("\n")
        start = "\n".join(lines[opening_line(lines) :])[:_MOST_CHARACTERS]
        body = " ".join(without_link_targets(start).split())
        passage = f"{folder}: {title}. {body.lstrip('# ').removeprefix(title)}"
        yield id_, passage.encode(errors="replace").decode()


def _share_of_words(texts: Iterable[str]) -> float:
    """The model reads only a paragraph or so. The longer the notes, the more the words must do."""
    length = float(numpy.median([len(text) for text in texts]))
    return max(_LEAST_FOR_WORDS, _MOST_FOR_WORDS * length / _MOST_CHARACTERS)


def _with_progress(items: list[bytes]) -> Iterable[list[bytes]]:
    batches = [items[start : start + _SAVE_EVERY] for start in range(0, len(items), _SAVE_EVERY)]
    if not (batches and is_fancy(sys.stderr)):
        return batches
    from rich.console import Console
    from rich.progress import track

    return track(batches, "Reading notes for meaning", console=Console(stderr=True), transient=True)
