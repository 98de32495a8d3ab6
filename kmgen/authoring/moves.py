"""Plan the edits that move or renumber a note and update the links to it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kmgen.authoring import relinking
from kmgen.core import paths
from kmgen.core.edit import Edit, create
from kmgen.core.text import Splice
from kmgen.graph.graph import Graph
from kmgen.graph.resolver import UNDECIDED
from kmgen.notes.document import Document
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.links import rewriter
from kmgen.notes.note import NUMBER, Link, Note
from kmgen.notes.references import read_reference
from kmgen.notes.titles import title_heading


class Renumbering(NamedTuple):
    path: str
    old: int
    new: int

    def digits(self, written: str) -> str:
        """Return the new number, zero-padded like the old one."""
        return str(self.new).zfill(len(written) if written[0] == "0" else 0)

    def in_label(self, label: str) -> str:
        """Replace the number in the record's title, or in the label of a link to it."""
        lead = r"(?i:adr(?:-[a-z]+)*)[-_ #]*|^\W*(?:[A-Z]{1,6}[-_]?(?=\d\d))?"
        pattern = rf"({lead})(0*{self.old})(?!\d|\.\d)"
        return re.sub(pattern, lambda found: found[1] + self.digits(found[2]), label, count=1)


class Move:
    """Plans the edits for moving files. Links that can't be updated go in `skipped_links`."""

    def __init__(
        self, graph: Graph, moves: Mapping[str, str], renumbering: Renumbering | None = None
    ) -> None:
        self._graph, self._moves, self._renumbering = graph, moves, renumbering
        self._contents = graph.snapshot.contents(moves)
        new_files = {new: self._contents[old] for old, new in moves.items()}
        self._after = graph.after({**dict.fromkeys(moves), **new_files})
        self.skipped_links: list[str] = []

    def edits(self, external: Iterable[Note]) -> list[Edit]:
        """Return the edits. `external` are Markdown files outside the notes folder."""
        edits = []
        documents = {note.path: note for note in (*self._graph.documents.values(), *external)}
        for path in {*documents, *self._moves}:
            original, splices = self._splices(documents.get(path))
            if path in self._moves and self._moves[path] != path:
                data = relinking.spliced(original, splices) if splices else self._contents[path]
                edits += [create(self._moves[path], data), Edit(path, lambda _: None)]
            elif splices:
                edits.append(relinking.splice_edit(path, original, splices))
        return edits

    def _splices(self, note: Note | None) -> tuple[bytes, list[Splice]]:
        if note is None:
            return b"", []
        affected = [(link, target) for link in note.links if (target := self._target(note, link))]
        renumbered = self._renumbering and self._renumbering.path == note.path
        if not affected and not renumbered:
            return b"", []
        data = self._graph.snapshot.content(note.path) or b""
        text = editable_text(data).content
        splices = list(self._own_number(text)) if renumbered else []
        for link, target in affected:
            if link.start < 0 or not note.editable:
                self._skip(note, link, "it could not be rewritten safely")
            else:
                splices += self._link_splices(text, note, link, target)
        return data, splices

    def _target(self, note: Note, link: Link) -> str | None:
        """Return the link's target after the move, or None if it is unaffected."""
        found = self._graph.resolve(note, link) if link.target else None
        if link.form == NUMBER:
            return self._numbered_target(note, link, found and found.path)
        if found and found.path in self._moves:
            return self._moves[found.path]
        if link.place:
            return link.place if link.target and note.path in self._moves else None
        if found and found.path:
            moved = note._replace(path=self._moves.get(note.path, note.path))
            # The moved note's new name may make a link to another note ambiguous.
            return found.path if self._after.resolve(moved, link) != found else None
        return None

    def _numbered_target(self, note: Note, link: Link, found: str | None) -> str | None:
        change = self._renumbering
        if change is None or (read_reference(link.target) or ("", None))[1] != change.old:
            return None
        if found == UNDECIDED.path:
            self._skip(note, link, "it could mean either record")
        return self._moves.get(change.path, change.path) if found == change.path else None

    def _link_splices(self, text: str, note: Note, link: Link, target: str) -> list[Splice]:
        source = self._moves.get(note.path, note.path)
        if link.form == NUMBER and self._renumbering:
            digits = re.split(r"\D", link.target)[-1]
            return [Splice(link.end - len(digits), link.end, self._renumbering.digits(digits))]
        labels = rewriter.reword_label(text, link, lambda label: self._reword(label, target))
        if link.place:
            return [rewriter.set_path(text, link, source, target), *labels]
        resolved = self._after.resolve(note._replace(path=source), link)
        if resolved and resolved.path == target:
            return labels
        if self._renumbering and read_reference(link.target):
            return [rewriter.set_address(link, self._renumbering.in_label(link.target)), *labels]
        return [relinking.name_splice(self._after, link, source, target), *labels]

    def _reword(self, label: str, target: str) -> str:
        old = next((old for old, new in self._moves.items() if new == target), None)
        if old and paths.stem_of(label.strip("`")) == paths.stem_of(old):
            return label.replace(paths.stem_of(old), paths.stem_of(target))
        change = self._renumbering
        return change.in_label(label) if change and old == change.path else label

    def _own_number(self, text: str) -> Iterator[Splice]:
        assert self._renumbering
        document = Document(text)
        spans = [
            (node.start, node.end)
            for key in ("title", "number", "id")
            if (node := document.front_matter.root.get(key)) and node.start >= 0
        ]
        if heading := title_heading(document):
            spans.append((heading.start, heading.end))
        for start, end in spans:
            yield Splice(start, end, self._renumbering.in_label(text[start:end]))

    def _skip(self, note: Note, link: Link, reason: str) -> None:
        path = self._graph.workspace.display_path(self._moves.get(note.path, note.path))
        self.skipped_links.append(f"{path}:{link.line}: `{link.target}`: {reason}")
