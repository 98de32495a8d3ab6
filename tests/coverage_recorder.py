"""Record which lines and branches this process runs, for `coverage_replay.py` to report.

Starting coverage.py would more than double the time of each git hook that the tests run. This
only stores the events that coverage.py listens to. `make test COVERAGE=1` imports it at the start
of every Python process. It needs Python 3.14.
"""

import atexit
import contextlib
import marshal
import os
import sys

_SOURCE = os.environ["RECORD_COVERAGE_OF"] + os.sep
_OUTPUT = os.environ["RECORD_COVERAGE_IN"]
_monitoring, _events = sys.monitoring, sys.monitoring.events
_TOOL = _monitoring.COVERAGE_ID
_LOCAL_EVENTS = (_events.LINE, _events.BRANCH_LEFT, _events.BRANCH_RIGHT, _events.PY_RETURN)
_recorded = {}
_real_exit = os._exit


def _on_start(code, offset):
    path = code.co_filename  # Jinja compiles templates under their own file names.
    if path.startswith(_SOURCE) and path.endswith(".py") and code.co_name != "__annotate__":
        _recorded.setdefault(id(code), (code, [(_events.PY_START, offset)]))
        _monitoring.set_local_events(_TOOL, code, sum(_LOCAL_EVENTS))
    return _monitoring.DISABLE


def _listener(event):
    def record(code, *arguments):
        _recorded[id(code)][1].append((event, *arguments))
        return _monitoring.DISABLE

    return record


def _on_return(code, offset, _value):
    _recorded[id(code)][1].append((_events.PY_RETURN, offset, None))
    return _monitoring.DISABLE


def _save():
    if _recorded:
        path = os.path.join(_OUTPUT, os.urandom(8).hex())
        # The line table holds columns too, so it tells apart two lambdas on one line.
        runs = [
            (code.co_filename, (code.co_qualname, code.co_firstlineno, code.co_linetable), *events)
            for code, events in list(_recorded.values())
        ]
        with open(path, "wb") as file:
            marshal.dump(runs, file)
        # Some tests kill a process, which must not leave half a recording.
        os.rename(path, path + ".events")


def _save_and_exit(status):
    with contextlib.suppress(OSError):  # Some tests make every write fail.
        _save()
    _real_exit(status)


_monitoring.use_tool_id(_TOOL, "coverage recorder")
_monitoring.register_callback(_TOOL, _events.PY_START, _on_start)
for _event in _LOCAL_EVENTS:
    _callback = _on_return if _event == _events.PY_RETURN else _listener(_event)
    _monitoring.register_callback(_TOOL, _event, _callback)
_monitoring.set_events(_TOOL, _events.PY_START)
atexit.register(_save)
os._exit = _save_and_exit
