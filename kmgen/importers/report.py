"""The result of an import."""

from dataclasses import dataclass, field

from kmgen.workspace.workspace import Workspace


@dataclass
class Report:
    workspace: Workspace
    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    known: int = 0
    """The number of nodes or sessions that were already imported."""
    warnings: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """A sentence for each thing that could not be imported."""
