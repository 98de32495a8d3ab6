"""Registering the merge driver, in git files that are local to the clone."""

import os
import re

from kmgen.core import paths
from kmgen.core.files import TEMPORARY_SUFFIX, read_if_present, write_atomically
from kmgen.core.globs import Globs
from kmgen.git import settings
from kmgen.git.repo import Repo, as_bytes, as_text, git_version
from kmgen.hooks.slots import LAUNCHER, shell_path
from kmgen.workspace.workspace import Workspace

_SECTION = "merge.kmgen"
_OUR_LINES = r"(?ms)^# kmgen: begin\r?$.*?^# kmgen: end\r?$\n?"
_FIRST_GIT_WITH_LABELS = (2, 44)


def register(repo: Repo, workspace: Workspace) -> None:
    settings.set_value(repo, f"{_SECTION}.name", "joins kmgen's generated blocks")
    settings.set_value(repo, f"{_SECTION}.driver", _command(repo))
    _set_lines(repo, "attributes", _attributes(workspace))
    # Keep `git add -A` from staging a temporary file that a killed hook left behind.
    _set_lines(repo, "exclude", f".*{TEMPORARY_SUFFIX}\n")


def unregister(repo: Repo) -> bool:
    """Remove the merge driver. Return whether it was registered."""
    _set_lines(repo, "attributes", "")
    _set_lines(repo, "exclude", "")
    return settings.remove_section(repo, _SECTION)


def is_registered(repo: Repo, workspace: Workspace) -> bool:
    attributes = as_text(read_if_present(_info_file(repo, "attributes")) or b"")
    return _attributes(workspace) in attributes and bool(settings.value(repo, f"{_SECTION}.driver"))


def _command(repo: Repo) -> str:
    has_labels = git_version() >= _FIRST_GIT_WITH_LABELS
    labels = "-L %X -L %S -L %Y" if has_labels else "-L ours -L base -L theirs"
    return (
        f"sh {shell_path(LAUNCHER)} merge %O %A %B %P 2>/dev/null; "
        f"git merge-file --marker-size=%L {labels} %A %O %B || exit 1"
    )


def _attributes(workspace: Workspace) -> str:
    """Return lines for each folder. A glob in `dir` is kept, so it covers later packages too."""
    globs = [paths.join("", each) for each in workspace.config.dirs if "*" in each]
    covered = Globs(f"/{each}" for each in globs)
    folders = (each for each in workspace.dirs if not covered.matches(each))
    literals = [re.sub(r"[\[\]*?\\]", r"\\\g<0>", each) for each in folders]
    return "".join(map(_folder_attributes, [*literals, *globs]))


def _folder_attributes(pattern: str) -> str:
    quoted = re.sub(r'["\\]', r"\\\g<0>", f"/{pattern}" if pattern else "")
    return "".join(f'"{quoted}/**/*.{suffix}" merge=kmgen\n' for suffix in ("md", "markdown"))


def _info_file(repo: Repo, name: str) -> str:
    return os.path.realpath(os.path.join(repo.common_dir, "info", name))


def _set_lines(repo: Repo, name: str, lines: str) -> None:
    """Replace kmgen's lines in a file of .git/info. They go first, so the user's override them."""
    file = _info_file(repo, name)
    old = as_text(read_if_present(file) or b"")
    new = (f"# kmgen: begin\n{lines}# kmgen: end\n" if lines else "") + re.sub(_OUR_LINES, "", old)
    if new and new != old:
        write_atomically(file, as_bytes(new))
    elif old and not new:
        os.unlink(file)
