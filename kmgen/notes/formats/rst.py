"""Convert reStructuredText, with Sphinx's roles and directives, using docutils."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Directive, directives, roles

from kmgen.core import paths
from kmgen.notes.formats import writing as md
from kmgen.notes.markdown import slug

_MAX_LINE = 10_000
_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "halt_level": 5,
    # At a higher level, docutils drops the text of what it could not parse.
    "report_level": 3,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "line_length_limit": _MAX_LINE,
}
# docutils handles these. Every other name gets a stand-in, which reads no file and keeps no state.
_STANDARD_DIRECTIVES = """admonition attention caution danger error hint important note tip warning
    image figure table list-table csv-table topic sidebar rubric epigraph highlights pull-quote
    compound container parsed-literal line-block replace unicode"""
_STANDARD_ROLES = "emphasis strong literal sub sup subscript superscript title-reference pep rfc"
_HIDDEN = """contents sectnum section-numbering role default-role meta title index
    highlight date header footer target-notes raw todo todolist ifconfig tabularcolumns
    currentmodule module default-domain spelling"""
_UNTITLED = "only class rst-class"
# The plain conditions of `only` that hold in Sphinx's HTML. Any other may guard private text.
_FOR_HTML = r"(?:\w+ or )*(?:html|not (?:latex|man|epub|text))(?: or \w+)*"
_CODE = "code code-block sourcecode math mermaid graphviz digraph graph uml plantuml doctest"
_NOTICES = "seealso deprecated versionadded versionchanged versionremoved"
_PLAIN_ROLES = "term abbr guilabel menuselection dfn"
_FIELDS = ("governs", "draft", "orphan", "nosearch", "tocdepth")


def convert(path: str, source: str) -> md.Converted:
    if any(len(line) > _MAX_LINE for line in source.expandtabs().split("\n")):
        raise md.ConversionError(f"it has a line of over {_MAX_LINE:,} characters")
    for name in set(re.findall(r"(?<!\S)(\w[\w.+:-]{0,80}?) ?::(?!\S)", source.lower())):
        if name not in _STANDARD_DIRECTIVES.split():
            directives.register_directive(name, _AnyDirective)
    for name in set(re.findall(r"(?<!\w):(\w[\w.+:-]{0,80}):`", source.lower())):
        if name not in _STANDARD_ROLES.split():
            roles.register_local_role(name, _any_role)
    settings = {**_SETTINGS, "warning_stream": io.StringIO()}
    try:
        tree = publish_doctree(source, settings_overrides=settings)
    except Exception as error:  # docutils raises all kinds on malformed input.
        raise md.ConversionError(f"docutils failed with {type(error).__name__}") from None
    writer = _Writer(tree)
    body = writer.blocks(tree)
    labels = frozenset(map(slug, writer.labels))
    return md.Converted(md.page(writer.fields, [body]), labels, frozenset(writer.uncertain))


def _any_role(name: str, raw: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    return [nodes.inline(raw, text, role=name.lower().removeprefix("std:"))], []


class _AnyDirective(Directive):
    optional_arguments, final_argument_whitespace, has_content = 1, True, True
    option_spec = defaultdict(lambda: directives.unchanged, name=directives.unchanged)  # noqa: RUF012

    def run(self) -> list[nodes.Node]:
        name, argument = self.name.lower(), "".join(self.arguments)
        if name in _HIDDEN.split() or (name == "only" and not re.fullmatch(_FOR_HTML, argument)):
            return []
        node = nodes.container(directive=name, argument=argument, lines=list(self.content))
        if name in _NOTICES.split():
            lead = f"{name.replace('version', '').replace('seealso', 'see also')}: ".capitalize()
            node += nodes.paragraph("", lead, *self.state.inline_text(argument, self.lineno)[0])
        if name not in _CODE.split() and name != "toctree":
            self.state.nested_parse(self.content, self.content_offset, node)
        self.add_name(node)
        return [node]


class _Writer:
    """Each `_NAME_node` method writes the docutils node of that name."""

    def __init__(self, tree: nodes.document) -> None:
        self.fields: dict[str, str] = {}
        self.uncertain: set[str] = set()
        self.labels: set[str] = set()
        self._explicit = {name for name, is_explicit in tree.nametypes.items() if is_explicit}
        self._used = {each.get("refid") for each in tree.findall(nodes.reference)}
        self._level = 0

    def blocks(self, parent: Any) -> str:
        return md.blocks(map(self._block, parent.children))

    def inline(self, parent: Any) -> str:
        return "".join(map(self._write, parent.children))

    def _block(self, node: Any) -> str:
        is_own = isinstance(node, nodes.section | nodes.Invisible | nodes.footnote | nodes.Text)
        return md.blocks(["" if is_own else md.anchors(self._names(node)), self._write(node)])

    def _write(self, node: Any) -> str:
        if isinstance(node, nodes.Text):
            return md.text(node.astext())
        method: Callable[[Any], str] | None = getattr(self, f"_{node.tagname}_node", None)
        if method:
            return method(node)
        if isinstance(node, nodes.Invisible):
            return ""
        if isinstance(node, nodes.Admonition):
            return md.admonition(node.tagname, self.blocks(node))  # type: ignore[attr-defined]
        return self.inline(node) if isinstance(node, nodes.TextElement) else self.blocks(node)

    def _names(self, node: Any) -> list[str]:
        labels = [name for name in node["names"] if name in self._explicit]
        self.labels.update(labels)
        is_section = isinstance(node, nodes.section)
        return labels + [each for each in node["ids"] if is_section or each in self._used]

    def _section_node(self, node: Any) -> str:
        self._level += 1
        title = md.heading(self._level, self.inline(node[0]), self._names(node))
        parts = [title, *map(self._block, node.children[1:])]
        self._level -= 1
        return md.blocks(parts)

    def _strong_node(self, node: Any) -> str:
        return md.emphasis(self.inline(node), "**")

    def _emphasis_node(self, node: Any) -> str:
        return md.emphasis(self.inline(node), "*")

    _title_node = _rubric_node = _strong_node
    _title_reference_node = _caption_node = _emphasis_node

    def _literal_node(self, node: Any) -> str:
        return md.code(node.astext())

    def _literal_block_node(self, node: Any) -> str:
        return md.code_block(node.astext())

    _doctest_block_node = _literal_block_node

    def _system_message_node(self, node: Any) -> str:
        """Keep the text of a block that could not be parsed, but not docutils' complaint."""
        shown = node.findall(nodes.literal_block) if node["level"] > 2 else ()
        return md.blocks(self._write(each) for each in shown if not _may_hide_text(each.astext()))

    def _problematic_node(self, node: Any) -> str:
        return md.text(re.sub(r"^`(.*)`__?$", r"\1", node.astext(), flags=re.DOTALL))

    def _target_node(self, node: Any) -> str:
        return self.inline(node) + md.anchors(self._names(node)) if node.children else ""

    def _transition_node(self, _: Any) -> str:
        return "***"

    def _block_quote_node(self, node: Any) -> str:
        # People indent lists by habit, and mean no quotation by it.
        is_list = all(isinstance(each, nodes.Sequential) for each in node.children)
        return self.blocks(node) if is_list else md.quoted(self.blocks(node))

    def _line_block_node(self, node: Any) -> str:
        return "\\\n".join(filter(None, map(self._write, node.children)))

    def _bullet_list_node(self, node: Any) -> str:
        return md.bullets(map(self.blocks, node.children))

    def _enumerated_list_node(self, node: Any) -> str:
        return md.bullets(map(self.blocks, node.children), node.get("start", 1))

    def _definition_list_node(self, node: Any) -> str:
        return md.bullets(self._definitions(node))

    _field_list_node = _option_list_node = _definition_list_node

    def _definitions(self, node: Any) -> Iterator[str]:
        for *terms, body in (each.children for each in node.children if len(each) > 1):
            name = terms[0].astext().lower()
            if node.tagname != "field_list" or name not in _FIELDS or self._level > 1:
                term = " : ".join(map(self.inline, terms)).replace("**", "")
                yield md.definition(term, self.blocks(body))
            elif name in ("governs", "draft"):
                self.fields[name] = body.rawsource.replace("`", "").strip() or body.astext()

    def _table_node(self, node: Any) -> str:
        rows = [
            [cell for entry in row.children for cell in self._cells(entry)]
            for group in node.children
            for part in group.children
            if isinstance(part, nodes.thead | nodes.tbody)
            for row in part.children
        ]
        titles = (self._write(each) for each in node.children if isinstance(each, nodes.title))
        return md.blocks([*titles, md.table(rows, has_head=any(node.findall(nodes.thead)))])

    def _cells(self, entry: Any) -> list[str]:
        return [self.blocks(entry), *[""] * entry.get("morecols", 0)]

    def _footnote_reference_node(self, node: Any) -> str:
        return f"[^{node['refid']}]" if "refid" in node else md.text(f"[{node.astext()}]")

    def _footnote_node(self, node: Any) -> str:
        body = md.blocks(self._block(each) for each in node.children if each.tagname != "label")
        if not (node["backrefs"] and node["ids"]):
            return body
        return f"[^{node['ids'][0]}]: {md.item('    ', body).lstrip()}"

    _citation_reference_node, _citation_node = _footnote_reference_node, _footnote_node

    def _image_node(self, node: Any) -> str:
        # Sphinx picks the extension for `plan.*`.
        self.uncertain.update([node["uri"]] if "*" in node["uri"] else [])
        return "!" + md.link(md.text(node.get("alt", "")), node["uri"])

    def _reference_node(self, node: Any) -> str:
        address = node.get("refuri") or f"#{slug(node.get('refid', ''))}"
        # Such an address is one of the built site, where Sphinx's own pages are too.
        self.uncertain.update(re.findall(r"^[^#?]*\.html", address))
        return md.link(self.inline(node), address)

    def _inline_node(self, node: Any) -> str:
        role, words = node.get("role", ""), " ".join(node.astext().split())
        title, target = _title_and_target(words)
        if role in ("ref", "numref"):
            return md.label_link(md.text(title or target), target)
        if role in ("doc", "download"):
            return md.link(md.text(title or paths.name_of(target)), target)
        is_plain = not role or title or role in _PLAIN_ROLES.split()
        return md.text(title or words) if is_plain else md.code(words.lstrip("~!"))

    def _container_node(self, node: Any) -> str:
        name, argument = node.get("directive", ""), node.get("argument", "")
        if name in ("include", "literalinclude") or name.startswith("auto"):
            return md.not_included(argument)
        if name in _CODE.split():
            is_source = name in ("code", "code-block", "sourcecode")
            # With no blank line above it, docutils takes the code for more of the argument.
            language, _, first = argument.partition("\n") if is_source else (name, "", argument)
            return md.code_block("\n".join([first, *node["lines"]]).strip("\n"), language)
        if name == "toctree":
            entries = (_title_and_target(line.strip()) for line in node["lines"])
            return md.bullets(
                md.link(md.text(title or target), target)
                for title, target in entries
                if not re.fullmatch(r"|self|genindex|modindex|search|.*[*?\[].*", target)
            )
        if name in _NOTICES.split():
            return md.admonition("note", self.blocks(node))
        title = "" if name in _UNTITLED.split() else md.emphasis(md.text(argument), "**")
        return md.blocks([title, self.blocks(node)])


def _may_hide_text(source: str) -> bool:
    """Return whether a block has a comment, or a directive that may not be meant for readers."""
    names = re.findall(r"(?<!\S)\.\.(?!\S) ?([\w-]*(?=::))?", source)
    return any(name not in _STANDARD_DIRECTIVES.split() for name in names)


def _title_and_target(words: str) -> tuple[str, str]:
    title, bracket, target = words.rpartition("<")
    return (title.strip(), target[:-1]) if bracket and target.endswith(">") else ("", words)
