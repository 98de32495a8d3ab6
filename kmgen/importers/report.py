"""What an import did."""

from dataclasses import dataclass, field

from kmgen.workspace.workspace import Workspace


@dataclass
class Report:
    workspace: Workspace
    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    known: int = 0
    """Nodes or sessions that an earlier import brought, with nothing new."""
    warnings: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """A sentence for each thing that could not be imported."""
