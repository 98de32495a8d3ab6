"""Build tool results. Every reply passes through here to have its secrets masked."""

import json
from typing import Any

from mcp import types
from pydantic import ValidationError

from kmgen.authoring.prose import writable
from kmgen.core.errors import KmgenError
from kmgen.mcp.call import ToolCall
from kmgen.sensitive.scanner import Patterns, mask

Reply = str | dict[str, Any]


class CodedError(KmgenError):
    """An error with one of KMGraph's `error` codes."""

    def __init__(self, code: str, message: str, **more: str) -> None:
        super().__init__(message)
        self.reply = {"error": code, "message": message, **more}


def result(call: ToolCall, reply: Reply, *, failed: bool = False) -> types.CallToolResult:
    if call.notices:
        notice = "\n".join(call.notices)
        reply = f"{reply}\n\n{notice}" if isinstance(reply, str) else {**reply, "notice": notice}
    try:
        safe = _masked(reply, call.patterns)
    except ValueError as error:
        safe, failed = f"The reply could not be scanned: {error}. Fix kmgen.toml.", True
    text = safe if isinstance(safe, str) else json.dumps(safe, ensure_ascii=False)
    return types.CallToolResult(
        content=[types.TextContent(text=text)],
        structured_content=None if isinstance(safe, str) else safe,
        is_error=failed,
    )


def describe(error: Exception) -> Reply:
    if isinstance(error, CodedError):
        return error.reply
    if isinstance(error, ValidationError):
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors())
        return {"error": "VALIDATION_ERROR", "message": " ".join(problems)}
    if isinstance(error, OSError):
        message = f"{error.filename or 'kmgen'}: {error.strerror or error}."
        return {"error": "IO_ERROR", "message": message}
    return str(error) if isinstance(error, KmgenError) else f"This is a bug in kmgen: {error!r}."


def _masked(value: Any, patterns: Patterns) -> Any:
    """Mask each string separately, since masking serialized JSON could corrupt it."""
    if isinstance(value, str):
        return mask(writable(value), patterns, secrets_only=True)
    if isinstance(value, dict):
        return {_masked(key, ()): _masked(inner, patterns) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(each, patterns) for each in value]
    return value
