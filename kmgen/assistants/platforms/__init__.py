"""One module a platform. Each has SIGNS, NEXT and `parts`, as `Platform` describes."""

import importlib
from collections.abc import Sequence
from typing import Protocol, cast

from kmgen.assistants.settings.parts import Part
from kmgen.workspace.workspace import Workspace

NAMES = (
    "aider",
    "claude-code",
    "claude-desktop",
    "codex",
    "continue",
    "copilot",
    "cursor",
    "gemini",
    "jetbrains",
    "lm-studio",
    "ollama",
    "opencode",
    "windsurf",
)
PERSONAL = ("claude-desktop", "lm-studio")
"""These have settings for the user alone, so nothing is written into the project."""


class Platform(Protocol):
    SIGNS: Sequence[str]
    """Commands on PATH, and folders (ending in `/`), that show that it is installed."""
    NEXT: str
    """What is left for the user to do."""

    def parts(self, workspace: Workspace) -> Sequence[Part]: ...


def platform(name: str) -> Platform:
    module = "continue_" if name == "continue" else name.replace("-", "_")
    return cast(Platform, importlib.import_module(f"{__name__}.{module}"))
