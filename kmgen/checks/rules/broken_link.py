"""The target of a link, an image or a relation does not exist.

Links are checked against the repository, case-sensitively. Web URLs are never fetched. Links that
work only on a published site (`x.html`, no extension, `/static/x.png`) pass. A bare `ADR-7` that
matches no note, or several, is treated as plain text. Links to a [source](../sources.md) are
checked against its pinned commit.

If the notes are under a site generator's config (MkDocs, Docusaurus, Hugo, Jekyll, Sphinx and
others), its conventions count too: slugs, routes without number prefixes, static folders, and
paths from the page's address. kmgen never runs that config. `roots` under `[links]` in
`kmgen.toml` adds folders to look in, and `ignore` lists targets that only your site has.

These are only warnings:

- A wikilink to a note that does not exist yet.
- A link to a file outside the notes folder that the commit moves.
- A target that your site may have: a route, a path that git ignores, or any file if the build has
  plugins that add pages.

## Example

```markdown
See [the queue](../decisions/ADR-007-queue.md).
```

## Fix

Correct the link; the message suggests a likely target. `kmgen check --fix` repairs links to a
file that was moved or renamed, and `kmgen mv` moves a note with its links.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.checks.suggestions import Suggestions
from kmgen.core import paths
from kmgen.core.finding import WARNING, Finding, finding
from kmgen.git.change import Change
from kmgen.git.snapshot import Snapshot, folders_of
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.graph.sites import is_route
from kmgen.notes.note import IMAGE, NUMBER, WIKI, Link, Note
from kmgen.workspace.nearest import short_name


def broken_links(graph: Graph, document: Note) -> Iterator[Link]:
    for link in document.links:
        # A private file exists only on its owner's machine.
        if (
            link.definite
            and not graph.resolve(document, link)
            and not graph.members.is_private(link.place)
            and (link.place or not graph.resolver.lacks_titles)
        ):
            yield link


def check(context: CheckContext) -> Iterator[Finding]:
    suggestions, moved = Suggestions(context.graph), _moved_paths(context.change)
    staged = context.change and context.change.staged
    work_tree = context.graph.workspace.work_tree() if staged else None
    for document in context.documents:
        if context.graph.config.sources:
            sourced = with_sources(context.graph).documents[document.path]
            yield from (each for each in sourced.findings if each.rule == "broken-link")
        yield from _ambiguous_numbers(context.graph, document)
        for link in broken_links(context.graph, document):
            moved_to = moved.get(link.place) if link.place else None
            guess = moved_to or suggestions.likely_target(document, link)
            message = f"{_problem(link)} {_advice(work_tree, document, link, guess)}"
            as_warning = link.form == WIKI or (
                moved_to is not None and not context.graph.members.is_checked(link.place)
            )
            found = finding(
                "broken-link", document.path, link.line, message, link.target, as_warning=as_warning
            )
            if moved_to is None:
                found = _allowing_for_site(context, document, link, found)
            yield found


def _allowing_for_site(context: CheckContext, source: Note, link: Link, found: Finding) -> Finding:
    """Make a finding a warning if the team's own site may have the target."""
    sites = context.graph.resolver.sites
    site = sites.publishing(source.path) if link.place else None
    if site is None or _had_target(context, source, link):
        return found
    name = site.generator.name
    ignored = sites.ignored_part(link.place)
    if ignored and not context.graph.snapshot.exists(ignored):
        advice = (
            f"git ignores {ignored}. If your {name} build makes it, "
            f'add "/{ignored}" to `ignore` under `[links]` in kmgen.toml.'
        )
        return found._replace(
            severity=WARNING,
            message=f"{_problem(link)} Note that {advice}",
            cause=f"The links to {{subjects}} can't be checked, because {advice}",
        )
    if is_route(link.target) or (site.makes_pages and paths.is_within(link.place, site.folder)):
        advice = f"If your {name} site has it, add it to `ignore` under `[links]` in kmgen.toml."
        return found._replace(severity=WARNING, message=f"{found.message} {advice}")
    return found


def _had_target(context: CheckContext, source: Note, link: Link) -> bool:
    """Whether the link led to a note that the change removed or renamed."""
    differences = context.change.differences if context.change else ()
    return any(each.gone for each in differences) and any(
        (target := parent.resolve(source, link)) and target.path in parent.documents
        for parent in context.parents
    )


def _ambiguous_numbers(graph: Graph, document: Note) -> Iterator[Finding]:
    """Report an `ADR-7` that could be in several collections. It links to none of them."""
    for link in document.links if len(graph.workspace.dirs) > 1 else ():
        if link.form != NUMBER:
            continue
        found = graph.resolver.numbered(document, link.target, link.word_before)
        if len(collections := dict.fromkeys(note.collection for note in found)) > 1:
            names = (short_name(graph.workspace.dirs, each) for each in collections)
            choices = " or ".join(f"`{name}:{link.target}`" for name in names)
            message = f"`{link.target}` is ambiguous. Write {choices}."
            yield finding(
                "broken-link", document.path, link.line, message, link.target, as_warning=True
            )


def _problem(link: Link) -> str:
    if link.place:
        return f"{'Image' if link.form == IMAGE else 'Link target'} `{link.target}` not found."
    if link.form == WIKI:
        return f"Note `[[{link.target}]]` not found."
    return f"The {link.relation} link to `{link.target}` matches no note."


def _advice(work_tree: Snapshot | None, source: Note, link: Link, guess: str | None) -> str:
    if link.place and work_tree and work_tree.exists(link.place):
        return f"{link.place} is not in the commit. Stage it with `git add`."
    if guess and link.place:
        return f"Did you mean `{paths.relative(guess, paths.folder_of(source.path))}`?"
    return f"Did you mean `{paths.stem_of(guess)}`?" if guess else "Correct it or remove it."


def _moved_paths(change: Change | None) -> dict[str, str]:
    """Map each file or folder that the change moved to its new path, or to '' if deleted."""
    moved: dict[str, str] = {}
    for difference in change.differences if change else ():
        for new, old in difference.renamed.items():
            for place in (old, *folders_of([old])):
                moved.setdefault(place, new.removesuffix(old[len(place) :]))
        for place in (*difference.deleted, *folders_of(difference.deleted)):
            moved.setdefault(place, "")
    return moved
