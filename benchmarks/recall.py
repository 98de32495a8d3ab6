"""Measure the speed of `recall`, and its accuracy against substring search and plain BM25.

DATA holds `til/`, a folder of notes, and `til-queries.tsv`, with the columns kind, query and path
(the right notes, joined by `|`).
"""

import os
import re
import sqlite3
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import BARE_PYTHON, KMGEN, Cost
from kmgen.core.errors import KmgenError
from kmgen.search.search import is_strong, search
from kmgen.workspace.project import project_workspace
from kmgen.workspace.workspace import Workspace

Method = Callable[[str], Sequence[str]]
Question = dict[str, str]
KINDS = ("keyword", "symptom", "identifier", "typo")
ROUNDS = 9


def main(data: Path) -> None:
    questions = harness.read_tsv(data / "til-queries.tsv")
    # The model stays in the real home's cache, and is downloaded once.
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    with harness.scratch() as folder:
        repo = folder / "repo"
        harness.copy_notes(data / "til", repo / "knowledge")
        harness.commit_all(repo)
        _speed(repo)
        workspace = project_workspace(start=str(repo))
        _strong_hits(workspace, questions)
        _quality(workspace, [each for each in questions if each["path"]])


def _speed(repo: Path) -> None:
    def recall(query: str) -> Cost:
        return harness.run(repo, KMGEN, "recall", query)

    def after_an_edit() -> Cost:
        with min((repo / "knowledge").glob("*/*.md")).open("a") as file:
            file.write("\n")
        return recall("undo the last commit")

    cold = recall("undo the last commit")
    costs = harness.side_by_side(
        {
            "a bare Python": lambda: harness.run(repo, *BARE_PYTHON),
            "warm: words": lambda: recall("undo the last commit"),
            "warm: a sentence": lambda: recall("the server runs out of disk space every few days"),
            "warm: code": lambda: recall("git push --force-with-lease"),
            "warm: typos": lambda: recall("postgers sequnce restart"),
        },
        ROUNDS,
    )
    costs |= harness.side_by_side({"after an edit": after_an_edit}, 3) | {"the first": cold}
    bare = costs["a bare Python"].seconds
    rows = [
        (name, f"{c.seconds * 1000:.0f}", f"{c.seconds / bare:.1f}") for name, c in costs.items()
    ]
    harness.print_table(("Query", "ms", "× a bare Python (warm target: 10)"), rows)


def _strong_hits(workspace: Workspace, questions: list[Question]) -> None:
    """Count the questions for which an assistant hook would show a note."""
    rows = []
    for name, answerable in (("with an answer", True), ("with none", False)):
        asked = [each for each in questions if bool(each["path"]) == answerable]
        offers = [
            [
                h.path
                for h in search([workspace], q["query"], limit=3).hits
                if is_strong(h, q["query"])
            ]
            for q in asked
        ]
        right = sum(_reciprocal_rank(*pair) > 0 for pair in zip(asked, offers, strict=True))
        rows.append((name, len(asked), sum(map(bool, offers)), right))
    harness.print_table(("Questions", "Asked", "With a strong hit", "The right one"), rows)


def _quality(workspace: Workspace, questions: list[Question]) -> None:
    root = Path(workspace.root)
    notes = {
        file.relative_to(root).as_posix(): file.read_text(encoding="utf-8").lower()
        for file in sorted((root / workspace.home.dir).rglob("*.md"))
    }
    methods: dict[str, Method] = {
        "substring": lambda query: [path for path, text in notes.items() if query.lower() in text],
        "plain BM25": _plain_bm25(notes),
        "recall (target: 0.63; identifier 0.9)": lambda query: [
            hit.path for hit in search([workspace], query).hits
        ],
        "recall --semantic (target: 0.76; identifier 0.9)": lambda query: [
            hit.path for hit in search([workspace], query, semantic=True).hits
        ],
    }
    rows = []
    for name, method in methods.items():
        try:
            ranks = [(q["kind"], _reciprocal_rank(q, method(q["query"]))) for q in questions]
        except KmgenError as error:
            print(f"{name} was not measured: {error}\n")
            continue
        groups = ([rank for kind, rank in ranks if of in ("all", kind)] for of in ("all", *KINDS))
        rows.append((name, *(f"{statistics.mean(group):.2f}" for group in groups)))
    harness.print_table((f"MRR@10, {len(questions)} questions", "all", *KINDS), rows)


def _plain_bm25(notes: dict[str, str]) -> Method:
    """Return a baseline: stock FTS5 with stemming, matching any word in a note's path or text."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE notes USING fts5 (path, text, tokenize = porter)")
    db.executemany("INSERT INTO notes VALUES (?, ?)", notes.items())

    def find(query: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query) or [""])
        rows = db.execute("SELECT path FROM notes(?) ORDER BY rank LIMIT 10", [words])
        return [path for (path,) in rows]

    return find


def _reciprocal_rank(question: Question, found: Sequence[str]) -> float:
    right = {f"knowledge/{path}" for path in question["path"].split("|")}
    return next((1 / rank for rank, path in enumerate(found[:10], 1) if path in right), 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
