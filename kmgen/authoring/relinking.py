"""Turn link rewrites into file edits, and choose the names that wikilinks use."""

from collections.abc import Iterable

from kmgen.core import paths
from kmgen.core.edit import Edit, modify
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import CONVERT_FIRST, Splice
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.links import rewriter
from kmgen.notes.note import NAME, Link


def name_splice(graph: Graph, link: Link, source: str, target: str) -> Splice:
    """Point a wikilink or a front matter value at `target`, which must be in `graph`."""
    if link.target.startswith(".") or (link.form == NAME and "/" in link.target):
        name = paths.relative(target, paths.folder_of(source))
    else:
        name = shortest_name(graph, target, link.target.count("/") + 1) or target
    keeps_extension = paths.is_markdown(link.target) or not paths.is_markdown(name)
    return rewriter.set_address(link, name if keeps_extension else name.rpartition(".")[0])


def shortest_name(graph: Graph, path: str, at_least: int = 1) -> str | None:
    """Return the shortest suffix of a note's path that is unique."""
    parts = path.split("/")
    endings = ("/".join(parts[-n:]) for n in range(min(at_least, len(parts)), len(parts) + 1))
    return next((each for each in endings if graph.resolver.with_name(each) == [path]), None)


def splice_edit(path: str, original: bytes, splices: Iterable[Splice]) -> Edit:
    """Return an edit that applies the splices, provided that the file has not changed."""
    edited = spliced(original, splices)

    def change(data: bytes) -> bytes:
        if data not in (original, edited):
            raise UnsafeEditError("it changed while kmgen was running")
        return edited

    return modify(path, change)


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
