"""Review suggested globs at a terminal, one note at a time."""

import importlib.util
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence

import click

from kmgen.authoring.governing import as_glob, govern_each
from kmgen.cli.output import hint, warn
from kmgen.codelinks.glob_choice import Suggestion
from kmgen.codelinks.glob_parts import fixed_start, positive
from kmgen.core import paths
from kmgen.core.edit import Content
from kmgen.core.errors import KmgenError
from kmgen.core.globs import Globs
from kmgen.core.terminal import join_some, paint, pluralize
from kmgen.core.text import truncate
from kmgen.graph.graph import Graph
from kmgen.notes.note import Note


class Review:
    """Each answer is saved at once: in the note, or for a skip in the cache."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._workspace = graph, graph.workspace
        self._skips = self._workspace.cache("govern-skips")
        self._files = sorted(graph.snapshot.all_paths)
        self.changes: dict[str, Content] = {}

    def run(self, notes: Sequence[Note], suggestions: Mapping[str, list[Suggestion]]) -> None:
        """Ask about the best suggestions first, and last about the notes skipped before."""
        ranks = {path: rank for rank, path in enumerate(suggestions)}
        skipped = {n.path for n in notes if self._skips.rows.get(n.path) == n.digest}
        ordered = sorted(notes, key=lambda n: (n.path in skipped, ranks.get(n.path, len(ranks))))
        for number, note in enumerate(ordered, 1):
            self._show_note(note, f"[{number}/{len(notes)}] " if len(notes) > 1 else "")
            try:
                globs = self._ask(note, suggestions.get(note.path, []))
            except click.Abort:
                hint("")
                return
            if globs is None:
                self._skips.update({note.path: note.digest})
                continue
            try:
                self.changes |= govern_each(self._workspace, {note.path: globs}, warn)
            except KmgenError as error:
                warn(str(error))

    def _show_note(self, note: Note, counter: str) -> None:
        view, width = self._graph.view(note), shutil.get_terminal_size().columns
        print(f"\n{counter}{paint(view.label, 'bold', sys.stderr)}", file=sys.stderr)
        if view.summary:
            hint(truncate(view.summary, max(width, 40)))
        hint(self._workspace.display_path(note.path))

    def _ask(self, note: Note, offered: list[Suggestion]) -> list[str] | None:
        """Return the globs to add: none if the note is about no code, and None to skip it."""
        self._show_globs(offered)
        while True:
            globs = [each.glob for each in offered]
            choices = {
                "[a]ccept": len(globs) == 1,
                "[a]ccept all or some (1 2)": len(globs) > 1,
                "[e]dit": True,
                "[s]kip": True,
                "[x] about no code": not note.governs,
                "[q]uit": True,
            }
            question = ", ".join(choice for choice, applies in choices.items() if applies)
            answer = _prompt(question, "s").lower()
            numbers = answer.replace(",", " ").split()
            by_number = {str(number): glob for number, glob in enumerate(globs, 1)}
            if globs and answer in ("a", "accept", "y", "yes"):
                return globs
            if numbers and all(each in by_number for each in numbers):
                return [by_number[each] for each in numbers]
            if answer in ("s", "skip", "n", "no"):
                return None
            if answer == "x" and not note.governs:
                return []
            if answer in ("q", "quit"):
                raise click.Abort
            if answer in ("e", "edit"):
                offered = self._edit(globs) or offered
                self._show_globs(offered)

    def _edit(self, globs: list[str]) -> list[Suggestion]:
        line = " ".join(shlex.quote(g) if re.search(r"""[\s'"]""", g) else g for g in globs)
        words = shlex.shlex(_edit_line("Globs, separated by spaces", line), posix=True)
        # A backslash belongs to the glob.
        words.whitespace_split, words.escape, words.commenters = True, "", ""
        try:
            return [Suggestion(as_glob(self._workspace, word), "", 0) for word in words]
        except (KmgenError, ValueError) as error:
            warn(str(error))
            return []

    def _show_globs(self, offered: list[Suggestion]) -> None:
        if not offered:
            hint("  No suggestion.")
        for number, each in enumerate(offered, 1):
            print(f"  {number}. {paint(each.glob, 'cyan', sys.stderr)}", file=sys.stderr)
            for line in filter(None, (each.reason, self._matching(each.glob))):
                hint(f"     {line}")

    def _matching(self, glob: str) -> str:
        if not positive([glob]):
            return ""
        start = fixed_start(glob)
        files = list(filter(Globs([glob]).matches, (f for f in self._files if f.startswith(start))))
        if files == [start]:
            return ""
        names = join_some([paths.below(file, start) for file in files])
        return f"{pluralize(len(files), 'file')}: {names}" if files else "It matches no file."


def _prompt(question: str, default: str) -> str:
    answer: str = click.prompt(question, default=default, show_default=bool(default), err=True)
    return answer.strip()


def _edit_line(question: str, line: str) -> str:
    """Ask with `line` already typed, where the terminal has a line editor."""
    if not (sys.stdout.isatty() and importlib.util.find_spec("readline")):
        return _prompt(question, "")
    readline = importlib.import_module("readline")  # Windows has none.
    readline.set_startup_hook(lambda: readline.insert_text(line))
    try:
        return input(f"{question}: ")
    except (EOFError, KeyboardInterrupt):
        raise click.Abort from None
    finally:
        readline.set_startup_hook()
