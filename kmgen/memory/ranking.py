"""Choose the lines of the memory block, from the notes alone and not the clock or git history.

Each group of notes is a queue with a share of the budget. So no group crowds out the others, and
adding a note does not rerank the rest, as a single score would.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

from kmgen.core.text import Splice, count_tokens, decode, truncate
from kmgen.graph.graph import Graph
from kmgen.graph.view import NoteView
from kmgen.notes import markup
from kmgen.notes.document import Document
from kmgen.notes.links.rewriter import rewrite
from kmgen.notes.note import Note
from kmgen.notes.passages import ITEM, PARAGRAPH, Passage, read_sections
from kmgen.sensitive.scanner import Patterns, find_sensitive

# What one token costs each queue: the rules get half, and each kind's two queues a quarter.
_RULES_PRICE, _LINKED_PRICE, _RECENT_PRICE = 1, 3, 6

Queue = tuple[int, Iterator[str]]
RULES_FILE = "rules.md"
_MAX_RULE_LENGTH = 300
_MAX_TOPIC_LENGTH = 80


def chosen_lines(graph: Graph, budget: int) -> list[str]:
    """Return the top-ranked lines that fit in `budget` tokens."""
    chosen: dict[str, None] = {}
    for queues in _tiers(graph):
        budget, all_fit = _take_lines(queues, chosen, budget)
        if not all_fit:
            break
    return list(chosen)


def line_cost(line: str) -> int:
    """Count a line's tokens with a CRLF ending, so that the budget holds in any checkout."""
    return count_tokens(f"{line}\r\n")


def line_for(graph: Graph, view: NoteView) -> str:
    """Return a note's line in the memory block."""
    word = "decision" if view.kind == "adr" else view.kind
    if view.status == "proposed" or view.retired:
        word = f"{view.status} {word}"
    line = f"- {markup.link(view.label, view.path, graph.workspace.home.dir)} · {word}"
    text = graph.block_summary(view)
    # Every listed decision is accepted unless it says otherwise, so `Approved` would add nothing.
    is_uncommon = graph.notes[view.path].format_1_status not in ("", view.status)
    if graph.config.format > 1 and view.kind == "adr" and is_uncommon:
        text = f"{view.status_word}: {text}" if text else view.status_word
    return f"{line} — {markup.escape(text)}" if text else line


def is_superseded(view: NoteView) -> bool:
    """Return whether a note is superseded, which keeps it out of the block even when pinned."""
    return view.status == "superseded" or bool(view.superseded_by)


def _take_lines(queues: list[Queue], chosen: dict[str, None], budget: int) -> tuple[int, bool]:
    """Take lines from the queue that has spent the least, until all are empty or do not fit."""
    spent, all_fit = dict.fromkeys(range(len(queues)), 0), True
    while spent:
        turn = min(spent, key=spent.__getitem__)
        price, lines = queues[turn]
        line = next((each for each in lines if each not in chosen), None)
        if line is None or (cost := line_cost(line)) > budget:
            all_fit = all_fit and line is None
            del spent[turn]
        else:
            chosen[line] = None
            budget -= cost
            spent[turn] += cost * price
    return budget, all_fit


def _tiers(graph: Graph) -> Iterator[list[Queue]]:
    """Yield the queues by priority: pinned notes, then rules, ADRs and lessons, then the rest."""
    by_group: defaultdict[str, list[Note]] = defaultdict(list)
    for note in graph.shared.values():
        by_group[note.memory or note.kind].append(note)
    pinned = map(graph.view, _newest_first(by_group["pinned"]))
    yield [(1, (line_for(graph, view) for view in pinned if not is_superseded(view)))]
    by_weight = _by_connectedness(graph)

    def queues(*kinds: str) -> list[Queue]:
        levels = ([n for n in level if n.kind in kinds and not n.memory] for level in by_weight)
        linked = chain.from_iterable(map(_newest_first, levels))
        recent = _newest_first(list(chain.from_iterable(by_group[kind] for kind in kinds)))
        return [(_LINKED_PRICE, _lines(graph, linked)), (_RECENT_PRICE, _lines(graph, recent))]

    yield [(_RULES_PRICE, iter(rule_lines(graph))), *queues("adr"), *queues("lesson")]
    yield queues("concept", "note")


def _lines(graph: Graph, notes: Iterable[Note]) -> Iterator[str]:
    # Lazy, so that a view is built only for a note that is about to be listed.
    return (line_for(graph, graph.view(note)) for note in notes if graph.in_force(note))


def _newest_first(notes: list[Note]) -> Iterator[Note]:
    """Yield notes newest first and undated last. Few are needed, so each day is sorted lazily."""
    by_date: defaultdict[str, list[Note]] = defaultdict(list)
    for note in notes:
        by_date[note.date or ""].append(note)
    for date in sorted(by_date, reverse=True):
        yield from sorted(by_date[date], key=attrgetter("moment", "path"), reverse=True)


def _by_connectedness(graph: Graph) -> list[list[Note]]:
    """Group the linked notes by their number of distinct links, highest first."""
    shared, weights = graph.shared, graph.connectedness
    levels: defaultdict[int, list[Note]] = defaultdict(list)
    for path, weight in weights.items():
        levels[weight].append(shared[path])
    return [levels[weight] for weight in sorted(levels, reverse=True)]


def rule_lines(graph: Graph) -> list[str]:
    """Return a line for each rule in `rules.md`, skipping any with sensitive data."""
    path, listing = graph.workspace.home.path(RULES_FILE), graph.snapshot.listing
    document = graph.documents.get(path)
    if document is None or document.draft or path in listing.ignored:
        return []
    cache = graph.workspace.cache("rules", (listing.versions[path], graph.config.patterns))
    return cache.get(
        lambda: list(_read_rules(graph.snapshot.content(path) or b"", graph.config.patterns))
    )


def _read_rules(data: bytes, patterns: Patterns) -> Iterator[str]:
    text = decode(data)
    document = Document(text.content)
    matches = find_sensitive(document.text, patterns)
    spans = [(match.line, document.line_of(match.end - 1)) for match in matches]

    def is_safe(passage: Passage) -> bool:
        if text.is_legacy and not passage.source.isascii():
            return False
        touched = any(first <= passage.last_line and passage.line <= last for first, last in spans)
        return not touched and not find_sensitive(passage.words, patterns)

    # A comment may span passages, and is no rule. Its lines stay, for `is_safe`.
    hidden = document.body.translation.hidden
    cuts = [Splice(*span, "\n" * document.text.count("\n", *span)) for span in hidden]
    sections = read_sections(Document(rewrite(document.text, cuts)) if cuts else document)
    for heading, passages in sections:
        # A heading such as "Never" is part of the meaning of the rules below it.
        topic = truncate(heading.words, _MAX_TOPIC_LENGTH) if heading and is_safe(heading) else ""
        link = markup.link(topic or "Rules", RULES_FILE, "")
        introduces = len(sections) > 1 and (heading is None or heading.level == 1)
        prose_counts = not introduces and all(each.kind != ITEM for each in passages)
        lead: list[Passage] = []
        for passage in passages:
            if passage.kind == ITEM or (passage.kind == PARAGRAPH and prose_counts):
                parts = [*lead, passage] if passage.kind == ITEM else [passage]
                if passage.words and all(map(is_safe, parts)):
                    words = truncate(" ".join(each.words for each in parts), _MAX_RULE_LENGTH)
                    yield f"- {link} · rule — {markup.escape(words)}"
            if passage.kind != ITEM:
                lead = [passage] if passage.introduces_next else []
