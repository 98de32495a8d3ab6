"""The time of each hook that an assistant calls, against a bare Python. The target is 10 ×."""

import functools
import itertools
import json
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import BARE_PYTHON, KMGEN, Cost, run

_PROMPT = "how do I list the indexes of a table in postgres"
_CALLS: dict[str, tuple[str, dict[str, object]]] = {
    "Start": ("start", {"source": "startup"}),
    "Trivial prompt": ("prompt", {"prompt": "yes, continue"}),
    "Prompt with matches": ("prompt", {"prompt": _PROMPT}),
    "Edit of a governed file": ("edit", {"tool_input": {"file_path": "src/part-1/a.py"}}),
    "Edit of another file": ("edit", {"tool_input": {"file_path": "setup.py"}}),
    "Stop, with a note to commit": ("stop", {}),
}
_SESSIONS = itertools.count()


def main(data: Path) -> None:
    sizes = (100, len(list((data / "til").rglob("*.md"))))
    with harness.scratch() as folder:
        columns = [_ratios(_project(data, folder / str(size), size)) for size in sizes]
    states = ("warm", "after a note changed", "no cache")
    heads = [f"{size:,} notes, {state}" for size in sizes for state in states]
    rows = [(name, *(cell for column in columns for cell in column[name])) for name in _CALLS]
    harness.print_table(("Hook, × a bare Python", *heads), rows)


def _project(data: Path, repo: Path, size: int) -> Path:
    """Real lessons, and twenty decisions that each govern a folder."""
    harness.copy_notes(data / "til", repo / "knowledge" / "lessons-learned", size)
    (repo / "knowledge" / "decisions").mkdir()
    for number in range(1, 21):
        (repo / "src" / f"part-{number}").mkdir(parents=True)
        (repo / "src" / f"part-{number}" / "a.py").write_text("pass\n")
        (repo / "knowledge" / "decisions" / f"ADR-{number:03}-part.md").write_text(
            f"---\nstatus: Accepted\ngoverns: [src/part-{number}/]\n---\n# Part {number}\n\n"
            "## Decision\n\nList the indexes of each Postgres table that it queries.\n"
        )
    harness.commit_all(repo)
    (repo / "knowledge" / "lessons-learned" / "new.md").write_text("# Not committed\n")
    return repo


def _ratios(repo: Path) -> dict[str, list[str]]:
    """With no cache, the calls come in a session's order and share what they build."""
    cases = {name: _hook(repo, *call) for name, call in _CALLS.items()}
    first = {name: case() for name, case in cases.items()}
    warm = harness.side_by_side({**cases, "bare": lambda: run(repo, *BARE_PYTHON)}, rounds=11)
    changing = {name: functools.partial(_after_a_change, repo, cases[name]) for name in cases}
    changed = harness.side_by_side(changing, rounds=5)
    bare = warm["bare"].seconds
    return {
        name: [f"{costs[name].seconds / bare:.1f}" for costs in (warm, changed, first)]
        for name in cases
    }


def _after_a_change(repo: Path, case: Callable[[], Cost]) -> Cost:
    with (repo / "knowledge" / "lessons-learned" / "new.md").open("a") as note:
        note.write("\nOne more line.\n")
    return case()


def _hook(repo: Path, moment: str, fields: dict[str, object]) -> Callable[[], Cost]:
    """Use a new session each time, since a hook that has replied once has less to do."""

    def call() -> Cost:
        event = json.dumps({"session_id": str(next(_SESSIONS)), "cwd": str(repo), **fields})
        return run(repo, KMGEN, "assistant-hook", moment, stdin=event.encode())

    return call


if __name__ == "__main__":
    main(Path(sys.argv[1]))
