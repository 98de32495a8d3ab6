"""Set up a platform, or remove its setup. Either every file is changed or none is."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from kmgen.assistants.platforms import CAPTURE_HOOKS, PERSONAL, PLATFORMS
from kmgen.assistants.settings import originals
from kmgen.assistants.settings.additions import Addition, Block, WholeFile
from kmgen.core.cache import user_cache_folder
from kmgen.core.config import CONFIG_FILE
from kmgen.core.edit import Content, Edit, plan
from kmgen.core.errors import KmgenError, UnsafeEditError
from kmgen.core.files import read_if_present, write_atomically
from kmgen.generate import writer
from kmgen.generate.rule_files import removal_edits, rule_edits_for, rule_file_edits
from kmgen.generate.rule_formats import FORMATS, marker
from kmgen.git.snapshot import SYMLINK_MODE
from kmgen.graph.graph import Graph
from kmgen.workspace import places
from kmgen.workspace.folders import unconfigured_dirs
from kmgen.workspace.workspace import Workspace

ByFile = dict[str, list[Addition]]


class SetupResult(NamedTuple):
    before: dict[str, Content]
    after: dict[str, Content]
    """The files that change."""
    warnings: list[str]


def configured_platforms(workspace: Workspace) -> list[str]:
    return [name for name in PLATFORMS if _is_configured(workspace, name)]


def is_detected(workspace: Workspace, name: str) -> bool:
    return any(
        os.path.isdir(workspace.absolute(os.path.expanduser(indicator)))
        if "/" in indicator
        else shutil.which(indicator)
        for indicator in PLATFORMS[name].detected_by
    )


def preview(workspace: Workspace, name: str, more: Sequence[Addition] = ()) -> dict[str, Content]:
    """Return each file as if it were new, so that the user's settings are never printed."""
    files = _by_file(workspace, [*_additions(workspace, name), *more])
    edits = [Edit(path, addition.add) for path in files for addition in files[path]]
    if name in FORMATS and workspace.repo:
        edits += rule_edits_for(Graph.load(workspace), [FORMATS[name]])
    return plan(edits, {})


def set_up(workspace: Workspace, name: str, more: Sequence[Addition] = ()) -> SetupResult:
    """Add the platform's own settings, and `more`."""
    # In the home folder, the project's settings files would be the user's global ones.
    has_notes = os.path.isdir(workspace.absolute(workspace.home.dir))
    if places.is_home_or_root(workspace.root) and not (name in PERSONAL and has_notes):
        raise KmgenError(f"{workspace.root} is not a project. Run `kmgen setup {name}` in one.")
    if name not in PERSONAL and (missing := unconfigured_dirs(workspace)):
        raise KmgenError(
            f"Assistants run kmgen without --dir, so they would not find {missing[0]}. "
            f'Put `dir = "{missing[0] or "."}"` in {CONFIG_FILE} first.'
        )
    with writer.writing(workspace):
        files = _by_file(workspace, [*_additions(workspace, name), *more])
        edits = [Edit(path, addition.add) for path in files for addition in files[path]]
        before, after = _prepare(workspace, name, edits)
        _write(workspace, name, before, after)
        for path in after:
            old = before[path]
            stripped = _without(files[path], after[path])
            if old is not None and stripped != old and _without(files[path], old) == old:
                originals.remember(_backup_folder(workspace, name), path, stripped, old)
        warnings: list[str] = []
        if name in FORMATS:
            old_rules, new_rules = _write_rules(workspace, name, warnings)
            before, after = old_rules | before, new_rules | after
    return SetupResult(before, after, warnings)


def remove_capture(workspace: Workspace, name: str) -> SetupResult:
    with writer.writing(workspace):
        files = _by_file(workspace, [CAPTURE_HOOKS[name]])
        edits = [Edit(path, partial(_without, ours)) for path, ours in files.items()]
        before, after = _prepare(workspace, name, edits)
        _write(workspace, name, before, after)
    return SetupResult(before, after, _left_over(files, before | after))


def remove_setup(workspace: Workspace, name: str, more: Sequence[Addition] = ()) -> SetupResult:
    """Remove the platform's own settings, and `more`."""
    with writer.writing(workspace):
        others = (each for each in configured_platforms(workspace) if each != name)
        needed = _by_file(
            workspace, (addition for each in others for addition in _additions(workspace, each))
        )
        own = _by_file(workspace, [*_additions(workspace, name), *more])
        files = {
            path: [each for each in additions if not _is_needed(each, needed.get(path, []))]
            for path, additions in own.items()
        }
        edits = [Edit(path, partial(_without, ours)) for path, ours in files.items() if ours]
        if name in FORMATS and workspace.repo:
            edits += removal_edits(Graph.load(workspace), FORMATS[name])
        before, stripped = _prepare(workspace, name, edits)
        backups = _backup_folder(workspace, name)
        after = {path: originals.restored(backups, path, data) for path, data in stripped.items()}
        _write(workspace, name, before, after)
        for path, data in stripped.items():
            originals.forget(backups, path, data)
    return SetupResult(before, after, _left_over(files, before | after))


def _left_over(files: ByFile, left: dict[str, Content]) -> list[str]:
    return [
        f"{path} still has a kmgen entry, because it was edited. Delete it by hand."
        for path, additions in files.items()
        if (data := left.get(path)) and any(addition.is_in(data) for addition in additions)
    ]


def _additions(workspace: Workspace, name: str) -> list[Addition]:
    additions = list(PLATFORMS[name].additions(workspace))
    if name in FORMATS and workspace.repo:
        text = "kmgen writes the kmgen-* files here from the notes' `governs`. Edit the notes.\n"
        additions.append(WholeFile(FORMATS[name].witness, text))
    if name not in PERSONAL:
        text = f"Written by `kmgen setup {name}`. Commit it, so that every clone knows.\n"
        additions.append(WholeFile(workspace.home.path(marker(name)), text))
    return additions


def _by_file(workspace: Workspace, additions: Iterable[Addition]) -> ByFile:
    """Group additions by their real file: dotfiles and CLAUDE.md are often symlinks."""
    files: ByFile = {}
    index = workspace.repo and workspace.stored()
    for addition in additions:
        file = workspace.absolute(addition.path)
        # Under `core.symlinks=false`, a symlink is checked out as a file that holds its target.
        if index and index.mode(addition.path) == SYMLINK_MODE and not os.path.islink(file):
            target = os.fsdecode(read_if_present(file) or b"")
            file = os.path.join(os.path.dirname(file), target) if target else file
        real = os.path.realpath(file)
        path = real if os.path.isabs(addition.path) else workspace.path_of(real)
        files.setdefault(path, []).append(addition)
    return files


def _is_configured(workspace: Workspace, name: str) -> bool:
    if name not in PERSONAL:
        return os.path.isfile(workspace.absolute(workspace.home.path(marker(name))))
    try:
        additions = PLATFORMS[name].additions(workspace)
        return any(addition.is_in(read_if_present(addition.path) or b"") for addition in additions)
    except (UnsafeEditError, OSError):
        return False


def _is_needed(addition: Addition, others: Sequence[Addition]) -> bool:
    if isinstance(addition, Block):
        return any(isinstance(other, Block) and other.wanted for other in others)
    # Two paths may lead to one file, so additions are compared by what they write.
    return any(other.add(None) == addition.add(None) for other in others)


def _without(additions: Sequence[Addition], data: Content) -> Content:
    for addition in reversed(additions):
        data = None if data is None else addition.remove(data)
    return data


def _backup_folder(workspace: Workspace, name: str) -> str:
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
            f"{error} Nothing was changed. Fix the file and try again, or edit it by hand: "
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
    if form.matches_urls and workspace.config.format == 1:
        warnings.append(
            f"At format 1, {name} misses rules whose globs start with a folder. "
            "`kmgen sync --upgrade` fixes that."
        )
    edits = rule_file_edits(graph) if workspace.rebuilds_here() else ()
    before, after = writer.prepare(workspace, edits, warnings.append)
    writer.write(workspace, before, after)
    return before, after
