"""Checking and keeping up the notes of a commit, with no more of them loaded than need be."""

from collections.abc import Mapping

from kmgen.checks import engine
from kmgen.core.edit import Content, Edit
from kmgen.core.finding import Finding
from kmgen.git.change import Change
from kmgen.git.snapshot import StoredSnapshot
from kmgen.graph.graph import Graph
from kmgen.sync.update import stamp_edits, upkeep_edits
from kmgen.workspace.workspace import Workspace


class CommitNotes:
    def __init__(
        self, workspace: Workspace, snapshot: StoredSnapshot, change: Change, *, upkeep: bool
    ) -> None:
        self._workspace, self._snapshot, self._change = workspace, snapshot, change
        self._staged: Mapping[str, str | None] = {}
        self._rebuild = upkeep and workspace.hooks_rebuild()
        self.graph = Graph.load(workspace, snapshot)

    def findings(self, *, scan_only: bool) -> list[Finding]:
        rules = engine.SCAN_RULES if scan_only else engine.COMMIT_RULES
        return engine.check_commit(self.graph, self._change, rules)

    def edits(self) -> tuple[list[Edit], set[str]]:
        """The stamps and generated text that the commit lacks, and the notes to be stamped."""
        stamps = stamp_edits(self.graph, self._change)
        edits = upkeep_edits(self.graph, stamps, rebuild=self._rebuild)
        return edits, {edit.path for edit in stamps}

    def rewritten(
        self,
        before: Mapping[str, bytes],
        after: Mapping[str, Content],
        blobs: Mapping[str, str | None],
    ) -> None:
        """Told of what went into the index, the next commit need not read or verify it."""
        self._staged = blobs

    def remember(self) -> None:
        """Leave what the next commit will need, whether it be of notes or of code."""
        from kmgen.hooks.code_commit import remember_bans

        remember_bans(self.graph, self._snapshot.after_staging(self._staged))
