"""Write the Markdown that stands for a file in another format."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from kmgen.core.yaml_writer import Value, inline
from kmgen.notes import markup
from kmgen.notes.markdown import slug
from kmgen.notes.note import LABEL_PREFIX

# Inline syntax of Markdown's dialects, and whatever would start a block.
_SPECIAL = re.compile(r"(?m)[$^]|\{(?=[#:.])|%(?=%)|=(?==)|^[#>+=-]|^[:!?](?=[:!?]{2})|!\Z")
# Brackets that make no link stay bare, as the dialects expect in `[option 1]` and `[superseded]`.
_BRACKETS = re.compile(r"(?<!\\\[)\\\[(\w[^\[\]\\]+)\\\](?![(:]|\\[\[\]])")
NOT_INCLUDED = "<p><em>Not included here:</em> "
_ALERTS = {
    **{name: name for name in ("note", "tip", "important", "warning", "caution")},
    "hint": "tip",
    "attention": "important",
    "danger": "caution",
    "error": "caution",
}


class ConversionError(Exception):
    """The message is a clause that gives the cause."""


class Converted(NamedTuple):
    markdown: str
    labels: frozenset[str]
    """The names by which other files can refer to places in this one."""
    uncertain: frozenset[str]
    """Link targets that the team's build may have, even if the repository does not."""


def text(words: str) -> str:
    return _BRACKETS.sub(r"[\1]", _SPECIAL.sub(r"\\\g<0>", markup.escape(words)))


def code(words: str) -> str:
    fence, words = _fence(words, 1), " ".join(words.split())
    padding = " " * ("`" in words)
    return f"{fence}{padding}{words}{padding}{fence}" if words else ""


def code_block(source: str, language: str = "") -> str:
    fence, language = _fence(source, 3), re.sub(r"[^\w+#-].*", "", language, flags=re.DOTALL)
    return f"{fence}{language}\n{source.rstrip()}\n{fence}"


def _fence(source: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", source))])


def emphasis(inner: str, mark: str) -> str:
    words = inner.strip()
    return inner.replace(words, f"{mark}{words}{mark}", 1) if words else inner


def link(inner: str, address: str) -> str:
    return f"[{inner}]({quote(address, safe='/:#?&=%@+,;!*')})"


def label_link(inner: str, label: str) -> str:
    return link(inner, LABEL_PREFIX + slug(label))


def anchors(names: Iterable[str]) -> str:
    return "".join(f'<a id="{name}"></a>' for name in dict.fromkeys(map(slug, names)) if name)


def heading(level: int, inner: str, names: Iterable[str] = ()) -> str:
    others = anchors(name for name in names if slug(name) != slug(inner))
    return f"{'#' * min(level, 6)} {' '.join(inner.split())}{others}"


def blocks(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))


def item(marker: str, inner: str) -> str:
    # A list that follows its lead-in directly keeps the outer list tight.
    inner = re.sub(r"\A([^\n]*)\n\n(?=- )", r"\1\n", inner)
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), inner)


def bullets(items: Iterable[str], start: int | None = None) -> str:
    return "\n".join(
        item("- " if start is None else f"{start + index}. ", inner)
        for index, inner in enumerate(items)
    )


def definition(term: str, inner: str) -> str:
    """Return a list item's text for a field or a term, in the form that the dialects read."""
    starts_block = re.match(r"- |\d+\. |```|[>|]", inner)
    return emphasis(f"{term.rstrip(':')}:", "**") + ("\n\n" if starts_block else " ") + inner


def quoted(inner: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in inner.split("\n"))


def admonition(kind: str, inner: str) -> str:
    return quoted(f"[!{_ALERTS.get(kind, 'note').upper()}]\n{inner}")


def table(rows: Sequence[Sequence[str]], *, has_head: bool) -> str:
    if not (width := max(map(len, rows), default=0)):
        return ""
    head, body = (rows[0], rows[1:]) if has_head else ([], rows)
    lines = [[*head, *[""] * (width - len(head))], ["---"] * width, *body]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(inner: str) -> str:
    """Put a cell's blocks on one line, as a Markdown table needs."""
    inner = re.sub(
        r"(?ms)^ *(`{3,})[^\n]*\n(.*?)\n *\1$",
        lambda found: "<br>".join(map(code, found[2].split("\n"))),
        inner,
    )
    inner = re.sub(r"\n\n+|\\\n|\n(?= *(?:-|\d+\.) )", "<br>", inner)
    return inner.replace("\n", " ").replace("|", "\\|")


def not_included(name: str) -> str:
    """Name an included file in HTML, so that the remark is never taken for a summary."""
    return f"{NOT_INCLUDED}<code>{html.escape(' '.join(name.split()))}</code></p>"


def page(fields: Mapping[str, str], parts: Iterable[str]) -> str:
    """Return a whole file. `fields` are those that the source states but does not show."""
    values: dict[str, Value] = dict(fields)
    if "governs" in fields:
        values["governs"] = fields["governs"].replace(", ", " ").split()
    if "draft" in fields:
        values["draft"] = fields["draft"].lower() not in ("false", "no")
    lines = "".join(f"{key}: {inline(value)}\n" for key, value in values.items())
    return (lines and f"---\n{lines}---\n") + blocks(parts) + "\n"
