"""Pointing a link somewhere else, in the style that its author chose."""

import re
from collections.abc import Callable, Iterable

from kmgen.core import paths
from kmgen.core.edit import Edit, modify
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.note import NAME, Link


def path_splice(text: str, link: Link, source: str, target: str) -> Splice:
    """Make a Markdown link in the file `source` lead to `target`."""
    written = text[link.start : link.end]
    old_name = paths.name_of(link.target)
    if paths.is_markdown(target) and old_name and not paths.is_markdown(old_name):
        # It was written for a published site, with `.html` or no extension.
        target = target.rpartition(".")[0] + (".html" if old_name.endswith(".html") else "")
    way = f"/{target}" if written[:1] == "/" else paths.relative(target, paths.folder_of(source))
    way = f"./{way}" if written.startswith("./") and not way.startswith("../") else way
    way += "/" if written.endswith("/") and not paths.is_markdown(way) else ""
    # Letters of other scripts stay readable, unless the author had encoded them.
    readable = "%" not in written and not re.search(r"[^\w./~+,-]", way)
    return Splice(link.start, link.end, way if readable else markup.address(way))


def name_splice(graph: Graph, link: Link, source: str, target: str) -> Splice:
    """Make a wikilink or a header's value name `target`, which `graph` must hold."""
    if link.target.startswith(".") or (link.form == NAME and "/" in link.target):
        name = paths.relative(target, paths.folder_of(source))
    else:
        name = shortest_name(graph, target, link.target.count("/") + 1) or target
    keeps_extension = paths.is_markdown(link.target) or not paths.is_markdown(name)
    return Splice(link.start, link.end, name if keeps_extension else name.rpartition(".")[0])


def shortest_name(graph: Graph, path: str, at_least: int = 1) -> str | None:
    """The shortest ending of a note's path that no other has."""
    parts = path.split("/")
    endings = ("/".join(parts[-n:]) for n in range(min(at_least, len(parts)), len(parts) + 1))
    return next((each for each in endings if graph.resolver.with_name(each) == [path]), None)


def label_splices(text: str, link: Link, reword: Callable[[str], str]) -> list[Splice]:
    """Change the words that a link shows, where they repeat the note's name or number."""
    inline = re.compile(r"\[([^\[\]]*)\]\(<?\Z").search(text, max(link.start - 300, 0), link.start)
    label = inline or re.compile(r"[^\[\]|\n]*\|([^\[\]\n]*)\]\]").match(text, link.end)
    if label and reword(label[1]) != label[1]:
        return [Splice(*label.span(1), reword(label[1]))]
    return []


def splice_edit(path: str, original: bytes, splices: Iterable[Splice]) -> Edit:
    edited = spliced(original, splices)

    def change(data: bytes) -> bytes:
        if data not in (original, edited):
            raise UnsafeEditError("it changed while kmgen was at work")
        return edited

    return modify(path, change)


def spliced(original: bytes, splices: Iterable[Splice]) -> bytes:
    """Links that share one definition give the same splice, which is made once."""
    text = editable_text(original)
    edited = text.splice(set(splices))
    before, after = (
        read_front_matter(text.content),
        read_front_matter(editable_text(edited).content),
    )
    if (after.problem and not before.problem) or before.fields.keys() != after.fields.keys():
        raise UnsafeEditError("the new name would break a header that links to it")
    return edited
