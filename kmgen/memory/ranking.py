"""Which lines earn a place in the memory. Only the notes count: no clock, no history.

There is no single score. Each claim on the budget is a queue with a share of it, so neither a
flood of lessons nor a decade of decisions crowds out the rest, and no note's place depends on a
total that the next note would shift.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

from kmgen.core.tokens import count_tokens
from kmgen.graph.graph import Graph
from kmgen.memory.rules import rule_lines
from kmgen.notes import markup
from kmgen.notes.note import RETIRED, Note

# What one token costs each queue: the rules get half, and each kind's two queues a quarter.
_RULES_PRICE, _LINKED_PRICE, _RECENT_PRICE = 1, 3, 6

Queue = tuple[int, Iterator[str]]


def chosen_lines(graph: Graph, budget: int) -> list[str]:
    chosen: dict[str, None] = {}
    for queues in _tiers(graph):
        budget, all_fit = _serve(queues, chosen, budget)
        if not all_fit:
            break
    return list(chosen)


def line_cost(line: str) -> int:
    """With the longer line end, so that the budget holds in any checkout."""
    return count_tokens(f"{line}\r\n")


def line_for(graph: Graph, note: Note) -> str:
    word = "decision" if note.kind == "adr" else note.kind
    if note.status == "proposed" or note.status in RETIRED:
        word = f"{note.status} {word}"
    line = f"- {markup.link(note.label, note.path, graph.workspace.home.dir)} · {word}"
    return f"{line} — {markup.escape(note.summary)}" if note.summary else line


def is_replaced(graph: Graph, note: Note) -> bool:
    """Such a record stays out even when pinned: its successor speaks for it."""
    return note.status == "superseded" or bool(graph.superseded_by(note))


def _serve(queues: list[Queue], chosen: dict[str, None], budget: int) -> tuple[int, bool]:
    """Take the next line from whichever queue has had the least, until each ends or won't fit."""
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
    by_claim: defaultdict[str, list[Note]] = defaultdict(list)
    for note in graph.shared.values():
        by_claim[note.memory or note.kind].append(note)
    pinned = [note for note in by_claim["pinned"] if not is_replaced(graph, note)]
    yield [(1, (line_for(graph, note) for note in _newest_first(pinned)))]
    by_weight = _by_connectedness(graph)

    def queues(*kinds: str) -> list[Queue]:
        levels = ([n for n in level if n.kind in kinds and not n.memory] for level in by_weight)
        linked = chain.from_iterable(map(_newest_first, levels))
        recent = _newest_first(list(chain.from_iterable(by_claim[kind] for kind in kinds)))
        return [(_LINKED_PRICE, _lines(graph, linked)), (_RECENT_PRICE, _lines(graph, recent))]

    yield [(_RULES_PRICE, iter(rule_lines(graph))), *queues("adr"), *queues("lesson")]
    yield queues("concept", "note")


def _lines(graph: Graph, notes: Iterable[Note]) -> Iterator[str]:
    return (line_for(graph, note) for note in notes if graph.in_force(note))


def _newest_first(notes: list[Note]) -> Iterator[Note]:
    """Undated ones are last. Few are ever asked for, so a day is put in order only when reached."""
    by_date: defaultdict[str, list[Note]] = defaultdict(list)
    for note in notes:
        by_date[note.date or ""].append(note)
    for date in sorted(by_date, reverse=True):
        yield from sorted(by_date[date], key=attrgetter("moment", "path"), reverse=True)


def _by_connectedness(graph: Graph) -> list[list[Note]]:
    """The linked notes in levels, the best connected first. A repeated link counts once."""
    shared, weights = graph.shared, graph.connectedness
    levels: defaultdict[int, list[Note]] = defaultdict(list)
    for path, weight in weights.items():
        levels[weight].append(shared[path])
    return [levels[weight] for weight in sorted(levels, reverse=True)]
