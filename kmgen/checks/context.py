"""The input to a rule."""

from collections.abc import Collection, Iterator
from functools import cached_property

from kmgen.codelinks.enforcement.rules import enforced_rules, rules_in_force
from kmgen.core.finding import ERROR, Finding
from kmgen.git.change import Change
from kmgen.graph.graph import Graph
from kmgen.notes.note import NOTE, Note


class CheckContext:
    def __init__(
        self,
        graph: Graph,
        change: Change | None = None,
        *,
        documents: Collection[str] | None = None,
        files: Collection[str] | None = None,
    ) -> None:
        """`documents` and `files` limit what is checked. The default is everything."""
        self.graph = graph
        self.change = change
        """Set in a commit and with `--since`, but not when a parent is checked."""
        self._documents, self._files = documents, files

    @cached_property
    def documents(self) -> list[Note]:
        """Notes, indexes and guides."""
        known = self.graph.documents
        wanted = known if self._documents is None else sorted(self._documents)
        return [known[path] for path in wanted if path in known]

    @cached_property
    def notes(self) -> list[Note]:
        return [document for document in self.documents if document.role == NOTE]

    @cached_property
    def files(self) -> list[str]:
        """The files of any type, including symlinks, whose content is checked."""
        graph, listing = self.graph, self.graph.snapshot.listing
        # At the root, an image counts only if a note embeds it, and that takes the whole graph.
        if self._files is not None and "" not in graph.workspace.dirs:
            present = (p for p in self._files if p in listing.versions or p in listing.symlinks)
            return sorted(filter(graph.members.includes, present))
        found = [*graph.files, *filter(graph.members.is_checked, listing.symlinks)]
        return [path for path in found if self._files is None or path in self._files]

    def parse_findings(self, rule: str) -> Iterator[Finding]:
        for document in self.documents:
            if document.findings:
                yield from (each for each in document.findings if each.rule == rule)

    @cached_property
    def scanned(self) -> list[Finding]:
        from kmgen.checks.scanning import scan_files

        graph = self.graph
        shared = [path for path in self.files if not graph.members.is_private(path)]
        return scan_files(graph.workspace, graph.snapshot, shared)

    @cached_property
    def enforced(self) -> list[Finding]:
        """The findings of all `enforce` and `forbid` rules on the change."""
        graph, change = self.graph, self.change
        if not (change and (rules := rules_in_force(graph))):
            return []
        from kmgen.codelinks.enforcement.findings import broken_rules, change_findings

        findings = change_findings(graph.workspace, graph.snapshot, change, rules)
        # If the change edited the note, `invalid-field` already reports its broken rules.
        notes = {each.path for each in findings} & change.touched & graph.notes.keys()
        broken = broken_rules(graph.workspace, graph.snapshot, (graph.notes[p] for p in notes))
        reported = {(each.path, each.line) for each in broken if each.severity == ERROR}
        return [each for each in findings if (each.path, each.line) not in reported]

    def uncheckable_rules(self) -> Iterator[Finding]:
        """Report the rules for which a parser is missing. In a change, only those it edits."""
        graph = self.graph
        notes = [note for note in self.notes if note.rules]
        if self.change:
            notes = [note for note in notes if note.path in self.change.touched]
        if rules := [rule for note in notes for rule in enforced_rules(graph, note)]:
            from kmgen.codelinks.enforcement.findings import uncheckable_rules

            yield from uncheckable_rules(graph.workspace, graph.snapshot, rules)

    @cached_property
    def parents(self) -> list[Graph]:
        """The graph at each parent of the change."""
        return [self.graph.at(commit) for commit in self.change.parents] if self.change else []
