"""Query and extend git's ignore rules."""

import functools
import os
import re
from collections.abc import Iterable

from kmgen.core import paths
from kmgen.core.files import read_if_present, write_atomically
from kmgen.git.repo import GitError, Repo, as_bytes, as_records, as_text, find_repo


def ignored_paths(repo: Repo, wanted: Iterable[str], *, even_tracked: bool = False) -> set[str]:
    """Return the paths that git ignores. They need not exist; one behind a symlink is not."""
    # Git would fail on such a path, and answer for none of the others.
    is_link = functools.cache(lambda folder: os.path.islink(os.path.join(repo.root, folder)))
    wanted = (path for path in wanted if not any(map(is_link, paths.folders_above(path))))
    # The command rejects pathspec magic, even `literal`; `./` escapes a leading colon.
    request = as_records(f"./{path}" for path in wanted)
    query = ("check-ignore", "-z", "--stdin", *(["--no-index"] if even_tracked else []))
    try:
        answer = repo.run(*query, stdin=request, env={"GIT_LITERAL_PATHSPECS": "0"})
    except GitError:  # It exits with 1 when no path is ignored.
        return set()
    return {path.removeprefix("./") for path in as_text(answer).split("\0")[:-1]}


def exclude_from_enclosing_repo(folder: str) -> None:
    """Exclude a folder from the repository around it, unless that tracks files in it."""
    repo = find_repo(os.path.dirname(folder))
    if repo is None:
        return
    path = os.path.relpath(folder, os.path.realpath(repo.root)).replace(os.sep, "/")
    if repo.records("ls-files", "-z", "--", path) or ignored_paths(repo, [path]):
        return
    exclude = os.path.join(repo.common_dir, "info", "exclude")
    old = read_if_present(exclude) or b""
    line = as_bytes("/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path) + "/\n")
    if line not in old:
        write_atomically(exclude, old + (b"" if old[-1:] in (b"", b"\n") else b"\n") + line)
