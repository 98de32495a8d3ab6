"""What the plugin adds to a team's own MkDocs site with `mode: add`, and what it keeps out."""

import html
import os
import posixpath
import re
from typing import Any
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

from kmgen.core import paths
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.terminal import pluralize
from kmgen.git.remotes import host_of
from kmgen.graph.graph import Edge
from kmgen.notes.blocks import find_blocks
from kmgen.site.catalog import Card, SiteCatalog
from kmgen.site.checking import check_site
from kmgen.site.compose import load_graph
from kmgen.site.pages.page import templates
from kmgen.site.pages.relations import backlink_phrase, banners, relations
from kmgen.site.routes import Routes
from kmgen.workspace.project import project_workspace, require_notes_folder

_LOG_NAME = "decision-log.md"
_LINK = re.compile(r'<a\s[^<>]*?href="([^"#?]*)[^"]*"[^<>]*>((?:[^<]|<(?!/?a\b))*)</a>')


class Additions:
    def __init__(self, config: MkDocsConfig, log_page: str | None, notify: Warn) -> None:
        start = os.path.dirname(config.config_file_path) or os.getcwd()
        self.workspace = require_notes_folder(project_workspace(start=start, on_discovery=notify))
        self._graph, self._host = load_graph(self.workspace), host_of(self.workspace.repo)
        self._catalog = SiteCatalog(self._graph, Routes(directory_urls=True))
        # techdocs-core later points `docs_dir` at a copy, so files are known by `src_uri`.
        self._docs_dir = self.workspace.path_of(os.path.realpath(config.docs_dir))
        self._notify, self._log_page = notify, log_page
        self._files: dict[str, File] = {}
        """The site's files that are in a collection, by path in the repository."""
        self._in_docs: set[str] = set()
        """Their paths, and those of the files that the site leaves out."""
        self._withheld: list[File] = []
        self._log: File | None = None
        self._edges: dict[str, list[Edge]] = {}
        for edge in self._catalog.edges:
            for end in edge[:2]:
                self._edges.setdefault(end, []).append(edge)

    def select(self, files: Files, config: MkDocsConfig) -> None:
        """Exclude drafts and private files, refuse a secret, and add the log."""
        attachments = self._attachments_of_withheld_notes()
        for file in files:
            path = self._path(file)
            if file.src_dir != config.docs_dir or not self.workspace.holds(path):
                continue
            self._in_docs.add(path)
            if self._is_withheld(path) or path in attachments:
                file.inclusion = InclusionLevel.EXCLUDED
                self._withheld.append(file)
            elif file.inclusion is not InclusionLevel.EXCLUDED:
                self._files[path] = file
        self._hidden_urls = {unquote(file.url).strip("/") for file in self._withheld}
        config.nav = _without(config.nav, {file.src_uri for file in self._withheld})
        check_site(self._catalog, self._files.keys() & {*self._graph.files})
        for file in self._withheld:
            self._notify(f"Left out {file.src_uri}, as it is private, a draft or unreadable.")
        if elsewhere := self._catalog.cards.keys() - self._in_docs:
            self._notify(f"{pluralize(len(elsewhere), 'note')} outside `docs_dir` got no page.")
        self._add_log(files, config)

    def markdown(self, markdown: str, page: Page) -> str:
        """Drop the backlinks block, which `content` replaces, and other blocks' withheld notes."""
        path = self._path(page.file)
        if path not in self._files or "kmgen:" not in markdown:
            return markdown
        for block in reversed(find_blocks(markdown)[0]):
            lines = markdown[block.inner_start : block.inner_end].splitlines(keepends=True)
            is_replaced = block.name == "backlinks" and path in self._catalog.cards
            kept = (x for x in lines if not is_replaced and not self._links_withheld(x, path))
            markdown = markdown[: block.inner_start] + "".join(kept) + markdown[block.inner_end :]
        return markdown

    def content(self, content: str, page: Page, files: Files) -> str:
        """Add to the rendered page. Adding to its Markdown would change its title."""
        if self._withheld:
            content = _LINK.sub(lambda link: self._unless_withheld(link, page.file), content)
        if page.file is self._log:
            listed = [card for card in self._decisions() if self._published(card, files)]
            return f"{content}{self._macros(page.file, files).log(listed)}"
        if not (card := self._catalog.cards.get(self._path(page.file))):
            return content
        catalog, view = self._catalog, self._graph.view(self._graph.notes[card.path])
        edges, macros = self._edges.get(card.path, []), self._macros(page.file, files)
        backlinks: dict[Card, str] = {}
        for edge in (each for each in edges if each.target == card.path):
            source = catalog.cards[edge.source]
            if source.path not in self._in_docs or self._published(source, files):
                backlinks[source] = backlinks.get(source) or backlink_phrase(catalog, view, edge)
        top = macros.top(
            card,
            banners(catalog, view),
            relations(catalog, view, [each for each in edges if each.source == card.path]),
            self._log.url_relative_to(page.file) if self._log and card.kind == "adr" else "",
        )
        title = re.match(r"(?s)(?:(?!<h2).)*?</h1>", content)
        at = title.end() if title else 0
        return f"{content[:at]}{top}{content[at:]}{macros.backlinks(backlinks)}"

    def _published(self, card: Card, files: Files) -> File | None:
        """Return a note's page, unless `draft_docs` or a later plugin has taken it out."""
        selected = self._files.get(card.path)
        file = files.get_file_from_path(selected.src_uri) if selected else None
        return file if file and file.inclusion.is_included() else None

    def _macros(self, here: File, files: Files) -> Any:
        def url(card: Card) -> str:
            if file := self._published(card, files):
                return file.url_relative_to(here)
            return self._host.file(card.path) if self._host else ""

        return templates().get_template("additions.html").make_module({"url": url})

    def _path(self, file: File) -> str:
        """Return a file's path in the repository. MkDocs follows symlinks, as to the notes."""
        workspace, path = self.workspace, paths.join(self._docs_dir, file.src_uri)
        if workspace.holds(path):
            return path
        return workspace.path_of(os.path.realpath(workspace.absolute(path)))

    def _is_withheld(self, path: str) -> bool:
        graph = self._graph
        # The graph has no file that git ignores, and no symlink.
        is_known = path in graph.documents or path in graph.snapshot.listing.symlinks
        is_ignored = not is_known and graph.members.is_document(path)
        return is_ignored or self._catalog.selection.is_withheld(path)

    def _attachments_of_withheld_notes(self) -> set[str]:
        graph, linked = self._graph, {True: set[str](), False: set[str]()}
        for path, note in graph.documents.items():
            targets = (graph.resolve(note, link) for link in note.links)
            linked[self._is_withheld(path)].update(each.path for each in targets if each)
        return linked[True] - linked[False] - graph.documents.keys()

    def _links_withheld(self, line: str, source: str) -> bool:
        folder = paths.folder_of(source)
        targets = (paths.join(folder, unquote(x)) for x in re.findall(r"\]\(<?([^)#>]+)", line))
        return any(self.workspace.holds(each) and self._is_withheld(each) for each in targets)

    def _unless_withheld(self, link: re.Match[str], here: File) -> str:
        target = posixpath.join(posixpath.dirname(here.url), html.unescape(link[1]))
        return link[2] if unquote(posixpath.normpath(target)) in self._hidden_urls else link[0]

    def _decisions(self) -> list[Card]:
        cards = self._catalog.cards.values()
        return [card for card in cards if card.kind == "adr" and card.path in self._files]

    def _add_log(self, files: Files, config: MkDocsConfig) -> None:
        folders = [paths.folder_of(self._files[card.path].src_uri) for card in self._decisions()]
        if not folders and not self._log_page:
            return
        name = self._log_page or paths.join(posixpath.commonpath(folders), _LOG_NAME)
        if not name.endswith(".md") or name.startswith("/") or ".." in name.split("/"):
            raise KmgenError(f"mkdocs.yml: `log: {name}` must be a .md path inside `docs_dir`.")
        if files.get_file_from_path(name):
            raise KmgenError(
                f"The decision log would replace {name}. Give it another path with `log` "
                "under the kmgen plugin in mkdocs.yml."
            )
        self._log = File.generated(
            config, name, content="# Decision log\n", inclusion=InclusionLevel.NOT_IN_NAV
        )
        files.append(self._log)


def _without(nav: Any, hidden: set[str]) -> Any:
    """Return `nav` without these pages. MkDocs would list them, with their titles."""
    if isinstance(nav, str):
        return None if nav.removeprefix("./") in hidden else nav
    if isinstance(nav, dict):
        return {k: kept for k, each in nav.items() if (kept := _without(each, hidden))}
    return nav and [kept for each in nav if (kept := _without(each, hidden))]
