"""Gemini CLI. It takes context only after a tool, so the brief comes when a file is read."""

from kmgen.assistants.common_settings import HOOK_SECONDS, grouped_hooks, server
from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.additions import Addition
from kmgen.assistants.skills import skills
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("gemini", "~/.gemini/")
NEXT = "Start `gemini` here, and trust the folder and its hooks."
_EVENTS = {
    "start": "SessionStart",
    "prompt": "BeforeAgent",
    "edit": "AfterTool",
    "stop": "AfterAgent",
}


def additions(workspace: Workspace) -> list[Addition]:
    settings, tools = ".gemini/settings.json", "read_file|write_file|replace"
    return [
        *instructions(workspace, "GEMINI.md"),
        server(settings),
        *skills(),
        *grouped_hooks(settings, tools, _EVENTS, timeout=HOOK_SECONDS * 1000),
    ]
