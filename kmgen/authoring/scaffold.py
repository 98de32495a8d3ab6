"""Create a notes folder, or adopt one. Nothing is overwritten, stamped or committed."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kmgen.authoring.first_config import new_config, with_folders_named
from kmgen.authoring.placement import FOLDERS, folder_for
from kmgen.authoring.templating import built_in
from kmgen.core import paths
from kmgen.core.config import CONFIG_FILE, DEFAULT_DIR
from kmgen.core.config_file import parse_config
from kmgen.core.edit import Content, Edit, create_if_missing
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.files import read_if_present
from kmgen.core.text import Splice
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter_edit import editable_text
from kmgen.sync import update
from kmgen.sync.generated import generated_edits, outcome
from kmgen.workspace.discovery import Found, discover
from kmgen.workspace.folders import unconfigured_dirs
from kmgen.workspace.membership import PRIVATE_NAMES
from kmgen.workspace.registry import ID_FILE, Category
from kmgen.workspace.workspace import Workspace


class InitResult(NamedTuple):
    workspace: Workspace
    """With the config that was written."""
    adopted: dict[str, int]
    """The number of notes in each folder that had some."""
    created: list[str]
    updated: list[str]


def other_record_folders(workspace: Workspace) -> list[Found]:
    """Return the folders of records that lie outside the workspace's collections."""
    return [each for each in discover(workspace) if not workspace.holds(each.dir)]


def may_name_folders(workspace: Workspace) -> bool:
    """Whether `init` may still choose the folders: no config names any, even by default."""
    if not os.path.exists(workspace.absolute(CONFIG_FILE)):
        return True
    return not workspace.config.dirs and not os.path.isdir(workspace.absolute(DEFAULT_DIR))


def set_up(
    workspace: Workspace, more: Iterable[Edit], warn: Warn, *, write: bool = True
) -> InitResult:
    """Write the config, the starter files, any `more` edits and the generated blocks."""
    if outside := [each for each in workspace.dirs if not paths.is_within(each, "")]:
        raise KmgenError(f"{outside[0]} is outside this folder. Run `kmgen init` from above it.")
    with writer.writing(workspace):
        graph = Graph.load(workspace)
        config = _config_bytes(graph)
        adopted = Counter(note.collection for note in graph.notes.values())
        edits = [Edit(CONFIG_FILE, lambda _: config), ignore_private_files(workspace), *more]
        if workspace.home.dir not in adopted:
            edits += skeleton(workspace)
        if workspace.home.dir not in adopted or workspace.home.name == "personal":
            edits += [
                _starter_file(workspace, f"{name}.md", built_in(name)) for name in ("rules", "me")
            ]
        before, after = writer.prepare(workspace, edits, warn)
        workspace = workspace._replace(config=parse_config(config))
        if write:
            writer.write(workspace, before, after)
        rebuilt = (
            update.rebuild(workspace, warn) if write else _blocks_after(workspace, after, warn)
        )
    created = {path for path in after if before[path] is None}
    created |= rebuilt.keys() - graph.documents.keys() - after.keys()
    return InitResult(workspace, adopted, sorted(created), sorted({*after, *rebuilt} - created))


def _config_bytes(graph: Graph) -> bytes:
    workspace = graph.workspace
    config = read_if_present(workspace.absolute(CONFIG_FILE))
    if config is None:
        return new_config(graph)
    if not (missing := unconfigured_dirs(workspace)):
        return config
    if may_name_folders(workspace):
        return with_folders_named(graph, config)
    named = ", ".join(workspace.config.dirs) or DEFAULT_DIR
    raise KmgenError(
        f"{CONFIG_FILE} already names the folder {named}. "
        f"To use {missing[0] or '.'}, put it in `dir` there and run `kmgen init` again."
    )


def _blocks_after(
    workspace: Workspace, changes: dict[str, Content], warn: Warn
) -> dict[str, Content]:
    """Return what a rebuild would write once these changes are made."""
    if not workspace.hooks_rebuild():
        return {}
    graph = Graph.load(workspace).after(changes)
    return outcome(graph, generated_edits(graph), warn)


def ignore_private_files(workspace: Workspace) -> Edit:
    """Return an edit that adds the private files to the notes folder's .gitignore."""

    def change(old: Content) -> Content:
        text = editable_text(old or b"")
        present = {line.strip().strip("/") for line in text.content.split("\n")}
        lines = [f"/{name}\n" for name in PRIVATE_NAMES if name.strip("/") not in present]
        gap = "\n" if lines and text.content[-1:] not in ("", "\n") else ""
        return text.splice([Splice(len(text.content), len(text.content), gap + "".join(lines))])

    return Edit(workspace.home.path(".gitignore"), change)


def skeleton(workspace: Workspace) -> list[Edit]:
    """Return the edits that create the default folders and templates."""
    files = {f"templates/{kind}.md": built_in(kind) for kind in FOLDERS}
    files |= {f"{folder}/.gitkeep": "" for folder in FOLDERS.values()}
    return [_starter_file(workspace, name, text) for name, text in files.items()]


def _starter_file(workspace: Workspace, name: str, text: str) -> Edit:
    return create_if_missing(workspace.home.path(name), text.encode())


def category_edits(workspace: Workspace, categories: Iterable[Category]) -> list[Edit]:
    """Return the edits that give each category of lessons its folder."""
    graph, edits = Graph.load(workspace), []
    for each in categories:
        folder = folder_for(graph, "lesson", each.name, "")
        if each.git == "ignore":
            edits.append(create_if_missing(f"{folder}/.gitignore", b"*\n!.gitignore\n"))
        elif not os.path.isdir(workspace.absolute(folder)):
            edits.append(create_if_missing(f"{folder}/.gitkeep", b""))
    return edits


def set_up_registered(workspace: Workspace, graph_id: str, categories: list[Category]) -> None:
    """Create the files of a newly registered knowledge base. It gets no kmgen.toml."""
    edits = [
        _starter_file(workspace, ID_FILE, f"{graph_id}\n"),
        ignore_private_files(workspace),
        *category_edits(workspace, categories),
    ]
    writer.apply(workspace, edits if Graph.load(workspace).notes else edits + skeleton(workspace))
