"""Aider has no tools, hooks or path-scoped rules, so it loads the notes that matter up front."""

import os

from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.additions import Addition
from kmgen.assistants.settings.yaml_list import YamlPath
from kmgen.generate.rule_formats import FORMATS
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("aider", "~/.aider/")
NEXT = "Start aider from the repo's root, with --git-commit-verify so that it runs git's hooks."


def additions(workspace: Workspace) -> list[Addition]:
    guides = [workspace.home.path(name) for name in ("rules.md", "me.md", "MEMORY.md")]
    # Aider complains of a listed file that is missing.
    present = {path: os.path.isfile(workspace.absolute(path)) for path in guides}
    read = {"AGENTS.md": True, **present, FORMATS["aider"].folder: workspace.repo is not None}
    return [
        *instructions(workspace, "AGENTS.md"),
        *(YamlPath(".aider.conf.yml", "read", path, wanted) for path, wanted in read.items()),
    ]
