"""Recording and replaying reports what coverage.py reports when it measures a process itself."""

import json
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.version_info < (3, 14), reason="recording needs Python 3.14")

REPLAY = Path(__file__).with_name("coverage_replay.py")
PROGRAM = """\
import os
import sys


def evens(numbers):
    for number in numbers:
        if (
            number % 2 == 0
            and number > 0
        ):
            yield number


def main(word):
    match word:
        case "loop":
            print(list(evens([2, 4])))
        case "exit":
            os._exit(0)
        case "never":
            print("never")
    return object()


exec(compile("pass", __file__.replace("program.py", "template.html"), "exec"), {})
main(sys.argv[1])
"""


def test_the_replay_agrees_with_coverage_across_processes_and_os_exit(folder, monkeypatch):
    monkeypatch.delenv("RECORD_COVERAGE_IN", raising=False)
    folder.write("source/program.py", PROGRAM)
    folder.write("source/template.html", "{# Not Python. #}\n")
    folder.write("source/unused.py", "print('unused')\n")
    folder.write(".coveragerc", "[run]\nbranch = true\nsource = source\npatch = _exit\n")
    program, events = folder.root / "source/program.py", folder.root / "events"
    events.mkdir()

    def report():
        text = folder.run(sys.executable, "-m", "coverage", "json", "-q", "-o", "-").out
        (folder.root / ".coverage").unlink()
        return json.loads(text)["files"]

    script = f"import runpy, tests.coverage_recorder; runpy.run_path({str(program)!r})"
    env = {"RECORD_COVERAGE_OF": str(program.parent), "RECORD_COVERAGE_IN": str(events)}
    for word in ("loop", "exit"):
        folder.run(sys.executable, "-m", "coverage", "run", "--append", program, word)
        folder.run(sys.executable, "-S", "-c", script, word, env=env, cwd=REPLAY.parent.parent)
    measured = report()
    folder.run(sys.executable, REPLAY, events)

    assert report() == measured
    assert measured[str(Path("source/program.py"))]["missing_lines"] == [20, 21]
