"""`kmgen hook NAME`: what git and the pre-commit framework call. The names are frozen."""

import contextlib
import os
import sys
from typing import NoReturn

from kmgen.core.errors import KmgenError

REFUSED = 3
"""Not 1, which scripts/kmgen-hook could not tell from a Python that fails to import kmgen."""
_USAGE = "usage: kmgen hook pre-commit|pre-merge-commit|check|scan|sync|merge BASE OURS THEIRS PATH"


def main(arguments: list[str]) -> NoReturn:
    status = _status(arguments)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with contextlib.suppress(OSError):
            stream.flush()
    # Every file is closed by now, and a commit need not wait for Python to free its memory.
    os._exit(status)


def _status(arguments: list[str]) -> int:
    """The verdict goes to stdout. On stderr, in one line, goes only why there is none."""
    try:
        return _dispatch(arguments)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        expected = isinstance(error, KmgenError | OSError)
        if not expected and os.environ.get("KMGEN_DEBUG"):
            raise
        reason = str(error) if expected else f"a bug in kmgen ({type(error).__name__}: {error})"
        print(" ".join(reason.split()), file=sys.stderr)
        return 2


def _dispatch(arguments: list[str]) -> int:
    match arguments:
        case ["pre-commit" | "pre-merge-commit" as name]:
            from kmgen.hooks.commit import run_git_hook

            return 0 if run_git_hook(merging=name == "pre-merge-commit") else REFUSED
        case ["check" | "scan" | "sync" as name]:
            from kmgen.hooks.framework import run_framework_hook

            return 0 if run_framework_hook(name) else 1
        case ["merge", base, ours, theirs, path]:
            from kmgen.hooks.merge_driver import settle_blocks

            settle_blocks(base, ours, theirs, path)
            return 0
    raise KmgenError(_USAGE)
