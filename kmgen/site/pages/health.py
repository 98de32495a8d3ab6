"""The health page: what `kmgen check` finds, without what must stay private."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.checks import engine
from kmgen.core import paths
from kmgen.core.finding import ERROR, RULES, Finding
from kmgen.notes import markup
from kmgen.sensitive.scanner import mask
from kmgen.site.catalog import Card, SiteCatalog
from kmgen.site.pages import audit
from kmgen.site.pages.page import Page, PageRenderer
from kmgen.site.sources import without_sources

_SENSITIVE_RULES = ("secret", "personal-data", "private-file")
# Any other rule is headed by its name.
_TITLES = {
    "broken-link": "Broken links",
    "broken-anchor": "Broken anchors",
    "duplicate-number": "Duplicate numbers",
    "one-sided-supersede": "Superseded on one side only",
    "review-due": "Due for review",
    "drift": "Drifted",
    "dead-path": "Dead paths",
    "cites-retired": "Retired but cited",
}
_SUGGESTION = re.compile(r" Did you mean `([^`]*)`\?")


class HealthItem(NamedTuple):
    card: Card | None
    location: str
    url: str
    message: str
    is_error: bool


class HealthGroup(NamedTuple):
    rule: str
    title: str
    meaning: str
    findings: list[HealthItem]


def health_page(renderer: PageRenderer) -> Page:
    catalog, route = renderer.catalog, renderer.catalog.routes.page("health")
    found = engine.check_graph(
        without_sources(catalog.graph), [r for r in RULES if r not in _SENSITIVE_RULES]
    )
    items: dict[str, list[HealthItem]] = {rule: [] for rule in RULES}
    for each in _publishable(catalog, found):
        items[each.rule].append(_item(renderer, each))
    groups = [_group(rule, listed) for rule, listed in items.items() if listed]
    lines = [
        f"- {group.rule}: {markup.code(each.location)}: {markup.escape(each.message)}\n"
        for group in groups
        for each in group.findings
    ]
    crumbs, withheld = renderer.crumbs(catalog.root), len(found) - len(lines)
    audits = audit.decision_audits(renderer)
    content = renderer.render(
        "health", route, crumbs=crumbs, groups=groups, withheld=withheld, audits=audits
    )
    markdown = "# Health\n\n" + "".join(lines) + audit.as_markdown(audits)
    return Page(route, "Health", content, markdown, menu="health")


def _publishable(catalog: SiteCatalog, found: list[Finding]) -> Iterator[Finding]:
    """Yield the findings that are not in a withheld file and name none."""
    graph = catalog.graph
    files = {*graph.files, *graph.documents} if found else set()
    withheld = {path for path in files if catalog.selection.is_withheld(path)}
    stems = set(map(paths.stem_of, withheld))
    names = set(map(paths.name_of, withheld)) - set(map(paths.name_of, files - withheld))
    either = "|".join(map(re.escape, withheld | names))
    naming = re.compile(rf"(?<![\w-])(?:{either})(?![\w-])" if either else "(?!)")
    for each in found:
        guess = _SUGGESTION.search(each.message)
        names_one = guess and paths.stem_of(guess[1]) in stems
        message = _SUGGESTION.sub("", each.message) if names_one else each.message
        if each.path not in withheld and not naming.search(message):
            yield each._replace(message=message)


def _group(rule: str, items: list[HealthItem]) -> HealthGroup:
    meaning = (engine.rule_module(rule).__doc__ or "").partition("\n")[0]
    return HealthGroup(rule, _TITLES.get(rule, rule.replace("-", " ").capitalize()), meaning, items)


def _item(renderer: PageRenderer, found: Finding) -> HealthItem:
    catalog, host = renderer.catalog, renderer.host
    is_linkable = catalog.selection.may_link_to(found.path)
    return HealthItem(
        catalog.cards.get(found.path),
        f"{found.path}:{found.line}",
        host.file(found.path, found.line) if host and is_linkable else "",
        mask(found.message, catalog.graph.config.patterns),
        found.severity == ERROR,
    )
