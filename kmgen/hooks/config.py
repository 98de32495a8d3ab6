"""The graph of the commit being made, by that commit's own config, however broken it is."""

import contextlib
import os
from typing import Any

from kmgen.core.cache import Cache, first_usable
from kmgen.core.config import CONFIG_FILE, Config, KindSettings
from kmgen.core.config_file import parse_config
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present
from kmgen.git.repo import GitError, Repo
from kmgen.workspace.collection import Collection
from kmgen.workspace.project import with_dir
from kmgen.workspace.workspace import Workspace

_MOST_LINES_SALVAGED = 500


def commit_workspace(repo: Repo) -> tuple[Workspace, str | None]:
    """The scope, and what is wrong with its config if it can't be read as it stands."""
    data = _config_bytes(repo)
    try:
        workspace, problem = _workspace(repo, data), None
    except KmgenError as error:
        workspace, problem = _salvage(repo, data or b""), str(error)
        workspace = workspace._replace(config=workspace.config._replace(not_understood=(problem,)))
    if workspace.config.not_understood and not workspace.stored().listing.versions:
        # What was not understood may be `dir` itself, so any Markdown may be a note.
        workspace = workspace.with_dirs("")
    return workspace, problem


def _config_bytes(repo: Repo) -> bytes | None:
    try:
        return repo.run("cat-file", "blob", f":{CONFIG_FILE}")
    except GitError:
        # `init` stages nothing, so its config may not be in the index yet.
        return read_if_present(os.path.join(repo.root, CONFIG_FILE))


def _workspace(repo: Repo, data: bytes | None) -> Workspace:
    config = _config(repo, data)
    folder = os.path.join(repo.root, config.dir)
    return with_dir(
        Workspace(repo.root, (Collection(""),), config, repo), folder, f"`dir` in {CONFIG_FILE}"
    )


def _config(repo: Repo, data: bytes | None) -> Config:
    """Kept, as the readers of TOML and of patterns take long to import."""
    if data is None:
        return Config()
    cache = Cache(first_usable(os.path.join(repo.git_dir, "kmgen")), "config", data)
    config = Config(*cache.get(lambda: _parsed(data)))
    return config._replace(kinds={k: KindSettings(*each) for k, each in config.kinds.items()})


def _parsed(data: bytes) -> tuple[Any, ...]:
    config = parse_config(data)
    kinds: dict[str, Any] = {kind: tuple(each) for kind, each in config.kinds.items()}
    return tuple(config._replace(kinds=kinds))


def _salvage(repo: Repo, data: bytes) -> Workspace:
    """Keep each line that makes sense after those kept so far: `dir` and the patterns matter."""
    workspace, kept = Workspace(repo.root, (Collection(Config().dir),), Config(), repo), b""
    for line in data.splitlines(keepends=True)[:_MOST_LINES_SALVAGED]:
        with contextlib.suppress(KmgenError):
            workspace = _workspace(repo, kept + line)
            kept += line
    return workspace
