import contextlib
import os
import sys

import click

from kmgen.cli.options import json_option, workspace_options
from kmgen.cli.output import hint, print_json, say, warn
from kmgen.cli.progress import show_progress
from kmgen.core.config import KINDS, STATUSES
from kmgen.core.errors import KmgenError
from kmgen.core.progress import silent
from kmgen.core.terminal import paint, plain
from kmgen.search.preferences import Preferences, load_preferences
from kmgen.search.search import SearchHit, search
from kmgen.workspace.absent import unfetched_sources
from kmgen.workspace.choose import personal_workspace
from kmgen.workspace.project import require_notes_folder
from kmgen.workspace.workspace import Workspace


class _FreeTextCommand(click.Command):
    """Treats text such as `--force-with-lease` as the query, not as an unknown option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
        is_flag = {name: o.is_flag for o in options for name in (*o.opts, *o.secondary_opts)}
        positions = iter(range(args.index("--") if "--" in args else len(args)))
        words = []
        for position in positions:
            if not is_flag.get(args[position], True):
                next(positions, None)  # Skip the option's value.
            elif args[position].partition("=")[0] not in is_flag:
                words.append(position)
        # A leading space stops click from reading the argument as an option.
        text = {each for each in words if len(words) == 1 or " " in args[each]}
        return super().parse_args(ctx, [" " * (n in text) + arg for n, arg in enumerate(args)])


@click.command("recall", cls=_FreeTextCommand)
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="Maximum number of results.",
)
@click.option(
    "--kind",
    "kinds",
    metavar="KIND",
    type=click.Choice(KINDS, case_sensitive=False),
    multiple=True,
    help=f"Only this kind: {', '.join(KINDS)}. Repeatable.",
)
@click.option(
    "--status",
    "statuses",
    metavar="STATUS",
    type=click.Choice([*STATUSES, "other"], case_sensitive=False),
    multiple=True,
    help=f"Only this status: {', '.join(STATUSES)}, other. Repeatable.",
)
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only with this tag. Repeatable.")
@click.option(
    "--semantic/--no-semantic",
    default=None,
    help="Match by meaning too. The first use downloads a small model.",
)
@click.option("--all", "all_graphs", is_flag=True, help="Search your personal notes too.")
@click.option("--transcripts", is_flag=True, help="Search the chats in chat-history/ too.")
@json_option
@workspace_options(must_exist=False)
def command(
    workspace: Workspace,
    words: tuple[str, ...],
    limit: int,
    kinds: tuple[str, ...],
    statuses: tuple[str, ...],
    tags: tuple[str, ...],
    semantic: bool | None,
    all_graphs: bool,
    transcripts: bool,
    as_json: bool,
) -> None:
    """Search the notes by symptom, error message or keywords.

    Any text is a valid QUERY. Not every word has to match, and typos are corrected.

    \b
    Examples:
      kmgen recall "jobs run twice"
      kmgen recall "ECONNRESET" --kind lesson --all
      kmgen recall "why not polling" --semantic
    """
    preferences = _preferences(needed=bool(semantic or all_graphs))
    workspaces = _workspaces(workspace, asked=all_graphs, by_default=preferences.all_graphs)
    semantic = preferences.semantic if semantic is None else semantic
    # Only embedding takes long, and the progress bar is slow to import.
    with show_progress() if semantic else contextlib.nullcontext(silent) as progress:
        hits, corrections = search(
            workspaces,
            " ".join(words),
            limit=limit,
            kinds=kinds,
            tags=tags,
            statuses=statuses,
            semantic=semantic,
            model=preferences.model,
            transcripts=transcripts,
            progress=progress,
        )
    for each in unfetched_sources(workspace):
        hint(each.message)
    for word, meant in corrections.items():
        (hint if as_json else say)(f"No note has '{word}'. Searched for '{meant}' instead.")
    if as_json:
        print_json({"results": [_as_json(hit) for hit in hits]})
    elif hits:
        click.echo("\n\n".join(map(_as_text, hits)))
    else:
        filtered = kinds or statuses or tags
        say(f"No note matches. Try {'fewer filters' if filtered else 'other words'}.")


def _preferences(*, needed: bool) -> Preferences:
    """Load the personal defaults. An error in them is only a warning unless `needed`."""
    try:
        return load_preferences()
    except (KmgenError, OSError) as error:
        if needed:
            raise
        warn(f"Your personal defaults were not used. {error}")
        return Preferences()


def _workspaces(chosen: Workspace, *, asked: bool, by_default: bool) -> list[Workspace]:
    flags = click.get_current_context().params
    only_one = flags["user"] or flags["project"]
    if asked and only_one:
        raise click.UsageError(
            "--all searches project and personal notes. Omit --user and --project."
        )
    named_one = flags["named"] is not None or bool(flags["folders"])
    personal = (
        personal_workspace() if asked or (by_default and not (only_one or named_one)) else None
    )
    if personal is None:
        if asked:
            hint("You have no personal knowledge base yet. Create it with `kmgen init --user`.")
        return [require_notes_folder(chosen)]
    folder = chosen.absolute(chosen.home.dir)
    if folder == personal.absolute("") or not (named_one or os.path.isdir(folder)):
        return [personal]
    return [require_notes_folder(chosen), personal]


def _as_json(hit: SearchHit) -> dict[str, object]:
    return {
        "path": hit.path,
        "title": hit.title,
        "kind": hit.note.kind,
        "status": hit.note.status,
        "scope": "personal" if hit.workspace == "personal" else "project",
        "snippet": hit.snippet,
    }


def _as_text(hit: SearchHit) -> str:
    out, note = sys.stdout, hit.note
    details = ", ".join(filter(None, [note.kind, hit.state, "draft" * note.draft, *hit.remarks]))
    is_settled = note.status in (None, "accepted") and not (note.draft or note.retired)
    heading = (
        paint(f"[{hit.workspace}]", "cyan", out),
        paint(hit.title, "bold", out),
        paint(f"({details})", "dim" if is_settled else "yellow", out),
    )
    lines = (" ".join(heading), paint(f"{hit.path}:{hit.line}", "dim", out), plain(hit.snippet))
    return "\n  ".join(filter(None, lines))
