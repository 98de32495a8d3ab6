"""`kmgen hook NAME`: what git and the pre-commit framework call. The names are frozen."""

import contextlib
import gc
import os
import sys
from typing import NoReturn

from kmgen.core.errors import KmgenError
from kmgen.hooks.commit import Steps
from kmgen.hooks.output import say
from kmgen.hooks.run import run_hook

REFUSED = 3
"""The exit code that refuses a commit. Python itself exits with 1 if it can't import kmgen."""
_FRAMEWORK_HOOKS = {
    "check": Steps(check="rules"),
    "scan": Steps(check="scan"),
    "sync": Steps(update="work-tree"),
}
_USAGE = "usage: kmgen hook pre-commit|pre-merge-commit|check|scan|sync|merge BASE OURS THEIRS PATH"


def main(arguments: list[str]) -> NoReturn:
    gc.disable()  # The process is short-lived, and collecting is slow with many notes loaded.
    code = _exit_code(arguments)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with contextlib.suppress(OSError):
            stream.flush()
    # Every file is closed by now, and a commit need not wait for Python to free its memory.
    os._exit(code)


def _exit_code(arguments: list[str]) -> int:
    """Run the hook. If it can't run, print why on one line of stderr, which the launcher reads."""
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
        case ["pre-commit"]:
            in_framework = os.environ.get("PRE_COMMIT") == "1"
            steps = Steps("rules", "work-tree" if in_framework else "stage")
            return _run_git_hook(steps, retry="`git add` them, and commit again")
        case ["pre-merge-commit"]:
            # Anything staged by this hook would be left out of the merge commit.
            return _run_git_hook(Steps("rules"), retry="then `git commit` the merge")
        case [name] if name in _FRAMEWORK_HOOKS:
            return _run_framework_hook(_FRAMEWORK_HOOKS[name])
        case ["merge", base, ours, theirs, path]:
            from kmgen.hooks.merge_driver import merge_blocks

            merge_blocks(base, ours, theirs, path, os.getcwd())
            return 0
    raise KmgenError(_USAGE)


def _run_git_hook(steps: Steps, retry: str) -> int:
    outcome = run_hook(os.getcwd(), steps)
    if outcome == "errors":
        say(f"kmgen: nothing was committed. Fix the errors, {retry}.")
    return 0 if outcome == "passed" else REFUSED


def _run_framework_hook(steps: Steps) -> int:
    # Git sets this during a commit. `pre-commit run` does not, and checks every file.
    if "GIT_INDEX_FILE" in os.environ:
        return 0 if run_hook(os.getcwd(), steps) == "passed" else 1
    from kmgen.hooks.all_files import run_on_all_files

    return 0 if run_on_all_files(os.getcwd(), steps) else 1
