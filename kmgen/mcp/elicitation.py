"""Ask the user a question through the client, on either version of the protocol."""

import json
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import is_version_at_least

from kmgen.mcp.questions import DeclinedError, Question
from kmgen.sensitive.scanner import mask

# From this version on a server sends no requests: it returns its question, and is called again.
_ROUND_TRIPS_SINCE = "2026-07-28"
_TIMEOUT_SECONDS = 300


class NoAnswerError(Exception):
    def __init__(self, suffix: str) -> None:
        self.suffix = suffix


def can_ask(context: ServerRequestContext) -> bool:
    capabilities = context.session.client_capabilities
    offer = capabilities.elicitation if capabilities else None
    return offer is not None and (offer.form is not None or offer.url is None)


def earlier_answers(request: types.CallToolRequestParams) -> dict[str, str]:
    """Return the answers so far. They are unsigned, as a client could pass the parameter anyway."""
    try:
        return {key: str(value) for key, value in json.loads(request.request_state or "").items()}
    except (ValueError, AttributeError):
        return {}


async def ask(
    context: ServerRequestContext,
    request: types.CallToolRequestParams,
    question: Question,
    answers: dict[str, str],
) -> str | types.InputRequiredResult:
    """Return the user's answer, or a result that tells the client to ask and call again."""
    if not can_ask(context):
        raise NoAnswerError("")
    prompt = mask(f"{question.prompt} {question.how_to_answer}".strip(), secrets_only=True)
    form = _form(question)
    if not is_version_at_least(context.protocol_version, _ROUND_TRIPS_SINCE):
        try:
            with anyio.fail_after(_TIMEOUT_SECONDS):
                result = await context.session.elicit_form(prompt, form, context.request_id)
        except (TimeoutError, MCPError):
            raise NoAnswerError("_timeout") from None
        return _read(question, result)
    if response := (request.input_responses or {}).get(question.reason):
        return _read(question, response)
    asked = types.ElicitRequestFormParams(message=prompt, requested_schema=form)
    return types.InputRequiredResult(
        input_requests={question.reason: types.ElicitRequest(params=asked)},
        request_state=json.dumps(answers),
    )


def _form(question: Question) -> dict[str, Any]:
    limits = (
        {"default": question.answers[0]}
        if question.other_answers
        else {"enum": list(question.answers)}
    )
    properties = {"answer": {"type": "string", "title": "Answer", **limits}}
    return {"type": "object", "properties": properties, "required": ["answer"]}


def _read(question: Question, result: object) -> str:
    if not isinstance(result, types.ElicitResult) or result.action == "cancel":
        raise NoAnswerError("_timeout")
    if result.action == "decline":
        raise DeclinedError(question)
    answer = str((result.content or {}).get("answer")).strip()
    if not question.allows(answer):
        raise NoAnswerError("_invalid_answer")
    return answer
