"""Times `git commit` through kmgen's hook, beside the yardstick and a naive pipeline.

Run from the repository's root: python -m benchmarks.commit FOLDER_OF_REAL_NOTES [--size N]
The folder holds lessons in `til/` and decision records in `decisions/`.
"""

import argparse
import itertools
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import (
    KMGEN,
    Cost,
    commit_all,
    print_table,
    run,
    scratch,
    side_by_side,
    write,
)
from kmgen.sensitive.scanner import find_sensitive

# Targets are multiples of the yardstick's time, by number of notes.
NOTE_TARGETS = {100: 0.75, 1_000: 0.9, 10_000: 1.6}
ALL_FEATURES_TARGETS = {100: 1.0}
CODE_TARGET = 0.35
FIRST_COMMIT_TARGET = 1.5
"""A multiple of a warm commit's time."""
ROUNDS, SLOW_ROUNDS = 11, 3
PULLED = 200
YARDSTICK = "pre-commit with an empty Python hook"
NO_CACHE = "a new note, with no cache"
NAIVE = Path(__file__).with_name("naive_hooks.py")
RULES = "governs: [src/]\nforbid: [{pattern: 'time\\.sleep\\(%d', message: Use the scheduler}]\n"


def bodies(folder: Path) -> list[tuple[str, str, str]]:
    """Return the category, title and text of each file, with its links disabled."""
    found = []
    for file in sorted(folder.rglob("*.md")):
        heading, _, text = file.read_text("utf-8", "replace").partition("\n")
        if heading.startswith("# ") and not find_sensitive(text):
            found.append((file.parent.name, heading[2:], text.replace("](", "] (")))
    return found


def lessons(data: Path, adrs: int) -> Iterator[tuple[str, str]]:
    """Yield lessons endlessly, in an order that mixes categories. Each cites an ADR."""
    real = bodies(data / "til")
    for number in itertools.count():
        category, title, text = real[number * 37 % len(real)]
        front_matter = f"title: {json.dumps(title)}\ntags: [{category}]\n"
        front_matter += f"related_adrs: [ADR-{number % adrs + 1}]\n"
        path = f"knowledge/lessons-learned/{category}/lesson-{number}.md"
        yield path, f"---\n{front_matter}---\n\n# {title}\n{text}"


def make_notes(repo: Path, data: Path, size: int) -> list[tuple[str, str]]:
    """Commit `size` notes, one in twenty an ADR. Return more lessons to commit one by one."""
    adrs, records = size // 20, itertools.cycle(bodies(data / "decisions"))
    for number, (_, title, text) in zip(range(1, adrs + 1), records, strict=False):
        front_matter = f"title: {json.dumps(title)}\nstatus: accepted\ncreated: 2026-01-01\n"
        text = f"---\n{front_matter}---\n{text.replace('ADR', 'Record')}"
        write(repo, f"knowledge/decisions/ADR-{number:03}-record.md", text)
    more = lessons(data, adrs)
    for path, text in itertools.islice(more, size - adrs):
        write(repo, path, text.replace("\n", "\ncreated: 2026-01-01\n", 1))
    write(repo, "src/app.py", "")
    commit_all(repo)
    run(repo, KMGEN, "init")
    commit_all(repo)
    run(repo, "git", "repack", "-adq")
    return list(itertools.islice(more, ROUNDS + 2 + SLOW_ROUNDS * (PULLED + 3)))


def use_framework(repo: Path, *entries: str) -> None:
    run(repo, KMGEN, "uninstall")
    hooks = [{"id": each, "name": each, "entry": each, "language": "system"} for each in entries]
    config = {"repos": [{"repo": "local", "hooks": hooks}]}
    write(repo, ".pre-commit-config.yaml", json.dumps(config))
    write(repo, "empty.py", "")
    run(repo, "pre-commit", "install")


def use_all_features(repo: Path) -> None:
    """Add five `forbid` patterns for the committed code, MEMORY.md and rule files."""
    for number in range(5):
        text = f"---\ntitle: Rule {number}\n{RULES % number}---\n"
        write(repo, f"knowledge/lessons-learned/rules/rule-{number}.md", text)
    run(repo, KMGEN, "memory", "init")
    run(repo, KMGEN, "setup", "copilot")


def make_repos(folder: Path, data: Path, size: int) -> tuple[dict[str, Path], list]:
    names = ("plain", "full", "yardstick", "naive")
    repos = {name: folder / f"{name}-{size}" for name in names}
    more = make_notes(repos["plain"], data, size)
    for name in names[1:]:
        shutil.copytree(repos["plain"], repos[name])
    python = Path(sys.executable).as_posix()
    use_all_features(repos["full"])
    use_framework(repos["yardstick"], f"{python} empty.py")
    steps = ("check", "scan", "stamp", "rebuild")
    use_framework(repos["naive"], *(f"{python} {NAIVE.as_posix()} {step}" for step in steps))
    for name in names[1:]:
        commit_all(repos[name])
    return repos, more


def commit_next(repo: Path, files: Iterator[tuple[str, str]]) -> Cost:
    path, text = next(files)
    write(repo, path, text)
    run(repo, "git", "add", path)
    return run(repo, "git", "commit", "-qm", "Change")


def edits_of(repo: Path, path: str) -> Iterator[tuple[str, str]]:
    for number in itertools.count():
        yield path, f"Line {number} is new.\n\n".join(_halves((repo / path).read_text("utf-8")))


def _halves(text: str) -> tuple[str, str]:
    before, marker, after = text.partition("<!-- kmgen:")
    return before, marker + after


def first_commits(repo: Path, notes: Iterator[tuple[str, str]]) -> dict[str, Cost]:
    """Time a new note's commit when the cache lacks some notes, or all."""
    teammate = repo.with_name(f"{repo.name}-teammate")
    run(repo, "git", "worktree", "add", "-q", "--detach", str(teammate))

    def with_no_cache(*, install: bool) -> Cost:
        shutil.rmtree(repo / ".git/kmgen")
        if install:
            run(repo, KMGEN, "install")
        return commit_next(repo, notes)

    def after_pull() -> Cost:
        # A worktree has a cache of its own, as a teammate's clone does.
        run(teammate, "git", "checkout", "-qB", "teammate", "main")
        for path, text in itertools.islice(notes, PULLED):
            write(teammate, path, text)
        run(teammate, "git", "add", "-A")
        run(teammate, "git", "commit", "-qm", "Add notes")
        run(repo, "git", "pull", "-q", "--ff-only", ".", "teammate")
        os.sync()
        return commit_next(repo, notes)

    costs = side_by_side({NO_CACHE: partial(with_no_cache, install=False)}, 1)
    costs |= side_by_side(
        {"the first after `install`": partial(with_no_cache, install=True)}, SLOW_ROUNDS
    )
    return costs | side_by_side(
        {f"the first after a pull of {PULLED} notes": after_pull}, SLOW_ROUNDS
    )


def measure(folder: Path, data: Path, size: int) -> list[list[object]]:
    repos, more = make_repos(folder, data, size)

    def case(name: str, path: str = "") -> Callable[[], Cost]:
        return partial(
            commit_next, repos[name], edits_of(repos[name], path) if path else iter(more)
        )

    old_lesson = next(lessons(data, 1))[0]
    cases = {
        YARDSTICK: (case("yardstick"), ""),
        "a new note": (case("plain"), NOTE_TARGETS.get(size, "")),
        "an edited note": (case("plain", old_lesson), NOTE_TARGETS.get(size, "")),
        "code only": (case("plain", "src/app.py"), CODE_TARGET),
        "a new note, with `forbid`, MEMORY.md and rule files": (
            case("full"),
            ALL_FEATURES_TARGETS.get(size, ""),
        ),
        "code only, with `forbid`, MEMORY.md and rule files": (
            case("full", "src/app.py"),
            "",
        ),
    }
    timed = {name: each for name, (each, _) in cases.items()}
    side_by_side(timed, 1)
    os.sync()  # Or the hook's own fsync waits for the copies made above.
    costs = side_by_side(timed, ROUNDS)
    costs |= side_by_side({"a new note, four naive hooks": case("naive")}, SLOW_ROUNDS)
    first = first_commits(repos["plain"], iter(more[ROUNDS + 1 :]))
    for name in ("plain", "full"):
        run(repos[name], KMGEN, "sync", "--check")
    rows = [
        [
            f"{size:,}",
            name,
            f"{cost.seconds * 1000:,.0f}",
            f"{cost.seconds / costs[YARDSTICK].seconds:.2f}",
            cases[name][1] if name in cases else "",
            f"{cost.megabytes:.0f}",
        ]
        for name, cost in costs.items()
    ]
    warm = costs["a new note"].seconds
    return rows + [
        [
            f"{size:,}",
            name,
            f"{cost.seconds * 1000:,.0f}",
            f"{cost.seconds / warm:.2f} × a warm one",
            "" if name == NO_CACHE else FIRST_COMMIT_TARGET,
            f"{cost.megabytes:.0f}",
        ]
        for name, cost in first.items()
    ]


def main(data: Path, sizes: list[int]) -> None:
    with scratch() as folder:
        rows = [row for size in sizes for row in measure(folder, data, size)]
    print_table(["Notes", "Commit", "ms", "× the yardstick", "Target", "Peak MB"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--size", type=int, action="append", help="number of notes, 20 or more; may be repeated"
    )
    options = parser.parse_args()
    main(options.data, options.size or list(NOTE_TARGETS))
