"""Links to the git host's page for a new file, filled in as `kmgen new` would write the note."""

import re
from typing import NamedTuple

from kmgen.authoring.compose import Draft, compose
from kmgen.core.errors import KmgenError
from kmgen.git.remotes import Host
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.note import TEMPLATE
from kmgen.sensitive.scanner import mask
from kmgen.site.catalog import KIND_NAMES
from kmgen.site.sources import without_sources

KINDS = ("adr", "lesson")
_TITLE = "Short title"
# The page replaces it with the reader's date, so a build is the same on any day.
_DATE = "2019-11-28"
# Hosts refuse an address of about 8 KB, and signing in encodes it a second time.
_MAX_URL = 5000


class NewLink(NamedTuple):
    label: str
    url: str
    date: str = _DATE


class NewNotes:
    def __init__(self, graph: Graph, host: Host | None) -> None:
        graph = without_sources(graph)
        self._host, ignored = host, graph.snapshot.listing.ignored
        # A new note imitates the latest one or a template, so private ones are taken away first.
        self._private = [
            path
            for path, note in graph.documents.items()
            if (path in graph.notes and note.kind in KINDS and path not in graph.shared)
            or (note.role == TEMPLATE and path in ignored)
        ]
        self._graph = graph.after(dict.fromkeys(self._private)) if host and self._private else graph

    def links(self, *kinds: str, folder: str | None = None) -> list[NewLink]:
        return [link for kind in kinds if (link := self._link(kind, folder))]

    def _link(self, kind: str, folder: str | None) -> NewLink | None:
        if self._host is None:
            return None
        draft = Draft(kind, _TITLE, folder=folder)
        try:
            path, data = compose(self._graph, draft, _DATE, lambda: self._private)
        except KmgenError:
            # Several collections could take it. The page of each has its own link.
            return None
        text = mask(data.decode(errors="replace"), self._graph.config.patterns)
        urls = (self._host.new_file(path, each) for each in (text, _headings_only(text), ""))
        url = next((each for each in urls if len(each) <= _MAX_URL), "")
        return NewLink(f"New {KIND_NAMES[kind].lower()}", url) if url else None


def _headings_only(text: str) -> str:
    start = read_front_matter(text).body_start
    return text[:start] + "\n\n".join(re.findall(r"(?m)^#+ .*", text[start:])) + "\n"
