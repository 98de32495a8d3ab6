"""Tools for the registry of knowledge bases."""

import functools
import os
from typing import Literal

from pydantic import Field, field_validator, model_validator

from kmgen.authoring import scaffold
from kmgen.core.errors import KmgenError
from kmgen.generate import writer
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.locations import real_path
from kmgen.mcp.parameters import Fields, OnGraph, Parameters, Writing
from kmgen.mcp.questions import YES_OR_NO, Question
from kmgen.mcp.replies import Reply
from kmgen.notes.names import slugify
from kmgen.sensitive.scanner import mask
from kmgen.workspace import places, registry
from kmgen.workspace.choose import entry_workspace
from kmgen.workspace.collection import PERSONAL

_DEFAULT_CATEGORIES = ("architecture", "process", "patterns")


class CategoryArgs(Fields):
    name: str = Field(description="A plain name, such as debugging")
    prefix: str | None = None
    git: Literal["commit", "ignore"] = "commit"

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given

    @field_validator("name")
    @classmethod
    def _is_plain(cls, name: str) -> str:
        if not slugify(name) or set(name) & set("/\\") or mask(name) != name:
            raise ValueError("give a plain name, such as debugging")
        return name

    def for_registry(self) -> registry.Category:
        return registry.Category(self.name, self.prefix, self.git)


class AddCategoryArgs(CategoryArgs, Writing):
    def graph_name(self) -> tuple[str, str]:
        return "", "scope"


class InitArgs(Parameters):
    name: str
    kg_path: str = Field(description="The notes folder, such as ./knowledge")
    type: Literal["project-local", "personal", "custom"] = "project-local"
    categories: list[CategoryArgs] | None = None
    confirm_broad_registration: Literal["yes", "no"] | None = None
    confirm_merge: bool = Field(False, description="Has no effect")


def kg_resolve(call: ToolCall, args: OnGraph) -> Reply:
    """The name and folder of the knowledge base that calls go to."""
    workspace = graphs.resolve(call, args)
    return {"name": graphs.name_of(call, workspace), "path": graphs.folder_of(workspace)}


def kg_config_list(call: ToolCall, args: Fields) -> str:
    """List the knowledge bases that can be named in other calls."""
    lines, own = [], graphs.current_workspace(call)
    if os.path.isdir(graphs.folder_of(own)) and not graphs.entry_of(call, own):
        lines.append(f"{graphs.name_of(call, own)} (this project) — {graphs.folder_of(own)}")
    for entry in [] if call.state.is_shared else registry.entries():
        if entry.status != "deleted":
            categories = ", ".join(each.name for each in entry.categories) or "none"
            lines.append(
                f"{entry.name} ({entry.status}) — {entry.path}\n  Categories: {categories}"
            )
    return "\n".join(lines) or "There are no knowledge bases yet. Make one with kg_config_init."


def kg_config_add_category(call: ToolCall, args: AddCategoryArgs) -> str:
    """Add a folder for a new category of lessons."""
    workspace = graphs.resolve(call, args)
    made = writer.apply(workspace, scaffold.category_edits(workspace, [args.for_registry()]))
    entry = graphs.entry_of(call, workspace)
    listed = entry and registry.add_category(entry.name, args.for_registry())
    state = "now has" if made or listed else "already has"
    name = graphs.name_of(call, workspace)
    return f"The knowledge base '{name}' {state} the category '{args.name}'."


def kg_config_init(call: ToolCall, args: InitArgs) -> str:
    """Create a knowledge base in a folder and register it. Use it only when the user asks."""
    if call.state.is_shared:
        raise KmgenError(graphs.ONLY_THE_PROJECT)
    folder = real_path(call.cwd, args.kg_path)
    _check_content(call, folder)
    usual = [CategoryArgs(name=name) for name in _DEFAULT_CATEGORIES]
    given = usual if args.categories is None else args.categories
    categories = [each.for_registry() for each in given]
    entry = _register(call, args, folder, categories)
    os.makedirs(folder, exist_ok=True)
    workspace = entry_workspace(entry)
    scaffold.set_up_registered(workspace, entry.graph_id, categories)
    advice = (
        f" For the git hooks, run: kmgen init --dir {workspace.home.dir or '.'}"
        if workspace.repo
        else ""
    )
    return f"Registered '{entry.name}' at {folder}. It is pending until its first write.{advice}"


def _check_content(call: ToolCall, folder: str) -> None:
    """Refuse an unsuitable folder, since registering it would open it to every tool."""
    existing = folder
    while not os.path.exists(existing) and existing != os.path.dirname(existing):
        existing = os.path.dirname(existing)
    if not os.path.isdir(existing) or not os.access(existing, os.W_OK):
        raise KmgenError(f"{existing} is not a writable folder. Name another place.")
    if ".git" in folder.lower().split(os.sep):
        raise KmgenError(f"{folder} is inside .git. Name another place.")
    names = os.listdir(folder) if existing == folder else []
    known = [each.folder for each in registry.entries() if each.is_live]
    if not names or registry.ID_FILE in names:
        return
    if folder in (graphs.folder_of(graphs.current_workspace(call)), places.kmgraph_folder()):
        return
    # Registering refuses the home folder, and asks about one that holds other knowledge bases.
    if not (places.is_home_or_root(folder) or any(places.holds(folder, each) for each in known)):
        raise KmgenError(
            f"{folder} holds files already. Name a new folder, or ask the user to run "
            "`kmgen graphs add NAME PATH`."
        )


def _register(
    call: ToolCall, args: InitArgs, folder: str, categories: list[registry.Category]
) -> registry.Entry:
    register = functools.partial(
        registry.register,
        args.name,
        folder,
        type=args.type,
        categories=categories,
        status="pending",
    )
    if args.type == PERSONAL and not places.is_home_or_root(folder):
        graphs.confirm_personal(call, args)
    try:
        return register(confirmed=False)
    except registry.AncestorError as error:
        question = Question(
            "broad_ancestor_registration",
            f"{error} Register it anyway?",
            "confirmBroadRegistration",
            YES_OR_NO,
            detail={"ancestorOf": error.names},
        )
    if args.confirm_broad_registration:
        call.answers[question.reason] = args.confirm_broad_registration
    call.confirm(question, given=False)
    return register(confirmed=True)
