"""Turn a folder of recordings from `coverage_recorder.py` into coverage.py's data file."""

import functools
import marshal
import sys
from pathlib import Path
from types import CodeType

import coverage


def distinct_runs(folder):
    """Return each code object with its events, without the many repeats among processes."""
    runs = {run for file in folder.glob("*.events") for run in marshal.loads(file.read_bytes())}
    # coverage.py remembers the last line of each code object, so each run gets its own copy.
    return [(code_objects(path)[key].replace(), events) for path, key, *events in runs]


@functools.cache
def code_objects(path):
    """Return the code objects of a source file, keyed as the recorder keys them."""
    codes = [compile(Path(path).read_bytes(), path, "exec")]
    for code in codes:
        codes.extend(each for each in code.co_consts if isinstance(each, CodeType))
    return {(code.co_qualname, code.co_firstlineno, code.co_linetable): code for code in codes}


def coverage_callback(event):
    """Return the function that coverage.py has registered for an event."""
    callback = sys.monitoring.register_callback(sys.monitoring.COVERAGE_ID, event, None)
    sys.monitoring.register_callback(sys.monitoring.COVERAGE_ID, event, callback)
    return callback


def replay(folder):
    runs = distinct_runs(folder)
    if not runs:
        sys.exit(f"No coverage was recorded in {folder}.")
    kinds = {event for _, events in runs for event, *_ in events}
    measurement = coverage.Coverage(branch=True)
    with measurement.collect():
        callbacks = {event: coverage_callback(event) for event in kinds}
        for code, events in runs:
            for event, *arguments in events:
                callbacks[event](code, *arguments)
    measurement.save()


if __name__ == "__main__":
    replay(Path(sys.argv[1]))
