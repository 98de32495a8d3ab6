"""Short runs of the simulation and the fuzzer. `benchmarks/stress.py` makes long ones."""

import os
import sys
from pathlib import Path

import pytest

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
