"""Wiring a platform up and taking that back. Either every file is changed or none is."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kmgen.assistants.platforms import NAMES, PERSONAL, platform
from kmgen.assistants.settings import originals
from kmgen.assistants.settings.parts import Block, Part, WholeFile
from kmgen.core import paths
from kmgen.core.cache import user_cache_folder
from kmgen.core.config import CONFIG_FILE
from kmgen.core.edit import Content, Edit, plan
from kmgen.core.errors import KmgenError, UnsafeEditError
from kmgen.core.files import read_if_present, write_atomically
from kmgen.generate import writer
from kmgen.generate.rule_files import rule_file_edits, rules_in, withdraw_all
from kmgen.generate.rule_formats import FORMATS, marker
from kmgen.graph.graph import Graph
from kmgen.workspace import places
from kmgen.workspace.workspace import Workspace

ByFile = dict[str, list[Part]]


class Outcome(NamedTuple):
    before: dict[str, Content]
    after: dict[str, Content]
    """The files that change."""
    warnings: list[str]


def wired_platforms(workspace: Workspace) -> list[str]:
    return [name for name in NAMES if _is_wired(workspace, name)]


def is_detected(workspace: Workspace, name: str) -> bool:
    return any(
        os.path.isdir(workspace.absolute(os.path.expanduser(sign)))
        if "/" in sign
        else shutil.which(sign)
        for sign in platform(name).SIGNS
    )


def preview(workspace: Workspace, name: str) -> dict[str, Content]:
    """What each file would hold if it did not exist yet, so that nobody's settings are printed."""
    files = _by_file(workspace, _parts(workspace, name))
    edits = [Edit(path, part.add) for path in files for part in files[path]]
    if name in FORMATS and workspace.repo:
        edits += rules_in(Graph.load(workspace), [FORMATS[name]])
    return plan(edits, {})


def set_up(workspace: Workspace, name: str) -> Outcome:
    # There, a project's settings files are the user's own, which hold for every project.
    if places.is_home_or_root(workspace.root) and not (name in PERSONAL and _has_graph(workspace)):
        raise KmgenError(f"{workspace.root} is no project. Run `kmgen setup {name}` in one.")
    if workspace.home.dir != paths.join("", workspace.config.dir) and name not in PERSONAL:
        raise KmgenError(
            f"Assistants run kmgen without --dir, so they would not find {workspace.home.dir}. "
            f'Put `dir = "{workspace.home.dir or "."}"` in {CONFIG_FILE} first.'
        )
    with writer.writing(workspace):
        files = _by_file(workspace, _parts(workspace, name))
        edits = [Edit(path, part.add) for path in files for part in files[path]]
        before, after = _prepare(workspace, name, edits)
        _write(workspace, name, before, after)
        for path in after:
            old = before[path]
            stripped = _without(files[path], after[path])
            if old is not None and stripped != old and _without(files[path], old) == old:
                originals.remember(_memory(workspace, name), path, stripped, old)
        warnings: list[str] = []
        if name in FORMATS:
            rules = _write_rules(workspace, name, warnings)
            before, after = rules[0] | before, rules[1] | after
    return Outcome(before, after, warnings)


def take_back(workspace: Workspace, name: str) -> Outcome:
    with writer.writing(workspace):
        others = (each for each in wired_platforms(workspace) if each != name)
        needed = _by_file(workspace, (part for each in others for part in _parts(workspace, each)))
        files = {
            path: [part for part in parts if not _is_needed(part, needed.get(path, []))]
            for path, parts in _by_file(workspace, _parts(workspace, name)).items()
        }
        edits = [_removal(path, parts) for path, parts in files.items() if parts]
        if name in FORMATS and workspace.repo:
            edits += withdraw_all(Graph.load(workspace), FORMATS[name])
        before, stripped = _prepare(workspace, name, edits)
        memory = _memory(workspace, name)
        after = {path: originals.restored(memory, path, data) for path, data in stripped.items()}
        _write(workspace, name, before, after)
        for path, data in stripped.items():
            originals.forget(memory, path, data)
    left = before | after
    warnings = [
        f"{path} keeps an entry for kmgen that is not as kmgen wrote it. Delete that by hand."
        for path, parts in files.items()
        if (data := left.get(path)) and any(part.is_in(data) for part in parts)
    ]
    return Outcome(before, after, warnings)


def _has_graph(workspace: Workspace) -> bool:
    return os.path.isdir(workspace.absolute(workspace.home.dir))


def _parts(workspace: Workspace, name: str) -> list[Part]:
    parts = list(platform(name).parts(workspace))
    if name in FORMATS and workspace.repo:
        text = "kmgen writes the kmgen-* files here from the notes' `governs`. Edit the notes.\n"
        parts.append(WholeFile(FORMATS[name].witness, text))
    if name not in PERSONAL:
        text = f"Written by `kmgen setup {name}`. Commit it, so that every clone knows.\n"
        parts.append(WholeFile(workspace.home.path(marker(name)), text))
    return parts


def _by_file(workspace: Workspace, parts: Iterable[Part]) -> ByFile:
    """By the file that each path leads to: dotfiles and CLAUDE.md are often symlinks."""
    files: ByFile = {}
    for part in parts:
        real = os.path.realpath(workspace.absolute(part.path))
        files.setdefault(real if os.path.isabs(part.path) else workspace.path_of(real), []).append(
            part
        )
    return files


def _is_wired(workspace: Workspace, name: str) -> bool:
    if name not in PERSONAL:
        return os.path.isfile(workspace.absolute(workspace.home.path(marker(name))))
    try:
        parts = platform(name).parts(workspace)
        return all(part.is_in(read_if_present(part.path) or b"") for part in parts)
    except (UnsafeEditError, OSError):
        return False


def _is_needed(part: Part, others: Sequence[Part]) -> bool:
    if isinstance(part, Block):
        return any(isinstance(other, Block) and other.wanted for other in others)
    # Two names may lead to one file, so parts are compared by what they write.
    return any(other.add(None) == part.add(None) for other in others)


def _without(parts: Sequence[Part], data: Content) -> Content:
    for part in reversed(parts):
        data = None if data is None else part.remove(data)
    return data


def _removal(path: str, parts: Sequence[Part]) -> Edit:
    return Edit(path, lambda old: _without(parts, old))


def _memory(workspace: Workspace, name: str) -> str:
    return (None if name in PERSONAL else workspace.cache_folder()) or user_cache_folder()


def _prepare(
    workspace: Workspace, name: str, edits: Sequence[Edit]
) -> tuple[dict[str, Content], dict[str, Content]]:
    try:
        if name not in PERSONAL:
            return writer.prepare(workspace, edits)
        before = {edit.path: read_if_present(edit.path) for edit in edits}
        return before, plan(edits, before)
    except UnsafeEditError as error:
        raise KmgenError(
            f"{error} Nothing was changed. Mend that and try again, or edit it by hand: "
            f"`kmgen setup {name} --print` shows kmgen's entries."
        ) from None


def _write(
    workspace: Workspace, name: str, before: dict[str, Content], after: dict[str, Content]
) -> None:
    if name not in PERSONAL:
        writer.write(workspace, before, after)
        return
    for path, data in after.items():
        if data is not None:
            write_atomically(path, data, mode=0o600)
            continue
        os.unlink(path)
        with contextlib.suppress(OSError):
            os.rmdir(os.path.dirname(path))


def _write_rules(
    workspace: Workspace, name: str, warnings: list[str]
) -> tuple[dict[str, Content], dict[str, Content]]:
    graph, form = Graph.load(workspace), FORMATS[name]
    if form.witness not in graph.snapshot.all_paths:
        warnings.append(
            f"Git can't track {form.folder}/, so no path-scoped rules were written. They need a "
            "repository in which that folder is neither ignored nor a symlink."
        )
    edits = rule_file_edits(graph) if workspace.rebuilds_here() else ()
    before, after = writer.prepare(workspace, edits, warnings.append)
    writer.write(workspace, before, after)
    return before, after
