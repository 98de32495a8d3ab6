"""Plan the edits that move or renumber a note and update the links to it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kmgen.authoring import relinking
from kmgen.authoring.reading import parse_note
from kmgen.authoring.renumbering import Renumbering
from kmgen.core import paths
from kmgen.core.edit import Edit, create
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import NotTextError, Splice, decode
from kmgen.graph.graph import Graph
from kmgen.graph.resolver import UNDECIDED
from kmgen.notes import markup
from kmgen.notes.document import Document
from kmgen.notes.links import labels, rewriter
from kmgen.notes.links.definitions import find_definitions
from kmgen.notes.links.finder import body_links, commented_links, link_place, unused_definitions
from kmgen.notes.markdown import Heading, blank_out, slug
from kmgen.notes.note import NUMBER, TEMPLATE, WIKI, Link, Note
from kmgen.notes.references import read_reference


class _Source(NamedTuple):
    """A file that may need edits, parsed from the bytes that will be edited."""

    note: Note
    data: bytes
    document: Document
    links: list[Link]
    splices: list[Splice]


class Move:
    """Plans the edits for moving files. Links that can't be updated go in `skipped_links`."""

    def __init__(
        self,
        graph: Graph,
        moves: Mapping[str, str],
        folders: Mapping[str, str],
        renumbering: Renumbering | None,
    ) -> None:
        """`moves` maps old paths to new ones, and `folders` does for folders that move whole."""
        self._graph, self._moves, self._renumbering = graph, moves, renumbering
        self._new_paths = {**folders, **moves}
        self._contents = graph.snapshot.contents({*graph.documents, *moves})
        new_files = {new: self._contents[old] for old, new in moves.items()}
        self._after = graph.after({**dict.fromkeys(moves), **new_files})
        self._documents = dict(graph.documents)
        self._sources: dict[str, _Source | None] = {}
        self._sparse_paths: set[str] = set()
        self.skipped_links: list[str] = []
        self.handled_lines: set[tuple[str, int]] = set()
        """The lines whose links were updated, or are in `skipped_links`."""

    def edits(self, external: Mapping[str, bytes], sparse_paths: Iterable[str]) -> list[Edit]:
        """Return the edits. `external` are Markdown files outside the notes folder."""
        self._contents |= external
        self._documents |= {p: parse_note(self._graph, p, d) for p, d in external.items()}
        self._sparse_paths.update(sparse_paths)
        for note in self._documents.values():
            if paths.other_format(note.path):
                self._list_manual_steps(note)
            elif self._may_change(note) and (source := self._source(note)):
                self._update_links(source)
        self._update_anchors()
        edits = []
        for path in sorted({*self._sources, *self._moves}):
            source, new_path = self._sources.get(path), self._moves.get(path, path)
            data = self._edited(source) if source and source.splices else None
            if new_path != path:
                moved = create(new_path, data or self._contents[path])
                edits += [moved, relinking.replacement(path, self._contents[path], None)]
            elif data:
                edits.append(relinking.replacement(path, self._contents[path], data))
        return edits

    def _list_manual_steps(self, note: Note) -> None:
        """List what needs changing in a file that kmgen does not write."""
        where = self._graph.workspace.display_path(self._moves.get(note.path, note.path))
        if not note.is_parsed:
            self.skipped_links.append(f"{where}: it was not read; check its links by hand")
        elif self._renumbering and self._renumbering.note.path == note.path:
            self.skipped_links.append(
                f"{where}:{note.line}: change any number in its title by hand"
            )
        for link in note.links:
            if (target := self._target(note, link)) and not self._reaches(note, link, target[1]):
                name = paths.other_format(note.path)
                self._skip(note, link, f"kmgen does not write {name}; point it to {target[1]}")

    def _may_change(self, note: Note) -> bool:
        # A Note omits unused definitions, links in comments, and all the links of a template.
        data = self._contents.get(note.path, b"")
        has_more = note.role == TEMPLATE or b"]:" in data or b"%%" in data
        if has_more or note.path in self._moves:
            return True
        return any(self._target(note, link) for link in note.links)

    def _source(self, note: Note) -> _Source | None:
        if note.path not in self._sources and not paths.other_format(note.path):
            self._sources[note.path] = self._read(note.path)
        return self._sources.get(note.path)

    def _read(self, path: str) -> _Source | None:
        try:
            data = self._contents.get(path, b"")
            document = Document(decode(data).content, self._graph.config.words)
        except NotTextError:
            return None
        note = parse_note(self._graph, path, data)
        links = [*note.links, *unused_definitions(document, path), *commented_links(document, path)]
        # A number in an address or in a definition changes with that link, or not at all.
        taken = [(link.start, link.end) for link in links if link.place and link.start >= 0]
        free = blank_out(document.text, taken + [each.span for each in find_definitions(document)])
        links = [
            link
            for link in links
            if link.form != NUMBER or free[link.start] != " " or link.start < 0
        ]
        if note.role == TEMPLATE:
            # Its other links are examples, or are meant for the folder of the copy.
            links = [link for _, link in body_links(document, path) if link.place in self._moves]
        elif path not in self._graph.documents:
            # Outside the notes folder a bare number or name could mean anything.
            links = [link for link in links if link.place]
        return _Source(note, data, document, links, [])

    def _target(self, note: Note, link: Link) -> tuple[str, str] | None:
        """Return the link's target before and after the move, or None if it is unaffected."""
        resolved = self._graph.resolve(note, link) if link.target else None
        found = resolved.path if resolved else ""
        if link.form == NUMBER:
            change = self._renumbering
            if not change or (read_reference(link.target) or ("", None))[1] != change.note.number:
                return None
            if resolved == UNDECIDED:
                self._skip(note, link, "it could mean either record")
            return (found, self._moves[found]) if found == change.note.path else None
        if found in self._new_paths:
            return found, self._new_paths[found]
        if link.place and not found:
            # A broken link keeps pointing at the same place, but plain words are no address.
            follows = (
                link.target[:1] not in ("", "/") and link.definite and note.path in self._moves
            )
            return (link.place, link.place) if follows else None
        # The move may change what a relative path means, or make a name ambiguous.
        return (found, found) if found and not self._reaches(note, link, found) else None

    def _reaches(self, note: Note, link: Link, target: str) -> bool:
        """Whether a link, as it is written, leads to `target` after the move."""
        if (path := self._moves.get(note.path, note.path)) != note.path:
            is_relative = link.place and link.target[:1] != "/"
            if is_relative and paths.folder_of(path) != paths.folder_of(note.path):
                if self._graph.resolver.needs_site(note, link):
                    return False
                # Even if it still works, rewrite `../here/x.md` as `x.md`.
                return paths.relative(target, paths.folder_of(path)) == link.target
            note = note._replace(path=path)
        found = self._after.resolve(note, link)
        return found.path == target if found else link.place == target

    def _update_links(self, source: _Source) -> None:
        note, document, change = source.note, source.document, self._renumbering
        if change and change.note.path == note.path:
            source.splices.extend(change.in_record(document))
        labelled = labels.Labels(document)
        for link in source.links:
            if not (target := self._target(note, link)):
                continue
            self.handled_lines.add((note.path, link.line))
            if not _is_outdated_name(link, *target) and self._reaches(note, link, target[1]):
                address = None
            elif self._can_edit(source, link):
                address = self._address(source, link, *target)
                source.splices.append(address)
            else:
                continue
            if link.form != NUMBER and note.editable and note.path not in self._sparse_paths:
                reword = labels.Rewording(link, address, *target, self._in_label(target[0]))
                source.splices.extend(labelled.splices(link, reword))

    def _in_label(self, old: str) -> labels.Reword | None:
        change = self._renumbering
        return change.in_label if change and change.note.path == old else None

    def _address(self, source: _Source, link: Link, old: str, new: str) -> Splice:
        text, change = source.document.text, self._renumbering
        path = self._moves.get(source.note.path, source.note.path)
        resolver = self._graph.resolver
        if link.place and resolver.needs_site(source.note, link):
            address = resolver.sites.address(source.note, link, path, old, new)
            rewritten = link._replace(target=address, place=link_place(path, address))
            found = self._after.resolve(source.note._replace(path=path), rewritten)
            if found and found.path == new:
                return rewriter.set_address(text, link, markup.address(address))
        if link.place:
            was_moved = paths.folder_of(path) != paths.folder_of(source.note.path)
            return rewriter.set_path(text, link, path, new, old, was_moved=was_moved)
        if change and old == change.note.path and read_reference(link.target):
            digits = re.split(r"\D", link.target)[-1]
            return Splice(link.end - len(digits), link.end, change.digits(digits))
        return relinking.name_splice(self._after, text, link, path, new)

    def _update_anchors(self) -> None:
        """Follow each heading whose text the edits change."""
        renamed = {
            path: headings
            for path, source in self._sources.items()
            if source and source.splices and (headings := _renamed_headings(source))
        }
        for note in self._documents.values() if renamed else ():
            affected = note.path in self._sources or any(
                self._heading_links(note, note.links, renamed)
            )
            if affected and (source := self._source(note)):
                for link, heading in self._heading_links(note, source.links, renamed):
                    by_text = link.form == WIKI and link.anchor != slug(link.anchor)
                    anchor = heading.text if by_text else heading.anchor
                    splice = rewriter.set_anchor(source.document.text, link, anchor)
                    if splice is None:
                        self._skip(note, link, f"its heading is now `#{heading.anchor}`")
                    elif self._can_edit(source, link):
                        source.splices.append(splice)

    def _heading_links(
        self, note: Note, links: Iterable[Link], renamed: Mapping[str, Mapping[str, Heading]]
    ) -> Iterator[tuple[Link, Heading]]:
        for link in links:
            if link.anchor and (found := self._graph.resolve(note, link)):
                anchor = slug(link.anchor).removeprefix("user-content-")
                if heading := renamed.get(found.path, {}).get(anchor):
                    yield link, heading

    def _can_edit(self, source: _Source, link: Link) -> bool:
        if source.note.path in self._sparse_paths:
            self._skip(source.note, link, "the file is outside the sparse checkout")
        elif not (source.note.editable and rewriter.can_rewrite(source.document.text, link)):
            self._skip(source.note, link, "it could not be rewritten safely")
        else:
            return True
        return False

    def _edited(self, source: _Source) -> bytes:
        path = source.note.path
        try:
            data = relinking.spliced(source.data, source.splices)
        except UnsafeEditError as error:
            raise UnsafeEditError(f"{path} can't be updated: {error}.") from None
        if len(parse_note(self._graph, path, data).links) != len(source.note.links):
            raise UnsafeEditError(f"The new name would break a link in {path}. Choose another.")
        return data

    def _skip(self, note: Note, link: Link, reason: str) -> None:
        path = self._graph.workspace.display_path(self._moves.get(note.path, note.path))
        self.skipped_links.append(f"{path}:{link.line}: `{link.target or link.anchor}`: {reason}")


def _is_outdated_name(link: Link, old: str, new: str) -> bool:
    """Whether a link uses the old number or file name, even if that still matches a title."""
    written, old, new = (paths.stem_of(each).casefold() for each in (link.target, old, new))
    return link.form == NUMBER or (not link.place and written == old != new)


def _renamed_headings(source: _Source) -> dict[str, Heading]:
    """Map the old anchor of each heading that the splices change to the new heading."""
    edited = Document(rewriter.rewrite(source.document.text, source.splices))
    pairs = zip(source.document.body.headings, edited.body.headings, strict=False)
    return {old.anchor: new for old, new in pairs if old.anchor != new.anchor}
