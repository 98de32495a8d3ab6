"""What the editor can ask for. Each write is one call to `kmgen.authoring`."""

import base64
import datetime
from collections.abc import Callable
from typing import Any

from kmgen.authoring import editing, lifecycle, placement, templating
from kmgen.authoring.compose import Draft
from kmgen.authoring.create import create_note
from kmgen.authoring.governing import as_glob
from kmgen.authoring.images import add_image
from kmgen.authoring.list_fields import LIST_FIELDS, with_item
from kmgen.authoring.reading import load_with_ignored
from kmgen.authoring.relations import front_matter_link
from kmgen.codelinks.dead_globs import dead_globs
from kmgen.core import paths
from kmgen.core.errors import KmgenError, UnsafeEditError, Warn
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.git.remotes import host_of
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.search.similar import near_duplicates
from kmgen.site.catalog import KIND_NAMES, SiteCatalog
from kmgen.site.editing.preview import preview
from kmgen.site.mkdocs_file import read_settings
from kmgen.site.routes import Routes
from kmgen.workspace.workspace import Workspace

Reply = dict[str, Any]
_RELATIONS = ("related", "amends", "supersedes", "caused-by", "depends-on", "implements")


class Actions:
    """One request. Its public methods are the editor's API, and all their arguments are text."""

    def __init__(self, workspace: Workspace, warn: Warn, image_url: Callable[[str], str]) -> None:
        # Some generated files lie outside the collections, so rebuilding is left to the commit.
        self._workspace = workspace._replace(config=workspace.config._replace(rebuild="never"))
        self._warn, self._image_url = warn, image_url

    def notes(self) -> Reply:
        """List the notes, and the choices for a new note or link."""
        graph = self._graph()
        cards, home = SiteCatalog(graph, self._routes()).cards, self._workspace.home.dir
        views = list(map(graph.view, graph.notes.values()))
        built_in = (name for name, kind in templating.BUILT_IN.items() if name != kind)
        used = sorted({edge.link.relation for edge in graph.edges} - {""})
        return {
            "notes": [
                {
                    "path": view.path,
                    "label": view.label,
                    "kind": view.kind,
                    "status": view.status,
                    "retired": view.retired,
                    "shared": view.shared,
                    "draft": view.draft,
                    "writable": paths.is_markdown(view.path),
                    "url": cards[view.path].route.url if view.path in cards else None,
                }
                for view in views
            ],
            "kinds": {kind: KIND_NAMES[kind] for kind in placement.FOLDERS},
            "templates": {
                name: templating.BUILT_IN.get(name) or templating.kind_named_in(name)
                for name in (*built_in, *templating.team_templates(graph, home))
            },
            "decisionFolders": sorted({view.collection for view in views if view.kind == "adr"}),
            "relations": list(dict.fromkeys([*_RELATIONS, *used])),
        }

    def completions(self, path: str) -> Reply:
        """List the tags in use, and each way to link a shared note from this one."""
        graph, folder = self._graph(), paths.folder_of(path)
        return {
            "tags": sorted({tag for note in graph.shared.values() for tag in note.tags}),
            "links": [
                {
                    "label": view.label,
                    "status": view.status_word,
                    "address": markup.address(paths.relative(view.path, folder)),
                    "markdown": markup.link(view.label, view.path, folder),
                    "wiki": front_matter_link(graph, path, graph.notes[view.path]),
                }
                for view in graph.shared_views.values()
                if view.path != path
            ],
        }

    def open(self, path: str) -> Reply:
        return {"text": editing.note_text(self._graph(), path)}

    def preview(self, path: str, text: str) -> Reply:
        graph = self._graph()
        editing.require_writable(graph, path)
        host = host_of(self._workspace.repo)
        return preview(graph, path, _encoded(text), self._routes(), host, self._image_url)

    def field(self, path: str, text: str, field: str, add: str = "", remove: str = "") -> Reply:
        """Return the text with one tag or glob more or less. Nothing is written."""
        graph, add = self._graph(), " ".join(add.split())
        item = add or remove
        if field not in LIST_FIELDS or not item:
            raise KmgenError("Give a tag, or a glob such as src/queue/**.")
        if add and field == "governs":
            item = as_glob(self._workspace, add)
            for glob in dead_globs(self._workspace, graph.snapshot, [item]):
                self._warn(f"`{glob}` matches no file yet. Globs start at the repo's root.")
        return {"text": with_item(graph, path, _encoded(text), field, item, bool(add)).decode()}

    def save(self, path: str, base: str, text: str) -> Reply:
        return {"written": editing.save_text(self._workspace, path, base, text, _shown_already)}

    def image(self, path: str, data: str) -> Reply:
        try:
            content = base64.b64decode(data, validate=True)
        except ValueError:
            raise KmgenError("The image did not arrive whole. Paste it again.") from None
        image = add_image(self._workspace, path, content)
        return {"address": markup.address(paths.relative(image, paths.folder_of(path)))}

    def create(
        self, kind: str, title: str, template: str = "", category: str = "", folder: str = ""
    ) -> Reply:
        """Write a note as `kmgen new` would, if it ran in `folder`."""
        if kind not in placement.FOLDERS or folder not in ("", *self._workspace.dirs):
            raise KmgenError("Choose a kind of note and a folder from the lists.")
        workspace = self._workspace._replace(start=folder or self._workspace.start)
        draft = Draft(kind, title, category.strip() or None, template=template or None)
        graph, today = load_with_ignored(workspace), datetime.date.today().isoformat()
        editing.refuse_symlinks(workspace, placement.folder_for(graph, kind, draft.category, today))
        similar = near_duplicates(workspace, title, "")
        path = create_note(workspace, draft, self._warn)
        for other in similar:
            self._warn(f"A similar note exists: {workspace.display_path(other)}")
        return {"path": path}

    def mark(self, path: str, status: str) -> Reply:
        if status not in ("accepted", "rejected"):
            raise KmgenError("A decision can be accepted or rejected here. See `kmgen mark`.")
        changed = lifecycle.mark(self._workspace, self._name(path), status, self._warn)
        return {"changed": list(changed)}

    def link(self, path: str, target: str, relation: str) -> Reply:
        """Add a typed link. `superseded-by` and `supersedes` change both notes."""
        names = self._name(path), self._name(target, is_written=False)
        return {"changed": list(lifecycle.link(self._workspace, *names, relation, self._warn))}

    def _name(self, path: str, *, is_written: bool = True) -> str:
        """Return a name that can mean no other note, wherever the server was started."""
        graph = self._graph()
        if is_written or path not in graph.notes:
            editing.require_writable(graph, path)
        return self._workspace.absolute(path)

    def _graph(self) -> Graph:
        return load_with_ignored(self._workspace)

    def _routes(self) -> Routes:
        return Routes(directory_urls=read_settings(self._workspace).get("use_directory_urls", True))


def _encoded(text: str) -> bytes:
    data = text.replace("\0", "\ufffd").encode(errors="replace")
    if len(data) > MAX_FILE_BYTES:
        raise UnsafeEditError(f"The text is over the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    return data


def _shown_already(_: str) -> None:
    """The editor lists the findings beside the text."""
