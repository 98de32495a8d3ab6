"""Registering the merge driver, in git files that are local to the clone."""

import os
import re
from collections.abc import Iterable

from kmgen.core.files import TEMPORARY_SUFFIX, read_if_present, write_atomically
from kmgen.git import settings
from kmgen.git.repo import Repo, as_bytes, as_text
from kmgen.hooks.slots import LAUNCHER, shell_path

_SECTION = "merge.kmgen"
_OUR_LINES = r"(?ms)^# kmgen: begin\r?$.*?^# kmgen: end\r?$\n?"
_FIRST_GIT_WITH_LABELS = (2, 44)


def register(repo: Repo, folders: Iterable[str]) -> None:
    settings.set_value(repo, f"{_SECTION}.name", "joins kmgen's generated blocks")
    settings.set_value(repo, f"{_SECTION}.driver", _command(repo))
    _set_lines(repo, "attributes", _attributes(folders))
    # Keep `git add -A` from staging a temporary file that a killed hook left behind.
    _set_lines(repo, "exclude", f".*{TEMPORARY_SUFFIX}\n")


def unregister(repo: Repo) -> bool:
    """Remove the merge driver. Return whether it was registered."""
    _set_lines(repo, "attributes", "")
    _set_lines(repo, "exclude", "")
    return settings.remove_section(repo, _SECTION)


def is_registered(repo: Repo, folders: Iterable[str]) -> bool:
    attributes = as_text(read_if_present(_info_file(repo, "attributes")) or b"")
    return _attributes(folders) in attributes and bool(settings.value(repo, f"{_SECTION}.driver"))


def _command(repo: Repo) -> str:
    has_labels = settings.git_version(repo) >= _FIRST_GIT_WITH_LABELS
    labels = "-L %X -L %S -L %Y" if has_labels else "-L ours -L base -L theirs"
    return (
        f"sh {shell_path(LAUNCHER)} merge %O %A %B %P 2>/dev/null; "
        f"git merge-file --marker-size=%L {labels} %A %O %B || exit 1"
    )


def _attributes(folders: Iterable[str]) -> str:
    return "".join(map(_folder_attributes, folders))


def _folder_attributes(folder: str) -> str:
    literal = re.sub(r"[\[\]*?\\]", r"\\\g<0>", f"/{folder}" if folder else "")
    quoted = re.sub(r'["\\]', r"\\\g<0>", literal)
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
