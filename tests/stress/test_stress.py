"""Short runs of the simulation and the fuzzer. `benchmarks/stress.py` makes long ones."""

import os
import sys
from pathlib import Path

import pytest

from kmgen.notes.reader import read_note
from tests.project import Project
from tests.stress.team import simulate

pytestmark = pytest.mark.skipif(os.name == "nt", reason="kills and caps need POSIX signals")


def test_five_clones_lose_nothing_leak_nothing_and_agree(tmp_path):
    counts = simulate(tmp_path, seed=1, steps=60)
    assert counts["entries typed in a block"] > 0
    assert counts["secrets planted and refused"] > 0
    assert counts["conflicts in a block alone, with the merge driver"] == 0


def test_no_input_crashes_hangs_or_loses_a_line():
    project = Project(Path(__file__).parents[2])
    assert (
        project.run(sys.executable, "-m", "tests.stress.fuzzer", "1", "300").out == "300 inputs\n"
    )


@pytest.mark.parametrize("space", ["\xa0", "\u3000", "\u2028", "\x0c"], ids=ascii)
def test_a_line_of_unusual_spaces_can_be_anywhere(space):
    from tests.stress import fuzzer  # It imports `resource`, which Windows lacks.

    for seed in fuzzer.SEEDS:
        lines = seed.split("\n")
        for at in range(len(lines)):
            text = "\n".join([*lines[:at], space, *lines[at:]])
            assert "queue" in read_note(fuzzer.PATH, text.encode(), "knowledge").title.lower()
            fuzzer.read(text.encode())
