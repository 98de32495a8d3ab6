"""Search one knowledge base or, with the user's consent, all of them."""

from typing import Literal

from pydantic import Field, field_validator

from kmgen.core.errors import KmgenError
from kmgen.core.terminal import pluralize
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.parameters import InSession, Texts
from kmgen.mcp.questions import Question, choice
from kmgen.search.search import SearchHit, search
from kmgen.workspace import places, registry
from kmgen.workspace.choose import personal_workspace
from kmgen.workspace.project import require_notes_folder
from kmgen.workspace.workspace import Workspace


class SearchArgs(InSession):
    query: str = Field(description="Words, a question, an error message or a path")
    format: Literal["summary", "paths", "detailed"] = "summary"
    limit: int = Field(10, ge=1, le=50)
    scope: str = Field("", description="project (default), user, all, or a knowledge base's name")
    search_scope: Literal["active", "all", "personal-only"] = "active"
    transcripts: bool = Field(False, description="Also search imported chat history")
    confirm_cross_kg_search: bool = False
    exclude_kgs: Texts = Field(default_factory=list)
    sticky: bool | None = None

    @field_validator("sticky", mode="before")
    @classmethod
    def _from_answer(cls, value: object) -> object:
        return value == "sticky" if value in ("sticky", "one-shot") else value


def kg_search(call: ToolCall, args: SearchArgs) -> str:
    """Find past decisions and lessons. Use it before you decide, or debug, something anew."""
    marker, query = graphs.take_marker(call, args.query)
    if not query.strip():
        raise KmgenError("The query is empty. Give a few words.")
    if "all" in (args.scope, args.search_scope) and not marker:
        workspaces = _all_graphs(call, args)
    else:
        wanted = marker or ("user" if args.search_scope == "personal-only" else "")
        one = args.model_copy(update={"scope": ""}) if args.scope == "all" else args
        workspace = require_notes_folder(graphs.resolve(call, one, wanted))
        workspaces = {graphs.name_of(call, workspace): workspace}
    found = search(
        list(workspaces.values()),
        query,
        limit=args.limit,
        shared_only=call.state.is_shared,
        transcripts=args.transcripts,
    )
    for word, other in found.corrections.items():
        call.notify(f"No note has '{word}', so '{other}' was searched for.")
    labels = {
        home: f"[{'personal' if home == 'personal' else 'project'}: {name}] "
        for name, workspace in workspaces.items()
        if (home := workspace.home.name) != "project" or len(workspaces) > 1
    }
    lines = [_format_hit(hit, labels.get(hit.workspace, ""), args.format) for hit in found.hits]
    return "\n".join([f"Found {pluralize(len(lines), 'note')}.", *dict.fromkeys(lines)])


def _format_hit(hit: SearchHit, label: str, style: str) -> str:
    if style == "paths":
        return hit.path
    details = "; ".join(filter(None, [hit.state, *hit.remarks]))
    status = f" ({details})" if details else ""
    place = f"[{hit.note.kind}] {hit.path}:{hit.line}" if style == "detailed" else hit.path
    return f"{label}{place} — {hit.title}{status}\n  {hit.snippet}".rstrip()


def _all_graphs(call: ToolCall, args: SearchArgs) -> dict[str, Workspace]:
    if call.state.is_shared:
        raise KmgenError(graphs.ONLY_THE_PROJECT)
    workspaces = _candidates(call)
    excluded = _confirmed_exclusions(call, args, list(workspaces))
    if unknown := set(excluded) - workspaces.keys():
        raise KmgenError(
            f"'{min(unknown)}' can't be excluded. The knowledge bases: {', '.join(workspaces)}."
        )
    call.patterns += tuple(
        each for workspace in workspaces.values() for each in workspace.config.patterns
    )
    return {name: workspace for name, workspace in workspaces.items() if name not in excluded}


def _candidates(call: ToolCall) -> dict[str, Workspace]:
    workspaces = {}
    for entry in filter(lambda each: each.is_live, registry.entries()):
        try:
            workspaces[entry.name] = graphs.workspace_of(call, entry)
        except KmgenError as error:
            call.notify(f"Not searched: {error}")
    own = None if places.is_home_or_root(call.cwd) else graphs.current_workspace(call)
    for workspace in (own, personal_workspace()):
        if (
            workspace
            and workspace.work_tree().listing.versions
            and not graphs.entry_of(call, workspace)
        ):
            name = graphs.name_of(call, workspace)
            workspaces[workspace.home.name if name in workspaces else name] = workspace
    return workspaces


def _confirmed_exclusions(call: ToolCall, args: SearchArgs, names: list[str]) -> list[str]:
    """Confirm the search and return the names to exclude. Only a person can make this sticky."""
    state, excluded, sticky = call.state, args.exclude_kgs, args.sticky
    if call.interactive and state.sticky_exclusions is not None:
        return [*excluded, *(name for name in state.sticky_exclusions if name in names)]
    if not args.confirm_cross_kg_search:
        question = Question(
            "cross_kg_search_confirmation",
            f"Search all of these knowledge bases: {', '.join(names)}?",
            "confirmCrossKgSearch",
            accepts=("true",),
            answers=("all",),
            other_answers=r"exclude:.+",
            how_to_answer="Answer `all` or `exclude:NAME,…`.",
            detail={"candidates": names},
        )
        listed = call.ask(question).partition(":")[2].split(",")
        excluded = [*excluded, *filter(None, map(str.strip, listed))]
        if sticky is None:
            prompt = "Keep that choice for the rest of this session?"
            question = choice("cross_kg_search_sticky", prompt, "sticky", ["one-shot", "sticky"])
            sticky = call.ask(question) == "sticky"
    if sticky and call.interactive and set(excluded) <= set(names):
        state.sticky_exclusions = excluded
    return excluded
