"""Render and check a note's unsaved text, with the site's renderer and the commit's rules."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from kmgen.authoring.create import findings_in
from kmgen.core.finding import ERROR
from kmgen.git.remotes import Host
from kmgen.graph.graph import Graph
from kmgen.site.catalog import KIND_NAMES, SiteCatalog
from kmgen.site.destinations import Destinations
from kmgen.site.rendering.body import render_body
from kmgen.site.rendering.targets import Destination
from kmgen.site.routes import Route, Routes
from kmgen.site.sources import file_on_disk, with_published_sources

PAGE = Route(".kmgen-editor.md", ".kmgen-editor/index.html", ".kmgen-editor/")


def preview(
    graph: Graph,
    path: str,
    data: bytes,
    routes: Routes,
    host: Host | None,
    image_url: Callable[[str], str],
) -> dict[str, Any]:
    """`image_url` serves a file from disk, since the site lacks it until the note is saved."""
    edited = graph.after({path: data})
    findings = findings_in(edited, [path])
    old = {(f.rule, f.subject) for f in findings_in(graph, [path])} if findings else set()
    note, shown = edited.documents[path], with_published_sources(edited)
    catalog = SiteCatalog(shown, routes)
    destinations = Destinations(catalog, host, only=path)
    files = {site: file for file, site in destinations.attachments.items()}

    def from_disk(each: Destination) -> Destination:
        file = files.get(unquote(each.url.partition("#")[0])) if each.is_image else None
        return each._replace(url=image_url(file_on_disk(shown, file))) if file else each

    targets = {key: from_disk(each) for key, each in destinations.targets[path].items()}
    body = render_body(shown.documents[path], data, PAGE, targets, graph.config.patterns)
    view = edited.view(note)
    return {
        "html": body.html,
        "label": view.label,
        "anchor": body.title_anchor,
        "kind": view.kind,
        "kindName": KIND_NAMES[view.kind],
        "status": view.status,
        "word": view.status_word or view.status,
        "date": view.date,
        "tags": note.tags,
        "governs": note.governs or (),
        "url": catalog.cards[path].route.url if path in catalog.cards else None,
        "findings": [
            {
                "line": each.line,
                "rule": each.rule,
                "severity": each.severity,
                "message": each.message,
                "blocks": each.severity == ERROR and (each.rule, each.subject) not in old,
            }
            for each in findings
            if each.path == path
        ],
    }
