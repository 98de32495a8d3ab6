"""How the time and memory of `mine` grow with the number of commits."""

import random
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import KMGEN, print_table, run, scratch, side_by_side

SIZES = (5_000, 50_000)
FILES = 500
MESSAGES = (
    *["Add step {n} to the import\n\nCustomers asked for it, and it shares the export's code."] * 5,
    "Bump library-{n} to 2.{n}",
    "Fix the order of column {n}",
    "Fix the count in report {n} (#{n})\n\n* tidy\n\n* add a test",
    "Fix a hang in job {n}\n\nThe worker hung because it held lock {n} while it waited for the "
    "queue, so no other job could start.\n\nThe fix is to release the lock first.",
    'Revert "Cache page {n}"\n\nIt served stale prices in region {n}, and checkout failed.',
)


def history(count: int) -> Iterator[str]:
    """Yield a `git fast-import` stream in which each commit changes one file."""
    choose = random.Random(count)
    for n in range(count):
        message, file = choose.choice(MESSAGES).format(n=n), choose.randrange(FILES)
        yield (
            f"commit refs/heads/main\ncommitter A <a@example.com> {10**9 + n * 3600} +0000\n"
            f"data {len(message)}\n{message}\n"
            f"M 644 inline src/p{file % 25}/m{file}.py\ndata {len(str(n))}\n{n}\n\n"
        )


def main() -> None:
    with scratch() as root:
        cases = {}
        for size in SIZES:
            folder = root / str(size)
            run(root, "git", "init", "-q", folder.name)
            run(folder, "git", "fast-import", "--quiet", stdin="".join(history(size)).encode())
            run(folder, "git", "reset", "-q", "--hard")
            cases[f"{size:,}"] = partial(run, folder, KMGEN, "mine")
        costs = side_by_side(cases, rounds=2)
    first = next(iter(costs.values())).seconds
    print_table(
        ["Commits", "Seconds", "Times the first", "Peak MB"],
        [
            [name, f"{cost.seconds:.1f}", f"{cost.seconds / first:.1f}", f"{cost.megabytes:.0f}"]
            for name, cost in costs.items()
        ],
    )


if __name__ == "__main__":
    main()
