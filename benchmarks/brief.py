"""Measure the speed of `brief` with many notes and a long history."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import BARE_PYTHON, KMGEN, Cost, run

NOTES, COMMITS, MODULES, FILES_A_MODULE = 10_000, 50_000, 250, 20
ROUNDS = 15
GOVERNED, UNGOVERNED = "src/part7/file3.py", "src/part249/file3.py"


def main(data: Path) -> None:
    texts = [file.read_bytes() for file in sorted((data / "til").rglob("*.md"))]
    with harness.scratch() as scratch:
        repo = scratch / "repo"
        repo.mkdir()
        run(repo, "git", "init", "-q")
        run(repo, "git", "fast-import", "--quiet", stdin=b"".join(_history(texts)))
        run(repo, "git", "checkout", "-q", "-f", "main")
        _measure(repo)


def _measure(repo: Path) -> None:
    def brief(*arguments: str) -> Cost:
        return run(repo, KMGEN, "brief", *arguments)

    def after_a_commit() -> Cost:
        with (repo / GOVERNED).open("a") as file:
            file.write("more = 1\n")
        run(repo, "git", "commit", "-q", "-m", "More", GOVERNED)
        return brief(GOVERNED)

    cold = brief(GOVERNED)
    # Refresh the index, or git would reread every file that is as new as the index.
    run(repo, "git", "update-index", "-q", "--really-refresh", "--force-write-index")
    cases = {
        "A bare Python": lambda: run(repo, *BARE_PYTHON),
        "One governed path, warm": lambda: brief(GOVERNED),
        "One path that no note governs, warm": lambda: brief(UNGOVERNED),
    }
    costs = harness.side_by_side(cases, ROUNDS)
    costs |= harness.side_by_side({"One governed path, after a commit": after_a_commit}, 3)
    costs["One governed path, no cache"] = cold
    bare = costs["A bare Python"].seconds
    harness.print_table(
        [f"{NOTES:,} notes, {COMMITS:,} commits", "ms", "× a bare Python"],
        [
            (name, f"{seconds * 1000:,.0f}", f"{seconds / bare:,.1f}")
            for name, (seconds, _) in costs.items()
        ],
    )


def _history(texts: list[bytes]) -> Iterator[bytes]:
    """Yield a git fast-import stream. Each commit edits code, and one in five adds a note."""
    rng = random.Random(0)
    files = [f"src/part{m}/file{f}.py" for m in range(MODULES) for f in range(FILES_A_MODULE)]
    code = {path: [f"value{line} = {path!r}\n" for line in range(40)] for path in files}
    for number in range(COMMITS):
        when = 1_500_000_000 + number * 3600
        yield b"commit refs/heads/main\ncommitter B <b@example.com> %d +0000\n" % when
        yield b"data 7\nChange\n"
        for path in rng.sample(files, rng.randint(1, 2)) if number else files:
            code[path][rng.randrange(40)] = f"changed = {number}\n"
            yield _file(path, "".join(code[path]).encode())
        index, rest = divmod(number, COMMITS // NOTES)
        if rest == 1:
            yield _note(index, texts[index % len(texts)])


def _note(index: int, text: bytes) -> bytes:
    """Return a note. One in ten is an ADR that governs a module and forbids a call there."""
    number, rest = divmod(index, 10)
    if rest:
        return _file(f"knowledge/lessons-learned/topic{index % 100}/lesson-{index}.md", text)
    front_matter = (
        f'---\nstatus: Accepted\ngoverns: ["src/part{number % 200}/**"]\n'
        f"forbid: [{{pattern: 'legacy{number}\\(', message: Use the new call}}]\n---\n\n"
    )
    return _file(f"knowledge/decisions/ADR-{number + 1:04}-choice.md", front_matter.encode() + text)


def _file(path: str, content: bytes) -> bytes:
    return b"M 100644 inline %b\ndata %d\n%b\n" % (path.encode(), len(content), content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
