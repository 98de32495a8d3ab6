"""Semantic search: score chunks by the similarity of their embeddings to the query's."""

import hashlib
from collections.abc import Iterable, Iterator

import numpy

from kmgen.core import paths
from kmgen.core.progress import Progress
from kmgen.search.corpus import Corpus, Scores
from kmgen.search.index import SearchIndex
from kmgen.search.model import EmbeddingModel
from kmgen.search.words import opening_line, without_link_targets

_MAX_CHARACTERS = 2000
_SAVE_EVERY = 32
_FLOAT = numpy.dtype(numpy.float32)
_MIN_SIMILARITY = 0.15
_MIN_KEYWORD_WEIGHT, _MAX_KEYWORD_WEIGHT = 0.1, 0.3


class Embeddings:
    def __init__(self, model: EmbeddingModel) -> None:
        self._model = model
        self._vectors: dict[str, bytes] = {}

    def load(self, index: SearchIndex, texts: list[str], progress: Progress) -> None:
        """Embed the texts that are not cached. This can take minutes, so close the index first."""
        cache = index.workspace.cache(f"{index.name}-vectors", self._model.identity)
        wanted = {hashlib.blake2s(text.encode()).digest(): text for text in texts}
        missing = [digest for digest in wanted if digest not in cache.rows]
        # Saved in batches, so that an interrupted run is not wasted.
        for start in range(0, len(missing), _SAVE_EVERY):
            progress("Embedding notes", start, len(missing))
            batch = missing[start : start + _SAVE_EVERY]
            vectors = {digest: self._model.embed(wanted[digest]).tobytes() for digest in batch}
            cache.update(vectors, wanted.__contains__)
        self._vectors |= {text: cache.rows[digest] for digest, text in wanted.items()}

    def blend(self, corpus: Corpus, query: str, by_words: Scores) -> Scores:
        """Combine cosine similarity with the keyword scores, which mostly settle close calls."""
        texts = {
            (n, id_): text
            for n, index in enumerate(corpus.indexes)
            for id_, text in embedding_texts(index)
            if text in self._vectors
        }
        if not texts:
            return by_words
        matrix = numpy.frombuffer(b"".join(map(self._vectors.__getitem__, texts.values())), _FLOAT)
        cosines = matrix.reshape(-1, self._model.size) @ self._model.embed(query)
        share, best = _keyword_weight(texts.values()), max(by_words.values(), default=0) or 1
        return dict.fromkeys(by_words, 0.0) | {
            key: (1 - share) * cosine + share * by_words.get(key, 0) / best
            for key, cosine in zip(texts, cosines.tolist(), strict=True)
            if key in by_words or cosine > _MIN_SIMILARITY
        }


def embedding_texts(index: SearchIndex) -> Iterator[tuple[int, str]]:
    """Yield each chunk's id and the text to embed: its folder, title and opening prose."""
    for id_, path, title, text in index.texts():
        folder = paths.name_of(paths.folder_of(index.workspace.collection_of(path).relative(path)))
        lines = text.split("\n")
        start = "\n".join(lines[opening_line(lines) :])[:_MAX_CHARACTERS]
        body = " ".join(without_link_targets(start).split())
        passage = f"{folder}: {title}. {body.lstrip('# ').removeprefix(title)}"
        yield id_, passage.encode(errors="replace").decode()


def _keyword_weight(texts: Iterable[str]) -> float:
    """Weigh keyword scores more for longer notes, since the model reads only their start."""
    length = float(numpy.median([len(text) for text in texts]))
    return max(_MIN_KEYWORD_WEIGHT, _MAX_KEYWORD_WEIGHT * length / _MAX_CHARACTERS)
