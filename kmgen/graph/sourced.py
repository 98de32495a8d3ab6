"""A graph that also has the notes of the workspace's sources."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from kmgen.core import paths
from kmgen.core.finding import Finding, finding
from kmgen.core.text import text_or_empty
from kmgen.graph.graph import Graph, SourceAwareResolver
from kmgen.graph.lookup import source_candidates
from kmgen.graph.sequences import Sequences
from kmgen.graph.source_notes import load_source
from kmgen.notes.blocks import find_blocks
from kmgen.notes.note import NAME, PATH, WIKI, Link, Note
from kmgen.notes.references import page_key, record_urls, url_keys
from kmgen.workspace.source_files import SourceFiles
from kmgen.workspace.workspace import Workspace


class SourcedGraph(Graph):
    def __init__(self, local: Graph) -> None:
        workspace = local.workspace
        self.workspace, self.config, self.members = workspace, local.config, local.members
        self._local, self._store, self._parsed = local, local._store, local._parsed
        self._names, self.sourced = local._names, self
        self.documents = dict(local.documents)
        self._pages: dict[str, str] = {}
        self._folders: list[str] = []
        keys, files, others, cache = {}, dict[str, str](), list[str](), ""
        for source in filter(lambda each: each.manifest, workspace.sources()):
            loaded, cache = load_source(workspace, source), os.path.dirname(source.manifest)
            owner = "/".join(repository_name(source.settings.url).split("/")[-2:])
            pages = {page_key(owner + p.partition(":")[2]): p for p in loaded.notes}
            keys[source.name] = loaded.keys | pages
            self._pages |= pages
            files |= loaded.files
            self._folders += {
                page_key(owner + note.collection.partition(":")[2]) + "/"
                for note in loaded.notes.values()
            }
            for path, note in loaded.notes.items():
                applies = any(self._is_called(each) for each in loaded.repos.get(path, ()))
                self.documents[path] = note if applies else _without_rules(note)
                others += [path] if note.governs and path in loaded.repos and not applies else []
        self.source_keys, self.meant_for_others = keys, others
        self.snapshot = SourceFiles(cache, files, local.snapshot)
        # Names and bare numbers still mean only this repository's notes.
        resolver = SourceAwareResolver(
            self.documents, local.snapshot, lambda: local.sequences, self._names, self.config
        )
        self.resolver, self._in_source = resolver, resolver.in_source
        urls = self._urls() if keys else {}
        for path, note in local.documents.items():
            if urls.get(path) or any(map(self._in_source, note.links)):
                self.documents[path] = self._linked(note, urls.get(path, ()))

    @cached_property
    def sequences(self) -> Sequences:
        return self._local.sequences

    @cached_property
    def _name(self) -> str:
        return own_name(self.workspace).casefold()

    def _is_called(self, pattern: str) -> bool:
        return fnmatchcase(self._name, pattern.casefold())

    def _urls(self) -> dict[str, tuple[tuple[str, int], ...]]:
        """Return the web addresses of records in each local note, with their lines."""
        snapshot = self._local.snapshot
        keys = {snapshot.listing.versions[path] + path: path for path in self._local.notes}

        def read(missing: list[str]) -> dict[str, tuple[tuple[str, int], ...]]:
            texts = snapshot.contents(keys[each] for each in missing)
            return {key: tuple(_urls_in(texts.get(keys[key], b""))) for key in missing}

        found = self.workspace.cache("urls").get_many(keys, read, keys.__contains__)
        return {keys[key]: urls for key, urls in found.items() if urls}

    def _linked(self, note: Note, urls: tuple[tuple[str, int], ...]) -> Note:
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
            is_clear = found and len(found) == 1
            links.append(link._replace(form=PATH, place=found[0]) if found and is_clear else link)
        for url, line in urls:
            if path := next(filter(None, map(self._pages.get, url_keys(url))), None):
                _add_link(links, Link(PATH, url, "", path, "", line, -1, -1))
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
            links[index] = link._replace(form=PATH, place=new.place)
            return
    links.append(new)


def _urls_in(data: bytes) -> Iterator[tuple[str, int]]:
    text = text_or_empty(data)
    blocks = find_blocks(text)[0] if "://" in text else ()
    line, counted = 1, 0
    for url, at in record_urls(text):
        line, counted = line + text.count("\n", counted, at), at
        if not any(block.start <= at < block.end for block in blocks):
            yield url, line


def _without_rules(note: Note) -> Note:
    """Return a note whose `governs` and rules are meant for other repositories."""
    return note._replace(governs=(), touch_budget=None, rules=())


def own_name(workspace: Workspace) -> str:
    """Return what other repositories call this one."""
    if workspace.config.name or workspace.repo is None:
        return workspace.config.name
    rows = (workspace.repo.ask("config", "--get-regexp", r"^remote\..*\.url$") or "").splitlines()
    rows.sort(key=lambda row: not row.startswith("remote.origin."))
    return repository_name(rows[0].partition(" ")[2]) if rows else ""


def repository_name(url: str) -> str:
    """Return `acme/shop` for the address of a git repository."""
    address = url.partition("?")[0].replace("\\", "/").rstrip("/").removesuffix(".git").rstrip("/")
    on_server = re.match(r"(?!file:)(?:\w+://[^/]*/|[^/:]{2,}:/?)(.*)", address)
    return on_server[1] if on_server else "/".join(address.split("/")[-2:])
