"""Which graph a call means, and the gates on the way to it."""

import os
import re

from kmgen.core.config import CONFIG_FILE
from kmgen.core.errors import KmgenError
from kmgen.graph.graph import Graph
from kmgen.mcp.call import Call
from kmgen.mcp.gates import Gate, choice
from kmgen.mcp.parameters import InSession, OnGraph, Parameters, Writing
from kmgen.mcp.replies import CodedError
from kmgen.workspace import places, registry
from kmgen.workspace.choose import choose_workspace
from kmgen.workspace.collection import PERSONAL
from kmgen.workspace.named import entry_workspace
from kmgen.workspace.project import project_workspace, with_dir
from kmgen.workspace.registry import Entry
from kmgen.workspace.workspace import Workspace

ONLY_THE_PROJECT = "Over HTTP this server has only its project's graph. For others, use stdio."
_PROJECT_WORDS = ("", "project", "active")
_PERSONAL_WORDS = ("user", PERSONAL, "personal-only")


def take_marker(call: Call, text: str) -> tuple[str, str]:
    """A leading `[personal]` or `[project]` always goes, but counts only with a person there."""
    found = re.match(r"\[(personal|project)\](?![(\[])\s*", text)
    return (found[1] if call.interactive else "", text[found.end() :]) if found else ("", text)


def resolve(call: Call, args: OnGraph, marker: str = "") -> Workspace:
    _enter_workspace(call, args)
    name, param = args.graph_name()
    wanted = args.scope
    if wanted in _PROJECT_WORDS:
        wanted = marker or (args.level if isinstance(args, InSession) else "")
    if call.state.is_shared:
        workspace = own_workspace(call)
        if {name, wanted} - {*_PROJECT_WORDS, os.path.basename(workspace.root)}:
            raise KmgenError(ONLY_THE_PROJECT)
    elif name or wanted not in _PROJECT_WORDS:
        workspace = _by_name(call, args, name or wanted, param)
    else:
        workspace = _by_place(call, args, param)
    return admit(call, args, workspace)


def admit(call: Call, args: Parameters, workspace: Workspace) -> Workspace:
    """The last gates before a graph is read or, with `Writing` parameters, written."""
    call.patterns = tuple(dict.fromkeys(call.patterns + workspace.config.patterns))
    if call.state.is_shared:
        return workspace
    if workspace.home.name == PERSONAL or places.holds(
        places.kmgraph_folder(), folder_of(workspace)
    ):
        confirm_personal(call, args)
    entry = entry_of(call, workspace)
    if isinstance(args, Writing) and args.writes() and entry and entry.status == "pending":
        question = f"Write to the graph '{entry.name}' at {entry.path} for the first time?"
        gate = Gate("first_time_repo", question, "confirmFirstUse")
        call.confirm(gate, given=args.confirm_first_use)
        registry.activate(entry.name, "automated" if args.confirm_first_use else "interactive")
    return workspace


def confirm_personal(call: Call, args: Parameters) -> None:
    if call.cwd not in call.state.may_reach_personal:
        question = f"Let the assistant in {call.cwd} read and write your personal graph?"
        gate = Gate("personal_scope_unseen_repo", question, "confirmPersonalScope")
        call.confirm(gate, given=args.confirm_personal_scope)
        call.state.may_reach_personal.add(call.cwd)


def own_workspace(call: Call) -> Workspace:
    """The graph that the command line would use here."""
    given = call.state.dir_option if call.cwd == call.state.cwd else None
    return project_workspace(given, start=call.cwd)


def workspace_of(call: Call, entry: Entry) -> Workspace:
    """A graph of the current project is the project's, whatever it is registered as."""
    workspace = entry_workspace(entry)._replace(start=call.cwd)
    is_own = workspace.home.name != PERSONAL and places.holds(workspace.root, call.cwd)
    return workspace.renamed("project") if is_own else workspace


def folder_of(workspace: Workspace) -> str:
    return workspace.absolute(workspace.home.dir)


def entry_of(call: Call, workspace: Workspace) -> Entry | None:
    known = [] if call.state.is_shared else registry.entries()
    here = (
        each for each in known if each.folder == folder_of(workspace) and each.status != "deleted"
    )
    return max(here, key=lambda each: each.is_live, default=None)


def name_of(call: Call, workspace: Workspace) -> str:
    if entry := entry_of(call, workspace):
        return entry.name
    return (
        os.path.basename(workspace.root)
        if workspace.home.name == "project"
        else workspace.home.name
    )


def load(call: Call, workspace: Workspace) -> Graph:
    """A shared server behaves as if private notes did not exist."""
    graph = Graph.load(workspace, workspace.work_tree(ignored=not call.state.is_shared))
    if not call.state.is_shared:
        return graph
    return graph.after(dict.fromkeys(graph.notes.keys() - graph.shared.keys()))


def in_use(call: Call, args: OnGraph, name: str) -> Entry:
    """The entry of this name or the one it was merged into; an archived one only by consent."""
    try:
        return registry.find(name, call.notify)
    except registry.RetiredEntryError as error:
        entry = error.entry
    question = f"The graph '{entry.name}' is {entry.status}. Skip it, ignore that, or restore it?"
    gate = choice("archived_entry", question, "confirmProceed", ["skip", "ignore", "restore"])
    answer = args.confirm_proceed or call.ask(gate)
    if answer == "skip":
        raise SkippedError(f"Nothing was done, since the graph '{entry.name}' is {entry.status}.")
    if answer == "restore":
        registry.activate(entry.name)
    return entry


class SkippedError(KmgenError):
    """The caller chose this, so the reply is no failure."""


def _by_name(call: Call, args: OnGraph, name: str, param: str) -> Workspace:
    if name not in {entry.name for entry in registry.entries()}:
        if name in _PERSONAL_WORDS:
            return choose_workspace(None, user=True, named=None, start=call.cwd)
        own = own_workspace(call)
        if name in ("project", name_of(call, own)) and os.path.isdir(folder_of(own)):
            return own
    try:
        return workspace_of(call, in_use(call, args, name))
    except registry.UnknownNameError as error:
        if not error.candidates:
            raise
        question = f"No graph is called '{name}'. Which is meant?"
        gate = choice("fuzzy_match", question, param, error.candidates)
    return workspace_of(call, in_use(call, args, call.ask(gate)))


def _by_place(call: Call, args: OnGraph, param: str) -> Workspace:
    own = own_workspace(call)
    if call.state.dir_option and call.cwd == call.state.cwd:
        return own
    if places.is_home_or_root(call.cwd):
        return _by_name(call, args, _ask_for_any_graph(call), param)
    found = registry.holding(call.cwd)
    # A repo with a graph of its own is no part of a registered project around it.
    if os.path.isdir(folder_of(own)) or os.path.isfile(own.absolute(CONFIG_FILE)):
        found = [each for each in found if places.holds(own.root, each.folder)]
    # The command line goes by the config, and a lone entry for another folder does not outvote it.
    configured = os.path.isfile(own.absolute(CONFIG_FILE)) and os.path.isdir(folder_of(own))
    if not found or (configured and len(found) == 1 and found[0].folder != folder_of(own)):
        return own
    name = found[0].name
    if len(found) > 1:
        question = "Several graphs are registered for this folder. Which is meant?"
        name = call.ask(choice("ambiguous_path_tie", question, param, [e.name for e in found]))
    entry = in_use(call, args, name)
    if places.holds(own.root, entry.folder) and not os.path.isdir(entry.folder):
        return with_dir(own, entry.folder, f"The graph '{name}'")
    return workspace_of(call, entry)


def _ask_for_any_graph(call: Call) -> str:
    names = [each.name for each in registry.entries() if each.is_live and each.type != PERSONAL]
    question = f"The server runs in {call.cwd}, which is no project. Which graph is meant?"
    return call.ask(choice("home_or_root_cwd", question, "scope", [PERSONAL, *names]))


def _enter_workspace(call: Call, args: OnGraph) -> None:
    """A model may name another project only if that one is registered."""
    given = args.workspace()
    if not given and isinstance(args, InSession) and args.session_id:
        given = call.state.session(args.session_id).workspace
    if not given:
        return
    folder = os.path.realpath(os.path.join(call.cwd, os.path.expanduser(given.replace("\0", ""))))
    root = own_workspace(call).root
    if places.holds(root, folder) and not places.is_home_or_root(root):
        return
    known = [] if call.state.is_shared or not os.path.isdir(folder) else registry.holding(folder)
    there = project_workspace(start=folder).root if known else ""
    # The graph found there must be the registered one, not that of some repo below its project.
    if not any(places.holds(there, each.folder) for each in known):
        message = f"{given} is neither in this server's project nor in a registered one."
        raise CodedError("KG_MISMATCH", message, cwd=call.cwd)
    call.cwd = there
