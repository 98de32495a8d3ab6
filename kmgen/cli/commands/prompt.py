import os

import click

from kmgen.assistants.commit_prompt import build_commit_prompt
from kmgen.assistants.prompt import build_prompt
from kmgen.cli.options import workspace_options
from kmgen.cli.output import say, warn
from kmgen.graph.graph import Graph
from kmgen.importers.commits.selection import code_repo, select
from kmgen.workspace.project import require_notes_folder
from kmgen.workspace.workspace import Workspace


@click.command("prompt")
@click.argument("question", required=False, default="")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    default=2000,
    show_default=True,
    metavar="TOKENS",
    help="Maximum length of the prompt.",
)
@click.option(
    "--from",
    "revision",
    metavar="REV",
    help="Ask for the lesson of a commit or a range, with its diff.",
)
@workspace_options(must_exist=False)
def command(workspace: Workspace, question: str, budget: int, revision: str | None) -> None:
    """Print a prompt for a model that has no tools.

    It contains the conventions, the templates and the notes relevant to QUESTION. Drafts and
    private notes are left out, and sensitive data is masked.

    \b
    Examples:
      kmgen prompt "Why do we use a queue?" | ollama run llama3.2
      kmgen prompt --budget 1000 > system-prompt.md
      kmgen prompt --from HEAD | ollama run llama3.2 | kmgen new lesson --from HEAD --body -
    """

    if revision is None:
        say(build_prompt(require_notes_folder(workspace), question, budget))
    else:
        selection = select(code_repo(workspace, os.getcwd()), revision, workspace.config.patterns)
        say(build_commit_prompt(Graph.load(workspace), selection, question, budget, warn))
