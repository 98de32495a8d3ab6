"""The code map: a table of code links, and the data from which it answers for one path."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.codelinks.stated import CITES, GOVERNS, code_map, reminders
from kmgen.core.globs import Globs
from kmgen.notes import markup
from kmgen.sensitive.scanner import mask
from kmgen.site.catalog import KIND_NAMES, Card, SiteCatalog
from kmgen.site.pages.page import Page, PageRenderer

_ESCAPE_OR_CLASS = r"\\.|\[(?:\\.|[^\]\\])*\]"
_ATOMIC_GROUP = re.compile(rf"{_ESCAPE_OR_CLASS}|\(\?>((?:{_ESCAPE_OR_CLASS}|[^)\\\[])*)\)")


class CodePath(NamedTuple):
    code: str
    url: str
    notes: list[tuple[Card, str, list[str]]]
    """Each note, with the reason for its code link and the globs that it excludes."""


class Answer(NamedTuple):
    """A note to show for the paths that `data` matches."""

    card: Card
    replaces: Card | None
    data: str


def code_page(renderer: PageRenderer) -> Page:
    catalog, route = renderer.catalog, renderer.catalog.routes.page("code")
    code_paths: dict[str, CodePath] = {}
    links = [each for each in code_map(catalog.graph) if each.note in catalog.cards]
    for note, code, reason in links:
        if code not in code_paths:
            shown = mask(code, catalog.graph.config.patterns)
            code_paths[code] = CodePath(shown, _on_host(renderer, code), [])
        globs = _globs(catalog, note) if reason == GOVERNS else []
        excluded = [glob[1:] for glob in globs if glob.startswith("!")]
        code_paths[code].notes.append((catalog.cards[note], reason, excluded))
    lines = [
        f"- {markup.code(code_path.code)}: {markup.link(card.label, card.route.source, '')}\n"
        for code_path in code_paths.values()
        for card, *_ in code_path.notes
    ]
    cited: dict[str, list[str]] = {each.note: [] for each in links}
    for note, code, reason in reminders(catalog.graph, links):
        cited[note] += [code_paths[code].code] if reason == CITES else []
    answers = sorted(
        _answers(catalog, cited),
        key=lambda each: ([*KIND_NAMES].index(each.card.kind), bool(each.replaces)),
    )
    content = renderer.render(
        "code",
        route,
        crumbs=renderer.crumbs(catalog.root),
        code_paths=list(code_paths.values()),
        answers=answers,
    )
    return Page(route, "Code map", content, "# Code map\n\n" + "".join(lines), menu="code")


def _answers(catalog: SiteCatalog, cited: dict[str, list[str]]) -> Iterator[Answer]:
    """As in a brief, a note in force stands for itself, and its successors for a retired one."""
    for path, files in cited.items():
        view, card = catalog.graph.view(catalog.graph.notes[path]), catalog.cards[path]
        rules = Globs(_globs(catalog, path)).expressions()
        data = json.dumps({"globs": [(g, _for_javascript(e)) for g, e in rules], "files": files})
        if view.in_force:
            yield Answer(card, None, data)
        for successor in filter(None, map(catalog.cards.get, view.current)):
            yield Answer(successor, card, data)


def _globs(catalog: SiteCatalog, path: str) -> list[str]:
    graph = catalog.graph
    return [mask(glob, graph.config.patterns) for glob in graph.notes[path].governs or ()]


def _for_javascript(expression: str) -> str:
    r"""JavaScript has no `\Z`, and its atomic group is a lookahead with a backreference."""
    count = 0

    def rewrite(found: re.Match[str]) -> str:
        nonlocal count
        if found[1] is None:
            return "$" if found[0] == r"\Z" else found[0]
        count += 1
        return rf"(?=({found[1]}))(?:\{count})"

    return _ATOMIC_GROUP.sub(rewrite, expression)


def _on_host(renderer: PageRenderer, glob: str) -> str:
    """Return the host's URL for a glob that names one file or folder, or else nothing."""
    path = glob.removesuffix("/**").removesuffix("/*").strip("/")
    known = renderer.host and path and renderer.catalog.selection.may_link_to(path)
    return renderer.host.file(path) if renderer.host and known else ""
