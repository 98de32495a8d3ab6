"""Long runs of the team simulation and of the fuzzer. A broken promise stops them."""

import sys
from collections import Counter
from pathlib import Path

from benchmarks.harness import print_table, run, scratch
from tests.stress.team import simulate

SEEDS = (1, 2, 3)
STEPS = 300
FUZZED_INPUTS = 20_000


def main() -> None:
    counts: Counter[str] = Counter()
    for seed in SEEDS:
        with scratch() as folder:
            counts.update(simulate(folder, seed, STEPS))
    print_table((f"{len(SEEDS)} runs of five clones", "Count"), sorted(counts.items()))
    fuzzer = (sys.executable, "-m", "tests.stress.fuzzer", "2", str(FUZZED_INPUTS))
    cost = run(Path(__file__).parent.parent, *fuzzer)
    row = (f"{FUZZED_INPUTS:,}", f"{cost.seconds:.0f} s", f"{cost.megabytes:.0f} MB")
    print_table(("Fuzzed inputs, all passed", "Time", "Memory"), [row])


if __name__ == "__main__":
    main()
