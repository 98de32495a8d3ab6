"""Work out which knowledge base a call refers to, and ask for any consent that it needs."""

import os
import re

from kmgen.core.config import CONFIG_FILE
from kmgen.core.errors import KmgenError, Warn
from kmgen.graph.graph import Graph
from kmgen.mcp.call import ToolCall
from kmgen.mcp.parameters import InSession, OnGraph, Parameters, Writing
from kmgen.mcp.questions import Question, choice
from kmgen.mcp.replies import CodedError
from kmgen.workspace import places, registry
from kmgen.workspace.choose import choose_workspace, entry_workspace
from kmgen.workspace.collection import PERSONAL
from kmgen.workspace.folders import with_folders
from kmgen.workspace.project import project_workspace, workspace_for_folder
from kmgen.workspace.registry import Entry
from kmgen.workspace.workspace import Workspace

ONLY_THE_PROJECT = "Over HTTP this server has only its project's notes. For others, use stdio."
_PROJECT_WORDS = ("", "project", "active")
_PERSONAL_WORDS = ("user", PERSONAL, "personal-only")


def take_marker(call: ToolCall, text: str) -> tuple[str, str]:
    """Split off a leading `[personal]` or `[project]`. It counts only in an interactive call."""
    found = re.match(r"\[(personal|project)\](?![(\[])\s*", text)
    return (found[1] if call.interactive else "", text[found.end() :]) if found else ("", text)


def resolve(call: ToolCall, args: OnGraph, marker: str = "") -> Workspace:
    """Return the workspace that a call refers to, once access to it is authorized."""
    _enter_workspace(call, args)
    name, param = args.graph_name()
    wanted = args.scope
    if wanted in _PROJECT_WORDS:
        wanted = marker or (args.level if isinstance(args, InSession) else "")
    if call.state.is_shared:
        workspace = current_workspace(call)
        if {name, wanted} - {*_PROJECT_WORDS, os.path.basename(workspace.root)}:
            raise KmgenError(ONLY_THE_PROJECT)
    elif name or wanted not in _PROJECT_WORDS:
        workspace = _by_name(call, args, name or wanted, param)
    else:
        workspace = _by_directory(call, args, param)
    return authorize(call, args, workspace)


def authorize(call: ToolCall, args: Parameters, workspace: Workspace) -> Workspace:
    """Ask for consent before the first personal access, or the first write to a new entry."""
    call.patterns = tuple(dict.fromkeys(call.patterns + workspace.config.patterns))
    if call.state.is_shared:
        return workspace
    if workspace.home.name == PERSONAL or places.holds(
        places.kmgraph_folder(), folder_of(workspace)
    ):
        confirm_personal(call, args)
    entry = entry_of(call, workspace)
    if isinstance(args, Writing) and args.writes() and entry and entry.status == "pending":
        prompt = f"Write to the knowledge base '{entry.name}' at {entry.path} for the first time?"
        question = Question("first_time_repo", prompt, "confirmFirstUse")
        call.confirm(question, given=args.confirm_first_use)
        registry.activate(entry.name, "automated" if args.confirm_first_use else "interactive")
    return workspace


def confirm_personal(call: ToolCall, args: Parameters) -> None:
    if call.cwd not in call.state.personal_allowed_from:
        prompt = f"Let the assistant in {call.cwd} read and write your personal knowledge base?"
        question = Question("personal_scope_unseen_repo", prompt, "confirmPersonalScope")
        call.confirm(question, given=args.confirm_personal_scope)
        call.state.personal_allowed_from.add(call.cwd)


def current_workspace(call: ToolCall) -> Workspace:
    """Return the workspace that the command line would use in the call's directory."""
    given = call.state.dir_option if call.cwd == call.state.cwd else ()
    return served_workspace(given, call.cwd)


def served_workspace(
    folders: tuple[str, ...], cwd: str, notify: Warn = lambda _: None
) -> Workspace:
    """Return the workspace for the server's `--dir` options."""
    # `kmgen setup` names a project by the absolute path of its first folder.
    if len(folders) == 1 and os.path.isabs(folders[0]):
        return workspace_for_folder(folders[0], start=cwd)
    return project_workspace(folders, start=cwd, on_discovery=notify)


def workspace_of(call: ToolCall, entry: Entry) -> Workspace:
    """Return an entry's workspace, named "project" if it is in the current project."""
    workspace = entry_workspace(entry)._replace(start=call.cwd)
    is_own = workspace.home.name != PERSONAL and places.holds(workspace.root, call.cwd)
    return workspace.renamed("project") if is_own else workspace


def folder_of(workspace: Workspace) -> str:
    return workspace.absolute(workspace.home.dir)


def entry_of(call: ToolCall, workspace: Workspace) -> Entry | None:
    known = [] if call.state.is_shared else registry.entries()
    here = (
        each for each in known if each.folder == folder_of(workspace) and each.status != "deleted"
    )
    return max(here, key=lambda each: each.is_live, default=None)


def name_of(call: ToolCall, workspace: Workspace) -> str:
    if entry := entry_of(call, workspace):
        return entry.name
    return (
        os.path.basename(workspace.root)
        if workspace.home.name == "project"
        else workspace.home.name
    )


def load(call: ToolCall, workspace: Workspace) -> Graph:
    """Load the graph. A shared server leaves out private notes."""
    graph = Graph.load(workspace, workspace.work_tree(ignored=not call.state.is_shared))
    if not call.state.is_shared:
        return graph
    return graph.after(dict.fromkeys(graph.notes.keys() - graph.shared.keys()))


def usable_entry(call: ToolCall, args: OnGraph, name: str) -> Entry:
    """Return the named entry, or the one it was merged into. Ask before using an archived one."""
    try:
        return registry.find(name, call.notify)
    except registry.RetiredEntryError as error:
        entry = error.entry
    prompt = (
        f"The knowledge base '{entry.name}' is {entry.status}. Skip it, ignore that, or restore it?"
    )
    question = choice("archived_entry", prompt, "confirmProceed", ["skip", "ignore", "restore"])
    answer = args.confirm_proceed or call.ask(question)
    if answer == "skip":
        raise SkippedError(
            f"Nothing was done, since the knowledge base '{entry.name}' is {entry.status}."
        )
    if answer == "restore":
        registry.activate(entry.name)
    return entry


class SkippedError(KmgenError):
    """The caller chose to skip, so the reply is not marked as an error."""


def _by_name(call: ToolCall, args: OnGraph, name: str, param: str) -> Workspace:
    if name not in {entry.name for entry in registry.entries()}:
        if name in _PERSONAL_WORDS:
            return choose_workspace(None, user=True, named=None, start=call.cwd)
        own = current_workspace(call)
        if name in ("project", name_of(call, own)) and os.path.isdir(folder_of(own)):
            return own
    try:
        return workspace_of(call, usable_entry(call, args, name))
    except registry.UnknownNameError as error:
        if not error.candidates:
            raise
        prompt = f"No knowledge base is called '{name}'. Which is meant?"
        question = choice("fuzzy_match", prompt, param, error.candidates)
    return workspace_of(call, usable_entry(call, args, call.ask(question)))


def _by_directory(call: ToolCall, args: OnGraph, param: str) -> Workspace:
    own = current_workspace(call)
    if call.state.dir_option and call.cwd == call.state.cwd:
        return own
    if places.is_home_or_root(call.cwd):
        return _by_name(call, args, _ask_which_graph(call), param)
    found = registry.holding(call.cwd)
    # A repo with its own notes is not part of a registered project around it.
    if os.path.isdir(folder_of(own)) or os.path.isfile(own.absolute(CONFIG_FILE)):
        found = [each for each in found if places.holds(own.root, each.folder)]
    # As on the command line, the config wins over a single entry for another folder.
    configured = os.path.isfile(own.absolute(CONFIG_FILE)) and os.path.isdir(folder_of(own))
    if not found or (configured and len(found) == 1 and found[0].folder != folder_of(own)):
        return own
    name = found[0].name
    if len(found) > 1:
        prompt = "Several knowledge bases are registered for this folder. Which is meant?"
        name = call.ask(choice("ambiguous_path_tie", prompt, param, [e.name for e in found]))
    entry = usable_entry(call, args, name)
    if places.holds(own.root, entry.folder) and not os.path.isdir(entry.folder):
        return with_folders(own, [entry.folder], f"The knowledge base '{name}'")
    return workspace_of(call, entry)


def _ask_which_graph(call: ToolCall) -> str:
    names = [each.name for each in registry.entries() if each.is_live and each.type != PERSONAL]
    prompt = f"The server runs in {call.cwd}, not in a project. Which knowledge base?"
    return call.ask(choice("home_or_root_cwd", prompt, "scope", [PERSONAL, *names]))


def _enter_workspace(call: ToolCall, args: OnGraph) -> None:
    """Switch the call to the project that it names, which must be registered."""
    given = args.workspace()
    if not given and isinstance(args, InSession) and args.session_id:
        given = call.state.session(args.session_id).workspace
    if not given:
        return
    folder = os.path.realpath(os.path.join(call.cwd, os.path.expanduser(given.replace("\0", ""))))
    root = current_workspace(call).root
    if places.holds(root, folder) and not places.is_home_or_root(root):
        return
    known = [] if call.state.is_shared or not os.path.isdir(folder) else registry.holding(folder)
    there = project_workspace(start=folder).root if known else ""
    # The notes found there must be the registered ones, not those of a nested repo.
    if not any(places.holds(there, each.folder) for each in known):
        message = f"{given} is neither in this server's project nor in a registered one."
        raise CodedError("KG_MISMATCH", message, cwd=call.cwd)
    call.cwd = there
