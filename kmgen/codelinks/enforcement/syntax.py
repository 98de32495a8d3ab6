"""Search files for `no_import` and `no_code` rules. The parser runs in `worker.py`."""

import importlib.util
import json
import marshal
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kmgen.notes.code_rule import NO_IMPORT, CodeRule

NO_EXTRA = "`no_import` and `no_code` need ast-grep. Install kmgen with its `structure` extra"
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__package__}.worker import main; main()"
_MAX_STARTS = 3
SECONDS = 3.0
"""The time for each query, on top of an allowance for the size of the files."""


class Source(NamedTuple):
    path: str
    language: str
    text: str


class Hit(NamedTuple):
    line: int
    last_line: int
    value: str
    """The module or pattern that matched."""
    code: str
    """What matched, in a form that survives reformatting."""
    outline: str
    """What survives an edit too: the first line of a block, or the last part of a name."""


class Failure(NamedTuple):
    reason: str
    is_invalid: bool = False
    """Whether the query is not valid in the file's language. Otherwise it did not finish."""


Query = tuple[str, str]
Answer = list[Hit] | Failure


def has_parser() -> bool:
    return importlib.util.find_spec("ast_grep_py") is not None


def queries(entry: CodeRule) -> list[Query]:
    values = [value.strip() for value in entry.values]
    if entry.kind != NO_IMPORT:
        return [("rule" if entry.is_whole_rule else "pattern", value) for value in values]
    # Each module is followed by those below it that are allowed.
    allowed = [value[1:] for value in values if value.startswith("!")]
    return [("module", " ".join([value, *allowed])) for value in values if value[0] != "!"]


def may_match(query: Query, source: Source) -> bool:
    """Rule out a file that lacks a word of the query. Most commits then start no parser."""
    form, value = query
    if form == "rule":
        return True
    name = value.partition(" ")[0] if form == "module" else value
    words = re.findall(r"(?<![$\w])[A-Za-z_]\w*", name)
    # A relative import takes the start of its name from the file's path.
    text = f"{source.path}\n{source.text}".lower()
    wanted = [word for word in words[-1:] if word != "crate"] if form == "module" else words
    return all(word.lower() in text for word in wanted)


def search(wanted: Mapping[Source, Iterable[Query]]) -> dict[tuple[Source, Query], Answer]:
    """Answer each query on its file. One that hangs or crashes does not take the rest with it."""
    answers: dict[tuple[Source, Query], Answer] = {}
    todo = [(source, query) for source, each in wanted.items() for query in dict.fromkeys(each)]
    for _ in range(_MAX_STARTS):
        if todo:
            answers |= _run(todo)
            todo = [pair for pair in todo if pair not in answers]
    return answers | dict.fromkeys(todo, Failure("other rules used up the time; fix those first"))


def _run(todo: list[tuple[Source, Query]]) -> dict[tuple[Source, Query], Answer]:
    numbers: dict[Source, int] = {}
    steps: list[tuple[Source, Query | None]] = []
    for source, each in todo:
        if source not in numbers:
            numbers[source] = len(numbers)
            steps.append((source, None))
        steps.append((source, each))
    numbered = [(numbers[source], query) for source, query in steps]
    request = (SECONDS, list(map(tuple, numbers)), numbered)
    command = [sys.executable, "-P", "-S", "-c", _START, *sys.path]
    done = subprocess.run(command, input=marshal.dumps(request), capture_output=True, check=False)
    if not done.stdout:
        return dict.fromkeys(todo, Failure(NO_EXTRA))
    lines = done.stdout.split(b"\n")[1:-1]
    answers: dict[tuple[Source, Query], Answer] = {}
    for (source, query), line in zip(steps, lines, strict=False):
        if query:
            rows = json.loads(line)
            is_error = isinstance(rows, str)
            answers[source, query] = Failure(rows, True) if is_error else list(map(Hit._make, rows))
    if len(lines) < len(steps):
        source, query = steps[len(lines)]
        if query:
            failure = Failure(f"it did not finish on {source.path}. Simplify the pattern")
        else:
            failure = Failure(f"{source.path} could not be parsed in time. Leave it out with `in`")
        lost = [pair for pair in todo if (pair[1] == query if query else pair[0] == source)]
        answers = dict.fromkeys(lost, failure) | answers
    return answers
