"""`kmgen assistant-hook MOMENT`, with the assistant's event as JSON on stdin.

It prints one JSON reply or nothing, and exits 0 whatever happens: any other code can block a
prompt or a tool.
"""

import json
import os
import sys

from kmgen.assistants.hook_protocol import HookInput

EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "edit": "PreToolUse",
    "stop": "Stop",
}
_MIN_WORDS = 3


def main(arguments: list[str]) -> int:
    try:
        # cmd.exe passes the `; exit 0` of the configured command along as arguments.
        trigger, platform, *_ = (each.rstrip(";") for each in [*arguments, "", ""])
        if trigger not in (*EVENTS, "capture") or sys.stdin.isatty():
            return 0
        hook_input = HookInput(dict(json.loads(sys.stdin.buffer.read().strip() or "{}")))
        if trigger == "capture":
            from kmgen.assistants import capture

            capture.start_import(platform, hook_input)
        else:
            _respond(trigger, hook_input)
    except (Exception, KeyboardInterrupt) as error:
        if os.environ.get("KMGEN_DEBUG"):
            print(f"kmgen assistant-hook: {error!r}", file=sys.stderr)
    return 0


def _respond(trigger: str, hook_input: HookInput) -> None:
    if not hook_input.accepts_reply(trigger) or _is_trivial(trigger, hook_input):
        return
    from kmgen.assistants import hook_context

    if text := hook_context.context_for(trigger, hook_input):
        event = hook_input.text("hook_event_name") or EVENTS[trigger]
        reply = json.dumps(hook_input.reply(trigger, event, text))
        # Unbuffered, so that a closed pipe fails here and not as Python exits.
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(f"{reply}\n".encode())


def _is_trivial(trigger: str, hook_input: HookInput) -> bool:
    """Return whether the event can be ignored, without running git or importing more."""
    if trigger == "prompt":
        prompt = hook_input.prompt
        is_short = len(prompt.split()) < _MIN_WORDS and (prompt.isascii() or len(prompt) < 8)
        return is_short or prompt.startswith(("/", "!"))
    if trigger == "edit":
        return not hook_input.files
    return trigger == "stop" and bool(hook_input.fields.get("stop_hook_active"))
