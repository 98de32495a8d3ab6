"""Building a commit's workspace from its staged config, even if that is invalid."""

import contextlib
import os
from typing import Any

from kmgen.core.cache import Cache, first_usable
from kmgen.core.config import (
    CONFIG_FILE,
    DEFAULT_DIR,
    LOCK_FILE,
    Config,
    KindSettings,
    SourceSettings,
)
from kmgen.core.config_file import parse_config
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present
from kmgen.git.content import stand_in
from kmgen.git.repo import GitError, Repo
from kmgen.hooks.guarded import record_folders
from kmgen.workspace.collection import Collection
from kmgen.workspace.folders import with_configured_dirs
from kmgen.workspace.workspace import Workspace

_MAX_LINES_SALVAGED = 500


def commit_workspace(repo: Repo) -> tuple[Workspace, str | None]:
    """Return the workspace, and the error in its config if there is one."""
    data = _staged_bytes(repo, CONFIG_FILE)
    try:
        workspace, problem = _workspace(repo, data), None
    except KmgenError as error:
        workspace, problem = _salvage(repo, data or b""), str(error)
        workspace = workspace._replace(config=workspace.config._replace(unsupported=(problem,)))
    if workspace.config.unsupported and not workspace.stored().listing.versions:
        # The invalid setting may be `dir` itself, so treat any Markdown file as a note.
        workspace = workspace.with_dirs("")
    if workspace.config.sources:
        workspace = workspace._replace(staged_lock=_staged_bytes(repo, LOCK_FILE))
    record_folders(repo, workspace, data)
    return workspace, problem


def _staged_bytes(repo: Repo, name: str) -> bytes | None:
    with contextlib.suppress(GitError):
        data = repo.run("cat-file", "blob", f":{name}")
        if not stand_in(data, filtered=True):
            return data
    # `init` stages nothing, so its config may not be in the index yet. Or it is stored encrypted.
    return read_if_present(os.path.join(repo.root, name))


def _workspace(repo: Repo, data: bytes | None) -> Workspace:
    config = _config(repo, data)
    return with_configured_dirs(Workspace(repo.root, (Collection(""),), config, repo))


def _config(repo: Repo, data: bytes | None) -> Config:
    """Parse the config. It is cached because the TOML and regex libraries are slow to import."""
    if data is None:
        return Config()
    cache = Cache(first_usable(os.path.join(repo.git_dir, "kmgen")), "config", data)
    config = Config(*cache.get(lambda: _parsed(data)))
    kinds = {kind: KindSettings(*each) for kind, each in config.kinds.items()}
    return config._replace(kinds=kinds, sources=tuple(map(SourceSettings._make, config.sources)))


def _parsed(data: bytes) -> tuple[Any, ...]:
    config = parse_config(data)
    kinds: dict[str, Any] = {kind: tuple(each) for kind, each in config.kinds.items()}
    sources: Any = tuple(map(tuple, config.sources))
    return tuple(config._replace(kinds=kinds, sources=sources))


def _salvage(repo: Repo, data: bytes) -> Workspace:
    """Use the valid lines of an invalid config, so that `dir` and scan patterns still apply."""
    workspace, kept = Workspace(repo.root, (Collection(DEFAULT_DIR),), Config(), repo), b""
    for line in data.splitlines(keepends=True)[:_MAX_LINES_SALVAGED]:
        with contextlib.suppress(KmgenError):
            workspace = _workspace(repo, kept + line)
            kept += line
    return workspace
