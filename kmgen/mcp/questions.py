"""Questions that only the user may answer, asked through the client or as `KMG_INPUT_REQUIRED`."""

import json
import os
import re
from dataclasses import dataclass, field
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import is_version_at_least

from kmgen.core.errors import KmgenError
from kmgen.sensitive.scanner import mask

YES_OR_NO = ("yes", "no")
_CI_VARIABLES = """CI GITHUB_ACTIONS GITLAB_CI CIRCLECI JENKINS_URL BUILDKITE TF_BUILD
    TEAMCITY_VERSION BITBUCKET_BUILD_NUMBER CODEBUILD_BUILD_ID DRONE APPVEYOR HEROKU_TEST_RUN_ID"""
# From this version on a server sends no requests: it returns its question, and is called again.
_ROUND_TRIPS_SINCE = "2026-07-28"
_TIMEOUT_SECONDS = 300


@dataclass
class Question:
    reason: str
    prompt: str
    param: str
    """What to pass on a retry."""
    accepts: tuple[str, ...] = ()
    """Values for `param`, if they can be listed."""
    answers: tuple[str, ...] = YES_OR_NO
    """What a person may answer."""
    other_answers: str = ""
    """A pattern for further answers, which makes this an open question."""
    how_to_answer: str = ""
    """For a person. A model would pass these answers as the parameter."""
    detail: dict[str, Any] = field(default_factory=dict)

    def allows(self, answer: str) -> bool:
        is_other = self.other_answers and re.fullmatch(self.other_answers, answer)
        return answer in self.answers or bool(is_other)

    def as_error(self, suffix: str = "") -> dict[str, Any]:
        accepts = {"accepts": list(self.accepts)} if self.accepts else {}
        return {
            "error": "KMG_INPUT_REQUIRED",
            "reason": self.reason + suffix,
            "resolveWith": {"param": self.param, **accepts},
            **({"detail": self.detail} if self.detail else {}),
            "message": f"Ask the user, then call again with `{self.param}`: {self.prompt}",
        }


def choice(reason: str, prompt: str, param: str, among: list[str]) -> Question:
    return Question(reason, prompt, param, tuple(among), tuple(among))


class InputRequiredError(Exception):
    """Raised before a tool has changed any note, so that it can be run again with the answer."""

    def __init__(self, question: Question) -> None:
        self.question = question


class DeclinedError(KmgenError):
    def __init__(self, question: Question) -> None:
        super().__init__(f"Nothing was done. The user said no to: {question.prompt}")


def is_interactive(asked_for: str | None, *, client_can_ask: bool) -> bool:
    for mode in (asked_for, os.environ.get("KMG_INTERACTION")):
        if mode in ("interactive", "automated"):
            return mode == "interactive"
    values = (os.environ.get(name, "").strip().lower() for name in _CI_VARIABLES.split())
    return client_can_ask and all(value in ("", "0", "false", "no", "off") for value in values)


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
