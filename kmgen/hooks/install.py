"""Installing the hooks and the merge driver in one clone."""

import contextlib
import os
import re
import shlex
import shutil
import sys

from kmgen.core.config import CONFIG_FILE
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present
from kmgen.git.repo import Repo, as_text, require_supported_git
from kmgen.hooks import driver_setup, guarded, slots
from kmgen.hooks.slots import HOOKS, LAUNCHER, LEFTHOOK_RC, Slot
from kmgen.workspace.folders import unconfigured_dirs
from kmgen.workspace.workspace import Workspace

_SCRIPTS = (LAUNCHER, LEFTHOOK_RC)
_RUN_INSTALL = "Run `kmgen install`."


def install(workspace: Workspace) -> list[str]:
    """Install everything. Return lines that say what was done and what the user must still do."""
    repo = workspace.require_repo("Installing the hooks")
    require_supported_git()
    _require_configured_dir(workspace)
    was_installed = all(ok for _, ok, _ in installation_status(workspace))
    python = shlex.quote(sys.executable.replace(os.sep, "/"))
    try:
        for name in _SCRIPTS:
            text = slots.script(name).replace("'@PYTHON@'", python)
            slots.write_script(os.path.join(repo.common_dir, name), text)
        config = read_if_present(os.path.join(repo.root, CONFIG_FILE))
        guarded.record_folders(repo, workspace, config)
        driver_setup.register(repo, workspace)
        lines = [line for name in HOOKS for line in _install_hook(repo, name)]
    except OSError as error:
        raise _unwritable(error) from None
    if was_installed:
        return ["The hooks and the merge driver are already installed."]
    lefthook = slots.lefthook_slot(repo, HOOKS[0])
    if lefthook and not lefthook.calls_kmgen and slots.find_slot(repo, HOOKS[0]).is_ours:
        file = _display_path(repo, lefthook.file)
        lines += [
            f"`lefthook install` would replace the hook. Add to {file}:",
            f"  {lefthook.line}",
        ]
    return ["Installed the merge driver.", *lines]


def uninstall(workspace: Workspace) -> list[str]:
    repo = workspace.require_repo("Removing the hooks")
    try:
        lines = [f"Removed the {name} hook." for name in HOOKS if slots.remove_hook(repo, name)]
        if driver_setup.unregister(repo):
            lines.append("Removed the merge driver.")
        for name in (*_SCRIPTS, *guarded.FILES):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(os.path.join(repo.common_dir, name))
    except OSError as error:
        raise _unwritable(error) from None
    found = (slots.find_slot(repo, name) for name in HOOKS)
    left = dict.fromkeys(_display_path(repo, slot.file) for slot in found if slot.calls_kmgen)
    lines += [f"{file} still calls kmgen. Remove that line by hand." for file in left]
    return lines or ["kmgen is not installed in this clone."]


def installation_status(workspace: Workspace) -> list[tuple[str, bool, str]]:
    """Return each part's name, whether it is installed, and its location or how to install it."""
    repo = workspace.repo
    if repo is None:
        return [
            ("hooks", False, "This is not a git repository. Run `git init`, then `kmgen init`.")
        ]
    problem, parts = _launcher_problem(repo), []
    for name in HOOKS:
        slot = slots.find_slot(repo, name)
        file = _display_path(repo, slot.file)
        fix = problem or ("" if slot.calls_kmgen else _RUN_INSTALL)
        if slot.owner and not slot.calls_kmgen:
            fix = f"{file} does not call kmgen. `kmgen install` prints the line."
        parts.append((f"{name} hook", not fix, fix or file))
    fix = problem or ("" if driver_setup.is_registered(repo, workspace) else _RUN_INSTALL)
    folders = ", ".join(folder or "." for folder in workspace.dirs)
    return [*parts, ("merge driver", not fix, fix or f"for the Markdown in {folders}")]


def _install_hook(repo: Repo, name: str) -> list[str]:
    slot = slots.find_slot(repo, name)
    file = _display_path(repo, slot.file)
    if slot.calls_kmgen and not slot.is_ours:
        return [f"{file} already calls kmgen."]
    if slot.owner:
        return _manual_instructions(slot, file)
    lines = [f"Installed the {name} hook as {file}."]
    if backup := slots.write_hook(slot):
        lines.append(f"  The hook that was there runs first, from {_display_path(repo, backup)}.")
    if slots.is_in_work_tree(repo, slot.file):
        lines.append("  It is safe to commit: it does nothing in a clone without kmgen.")
    return lines


def _manual_instructions(slot: Slot, file: str) -> list[str]:
    intro = f"The {slot.name} hook is not installed: {file} belongs to {slot.owner}."
    if slot.owner == "lefthook":
        return [f"{intro} Add this line, then run `lefthook install`:", f"  {slot.line}"]
    if slot.owner == "husky" or os.path.exists(slot.file):
        return [f"{intro} Add this line, above its other commands:", f"  {slot.line}"]
    return [
        f"{intro} Make it an executable file of these lines:",
        "  #!/usr/bin/env sh",
        f"  {slot.line}",
    ]


def _require_configured_dir(workspace: Workspace) -> None:
    if missing := unconfigured_dirs(workspace):
        folder = missing[0] or "."
        raise KmgenError(
            f"The hooks read the notes folder from {CONFIG_FILE}, which does not name {folder}. "
            f"Set `dir` there, or run `kmgen init --dir {folder}`."
        )


def _launcher_problem(repo: Repo) -> str:
    launcher = read_if_present(os.path.join(repo.common_dir, LAUNCHER))
    setting = re.search(r"(?m)^python=(.+)", as_text(launcher or b""))
    if not setting:
        return _RUN_INSTALL
    python = shlex.split(setting[1])[0]
    return "" if shutil.which(python) else f"{python} was not found. {_RUN_INSTALL}"


def _display_path(repo: Repo, file: str) -> str:
    return file.removeprefix(os.path.join(repo.root, "")).replace(os.sep, "/")


def _unwritable(error: OSError) -> KmgenError:
    return KmgenError(
        f"{error.filename} can't be written: {error.strerror}. Fix that and try again."
    )
