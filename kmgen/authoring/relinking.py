"""Turn link rewrites into file edits, and choose the names that wikilinks use."""

import re
from collections.abc import Iterable

from kmgen.core import paths
from kmgen.core.edit import Content, Edit
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import CONVERT_FIRST, Splice
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.links import rewriter
from kmgen.notes.note import NAME, WIKI, Link
from kmgen.notes.references import read_reference


def name_splice(graph: Graph, text: str, link: Link, source: str, target: str) -> Splice:
    """Point a wikilink or a front matter value at `target`, which must be in `graph`."""
    if link.target.startswith(".") or (link.form == NAME and "/" in link.target):
        name = paths.relative(target, paths.folder_of(source))
    else:
        name = shortest_name(graph, target, link.target.count("/") + 1) or target
    # Without its extension, a value such as `plan-2` would be read as a record's number.
    is_number = link.form == NAME and read_reference(name.rpartition(".")[0])
    keeps_extension = is_number or paths.is_document(link.target) or not paths.is_document(name)
    if reserved := re.search(r"[#|\[\]]" if link.form == WIKI else "#", name):
        raise UnsafeEditError(
            f"{source} links to {target} by name, and such a link can't contain `{reserved[0]}`. "
            "Choose another name."
        )
    return rewriter.set_address(text, link, name if keeps_extension else name.rpartition(".")[0])


def shortest_name(graph: Graph, path: str, at_least: int = 1) -> str | None:
    """Return the shortest suffix of a note's path that is unique."""
    parts = path.split("/")
    endings = ("/".join(parts[-n:]) for n in range(min(at_least, len(parts)), len(parts) + 1))
    return next((each for each in endings if graph.resolver.with_name(each) == [path]), None)


def splice_edit(path: str, original: bytes, splices: Iterable[Splice]) -> Edit:
    """Return an edit that applies the splices, provided that the file has not changed."""
    return replacement(path, original, spliced(original, splices))


def replacement(path: str, original: bytes, edited: Content) -> Edit:
    """Return an edit that replaces or deletes a file, provided that it has not changed."""

    def change(data: Content) -> Content:
        if data not in (original, edited, None):
            raise UnsafeEditError("it changed while kmgen was running")
        return None if data is None else edited

    return Edit(path, change)


def spliced(original: bytes, splices: Iterable[Splice]) -> bytes:
    """Apply the splices, refusing any that would corrupt the front matter or a wikilink."""
    text = editable_text(original)
    unique = set(splices)  # Links that share a definition give the same splice.
    before = read_front_matter(text.content)
    for start, end, new in unique if text.is_legacy else ():
        # New characters are written as entities, which YAML and wikilinks don't decode.
        is_literal = start < before.body_start or text.content.endswith("[[", 0, start)
        if is_literal and not "".join(set(new) - set(text.content[start:end])).isascii():
            raise UnsafeEditError(CONVERT_FIRST)
    edited = text.splice(unique)
    after = read_front_matter(editable_text(edited).content)
    if (after.problem and not before.problem) or before.fields.keys() != after.fields.keys():
        raise UnsafeEditError("the new name would break front matter that links to it")
    return edited
