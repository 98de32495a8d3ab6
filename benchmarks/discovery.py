"""The time that finding the folders of records adds, in a repository of 100,000 files."""

from pathlib import Path

from benchmarks.harness import KMGEN, commit_all, print_table, run, scratch, side_by_side

PACKAGES = 1000
RECORD = "# Use a queue\n\n## Status\n\nAccepted\n\n## Context\n\nWaits.\n\n## Decision\n\nYes.\n"
PAGE = "# A step\n\n" + "## A heading\n\nSome text that is not a record.\n\n" * 40


def main() -> None:
    with scratch() as folder:
        repo = folder / "repo"
        _write(repo / "docs/adr", "{:04}-queue.md", 50, RECORD)
        for package in (repo / "packages" / f"p{number}" for number in range(PACKAGES)):
            # Numbered pages cost the most, since they must be read to be ruled out.
            _write(package / "guide", "{:03}-step.md", 10, PAGE)
            for module in range(9):
                _write(package / f"src/m{module}", "f{}.py", 10, "")
        commit_all(repo)
        costs = side_by_side(
            {
                "`list --dir docs/adr`": lambda: run(repo, KMGEN, "list", "--dir", "docs/adr"),
                "`list`, which discovers it": lambda: run(repo, KMGEN, "list"),
            },
            rounds=5,
        )
    given = next(iter(costs.values())).seconds
    rows = [(name, f"{c.seconds:.2f} s", f"{c.seconds / given:.1f}") for name, c in costs.items()]
    print_table(("Command", "Time", "Ratio"), rows)


def _write(folder: Path, name: str, count: int, text: str) -> None:
    folder.mkdir(parents=True)
    for number in range(1, count + 1):
        (folder / name.format(number)).write_text(text)


if __name__ == "__main__":
    main()
