"""Finding the note that a user means by a path, a file stem or `ADR-7`."""

from kmgen.core import paths
from kmgen.core.errors import KmgenError, did_you_mean
from kmgen.graph.graph import Graph
from kmgen.notes.note import ConceptEntry, Note
from kmgen.notes.references import number_key, read_reference
from kmgen.workspace import nearest


def find_note(graph: Graph, name: str) -> Note:
    return find_note_or_entry(graph, name)[0]


def find_note_or_entry(graph: Graph, name: str) -> tuple[Note, ConceptEntry | None]:
    """Find a note, or one entry of a concept file, named as `patterns#entry` or by its title."""
    found, anchor = _candidates(graph, name), ""
    if not found and "#" in name[1:]:
        stem, _, anchor = name.rpartition("#")
        found = _candidates(graph, stem)
    if not found and (titled := graph.resolver.titled(name)) and titled.path:
        found, anchor = [titled.path], titled.anchor
    if len(found) > 1:
        listed = _choices(graph, [graph.documents[path] for path in found])
        raise KmgenError(f"'{name}' could be any of these. Give its path:{listed}")
    if not found:
        hint = did_you_mean(paths.stem_of(name), map(paths.stem_of, graph.notes))
        raise KmgenError(f"No note is called '{name}'.{hint} `kmgen list` shows them all.")
    note = graph.documents[found[0]]
    if note.path not in graph.notes:
        raise KmgenError(f"{note.path} is not a note ({note.role}). `kmgen list` shows the notes.")
    matching = [e for e in note.entries if anchor.casefold() in (e.anchor, e.title.casefold())]
    if anchor and not matching:
        hint = did_you_mean(anchor, (each.anchor for each in note.entries))
        raise KmgenError(f"{note.path} has no entry '{anchor}'.{hint} Name the note alone.")
    return note, matching[0] if anchor else None


def _candidates(graph: Graph, name: str) -> list[str]:
    portable, workspace = name.replace("\\", "/"), graph.workspace
    if source := workspace.source_of(portable):
        return _in_source(graph, source, portable.partition(":")[2])
    for path in (workspace.path_of(name), paths.join("", portable)):
        if path in graph.documents:
            return [path]
    in_collections = dict.fromkeys(each.path(portable) for each in workspace.collections)
    if found := [path for path in in_collections if path in graph.documents]:
        return found
    named = graph.resolver.with_name(portable)
    if found := [path for path in named if path in graph.notes] or named:
        return found
    return [note.path for note in _numbered(graph, name)]


def _in_source(graph: Graph, source: str, name: str) -> list[str]:
    if graph.sourced is not graph:
        raise KmgenError(
            f"{source}:{name} is in a source, which kmgen never changes. To link to it, "
            f"write `{source}:{name}` in a note's text, or in a field such as `amends`."
        )
    if source not in graph.source_keys:
        raise KmgenError(f"This clone does not have the notes of {source}. Run `kmgen fetch`.")
    return source_candidates(graph, source, name)


def source_candidates(graph: Graph, source: str, name: str) -> list[str]:
    """Return the notes of a source that a path, a file stem or `ADR-7` may mean."""
    if (path := f"{source}:/{name.lstrip('/')}") in graph.documents:
        return [path]
    reference = read_reference(name)
    if reference and (path := graph.source_keys[source].get(number_key(*reference), "")):
        return [path]
    own = (note for path, note in graph.documents.items() if path.startswith(f"{source}:/"))
    number = reference[1] if reference else -1
    return [n.path for n in own if n.number == number or paths.stem_of(n.path) == name]


def _numbered(graph: Graph, name: str) -> list[Note]:
    """Return what `ADR-7` may mean from the current folder, or `NAME:ADR-7` from anywhere."""
    workspace, sequences = graph.workspace, graph.sequences
    collection, _, code = name.rpartition(":")
    if not (reference := read_reference(code)):
        return []
    if collection:
        return sequences.within(nearest.with_name(workspace.dirs, collection), *reference)
    here = workspace.path_of(".")
    found = sequences.near(here if paths.is_within(here, "") else "", *reference)
    if not found and (others := sequences.within([*workspace.dirs], *reference)):
        raise KmgenError(f"This package has no '{name}'. Name another's:{_choices(graph, others)}")
    return found


def _choices(graph: Graph, notes: list[Note]) -> str:
    """Return a line for each note: its path, and a shorter name if its collection gives one."""
    dirs, lines = graph.workspace.dirs, ""
    is_across = len({note.collection for note in notes}) == len(notes)
    for note in notes:
        lines += f"\n  {graph.workspace.display_path(note.path)}"
        if is_across and note.number is not None:
            lines += f" ({nearest.short_name(dirs, note.collection)}:{graph.view(note).code})"
    return lines
