"""Let git use a checkout that another user owns, as in a CI job's container."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def trusting(folder: str) -> Iterator[None]:
    """Add a `safe.directory` for a whole run of this process, and change no file of the user's.

    Before 2.38, git reads that setting only from the system's and the global config.
    """
    home = Path(os.environ.get("HOME") or os.path.expanduser("~"))
    xdg = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
    chosen = os.environ.get("GIT_CONFIG_GLOBAL")
    included = [xdg / "git/config", home / ".gitconfig"] if chosen is None else [Path(chosen)]
    lines = [f"[include]\npath = {_quoted(path)}\n" for path in included if path.is_file()]
    lines.append(f"[safe]\ndirectory = {_quoted(Path(folder).resolve())}\n")
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "config")
        config.write_bytes(os.fsencode("".join(lines)))
        os.environ["GIT_CONFIG_GLOBAL"] = str(config)
        yield


def _quoted(path: Path) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", path.absolute().as_posix()) + '"'
