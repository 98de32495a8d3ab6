"""What ranking `MEMORY.md` costs, and how many of its lines one new note moves."""

import difflib
import random
import statistics
import sys
import time
from pathlib import Path

from benchmarks import harness
from kmgen.core.text import count_tokens
from kmgen.graph.graph import Graph
from kmgen.memory.block import block_text
from kmgen.workspace.project import project_workspace


def main(data: Path) -> None:
    harness.print_table(
        ["Folder", "Notes", "Lines", "Lines added or removed by one more note: median", "Most"],
        [row for each in sorted((data / "decisions").glob("*/")) if (row := _churn(each))],
    )
    harness.print_table(
        ["Notes", "Links", "Tokens", "Ranking, CPU ms", "Share of a warm load of the graph"],
        [_cost(data / "til", count) for count in (1000, 10_000)],
    )


def _load(root: Path) -> Graph:
    return Graph.load(project_workspace(start=str(root)))


def _churn(source: Path) -> list[object] | None:
    """Each note in turn is the new one: the block without it, against the block with it."""
    with harness.scratch() as root:
        for file in source.rglob("*.md"):
            _write(root / "knowledge" / "decisions" / file.relative_to(source), file.read_bytes())
        graph = _load(root)
        whole = block_text(graph).split("\n")
        without = (block_text(graph.after({path: None})).split("\n") for path in graph.shared)
        moved = [sum(d[0] in "+-" for d in difflib.ndiff(each, whole)) for each in without]
    lines = sum(line.startswith("- ") for line in whole)
    return [source.name, len(moved), lines, statistics.median(moved), max(moved)] if moved else None


def _cost(source: Path, count: int) -> list[object]:
    """The notes become lessons with dates, a third of them with a link."""
    chance = random.Random(0)
    with harness.scratch() as root:
        lessons = root / "knowledge" / "lessons-learned"
        harness.copy_notes(source, lessons, count)
        files = sorted(lessons.rglob("*.md"))
        for file in files:
            date = (
                f"20{chance.randint(15, 25)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
            )
            other = chance.choice(files).relative_to(root).as_posix()
            link = f"\n\nSee [this](/{other}).\n" if chance.random() < 1 / 3 else ""
            _write(
                file, f"---\ncreated: {date}\n---\n".encode() + file.read_bytes() + link.encode()
            )
        harness.commit_all(root)
        loads, ranks = [], []
        for _ in range(6):
            started = time.process_time()
            graph = _load(root)
            # The other blocks need these as well.
            links, _ = len(graph.edges), graph.shared
            loaded = time.process_time()
            text = block_text(graph)
            loads.append(loaded - started)
            ranks.append(time.process_time() - loaded)
    rank, load = statistics.median(ranks[1:]), statistics.median(loads[1:])
    return [count, links, count_tokens(text), f"{rank * 1000:.1f}", f"{rank / load:.0%}"]


def _write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
