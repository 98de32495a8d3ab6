"""The SDK's own client, made blocking so that tests read from top to bottom."""

import json
from typing import NamedTuple

from mcp import types

PROTOCOLS = {"auto": "2026-07-28", "legacy": "2025-11-25"}
ADR = "knowledge/decisions/ADR-001-use-a-queue.md"


class Reply(NamedTuple):
    failed: bool
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Assistant:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, /, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        return Reply(result.is_error, result.content[0].text)

    def ok(self, tool, /, **arguments):
        reply = self.call(tool, **arguments)
        assert not reply.failed, reply.text
        return reply

    def refused(self, tool, /, **arguments):
        reply = self.call(tool, **arguments)
        assert reply.failed and "a bug in kmgen" not in reply.text, reply.text
        return reply

    def question(self, tool, /, **arguments):
        """The reason, the parameter to retry with, and what it accepts."""
        reply = self.refused(tool, **arguments).json
        assert reply["error"] == "KMG_INPUT_REQUIRED"
        return reply["reason"], reply["resolveWith"]["param"], reply["resolveWith"].get("accepts")


class Person:
    """Gives these answers in turn. `decline` and `cancel` are the dialog's buttons."""

    def __init__(self, *answers):
        self.answers, self.questions = list(answers), []

    async def __call__(self, _, request):
        self.questions.append(request.message)
        answer = self.answers.pop(0)
        if answer in ("decline", "cancel"):
            return types.ElicitResult(action=answer)
        return types.ElicitResult(action="accept", content={"answer": answer})


def note(title, content="Some text.", type="lesson", **metadata):
    """The arguments of kg_capture."""
    return {"content": content, "type": type, "metadata": {"title": title, **metadata}}
