"""Rewrite links: change a link's target or label, or turn it into text or code.

Apply the resulting splices to a string with `rewrite`, or to a file with `Text.splice`.
"""

import re
from collections.abc import Callable, Iterable

from kmgen.core import paths
from kmgen.core.text import Splice
from kmgen.notes import markup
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


def set_address(link: Link, address: str) -> Splice:
    """Replace a link's address, keeping its anchor and title."""
    return Splice(link.start, link.end, address)


def set_path(text: str, link: Link, source: str, target: str) -> Splice:
    """Point a Markdown link in the file `source` at `target`, in its author's style."""
    written = text[link.start : link.end]
    old_name = paths.name_of(link.target)
    if paths.is_markdown(target) and old_name and not paths.is_markdown(old_name):
        # It was written for a published site, with `.html` or no extension.
        target = target.rpartition(".")[0] + (".html" if old_name.endswith(".html") else "")
    address = (
        f"/{target}" if written[:1] == "/" else paths.relative(target, paths.folder_of(source))
    )
    address = (
        f"./{address}" if written.startswith("./") and not address.startswith("../") else address
    )
    address += "/" if written.endswith("/") and not paths.is_markdown(address) else ""
    # Letters of other scripts stay readable, unless the author had encoded them.
    readable = "%" not in written and not re.search(r"[^\w./~+,-]", address)
    return set_address(link, address if readable else markup.address(address))


def reword_label(text: str, link: Link, reword: Callable[[str], str]) -> list[Splice]:
    """Apply `reword` to a link's label."""
    inline = re.compile(r"\[([^\[\]]*)\]\(<?\Z").search(text, max(link.start - 300, 0), link.start)
    label = inline or re.compile(r"[^\[\]|\n]*\|([^\[\]\n]*)\]\]").match(text, link.end)
    if label and reword(label[1]) != label[1]:
        return [Splice(*label.span(1), reword(label[1]))]
    return []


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
        line_start, line_end = text.rfind("\n", 0, link.start) + 1, text.find("\n", link.start)
        splices.append(Splice(line_start, len(text) if line_end < 0 else line_end, ""))
    return splices
