import os
import shlex
from typing import BinaryIO

import click

from kmgen.authoring.answers.tidy import tidy_answer
from kmgen.authoring.compose import Draft
from kmgen.authoring.create import create_note
from kmgen.authoring.governing import as_glob
from kmgen.authoring.link_hints import notes_to_link
from kmgen.cli.options import workspace_options
from kmgen.cli.output import hint, say, warn
from kmgen.codelinks.suggest import globs_for_new_note
from kmgen.core.errors import KmgenError
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.core.text import NotTextError, decode
from kmgen.graph.graph import Graph
from kmgen.importers.commits import lesson
from kmgen.importers.commits.selection import code_repo, select
from kmgen.search.similar import near_duplicates
from kmgen.sync.update import refresh
from kmgen.workspace.workspace import Workspace


@click.command("new")
@click.argument(
    "kind",
    metavar="KIND",
    type=click.Choice(["lesson", "adr", "concept", "session"], case_sensitive=False),
)
@click.argument("title", required=False)
@click.option(
    "--from",
    "revision",
    metavar="REV",
    help="Fill it in from a commit or a range. TITLE is then optional.",
)
@click.option("--category", metavar="NAME", help="The subfolder to put it in.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Add a tag. Repeatable.")
@click.option("--link", "links", metavar="NOTE", multiple=True, help="Link to a note. Repeatable.")
@click.option("--governs", metavar="GLOB", multiple=True, help="Code it applies to. Repeatable.")
@click.option(
    "--template",
    metavar="NAME",
    help="Start from templates/NAME.md, or from the built-in `postmortem`.",
)
@click.option(
    "--body",
    type=click.File("rb"),
    metavar="FILE",
    help="Use this text instead of the template's. Use - for stdin.",
)
@workspace_options(must_exist=False)
def command(
    workspace: Workspace,
    kind: str,
    title: str | None,
    revision: str | None,
    category: str | None,
    tags: tuple[str, ...],
    links: tuple[str, ...],
    governs: tuple[str, ...],
    template: str | None,
    body: BinaryIO | None,
) -> None:
    """Create a note from a template and print its path.

    KIND is lesson, adr, concept or session. The note follows the folder's own numbering, file
    names and template.

    \b
    Examples:
      kmgen new adr "Use a queue" --governs "src/queue/**"
      kmgen new lesson "Cap the retries" --category queue --link ADR-1
      kmgen new lesson "The queue stalled" --template postmortem
      kmgen new lesson --from HEAD
    """

    selection = None
    if revision is not None:
        selection = select(code_repo(workspace, os.getcwd()), revision, workspace.config.patterns)
        title = lesson.title_of(selection) if title is None else title
    if title is None:
        raise click.UsageError("Missing argument 'TITLE'. Give a title, or --from REV.")
    globs = tuple(as_glob(workspace, each) for each in governs)
    draft = Draft(kind, title, category, tags, links, globs or None, template=template)
    if body:
        piped = not os.path.isfile(getattr(body, "name", ""))
        draft = tidy_answer(draft._replace(body=_read_body(body)), workspace, hint, piped=piped)
        if not (draft.body or "").strip():
            source = "the commit's message" if selection else "the template"
            warn(f"--body had no text, so the note starts from {source}.")
    text = draft.body or (selection.explanation if selection else "")
    similar = near_duplicates(workspace, draft.title, text)
    given, files = draft, []
    if selection:
        if selection.is_partial:
            warn("This clone lacks some of the history, so the changed files are not all known.")
        graph = Graph.load(workspace)
        draft = lesson.draft_from(graph, selection, given)
        files = lesson.changed_code(graph, selection)
    path = create_note(workspace, draft, warn)
    if workspace.repo is None:  # Outside git, no hook will index it.
        refresh(Graph.load(workspace), warn)
    say(workspace.display_path(path))
    _print_suggested(given, draft)
    for other in similar:
        hint(f"A similar note exists: {workspace.display_path(other)}")
    if kind != "session":
        _print_notes_to_link(workspace, path, text, files, similar)
    if (
        not (globs or selection)
        and kind in ("adr", "lesson")
        and (found := globs_for_new_note(workspace, path))
    ):
        code = "the code you changed" if found[0].is_stated else "this code"
        arguments = shlex.join([path, *(each.glob for each in found)])
        hint(f"If it applies to {code}, run: kmgen govern {arguments}")


def _print_suggested(given: Draft, draft: Draft) -> None:
    for name in ("category", "tags", "governs"):
        if (value := getattr(draft, name)) != getattr(given, name):
            hint(f"Suggested {name}: {value if isinstance(value, str) else ', '.join(value)}")


def _print_notes_to_link(
    workspace: Workspace, path: str, text: str, files: list[str], similar: list[str]
) -> None:
    graph = Graph.load(workspace)
    for other, reason in notes_to_link(graph, path, text, files).items():
        if other not in similar:
            names = map(workspace.display_path, (path, other))
            hint(f'"{graph.view(graph.notes[other]).label}" {reason}. To link it:')
            hint(f"  kmgen link {shlex.join(names)}")


def _read_body(file: BinaryIO) -> str:
    data = file.read(MAX_FILE_BYTES + 1)
    try:
        if len(data) > MAX_FILE_BYTES:
            raise NotTextError(f"it is over the limit of {MAX_FILE_BYTES >> 20} MB")
        return decode(data, strict=True).content
    except NotTextError as error:
        raise KmgenError(f"--body can't be used: {error}. Provide Markdown text.") from None
