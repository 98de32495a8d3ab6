"""A link points to a heading that does not exist.

Anchors are generated as on GitHub: `## Cost & risk` is `#cost--risk`. An HTML `id` or `name` also
counts, and so does a heading's text in a wikilink. Under the config of a site generator such as
MkDocs or Jekyll, so do the anchors that it generates.

## Example

```markdown
See [the costs](ADR-007-queue.md#costs).
```

## Fix

Use the anchor that the message suggests, or remove the anchor.
"""

import functools
import re
from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.checks.suggestions import Anchors
from kmgen.core.finding import Finding, finding
from kmgen.notes.note import IMAGE, TEMPLATE, WIKI, Link

# GitHub makes anchors for lines and footnotes too, and Obsidian for blocks.
_BUILT_IN_ANCHORS = r"top|readme|l\d+(-l\d+)?|fn(ref)?[-:].*|\^.*|:~:.*"


def check(context: CheckContext) -> Iterator[Finding]:
    graph = context.graph
    anchors_of = functools.cache(lambda path: Anchors(graph.documents[path]))
    is_on_site = graph.resolver.sites.has_anchor
    for document in context.documents:
        for link in document.links:
            target = graph.resolve(document, link) if link.anchor and link.form != IMAGE else None
            page = graph.documents.get(target.path) if target else None
            if not page or not page.is_parsed or page.role == TEMPLATE:
                continue
            if not (
                _anchor_exists(link, anchors_of(page.path)) or is_on_site(page.path, link.anchor)
            ):
                where = "This file" if page is document else page.path
                hint = anchors_of(page.path).hint(link.anchor) or " Correct it."
                message = f"{where} has no heading `#{link.anchor}`.{hint}"
                subject = f"{link.target}#{link.anchor}"
                yield finding("broken-anchor", document.path, link.line, message, subject)


def _anchor_exists(link: Link, anchors: Anchors) -> bool:
    anchor = link.anchor.lower().removeprefix("user-content-")
    if anchor in anchors or re.fullmatch(_BUILT_IN_ANCHORS, anchor):
        return True
    from kmgen.notes.markdown import slug

    by_text = link.form == WIKI or " " in anchor
    return by_text and slug(anchor.rpartition("#")[2]) in anchors
