"""Rewrite links: change a link's target or anchor, or turn it into text or code.

Apply the resulting splices to a string with `rewrite`, or to a file with `DecodedText.splice`.
"""

import re
from collections.abc import Iterable

from kmgen.core import paths
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice, find_or_end
from kmgen.notes import markup
from kmgen.notes.links.finder import link_place, percent_decode, spells
from kmgen.notes.markdown import Reference, plain_text
from kmgen.notes.note import Link


def rewrite(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices to a string. Of two that overlap, the outer one wins."""
    pieces, position = [], 0
    for start, end, new in sorted(splices, key=lambda each: (each.start, -each.end)):
        if start >= position:
            pieces += [text[position:start], new]
            position = end
    return "".join([*pieces, text[position:]])


def can_rewrite(text: str, link: Link) -> bool:
    """Whether the link's span in `text` holds its target."""
    return link.start >= 0 and spells(text[link.start : link.end], link.target)


def set_address(text: str, link: Link, address: str) -> Splice:
    """Replace a link's address, keeping its anchor and title."""
    if not can_rewrite(text, link):
        raise UnsafeEditError(f"the link to `{link.target}` is not where it was expected")
    return Splice(link.start, link.end, address)


def set_anchor(text: str, link: Link, anchor: str) -> Splice | None:
    """Replace a link's anchor. Return None if it is not found after the address."""
    pattern = rf"""(?:\?[^#\s]*)? *# *({re.escape(link.anchor)}|[^\s)>"'\]|]+)"""
    found = re.compile(pattern).match(text, link.end) if can_rewrite(text, link) else None
    if not found or link.anchor not in (found[1], percent_decode(found[1])):
        return None
    return Splice(*found.span(1), anchor if found[1] == link.anchor else markup.address(anchor))


def set_path(
    text: str,
    link: Link,
    source: str,
    target: str,
    old_target: str = "",
    *,
    was_moved: bool = False,
) -> Splice:
    """Point a Markdown link in the file `source` at `target`, in its author's style.

    `old_target` is the file that the link led to, which its address may only imply.
    `was_moved` says that `source` came from another folder.
    """
    written = text[link.start : link.end]
    target = _as_addressed(link, target, old_target)
    folder, name = paths.folder_of(target), paths.name_of(target)
    head = link.target.rstrip("/").rpartition("/")[0]
    if written[:1] == "/":
        # A site's root may be a folder of the repository.
        root = old_target.rpartition(f"/{link.place.removesuffix('.html')}")[0]
        address = f"/{paths.below(target, root) if paths.is_within(target, root) else target}"
    elif (
        head and link_place(source, head) == folder == paths.folder_of(link.place) and not was_moved
    ):
        address = f"{head}/{name}"
    else:
        address = paths.relative(target, paths.folder_of(source))
        if written.startswith("./") and not address.startswith("../"):
            address = f"./{address}"
    address += "/" if written.endswith("/") and not paths.is_document(address) else ""
    # Letters of other scripts and spaces stay readable, unless the author had encoded them.
    spaces = " " if text[link.start - 1] == "<" else ""
    readable = "%" not in written and not re.search(rf"[^\w./~+,{spaces}-]", address)
    return set_address(text, link, address if readable else markup.address(address))


def _as_addressed(link: Link, target: str, old_target: str) -> str:
    """Return `target` as the link names it: as a folder, with `.html`, or with no extension."""
    old_name = paths.name_of(link.place)
    if not paths.is_document(target) or paths.is_document(old_name):
        return target
    if old_target == f"{link.place}/README.md":
        return target.removesuffix("/README.md")
    if paths.name_of(target) == "README.md" and old_name in ("index", "index.html"):
        return paths.join(paths.folder_of(target), old_name)
    return target.rpartition(".")[0] + (".html" if old_name.endswith(".html") else "")


def replace(reference: Reference, markdown: str) -> Splice:
    """Replace a whole link, label included."""
    return Splice(reference.start, reference.end, markdown)


def as_text(text: str, reference: Reference, *, keep_alt: bool = False) -> Splice:
    """Replace a link with its label as plain text. An image is removed unless `keep_alt`."""
    source = text[reference.start : reference.end]
    words = plain_text(source.removeprefix("!") if keep_alt else source)
    return replace(reference, markup.escape(words))


def as_code(text: str, reference: Reference) -> Splice:
    """Show a link's source as inline code."""
    source = text[reference.start : reference.end]
    return replace(reference, f"`` {source} ``" if "`" in source else f"`{source}`")


def unlink(text: str, reference: Reference, link: Link) -> list[Splice]:
    """Remove a link's brackets, address and definition. Its label stays, with any image in it."""
    start, end = reference.start, reference.end
    closing = text.rfind("](" if reference.syntax == "Inline" else "][", start, end)
    splices = [
        Splice(start, start + 1 + reference.is_image, ""),
        Splice(closing if closing >= 0 else end - 1, end, ""),
    ]
    if link.start >= 0 and not start <= link.start < end:
        line_start = text.rfind("\n", 0, link.start) + 1
        splices.append(Splice(line_start, find_or_end(text, "\n", link.start), ""))
    return splices
