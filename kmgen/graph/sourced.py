"""A graph that also has the notes of the workspace's sources."""

import os
import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import cached_property

from kmgen.core import paths
from kmgen.core.finding import Finding, finding
from kmgen.git import settings
from kmgen.graph.graph import Graph, SourceAwareResolver
from kmgen.graph.lookup import source_candidates
from kmgen.graph.sequences import Sequences
from kmgen.graph.source_notes import SourceNotes, load_source
from kmgen.graph.web_addresses import Urls, repository_name, urls_in
from kmgen.notes.note import NAME, PATH, WIKI, Link, Note
from kmgen.notes.references import page_key, url_keys
from kmgen.workspace.collection import Source
from kmgen.workspace.source_files import SourceFiles
from kmgen.workspace.workspace import Workspace


class SourcedGraph(Graph):
    def __init__(
        self, local: Graph, sources: Iterable[Source] | None = None, withheld: Collection[str] = ()
    ) -> None:
        """Add these sources, or else all. A `withheld` note counts as a draft."""
        self.workspace, self.config, self.members = local.workspace, local.config, local.members
        self.local, self._store, self._parsed = local, local._store, local._parsed
        self._names, self.sourced = local._names, self
        self.documents = dict(local.documents)
        self.source_keys: dict[str, dict[str, str]] = {}
        self.meant_for_others: list[str] = []
        self.origins: dict[str, tuple[str, str]] = {}
        """The address and branch of each source."""
        self._pages: dict[str, str] = {}
        self._folders: set[str] = set()
        files, urls, cache = dict[str, str](), dict[str, Urls](), ""
        for source in self.workspace.sources() if sources is None else sources:
            if source.manifest:
                loaded = load_source(self.workspace, source)
                self._add(source, loaded, withheld)
                files |= {path: blob for path, blob in loaded.files.items() if path not in withheld}
                urls |= loaded.urls
                cache = os.path.dirname(source.manifest)
        self.snapshot = SourceFiles(cache, files, local.snapshot)
        # Names and bare numbers still mean only this repository's notes.
        resolver = SourceAwareResolver(
            self.documents, local.snapshot, lambda: local.sequences, self._names, self.config
        )
        self.resolver, self._in_source = resolver, resolver.in_source
        for path, found in urls.items():
            links = [link for link in map(self._web_link, found) if link]
            note = self.documents[path]
            self.documents[path] = note._replace(links=(*note.links, *links))
        urls = self._urls() if self.source_keys else {}
        for path, note in local.documents.items():
            if path in urls or any(map(self._in_source, note.links)):
                self.documents[path] = self._linked(note, urls.get(path, ()))

    def _add(self, source: Source, loaded: SourceNotes, withheld: Collection[str]) -> None:
        owner = "/".join(repository_name(source.settings.url).split("/")[-2:])
        pages = {page_key(owner + path.partition(":")[2]): path for path in loaded.notes}
        self.source_keys[source.name] = loaded.keys | pages
        self.origins[source.name] = source.settings.url, loaded.branch
        self._pages |= pages
        folders = {note.collection.partition(":")[2] for note in loaded.notes.values()}
        self._folders |= {f"{owner}{folder}/".casefold() for folder in folders}
        for path, note in loaded.notes.items():
            applies = any(map(self._is_called, note.repos))
            if note.governs and note.repos and not applies:
                self.meant_for_others.append(path)
            note = note._replace(draft=True) if path in withheld else note
            self.documents[path] = note if applies else _without_rules(note)

    def _web_link(self, address: tuple[str, int]) -> Link | None:
        url, line = address
        path = next(filter(None, map(self._pages.get, url_keys(url))), None)
        return Link(PATH, url, "", path, "", line, -1, -1) if path else None

    @cached_property
    def sequences(self) -> Sequences:
        return self.local.sequences

    @cached_property
    def _name(self) -> str:
        return own_name(self.workspace).casefold()

    def _is_called(self, pattern: str) -> bool:
        return fnmatchcase(self._name, pattern.casefold())

    def _urls(self) -> dict[str, Urls]:
        """Return the web addresses of records in each local note, with their lines."""
        snapshot = self.local.snapshot
        keys = {snapshot.listing.versions[path] + path: path for path in self.local.notes}

        def read(missing: list[str]) -> dict[str, Urls]:
            texts = snapshot.contents(keys[each] for each in missing)
            return {key: urls_in(texts.get(keys[key], b"")) for key in missing}

        found = self.workspace.cache("urls").get_many(keys, read, keys.__contains__)
        return {keys[key]: urls for key, urls in found.items() if urls}

    def _linked(self, note: Note, urls: Urls) -> Note:
        """Point a local note's links at the sources, and add a finding for each that is broken."""
        links: list[Link] = []
        problems: list[Finding] = []
        for link in note.links:
            written = self._in_source(link)
            source, _, name = written.partition(":")
            found = source_candidates(self, source, name) if source in self.source_keys else None
            if found is not None and len(found) != 1:
                cause = "is ambiguous" if found else "matches no note"
                message = f"`{written}` {cause} at the pinned commit. See `kmgen list --all`."
                soft = bool(found) or link.form == WIKI
                problems.append(
                    finding("broken-link", note.path, link.line, message, written, as_warning=soft)
                )
            links.append(link._replace(place=found[0]) if found and len(found) == 1 else link)
        for url, line in urls:
            if web_link := self._web_link((url, line)):
                _add_link(links, web_link)
            elif self._should_be_a_note(url):
                message = (
                    f"`{url}` matches no note at the pinned commit. "
                    "Correct it, or run `kmgen fetch --update`."
                )
                problems.append(
                    finding("broken-link", note.path, line, message, url, as_warning=True)
                )
        return note._replace(links=tuple(links), findings=(*note.findings, *problems))

    def _should_be_a_note(self, url: str) -> bool:
        """Whether an address names a numbered file in a source's folder, on its main branch."""
        is_record = re.search(
            r"/(?:main|master|HEAD)/(?:.*/)?(?i:adr-?)?0*[1-9]\d*-[^/]*\.md$", url
        )
        return bool(is_record) and any(
            key.startswith(tuple(self._folders)) for key in url_keys(url)
        )


def _add_link(links: list[Link], new: Link) -> None:
    """Add a link. In a field such as `amends`, the address was already read as a file's name."""
    for index, link in enumerate(links):
        if link.form == NAME and link.start < 0 and link.target == paths.name_of(new.target):
            links[index] = new._replace(relation=link.relation, scope=link.scope)
            return
    links.append(new)


def _without_rules(note: Note) -> Note:
    """Return a note whose `governs` and rules are meant for other repositories."""
    return note._replace(governs=(), touch_budget=None, rules=())


def own_name(workspace: Workspace) -> str:
    """Return what other repositories call this one."""
    if workspace.config.name or workspace.repo is None:
        return workspace.config.name
    remotes = settings.matching(workspace.repo, r"^remote\..*\.url$")
    remotes.sort(key=lambda remote: remote[0] != "remote.origin.url")
    return repository_name(remotes[0][1]) if remotes else ""
