"""The notes of one snapshot, and the links between them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from kmgen.core.config import CONFIG_FILE
from kmgen.core.edit import Content
from kmgen.core.progress import Progress, silent
from kmgen.git.change import Change
from kmgen.git.snapshot import Overlay, Snapshot
from kmgen.graph.folder_context import resolve_ambiguities
from kmgen.graph.resolver import UNDECIDED, NameIndex, Resolver, Target
from kmgen.graph.sequences import Sequences
from kmgen.graph.store import NoteStore
from kmgen.graph.succession import Edge as Edge
from kmgen.graph.succession import Succession
from kmgen.graph.view import NoteView
from kmgen.notes.note import IMAGE, LEFT_OUT, NOTE, RETIRED, Link, Note
from kmgen.workspace.earlier import workspace_before
from kmgen.workspace.folders import unconfigured_dirs
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace


class SourceAwareResolver(Resolver):
    """Takes a link that names a source for neither broken nor one to a note of this repository."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._sources = {f"{each.name}:" for each in arguments[-1].sources}

    def resolve(self, source: Note, link: Link) -> Target | None:
        if link.place.partition("/")[0] in self._sources:
            return Target(link.place, link.anchor)  # `with_sources` has resolved it.
        return UNDECIDED if self.in_source(link) else super().resolve(source, link)

    def in_source(self, link: Link) -> str:
        """Return a link's target as `NAME:ADR-7`, if it names a source."""
        written = link.word_before + link.target if link.word_before[-1:] == ":" else link.target
        return written if "".join(written.partition(":")[:2]) in self._sources else ""


class Graph:
    """The parsed notes of a workspace. Everything but `documents` is computed on first use.

    It has no note of a source, so nothing that is written or published depends on what this clone
    has fetched. `with_sources` adds them.
    """

    source_keys: Mapping[str, Mapping[str, str]] = {}
    """For each source that it includes, the path that each number and web address means."""
    meant_for_others: Sequence[str] = ()
    """The notes of sources that govern code, but whose `repos` names other repositories."""
    sourced: "Graph | None" = None
    """The result of `with_sources`."""

    def __init__(
        self,
        workspace: Workspace,
        snapshot: Snapshot,
        store: NoteStore,
        parsed: dict[str, Note],
        names: NameIndex | None = None,
    ) -> None:
        self.workspace, self.snapshot, self.config = workspace, snapshot, workspace.config
        self._store, self._parsed = store, parsed
        self.members = Membership(workspace)
        self.documents = resolve_ambiguities(parsed)
        """Every Markdown file, indexes and templates too, in order of path."""
        self._names = names if names and names.fits(self.documents) else NameIndex(self.documents)
        self.resolver = (SourceAwareResolver if self.config.sources else Resolver)(
            self.documents, snapshot, lambda: self.sequences, self._names, self.config
        )

    @classmethod
    def load(
        cls, workspace: Workspace, snapshot: Snapshot | None = None, progress: Progress = silent
    ) -> "Graph":
        """Load a snapshot: by default the work tree, without the files that git ignores."""
        store, snapshot = NoteStore(workspace, progress=progress), snapshot or workspace.work_tree()
        return cls(workspace, snapshot, store, store.documents(snapshot))

    def at(self, commit: str) -> "Graph":
        """Return the graph at a commit, read with the current config."""
        if commit not in self._at:
            snapshot = self.workspace.stored(commit)
            documents = self._store.documents(snapshot)
            self._at[commit] = Graph(self.workspace, snapshot, self._store, documents)
        return self._at[commit]

    @cached_property
    def _at(self) -> dict[str, "Graph"]:
        return {}

    def before(self, change: Change) -> list["Graph"]:
        """Return the graph at each parent of a change, read with the config of that commit."""
        graphs = []
        for index, commit in enumerate(change.parents):
            workspace = workspace_before(self.workspace, change, index)
            if workspace == self.workspace:
                graphs.append(self.at(commit))
            else:
                store, snapshot = self._store.for_workspace(workspace), workspace.stored(commit)
                graphs.append(Graph(workspace, snapshot, store, store.documents(snapshot)))
        return graphs

    def after(self, changes: Mapping[str, Content]) -> "Graph":
        """Return the graph as it would be with these files written or, for None, deleted."""
        if not changes:
            return self
        documents = dict(self._parsed)
        for path, data in changes.items():
            if data is None:
                documents.pop(path, None)
            elif self.members.is_document(path):
                documents[path] = self._store.read(path, data)
        if any(path in documents and path not in self._parsed for path in changes):
            documents = dict(sorted(documents.items()))
        snapshot = Overlay(self.snapshot, self.workspace.dirs, changes)
        return Graph(self.workspace, snapshot, self._store, documents, self._names)

    def without_untracked(self) -> "Graph":
        return self.after(dict.fromkeys(self.snapshot.listing.untracked.intersection(self.notes)))

    @cached_property
    def notes(self) -> dict[str, Note]:
        return {path: note for path, note in self.documents.items() if note.role == NOTE}

    @cached_property
    def shared(self) -> dict[str, Note]:
        """The notes that may be published and quoted: not drafts or private notes."""
        inbox = tuple(each.path("inbox") + "/" for each in self.workspace.collections)
        ignored = self.snapshot.listing.ignored
        return {
            path: note
            for path, note in self.notes.items()
            if not (note.draft or path.startswith(inbox) or path in ignored)
        }

    @cached_property
    def files(self) -> list[str]:
        """Every file in the collections. At the repository's root, only Markdown and its images."""
        listed = [path for path in self.snapshot.listing.versions if self.members.includes(path)]
        if "" not in self.workspace.dirs:
            return listed
        embedded = {
            target.path
            for note in self.documents.values()
            for link in note.links
            if link.form == IMAGE and (target := self.resolve(note, link))
        }
        wanted = embedded.union(self.documents)
        return [path for path in listed if path in wanted or self.members.is_private(path)]

    @property
    def is_adopted(self) -> bool:
        """Whether `init` or `sync` has run on this folder."""
        if self.snapshot.exists(CONFIG_FILE) and not unconfigured_dirs(self.workspace):
            return True
        return any(document.blocks for document in self.documents.values())

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences(self.notes.values(), self.workspace.dirs)

    def resolve(self, source: Note, link: Link) -> Target | None:
        return self.resolver.resolve(source, link)

    def edges_from(self, note: Note) -> list[Edge]:
        notes, resolve = self.notes, self.resolver.resolve
        return [
            Edge(note.path, target.path, link)
            for link in note.links
            if (target := resolve(note, link)) and target.path != note.path and target.path in notes
        ]

    @cached_property
    def edges(self) -> list[Edge]:
        linking = (note for note in self.notes.values() if note.links)
        corrected = self.succession.corrected
        return [corrected(edge) for note in linking for edge in self.edges_from(note)]

    @cached_property
    def block_edges(self) -> list[Edge]:
        """The edges that generated blocks are built from, which at format 1 are older clones'."""
        if self.config.format > 1:
            return self.edges
        return [
            edge._replace(link=edge.link._replace(relation="")) if edge.link.at_format_1 else edge
            for edge in self.edges
            if edge.link.at_format_1 != LEFT_OUT
        ]

    def edges_to(self, note: Note) -> list[Edge]:
        return self._incoming.get(note.path, [])

    @cached_property
    def _incoming(self) -> dict[str, list[Edge]]:
        incoming: dict[str, list[Edge]] = {}
        for edge in self.edges:
            incoming.setdefault(edge.target, []).append(edge)
        return incoming

    @cached_property
    def connectedness(self) -> dict[str, int]:
        """For each linked, shared note: 2 for a shared note that links it, 1 for one it links."""
        shared = self.shared
        weights: dict[str, int] = {}
        for source, target in {edge[:2] for edge in self.block_edges}:
            if source in shared and target in shared:
                weights[source] = weights.get(source, 0) + 1
                weights[target] = weights.get(target, 0) + 2
        return weights

    @cached_property
    def succession(self) -> Succession:
        return Succession(self.notes, self.shared, self.edges_from)

    def superseded_by(self, note: Note) -> list[str]:
        return self.succession.superseded_by.get(note.path, [])

    def view(self, note: Note) -> NoteView:
        """Return the one reading of a note that every output shows."""
        code, _, title = note.label.partition(": ")
        if note.number is None:
            code, title = "", note.label
        succession, is_format_1 = self.succession, self.config.format == 1
        superseded_by = tuple(succession.superseded_by.get(note.path, ()))
        # By position, which is twice as fast as by keyword. A commit builds a view of every note.
        return NoteView(
            note.collection,
            note.path,
            note.kind,
            note.number,
            code,
            title,
            note.summary,
            note.date,
            note.tags if is_format_1 else note.tags + note.inline_tags,
            note.status,
            note.status_word,
            note.draft,
            note.path in self.shared,
            self.in_force(note),
            self.is_retired(note),
            tuple(succession.supersedes.get(note.path, ())),
            superseded_by,
            tuple(each.path for each in self.live_successors(note)) if superseded_by else (),
            tuple(each for each in succession.amends.get(note.path, ()) if each in self.shared),
            tuple(succession.amended_by.get(note.path, ())),
            tuple(succession.claimed_by.get(note.path, ())),
            tuple(succession.proposed_successors.get(note.path, ())),
            note.format_1_summary if is_format_1 else note.summary,
            note.format_1_status if is_format_1 else note.status_word,
        )

    @cached_property
    def shared_views(self) -> dict[str, NoteView]:
        """The view of each shared note, by path."""
        return {path: self.view(note) for path, note in self.shared.items()}

    def short_name(self, path: str) -> str:
        """Return a note's number, such as `ADR-007`, or else its title."""
        view = self.view(self.notes[path])
        return view.code or view.title

    def block_summary(self, view: NoteView) -> str:
        """Return a note's text in a block: its summary and, from format 2, its amendments."""
        remarks = "; ".join(view.remarks(self.short_name)) if self.config.format > 1 else ""
        return f"{view.summary} ({remarks})".lstrip() if remarks else view.versioned_summary

    def is_retired(self, note: Note) -> bool:
        return note.status in RETIRED

    def is_claimed(self, note: Note) -> bool:
        """Whether another record claims to supersede it. Reminders wait until that is settled."""
        return note.path in self.succession.claimed_by

    def in_force(self, note: Note) -> bool:
        """Whether a note is shared, not retired and not proposed. It need not have a status."""
        return note.path in self.shared and note.status != "proposed" and not self.is_retired(note)

    def live_successors(self, note: Note) -> list[Note]:
        """Return the shared, unretired records at the end of a note's chains of successors."""
        seen, pending, live = {note.path}, list(self.superseded_by(note)), []
        while pending:
            path = pending.pop(0)
            if path not in seen:
                seen.add(path)
                pending += self.superseded_by(self.notes[path])
                if path in self.shared and not self.is_retired(self.notes[path]):
                    live.append(self.notes[path])
        return live
