"""Recording the notes folders for the launcher, which guards them when kmgen can't run."""

import contextlib
import os

from kmgen.core.config import CONFIG_FILE
from kmgen.core.files import read_if_present, write_atomically
from kmgen.core.paths import DOCUMENT_SUFFIXES
from kmgen.git.repo import Repo, as_lines
from kmgen.workspace.workspace import Workspace

FILES = ("kmgen-hook.paths", "kmgen-hook.toml")
"""A pathspec a line, and a copy of the config that they were read from."""
_NOTE_FILES = tuple(f":(icase)*{suffix}" for suffix in DOCUMENT_SUFFIXES)


def record_folders(repo: Repo, workspace: Workspace, config: bytes | None) -> None:
    """Bring the record up to date. The launcher guards more if it is missing or outdated."""
    is_installed = os.path.exists(os.path.join(repo.common_dir, "kmgen-hook"))
    if config is None or workspace.config.unsupported or not is_installed:
        return
    pathspecs = [f":(literal){each}" for each in (CONFIG_FILE, *workspace.dirs) if each]
    globs = (each for each in workspace.config.dirs or () if set(each) & set("*?["))
    pathspecs += [f":(glob){each.strip('/')}/**" for each in globs]
    pathspecs += _NOTE_FILES if "" in workspace.dirs else ()
    contents = (as_lines(pathspecs), config)
    with contextlib.suppress(OSError):
        for name, data in zip(FILES, contents, strict=True):
            file = os.path.join(repo.common_dir, name)
            if read_if_present(file) != data:
                write_atomically(file, data, durable=False)
