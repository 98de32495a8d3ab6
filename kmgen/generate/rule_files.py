"""Path-scoped rules for assistants: a file for each note in force that governs code.

Each file's name depends only on its note, so branches that add notes never conflict.
"""

import re
import zlib
from collections.abc import Iterator

from kmgen.core import paths
from kmgen.core.edit import Content, Edit
from kmgen.core.text import Splice, decode, text_or_empty
from kmgen.generate.blocks import block_edit
from kmgen.generate.provenance import Provenance
from kmgen.generate.rule_formats import FORMATS, RuleFormat, editor_globs, marker
from kmgen.generate.rule_text import LAYOUT, excerpts, link_line, rule_lines, source_rule_lines
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.blocks import find_blocks, markers


def rule_file_edits(graph: Graph) -> Iterator[Edit]:
    listed, in_home = graph.snapshot.listing.versions, graph.workspace.home.path
    formats = [each for name, each in FORMATS.items() if in_home(marker(name)) in listed]
    formats = [each for each in formats if each.witness in graph.snapshot.all_paths]
    return rule_edits_for(graph, formats) if formats else iter(())


def rule_edits_for(graph: Graph, formats: list[RuleFormat]) -> Iterator[Edit]:
    governing = [n for n in graph.shared.values() if n.governs and graph.in_force(n)]
    excerpt = excerpts(graph, governing)
    rules = [
        (note, _file_stem(note.path), globs, list(rule_lines(graph, note, excerpt[note.path])))
        for note in governing
        if (globs := editor_globs(note.governs or ()))
    ]
    sourced = with_sources(graph)
    for path, note in sourced.notes.items() if sourced.source_keys else ():
        globs = editor_globs(note.governs or ()) if graph.workspace.source_of(path) else []
        if globs and sourced.in_force(note):
            rules.append((note, _source_stem(path), globs, source_rule_lines(sourced, note)))
    unknown = _undecided_stems(sourced)
    provenance = Provenance(graph.workspace, graph.snapshot.commit)
    for rule_format in formats:
        existing = graph.snapshot.contents(_rule_paths(graph, rule_format))
        for note, name, globs, lines in rules:
            path = f"{rule_format.folder}/{name}{rule_format.suffix}"
            if note.path in graph.notes:
                lines = [link_line(graph.view(note), rule_format.folder), *lines]
            inner, globs = LAYOUT.render(lines), rule_format.adapted(globs, graph.config.format)
            if existing.pop(path, None) != _whole_file(rule_format, globs, inner):
                yield _update_edit(path, rule_format, globs, inner, provenance)
        for path in existing:
            if not paths.name_of(path).startswith(unknown):
                yield _removal_edit(path, rule_format, provenance)


def _undecided_stems(graph: Graph) -> tuple[str, ...]:
    """Return the starts of the names of files that this clone can't judge, and so leaves alone."""
    stems = [
        _source_prefix(s.name) for s in graph.config.sources if s.name not in graph.source_keys
    ]
    if graph.source_keys and not graph.config.name:
        # A fork's remote gives this repository another name, which `repos` may not match.
        stems += [_source_stem(p) for p in graph.meant_for_others if graph.in_force(graph.notes[p])]
    return tuple(stems)


def _source_prefix(name: str) -> str:
    # No local note's file has two hyphens in a row.
    return f"kmgen-{re.sub('[^A-Za-z0-9]+', '-', name)}--"


def _source_stem(path: str) -> str:
    """Name a file without the words of the note's path, which may be private."""
    checksum = zlib.crc32(path.encode("utf-8", "replace"))
    return f"{_source_prefix(path.partition(':')[0])}note-{checksum:08x}"


def removal_edits(graph: Graph, rule_format: RuleFormat) -> list[Edit]:
    provenance = Provenance(graph.workspace, graph.snapshot.commit)
    return [
        _removal_edit(path, rule_format, provenance) for path in _rule_paths(graph, rule_format)
    ]


def _file_stem(note_path: str) -> str:
    words = re.sub(r"[^A-Za-z0-9]+", "-", paths.stem_of(note_path))[:60].strip("-") or "note"
    return f"kmgen-{words}-{zlib.crc32(note_path.encode('utf-8', 'replace')):08x}"


def _rule_paths(graph: Graph, rule_format: RuleFormat) -> list[str]:
    start = f"{rule_format.folder}/kmgen-"
    end = rf"[A-Za-z0-9-]+-[0-9a-f]{{8}}{re.escape(rule_format.suffix)}"
    named = (path for path in graph.snapshot.all_paths if path.startswith(start))
    return sorted(path for path in named if re.fullmatch(end, path[len(start) :]))


def _whole_file(rule_format: RuleFormat, globs: list[str], inner: str) -> bytes:
    opening, closing = markers(LAYOUT.name)
    text = f"{rule_format.front_matter(globs)}\n{opening}\n{inner}{closing}\n"
    return text.lstrip("\n").encode("utf-8", "replace")


def _update_edit(
    path: str, rule_format: RuleFormat, globs: list[str], inner: str, provenance: Provenance
) -> Edit:
    edit = block_edit(path, LAYOUT, inner, provenance=provenance)

    def change(old: Content) -> Content:
        if old is None:
            provenance.record(inner.split("\n"), path)
            return _whole_file(rule_format, globs, inner)
        if not _is_ours(old):
            return old
        new = _with_globs(old, rule_format, globs)
        return new if edit.change(new) == new else edit.change(_unwrapped(new))

    return Edit(path, change)


def _removal_edit(path: str, rule_format: RuleFormat, provenance: Provenance) -> Edit:
    """Remove a rule's block, and its file too unless it has hand-written content."""
    edit = block_edit(path, LAYOUT, None, provenance=provenance)

    def change(old: Content) -> Content:
        if old is None or not _is_ours(old):
            return old
        remaining = edit.change(_unwrapped(old)) or b""
        text = decode(remaining).content
        if entry := _globs_entry(text, rule_format):
            text = text[: entry.start(1)] + text[entry.end(1) :]
        ours = {"", "---", *rule_format.fixed.split("\n")}
        return None if ours.issuperset(map(str.strip, text.split("\n"))) else remaining

    return Edit(path, change)


def _unwrapped(data: bytes) -> bytes:
    """Rejoin wrapped entries, if the block's first line shows that a formatter wrapped it."""
    text = decode(data)
    blocks = () if LAYOUT.head in text.content else find_blocks(text.content)[0]
    wrap = re.compile(markup.WRAP)
    found = (m for b in blocks for m in wrap.finditer(text.content, b.inner_start, b.inner_end))
    return text.splice([Splice(*each.span(), " ") for each in found])


def _is_ours(data: bytes) -> bool:
    """Whether a file has kmgen's block. Broken markers count, so that the edit reports them."""
    blocks, problem = find_blocks(text_or_empty(data))
    return bool(problem) or any(block.name == LAYOUT.name for block in blocks)


def _globs_entry(text: str, rule_format: RuleFormat) -> re.Match[str] | None:
    """Find the globs key by line, because some assistants' front matter is not valid YAML."""
    pattern = rf"---\n(?:(?!---).*\n)*?({rule_format.key}:.*\n(?:(?:[ \t]+[^#\s]|- |\]).*\n)*)"
    return re.match(pattern, text) if rule_format.key else None


def _with_globs(data: bytes, rule_format: RuleFormat, globs: list[str]) -> bytes:
    text, wanted = decode(data), rule_format.globs_entry(globs)
    entry = _globs_entry(text.content, rule_format)
    # Ignore quotes and indentation, which a formatter may change.
    if entry is None or re.sub(r"""[\s"']""", "", entry[1]) == re.sub(r"""[\s"']""", "", wanted):
        return data
    return text.splice([Splice(*entry.span(1), wanted)])
