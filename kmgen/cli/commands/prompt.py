import click

from kmgen.assistants.prompt import build_prompt
from kmgen.cli.options import workspace_options
from kmgen.cli.output import say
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
@workspace_options()
def command(workspace: Workspace, question: str, budget: int) -> None:
    """Print a prompt for a model that has no tools.

    It contains the conventions, the templates and the notes relevant to QUESTION. Drafts and
    private notes are left out, and sensitive data is masked.

    \b
    Examples:
      kmgen prompt "Why do we use a queue?" | ollama run llama3.2
      kmgen prompt --budget 1000 > system-prompt.md
    """

    say(build_prompt(workspace, question, budget))
