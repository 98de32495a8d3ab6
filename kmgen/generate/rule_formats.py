"""Where each assistant keeps its path-scoped rules, and how their front matter names files."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kmgen.core.yaml_writer import Quoted, scalar

_SENTINEL = ".kmgen-rules"
"""Marks a rule folder that kmgen maintains. If git ignores it, no rules are committed there."""


class RuleFormat(NamedTuple):
    folder: str
    suffix: str
    key: str = ""
    """The front matter key for the globs. Empty where every rule is always loaded."""
    value: Callable[[list[str]], str] = lambda globs: " " + ",".join(globs)
    """What follows the key's colon."""
    fixed: str = ""
    """Other front matter lines."""
    matches_urls: bool = False
    """Whether globs are matched against whole `file:///` URLs, not paths from the root."""

    @property
    def witness(self) -> str:
        return f"{self.folder}/{_SENTINEL}"

    def adapted(self, globs: list[str], format_number: int) -> list[str]:
        if not self.matches_urls or format_number == 1:
            return globs
        return list(
            dict.fromkeys(each if each.startswith("**") else f"**/{each}" for each in globs)
        )

    def globs_entry(self, globs: list[str]) -> str:
        return f"{self.key}:{self.value(globs)}\n"

    def front_matter(self, globs: list[str]) -> str:
        return f"---\n{self.fixed}{self.globs_entry(globs)}---\n" if self.key else ""


def _quoted(globs: list[str]) -> str:
    return " " + scalar(Quoted(",".join(globs)))


def _listed(globs: list[str]) -> str:
    return "".join(f"\n  - {scalar(Quoted(glob))}" for glob in globs)


# Cursor and JetBrains read the rest of the line as it stands, so quotes would become part of it.
FORMATS = {
    "aider": RuleFormat(".agents/kmgen-rules", ".md"),
    "claude-code": RuleFormat(".claude/rules", ".md", "paths", _listed),
    "continue": RuleFormat(".continue/rules", ".md", "globs", _listed, matches_urls=True),
    "copilot": RuleFormat(".github/instructions", ".instructions.md", "applyTo", _quoted),
    "cursor": RuleFormat(".cursor/rules", ".mdc", "globs", fixed="alwaysApply: false\n"),
    "jetbrains": RuleFormat(
        ".aiassistant/rules", ".md", "patterns", fixed="apply: by file patterns\n"
    ),
    "windsurf": RuleFormat(".devin/rules", ".md", "globs", _listed, "trigger: glob\n"),
}


def marker(platform: str) -> str:
    """Return the file, relative to the notes folder, which records that a platform is set up."""
    return f".assistants/{platform}"


def editor_globs(governs: Iterable[str]) -> list[str]:
    """Convert .gitignore-style globs for matchers that start at the root and match only files.

    The result may match more than the original, never less: negated globs are dropped.
    """
    globs = []
    for glob in map(str.strip, governs):
        if not glob.strip("/") or glob.startswith(("!", "#")):
            continue
        body = glob.rstrip("/")
        lead = "" if "/" in body or body == "**" else "**/"
        body = lead + _portable(body.removeprefix("./").removeprefix("/"))
        name = body.rpartition("/")[2]
        if name == "**" or not glob.endswith("/"):
            globs.append(body)
        if name != "**" and (glob.endswith("/") or not name.startswith("*.")):
            globs.append(f"{body}/**")
    return list(dict.fromkeys(globs))


def _portable(glob: str) -> str:
    """Replace with `?` each character that is special to some assistant's parser."""
    glob = re.sub(r"\\.|\[[^\]/]*[^\w\]/!^-][^\]/]*\]", "?", glob)
    return re.sub(r"[^\w*?/.+@$=~!^\[\]-]", "?", glob)
