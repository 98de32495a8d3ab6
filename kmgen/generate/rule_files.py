"""Path-scoped rules for assistants: a file for each note in force that governs code.

One file a note, named after that note alone, so that branches that add notes never conflict.
"""

import re
import zlib
from collections.abc import Iterator

from kmgen.core import paths
from kmgen.core.edit import Content, Edit
from kmgen.core.text import NotTextError, Splice, decode
from kmgen.generate.blocks import block_edit
from kmgen.generate.rule_formats import FORMATS, RuleFormat, editor_globs, marker
from kmgen.generate.rule_text import LAYOUT, gists, link_line, rule_lines
from kmgen.graph.graph import Graph
from kmgen.notes.blocks import find_blocks, markers


def rule_file_edits(graph: Graph) -> Iterator[Edit]:
    listed, in_graph = graph.snapshot.listing.versions, graph.workspace.home.path
    formats = [each for name, each in FORMATS.items() if in_graph(marker(name)) in listed]
    formats = [each for each in formats if each.witness in graph.snapshot.all_paths]
    return rules_in(graph, formats) if formats else iter(())


def rules_in(graph: Graph, formats: list[RuleFormat]) -> Iterator[Edit]:
    governing = [n for n in graph.shared.values() if n.governs and graph.in_force(n)]
    gist = gists(graph, governing)
    rules = [
        (note, _name(note.path), globs, list(rule_lines(graph, note, gist[note.path])))
        for note in governing
        if (globs := editor_globs(note.governs or ()))
    ]
    for form in formats:
        held = graph.snapshot.contents(_rule_paths(graph, form))
        for note, name, globs, lines in rules:
            path = f"{form.folder}/{name}{form.suffix}"
            inner = LAYOUT.render([link_line(note, form.folder), *lines])
            if held.pop(path, None) != _whole_file(form, globs, inner):
                yield _write(path, form, globs, inner)
        yield from (_withdraw(path, form) for path in held)


def withdraw_all(graph: Graph, form: RuleFormat) -> list[Edit]:
    return [_withdraw(path, form) for path in _rule_paths(graph, form)]


def _name(note_path: str) -> str:
    words = re.sub(r"[^A-Za-z0-9]+", "-", paths.stem_of(note_path))[:60].strip("-") or "note"
    return f"kmgen-{words}-{zlib.crc32(note_path.encode('utf-8', 'replace')):08x}"


def _rule_paths(graph: Graph, form: RuleFormat) -> list[str]:
    start, end = f"{form.folder}/kmgen-", rf"[A-Za-z0-9-]+-[0-9a-f]{{8}}{re.escape(form.suffix)}"
    named = (path for path in graph.snapshot.all_paths if path.startswith(start))
    return sorted(path for path in named if re.fullmatch(end, path[len(start) :]))


def _whole_file(form: RuleFormat, globs: list[str], inner: str) -> bytes:
    opening, closing = markers(LAYOUT.name)
    text = f"{form.front_matter(globs)}\n{opening}\n{inner}{closing}\n"
    return text.lstrip("\n").encode("utf-8", "replace")


def _write(path: str, form: RuleFormat, globs: list[str], inner: str) -> Edit:
    def change(old: Content) -> Content:
        if old is None:
            return _whole_file(form, globs, inner)
        if not _is_ours(old):
            return old
        new = _with_globs(old, form, globs)
        edit = block_edit(path, LAYOUT, inner)
        return new if edit.change(new) == new else edit.change(_unwrapped(new))

    return Edit(path, change)


def _withdraw(path: str, form: RuleFormat) -> Edit:
    """The file goes, unless a person has written in it."""

    def change(old: Content) -> Content:
        if old is None or not _is_ours(old):
            return old
        left = block_edit(path, LAYOUT, None).change(_unwrapped(old)) or b""
        text = decode(left).content
        if entry := _globs_entry(text, form):
            text = text[: entry.start(1)] + text[entry.end(1) :]
        ours = {"", "---", *form.fixed.split("\n")}
        return None if ours.issuperset(map(str.strip, text.split("\n"))) else left

    return Edit(path, change)


def _unwrapped(data: bytes) -> bytes:
    """Where a formatter has wrapped the block's head, an indented line continues an entry."""
    text = decode(data)
    blocks = () if LAYOUT.head in text.content else find_blocks(text.content)[0]
    wrap = re.compile(r"\n +(?![-*+] )(?=\S)")
    found = (m for b in blocks for m in wrap.finditer(text.content, b.inner_start, b.inner_end))
    return text.splice([Splice(*each.span(), " ") for each in found])


def _is_ours(data: bytes) -> bool:
    """Without its block, a file is a person's. With broken markers, the edit says so."""
    try:
        blocks, problem = find_blocks(decode(data).content)
    except NotTextError:
        return False
    return bool(problem) or any(block.name == LAYOUT.name for block in blocks)


def _globs_entry(text: str, form: RuleFormat) -> re.Match[str] | None:
    """Found by lines, because some of these headers are not YAML."""
    pattern = rf"---\n(?:(?!---).*\n)*?({form.key}:.*\n(?:(?:[ \t]+[^#\s]|- |\]).*\n)*)"
    return re.match(pattern, text) if form.key else None


def _with_globs(data: bytes, form: RuleFormat, globs: list[str]) -> bytes:
    text, wanted = decode(data), form.globs_entry(globs)
    entry = _globs_entry(text.content, form)
    # Quotes and indentation are a formatter's to choose.
    if entry is None or re.sub(r"""[\s"']""", "", entry[1]) == re.sub(r"""[\s"']""", "", wanted):
        return data
    return text.splice([Splice(*entry.span(1), wanted)])
