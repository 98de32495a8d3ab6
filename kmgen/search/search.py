"""The notes that best answer a query, from one graph or several."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kmgen.search.corpus import Corpus, Key, Scores, corpus_opener
from kmgen.search.database import Connect, with_databases
from kmgen.search.index import Filters, Index
from kmgen.search.ranking import Ranking
from kmgen.search.snippets import Passages
from kmgen.search.words import stem_of, telling_words
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.search.meaning import Meanings

_MOST_OF_A_QUERY, _MOST_WITHOUT_THE_TITLE = 0.5, 0.7
_MOST_OF_A_TITLE = 0.75


class Hit(NamedTuple):
    path: str
    title: str
    """The note's, or that of the entry found in a concept file."""
    kind: str
    status: str | None
    workspace: str
    snippet: str
    line: int
    superseded_by: tuple[str, ...]
    score: float
    """This and the next two are its own or, if higher, those of a record that it replaced."""
    coverage: float
    """The IDF-weighted share of the query that it matches."""
    local_coverage: float
    """The same, in its title and one paragraph: a long note holds most words somewhere."""
    draft: bool = False


class Results(NamedTuple):
    hits: list[Hit]
    corrections: dict[str, str]
    """Each word that no note has, with the one searched for in its place."""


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
) -> Results:
    """Any text is a valid query. A hit has one of `kinds`, one of `statuses` and all `tags`."""
    query = " ".join(query.encode(errors="replace").decode().replace("\0", " ").split())
    if not query:
        return Results([], {})
    open_corpus = corpus_opener(workspaces, shared_only=shared_only, transcripts=transcripts)
    meanings = _meanings(open_corpus, model) if semantic else None

    def run(connect: Connect) -> Results:
        corpus = open_corpus(connect)
        ranking = Ranking(corpus, query)
        scores, wanted = ranking.scores, corpus.passing(Filters(kinds, tags, statuses))
        if meanings:
            scores = meanings.blend(corpus, ranking.corrected(query), scores)
        order = sorted(
            wanted.intersection(scores),
            key=lambda key: (-ranking.exact.get(key, 0), -scores[key], key),
        )
        hits = _hits(corpus, ranking, scores, order, wanted, query)
        best = [hit for _, hit in zip(range(limit), hits, strict=False)]
        return Results(best, ranking.corrections_behind(order[:limit]))

    return with_databases(run)


def is_strong(hit: Hit, query: str) -> bool:
    """Whether a hit is worth showing to someone who did not ask for a search."""
    asked, title = ({*map(stem_of, telling_words(text))} for text in (query, hit.title))
    # A long prompt is mostly about other things, but it may still name the note's subject.
    names_it = len(asked & title) >= max(2, _MOST_OF_A_TITLE * len(title))
    least = _MOST_OF_A_QUERY if asked & title else _MOST_WITHOUT_THE_TITLE
    return names_it or (len(asked) > 1 and hit.local_coverage >= least)


def _meanings(open_corpus: Callable[[Connect], Corpus], name: str) -> "Meanings":
    from kmgen.search.model import Model

    # First, as it tells how to install the libraries that the next import needs.
    model = Model(name)
    from kmgen.search.meaning import Meanings, passages_of

    def read(connect: Connect) -> list[tuple[Index, list[str]]]:
        indexes = open_corpus(connect).indexes
        return [(index, [text for _, text in passages_of(index)]) for index in indexes]

    return Meanings(model, with_databases(read))


def _hits(
    corpus: Corpus, ranking: Ranking, scores: Scores, order: list[Key], wanted: set[Key], query: str
) -> Iterator[Hit]:
    """Each hit once, and a replaced record only after what replaced it."""
    seen: set[object] = set()
    for key in order:
        index, part = corpus.indexes[key[0]], corpus.part(key)
        identity = (key[0], part.record.path) if index.transcripts else key
        if identity in seen:
            continue
        seen.add(identity)
        hit = _hit(corpus, ranking, key, scores[key], query)
        for path in part.record.superseded_by:
            if (each := (key[0], index.first_part(path) or 0)) in wanted and each not in seen:
                seen.add(each)
                successor = _hit(corpus, ranking, each, hit.score, query)
                yield successor._replace(
                    coverage=max(successor.coverage, hit.coverage),
                    local_coverage=max(successor.local_coverage, hit.local_coverage),
                )
        yield hit


def _hit(corpus: Corpus, ranking: Ranking, key: Key, score: float, query: str) -> Hit:
    workspace, part = corpus.indexes[key[0]].workspace, corpus.part(key)
    terms = [term for term in ranking.terms if key in term.found]
    passages, record = Passages(part, terms), part.record
    return Hit(
        workspace.display_path(record.path),
        part.title,
        record.kind,
        record.status,
        workspace.home.name,
        *passages.snippet(query.strip("\"'` ") if key in ranking.exact else ""),
        tuple(map(workspace.display_path, record.superseded_by)),
        score,
        ranking.coverage(key, terms),
        max(ranking.coverage(key, near) for near in passages.neighbourhoods()),
        record.draft,
    )
