"""`kmgen assistant-hook start|prompt|edit|stop`, with the assistant's event as JSON on stdin.

It prints one JSON reply or nothing, and exits 0 whatever happens: any other code can block a
prompt or a tool.
"""

import json
import os
import sys

from kmgen.assistants.hook_protocol import Call

EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "edit": "PreToolUse",
    "stop": "Stop",
}
_LEAST_WORDS = 3
_MAX_CHARACTERS = 9000


def main(arguments: list[str]) -> int:
    try:
        # cmd.exe passes the `; exit 0` of the configured command along as arguments.
        moment = arguments[0].rstrip(";") if arguments else ""
        if moment in EVENTS and not sys.stdin.isatty():
            _answer(moment, Call(dict(json.loads(sys.stdin.buffer.read().strip() or "{}"))))
    except (Exception, KeyboardInterrupt) as error:
        if os.environ.get("KMGEN_DEBUG"):
            print(f"kmgen assistant-hook: {error!r}", file=sys.stderr)
    return 0


def _answer(moment: str, call: Call) -> None:
    if not call.would_be_heard(moment) or _is_trivial(moment, call):
        return
    from kmgen.assistants import hook_context
    from kmgen.assistants.hook_session import Session
    from kmgen.workspace.project import project_workspace

    workspace = project_workspace(start=call.folder)
    if not os.path.isdir(workspace.absolute(workspace.home.dir)):
        return
    if text := hook_context.MOMENTS[moment](workspace, call, Session(workspace, call.session)):
        event = call.text("hook_event_name") or EVENTS[moment]
        reply = json.dumps(call.reply(moment, event, text[:_MAX_CHARACTERS]))
        # Unbuffered, so that a closed pipe fails here and not as Python exits.
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(f"{reply}\n".encode())


def _is_trivial(moment: str, call: Call) -> bool:
    """Decided before git is run or anything more is imported."""
    if moment == "prompt":
        prompt = call.prompt
        is_short = len(prompt.split()) < _LEAST_WORDS and (prompt.isascii() or len(prompt) < 8)
        return is_short or prompt.startswith(("/", "!"))
    if moment == "edit":
        return not call.files
    return moment == "stop" and bool(call.fields.get("stop_hook_active"))
