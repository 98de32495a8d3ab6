"""Work grows linearly on the error paths. Calls and processes are counted, never time."""

import cProfile
import os
import subprocess

import pytest

from benchmarks import growth
from tests.project import Project


@pytest.mark.parametrize("name", growth.CASES)
def test_work_grows_linearly(tmp_path, monkeypatch, name):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)  # The profiler misses a forked child's calls.
    started = []
    start = subprocess.Popen.__init__

    def counting(*arguments, **options):
        started.append(arguments[1])
        start(*arguments, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", counting)
    monkeypatch.setattr("os.cpu_count", lambda: 1)  # A child's calls would not be counted.
    calls, processes = [], []
    for size in (3, 24, 48, 72):
        repo = Project(tmp_path / str(size)).root
        arguments = growth.CASES[name](repo, size)
        started.clear()
        with cProfile.Profile() as profile:
            growth.run_in_process(repo, arguments)
        calls.append(sum(entry.callcount for entry in profile.getstats()))
        processes.append(len(started))
    # The first run pays for imports. After it, equal steps in size add equal work.
    assert calls[3] - calls[2] < 1.1 * (calls[2] - calls[1])
    assert processes[3] == processes[1]
