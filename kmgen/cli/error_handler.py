"""Converts exceptions to error messages and exit codes."""

import os
import sys
from collections.abc import Callable

from kmgen.cli.output import warn
from kmgen.core.errors import KmgenError


def run_with_error_handling(command: Callable[[], int]) -> int:
    try:
        code = command()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KmgenError as error:
        return _fail(str(error), error.exit_code)
    except OSError as error:
        return _fail(
            f"{error.filename or 'kmgen'}: {error.strerror or error}. Fix this and try again."
        )
    except Exception as error:
        if isinstance(error, UnicodeError) and sys.getfilesystemencoding() != "utf-8":
            return _fail("A file name can't be encoded in this locale. Set PYTHONUTF8=1.")
        if os.environ.get("KMGEN_DEBUG"):
            raise
        return _fail(f"This is a bug in kmgen: {error!r}. Set KMGEN_DEBUG=1 for a traceback.")
    return code


def _fail(message: str, code: int = 2) -> int:

    warn(message, "error")
    return code
