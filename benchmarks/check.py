"""The time of `check`: cold and warm, as the notes grow, and against the first release."""

import shutil
import sys
from pathlib import Path

from benchmarks.harness import (
    BARE_PYTHON,
    KMGEN,
    Cost,
    commit_all,
    copy_notes,
    install_release,
    make_distinct,
    print_table,
    run,
    scratch,
    side_by_side,
)


def main(data: Path) -> None:
    with scratch() as folder:
        _hundred_records(data / "decisions", folder / "records")
        _growth(data / "til", folder)


def _check(repo: Path, command: str = KMGEN, *, cold: bool) -> Cost:
    if cold:
        shutil.rmtree(repo / ".git" / "kmgen", ignore_errors=True)
    return run(repo, command, "check", codes=(0, 1))


def _hundred_records(source: Path, repo: Path) -> None:
    """An even sample of all the real records, each folder's in a folder of its own."""
    files = sorted(file for file in source.rglob("*.md") if any(map(str.isdigit, file.name)))
    sample = [files[index * len(files) // 100] for index in range(100)]
    for file in sample:
        target = repo / "knowledge" / "decisions" / file.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(file.read_bytes())
    commit_all(repo)
    costs = side_by_side(
        {
            "A bare Python": lambda: run(repo, *BARE_PYTHON),
            "Cold `check`": lambda: _check(repo, cold=True),
            "Warm `check`": lambda: _check(repo, cold=False),
        },
        rounds=15,
    )
    bare = costs["A bare Python"].seconds
    rows = [
        (name, f"{cost.seconds * 1000:.0f} ms", f"{cost.seconds / bare:.1f} ×", target)
        for (name, cost), target in zip(costs.items(), ("", "25 ×", "10 ×"), strict=True)
    ]
    size = sum(file.stat().st_size for file in sample) // 1000
    print_table((f"100 records, {size} KB", "Time", "Ratio", "Target"), rows)


def _growth(source: Path, folder: Path) -> None:
    small, large = folder / "small", folder / "large"
    for repo, count in ((small, 1_000), (large, 10_000)):
        copy_notes(source, repo / "knowledge", count)
        make_distinct(repo)
        commit_all(repo)
    release = install_release(folder)
    cases = {
        "10,000 notes, the release": lambda: _check(large, release, cold=True),
        "10,000 notes": lambda: _check(large, cold=True),
        "1,000 notes": lambda: _check(small, cold=True),
    }
    costs = side_by_side(cases, 3)
    first = next(iter(costs.values())).seconds
    rows = [
        (name, f"{cost.seconds:.1f} s", f"{cost.seconds / first:.2f}", f"{cost.megabytes:.0f} MB")
        for name, cost in costs.items()
    ]
    print_table(("Cold `check`", "Time", "× the release (target 0.6)", "Memory"), rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
