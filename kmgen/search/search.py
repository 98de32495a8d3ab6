"""Search one or more workspaces for the notes that best match a query."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kmgen.core.progress import Progress, silent
from kmgen.graph.view import NoteView
from kmgen.search.corpus import Corpus, Key, Scores, corpus_opener
from kmgen.search.database import Connect, with_databases
from kmgen.search.index import Filters, SearchIndex
from kmgen.search.model import EmbeddingModel
from kmgen.search.ranking import Ranking
from kmgen.search.snippets import MatchLocator
from kmgen.search.words import keyword_stems
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.search.semantic import Embeddings

# The share of the query, or of the title, that a strong hit must match.
_STRONG_COVERAGE, _STRONG_COVERAGE_WITHOUT_TITLE = 0.5, 0.7
_STRONG_TITLE_SHARE = 0.75


class SearchHit(NamedTuple):
    note: NoteView
    """Its `collection` and `path` identify the note within its workspace."""
    path: str
    """The path to display, which is absolute outside the project."""
    title: str
    """The title of the note, or of the matching entry in a concept file."""
    workspace: str
    """The name of the note's collection."""
    snippet: str
    line: int
    superseded_by: tuple[str, ...]
    remarks: tuple[str, ...]
    """Its amendments, and other records' claims on it."""
    score: float
    """A successor inherits the score and coverage of the note that it replaced, if higher."""
    coverage: float
    """The IDF-weighted share of the query that it matches."""
    paragraph_coverage: Callable[[], float]
    """Computes the coverage of the title and best paragraph alone."""

    @property
    def state(self) -> str:
        """Its successors, or else its status. May be empty."""
        if self.superseded_by:
            return f"superseded by {', '.join(self.superseded_by)}"
        return self.note.status_word or self.note.status or ""


class Results(NamedTuple):
    hits: list[SearchHit]
    corrections: dict[str, str]
    """Maps each misspelt word to the word that was searched for instead."""


def search(
    workspaces: Sequence[Workspace],
    query: str,
    *,
    limit: int = 10,
    kinds: Sequence[str] = (),
    tags: Sequence[str] = (),
    statuses: Sequence[str] = (),
    semantic: bool = False,
    model: str = "",
    shared_only: bool = False,
    transcripts: bool = False,
    progress: Progress = silent,
) -> Results:
    """Return the best hits that have one of `kinds`, one of `statuses` and all of `tags`."""
    query = " ".join(query.encode(errors="replace").decode().replace("\0", " ").split())
    if not query:
        return Results([], {})
    open_corpus = corpus_opener(
        workspaces, shared_only=shared_only, transcripts=transcripts, sources=True
    )
    embeddings = _embeddings(open_corpus, model, progress) if semantic else None

    def run(connect: Connect) -> Results:
        corpus = open_corpus(connect)
        ranking = Ranking(corpus, query)
        scores, wanted = ranking.scores, corpus.filtered(Filters(kinds, tags, statuses))
        if embeddings:
            scores = embeddings.blend(corpus, ranking.corrected(query), scores)
        order = sorted(
            wanted.intersection(scores),
            key=lambda key: (-ranking.exact.get(key, 0), -scores[key], key),
        )
        hits = _hits(corpus, ranking, scores, order, wanted, query)
        best = [hit for _, hit in zip(range(limit), hits, strict=False)]
        return Results(best, ranking.corrections_used(order[:limit]))

    return with_databases(run)


def is_strong(hit: SearchHit, query: str) -> bool:
    """Return whether a hit is close enough to show to someone who did not ask for a search."""
    asked, title = keyword_stems(query), keyword_stems(hit.title)
    # A long prompt is mostly about other things, but it may still name the note's subject.
    names_title = len(asked & title) >= max(2, _STRONG_TITLE_SHARE * len(title))
    minimum = _STRONG_COVERAGE if asked & title else _STRONG_COVERAGE_WITHOUT_TITLE
    return names_title or (len(asked) > 1 and hit.paragraph_coverage() >= minimum)


def _embeddings(
    open_corpus: Callable[[Connect], Corpus], name: str, progress: Progress
) -> "Embeddings":
    # First, because its error explains how to install numpy, which the next import needs.
    model = EmbeddingModel(name)
    from kmgen.search.semantic import Embeddings, embedding_texts

    def read(connect: Connect) -> list[tuple[SearchIndex, list[str]]]:
        indexes = open_corpus(connect).indexes
        return [(index, [text for _, text in embedding_texts(index)]) for index in indexes]

    embeddings = Embeddings(model)
    for index, texts in with_databases(read):
        embeddings.load(index, texts, progress)
    return embeddings


def _hits(
    corpus: Corpus, ranking: Ranking, scores: Scores, order: list[Key], wanted: set[Key], query: str
) -> Iterator[SearchHit]:
    """Yield each hit once, placing a successor just before the note that it replaced."""
    seen: set[object] = set()
    for key in order:
        index, note = corpus.indexes[key[0]], corpus.chunk(key).note
        # A transcript is listed once, but each entry of a concept file is its own hit.
        identity = (key[0], note.collection, note.path) if index.transcripts else key
        if identity in seen:
            continue
        seen.add(identity)
        hit = _hit(corpus, ranking, key, scores[key], query)
        for path in _successors(index, note):
            if (each := (key[0], index.first_chunk(path) or 0)) in wanted and each not in seen:
                seen.add(each)
                yield _inherit_coverage(_hit(corpus, ranking, each, hit.score, query), hit)
        yield hit


def _successors(index: SearchIndex, note: NoteView) -> Sequence[str]:
    """Return the note's current successors or, if all are retired, its direct shared ones."""
    return note.current or [path for path in note.superseded_by if index.note(path).shared]


def _inherit_coverage(successor: SearchHit, old: SearchHit) -> SearchHit:
    return successor._replace(
        coverage=max(successor.coverage, old.coverage),
        paragraph_coverage=lambda: max(successor.paragraph_coverage(), old.paragraph_coverage()),
    )


def _hit(corpus: Corpus, ranking: Ranking, key: Key, score: float, query: str) -> SearchHit:
    index, chunk = corpus.indexes[key[0]], corpus.chunk(key)
    workspace, note = index.workspace, chunk.note
    terms = [term for term in ranking.terms if key in term.found]
    locator = MatchLocator(chunk, terms)
    is_whole_note = not index.transcripts and key[1] == index.first_chunk(note.path)
    return SearchHit(
        note,
        workspace.display_path(note.path),
        note.title if is_whole_note else chunk.title,
        workspace.collection_of(note.path).name,
        *locator.snippet(query.strip("\"'` ") if key in ranking.exact else ""),
        tuple(map(workspace.display_path, _successors(index, note))),
        tuple(note.remarks(workspace.display_path)),
        score,
        ranking.coverage(key, terms),
        lambda: max(ranking.coverage(key, near) for near in locator.terms_by_paragraph()),
    )
