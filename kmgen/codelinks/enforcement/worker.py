"""Run ast-grep, in a process of its own, as a search can't be interrupted and a parser can crash.

It reads steps from stdin and prints one line for each. If a step runs out of time, it exits.
"""

import faulthandler
import json
import marshal
import re
import sys
import time
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ast_grep_py import SgNode, SgRoot

from kmgen.codelinks.enforcement.imports import Import, find_imports, is_within

_SECONDS_PER_CHARACTER = 2e-6
_CONFIG_KEYS = ("rule", "constraints", "utils")

Row = tuple[int, int, str, str, str]
"""The fields of a `Hit`."""


class ParsedFile:
    def __init__(self, path: str, language: str, text: str) -> None:
        self._path, self._language = path, language
        self._root = SgRoot(text, language).root()

    def search(self, form: str, value: str) -> list[Row]:
        """Return the matches of a `module`, a `pattern` or a whole `rule`."""
        if form == "module":
            return list(self._imports_of(*value.split()))
        config: Any = {"rule": {"pattern": value}}
        if form == "rule":
            given = json.loads(value)
            config = {k: given[k] for k in _CONFIG_KEYS if k in given} if "rule" in given else None
            config = config or {"rule": given}
        elif self._language in ("go", "c") and re.fullmatch(r"(?s)[\w.$]+\(.*\)", value):
            # Alone, a call parses as a conversion in Go, and as a declaration in C.
            context = (
                f"func _() {{ {value} }}" if self._language == "go" else f"void f() {{ {value}; }}"
            )
            call = {"pattern": {"context": context, "selector": "call_expression"}}
            config = {"rule": {"any": [config["rule"], call]}}
        return [
            (*_lines(node), value, _bare(node.text()), _bare(node.text().partition("\n")[0]))
            for node in self._root.find_all(config)
        ]

    @cached_property
    def _imports(self) -> list[Import]:
        return find_imports(self._root, self._language, self._path)

    def _imports_of(self, module: str, *allowed: str) -> Iterator[Row]:
        seen = set()
        for each in self._imports:
            # One import may go by several names, which differ in their start or their extension.
            last = each.name.rpartition("/")[2].partition(".")[0]
            identity = (each.node.range().start.index, last)
            if identity not in seen and self._is_within(each, module):
                seen.add(identity)
                if not any(self._is_within(each, other) for other in allowed):
                    yield (*_lines(each.node), module, each.name, last)

    def _is_within(self, found: Import, module: str) -> bool:
        return is_within(found, module, self._language, self._path)


def _lines(node: SgNode) -> tuple[int, int]:
    span = node.range()
    return span.start.line + 1, span.end.line + 1


def _bare(code: str) -> str:
    """Drop what a formatter may change."""
    return re.sub(r"[\s,;'\"]", "", code)


def main() -> None:
    seconds, files, steps = marshal.load(sys.stdin.buffer)
    left: dict[object, float] = {}
    print(flush=True)
    for index, query in steps:
        path, language, text = files[index]
        # A query has one budget for all files, so that it can't be a little slow on each.
        account = query or index
        budget = left.get(account, seconds) + _SECONDS_PER_CHARACTER * len(text)
        faulthandler.dump_traceback_later(max(budget, 0.001), exit=True)
        started = time.process_time()
        answer: list[Row] | str = []
        if query is None:
            parsed = ParsedFile(path, language, text)
        else:
            try:
                answer = parsed.search(*query)
            except Exception as error:  # ast-grep raises the base class for a bad rule.
                causes = re.split(r"\n +\d+: ", str(error).partition("Stack backtrace")[0])
                answer = " ".join(causes[-1].split()).rstrip(".") or "error"
        left[account] = budget - (time.process_time() - started)
        print(json.dumps(answer), flush=True)
