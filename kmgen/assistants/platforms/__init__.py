"""One module per platform. Each implements the `Platform` protocol."""

import importlib
from collections.abc import Sequence
from typing import Protocol, cast

from kmgen.assistants.settings.additions import Addition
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
"""Platforms with only user-level settings. Nothing is written into the project."""


class Platform(Protocol):
    DETECTED_BY: Sequence[str]
    """Commands on PATH, and folders (ending in `/`), that show that it is installed."""
    NEXT: str
    """The steps to show the user after setup."""

    def additions(self, workspace: Workspace) -> Sequence[Addition]: ...


def platform(name: str) -> Platform:
    module = "continue_" if name == "continue" else name.replace("-", "_")
    return cast(Platform, importlib.import_module(f"{__name__}.{module}"))
