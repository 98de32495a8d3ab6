"""Ollama has no tools. A Modelfile carries the conventions, and `kmgen prompt` the notes."""

from kmgen.assistants.prompt import conventions
from kmgen.assistants.settings.additions import Addition, WholeFile
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("ollama", "~/.ollama/")
NEXT = (
    'Ask with: kmgen prompt "QUESTION" | ollama run MODEL\n'
    "For a model that writes notes, name yours on the FROM line of Modelfile.kmgen, and run: "
    "ollama create kmgen -f Modelfile.kmgen"
)


def additions(workspace: Workspace) -> list[Addition]:
    return [WholeFile("Modelfile.kmgen", f'FROM llama3.2\n\nSYSTEM """\n{conventions()}\n"""\n')]
