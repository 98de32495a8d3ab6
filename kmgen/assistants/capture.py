"""`setup --capture`: a hook that imports each conversation when it ends."""

import os
import subprocess
import sys

from kmgen.assistants.hook_protocol import HookInput
from kmgen.workspace.project import project_workspace

# The flag for Windows: no console, so closing the assistant's doesn't end the import.
_DETACHED = getattr(subprocess, "DETACHED_PROCESS", 0)


def start_import(platform: str, hook_input: HookInput) -> None:
    """Start `kmgen import` without waiting. It outlives the assistant."""
    transcript = os.path.join(hook_input.folder, hook_input.text("transcript_path"))
    if hook_input.is_foreign or not os.path.isfile(transcript):
        return
    workspace = project_workspace(start=hook_input.folder)
    if not os.path.isdir(workspace.absolute(workspace.home.dir)):
        return
    # -P keeps the project's own files off Python's path.
    command = [sys.executable, "-P", "-m", "kmgen", "import", platform, os.path.abspath(transcript)]
    # The assistant would wait for any pipe that stays open.
    subprocess.Popen(
        command,
        cwd=workspace.root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=_DETACHED,
    )
