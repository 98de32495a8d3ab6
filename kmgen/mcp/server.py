"""The MCP server: list the tools, and rerun a call until its questions are answered."""

import hashlib
import inspect
import os
import typing
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from pydantic import BaseModel

import kmgen
from kmgen.core.errors import KmgenError, did_you_mean
from kmgen.mcp import questions, replies
from kmgen.mcp.call import State, ToolCall
from kmgen.mcp.graphs import SkippedError, served_workspace
from kmgen.mcp.parameters import schema_of
from kmgen.mcp.questions import InputRequiredError, is_interactive
from kmgen.mcp.tools import READING, WRITING
from kmgen.workspace.project import require_notes_folder

_INSTRUCTIONS = (
    "The team's decisions and lessons, as Markdown notes. Call kg_brief before changing code, "
    "kg_search before deciding or debugging, and kg_capture for what is worth keeping. "
    "On KMG_INPUT_REQUIRED, ask the user and retry with the parameter that it names."
)
_TOOLS = {tool.__name__: tool for tool in (*READING, *WRITING)}

Result = types.CallToolResult | types.InputRequiredResult


def build_server(state: State) -> Server[Any]:
    listed = types.ListToolsResult(tools=[_tool_definition(tool) for tool in _TOOLS.values()])

    async def list_tools(_: ServerRequestContext, __: object) -> types.ListToolsResult:
        return listed

    async def call_tool(
        context: ServerRequestContext, request: types.CallToolRequestParams
    ) -> Result:
        if request.name not in _TOOLS:
            hint = did_you_mean(request.name, _TOOLS)
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {request.name}.{hint}")
        answers = questions.earlier_answers(request)
        call = ToolCall(state, _cwd(state, context), _connection(context), answers=answers)
        try:
            return await _run(call, context, request)
        except Exception as error:
            failed = not isinstance(error, SkippedError)
            return replies.result(call, replies.describe(error), failed=failed)

    return Server(
        "kmgen",
        version=kmgen.__version__,
        instructions=_INSTRUCTIONS if _has_notes(state) else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _has_notes(state: State) -> bool:
    """Return whether there are notes to point to. The plugin starts a server in every project."""
    try:
        require_notes_folder(served_workspace(state.dir_option, state.cwd))
    except (KmgenError, OSError):
        return False
    return True


async def _run(
    call: ToolCall, context: ServerRequestContext, request: types.CallToolRequestParams
) -> Result:
    tool, given = _TOOLS[request.name], request.arguments or {}
    model = _parameters_of(tool)
    args = model.model_validate(given)
    names = {name for key, field in model.model_fields.items() for name in (key, field.alias)}
    if unknown := sorted(given.keys() - names):
        call.notify(f"Ignored, as {request.name} has no such parameter: {', '.join(unknown)}.")
    mode = getattr(args, "interaction", None)
    call.interactive = is_interactive(mode, client_can_ask=questions.can_ask(context))
    while True:
        try:
            return await anyio.to_thread.run_sync(lambda: replies.result(call, tool(call, args)))
        except InputRequiredError as error:
            question = error.question
        if not call.interactive:
            return replies.result(call, question.as_error(), failed=True)
        try:
            answer = await questions.ask(context, request, question, call.answers)
        except questions.NoAnswerError as error:
            return replies.result(call, question.as_error(error.suffix), failed=True)
        if not isinstance(answer, str):
            return answer
        call.answers[question.reason] = answer


def _parameters_of(tool: Callable[..., object]) -> type[BaseModel]:
    model: type[BaseModel] = typing.get_type_hints(tool)["args"]
    return model


def _tool_definition(tool: Callable[..., object]) -> types.Tool:
    return types.Tool(
        name=tool.__name__,
        description=" ".join((inspect.getdoc(tool) or "").split()),
        input_schema=schema_of(_parameters_of(tool)),
        annotations=types.ToolAnnotations(read_only_hint=tool in READING, open_world_hint=False),
    )


def _connection(context: ServerRequestContext) -> str:
    """Return an id for the client: a hash of its HTTP session id, which replies must not reveal."""
    if context.request is None:
        return "main"
    session = context.request.headers.get("mcp-session-id", "")
    return session and hashlib.sha256(session.encode()).hexdigest()[:16]


def _cwd(state: State, context: ServerRequestContext) -> str:
    """Return the directory that Codex sends in the request's metadata, or else the server's."""
    address = dict(context.meta or {}).get("sandboxCwd")
    if state.is_shared or state.dir_option or not str(address).startswith("file://"):
        return state.cwd
    folder = url2pathname(urlsplit(str(address)).path)
    return os.path.realpath(folder) if os.path.isdir(folder) else state.cwd
