"""Decide which record a citation in code means."""

from functools import cached_property
from typing import TYPE_CHECKING

from kmgen.codelinks.citations import Citation
from kmgen.core import paths
from kmgen.notes.references import number_key, short_prefixes, url_keys
from kmgen.workspace import nearest

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

CitationKeys = dict[str, dict[str, str]]
"""For each collection, the path that each key cites. It is empty if ambiguous or not shared."""


def citation_keys(graph: "Graph") -> CitationKeys:
    keys: CitationKeys = {folder: {} for folder in graph.workspace.dirs}
    for source in graph.config.sources:
        keys[f"{source.name}:"] = dict(graph.source_keys.get(source.name, {}))
    for path, note in graph.notes.items():
        if graph.workspace.source_of(path):
            continue
        own, name = keys[note.collection], paths.name_of(path)
        if (note.number is not None or note.kind == "adr") and any(map(str.isdigit, name)):
            own[name] = "" if name in own or path not in graph.shared else path
        if note.number is None:
            continue
        for prefix in short_prefixes(note.prefix):
            found = graph.sequences.within([note.collection], prefix, note.number)
            is_clear = len(found) == 1 and found[0].path in graph.shared
            own[number_key(prefix, note.number)] = found[0].path if is_clear else ""
    return keys


class CitedNotes:
    def __init__(self, keys: CitationKeys) -> None:
        self._keys = {folder: each for folder, each in keys.items() if folder[-1:] != ":"}
        self._sources = {name: each for name, each in keys.items() if name[-1:] == ":"}

    def __bool__(self) -> bool:
        return any(self._keys.values()) or any(self._sources.values())

    def get(self, citation: Citation, file: str) -> str:
        """Return the path of the record that a citation in `file` means, or nothing."""
        key, qualifier = citation.key, citation.qualifier
        if qualifier in self._sources:
            return self._sources[qualifier].get(key, "")
        if "://" in key:
            pages = (keys.get(page) for keys in self._sources.values() for page in url_keys(key))
            return next(filter(None, pages), "")
        having = {folder: keys[key] for folder, keys in self._keys.items() if key in keys}
        if ":" not in key:
            groups = self._by_folder(having, qualifier, file)
        elif named := nearest.qualified([*self._keys], qualifier):
            groups = [named]
        elif len(self._numbered) == 1:
            groups = [self._numbered]
        else:
            groups = nearest.search_order(having, file)
        for group in groups:
            if found := [having[folder] for folder in group if folder in having]:
                return found[0] if len(found) == 1 else ""
        return ""

    @cached_property
    def _numbered(self) -> list[str]:
        return [folder for folder, keys in self._keys.items() if any(":" in key for key in keys)]

    def _by_folder(self, having: dict[str, str], written: str, file: str) -> list[list[str]]:
        """Order the collections that have a file of the cited name by the folder before it."""
        ending = "".join(f"/{part}" for part in written.split("/") if part.strip("."))
        fitting = [c for c, path in having.items() if f"/{paths.folder_of(path)}".endswith(ending)]
        # A record that has moved is still meant, if the old folder was for ADRs.
        moved = [*having] if "adr" in written.lower() else []
        return [*nearest.search_order(fitting, file), fitting or moved]
