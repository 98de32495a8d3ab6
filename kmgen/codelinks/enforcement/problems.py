"""Find the rules that can't work: a bad pattern, or an example that the rule does not match."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence

from kmgen.codelinks.enforcement import regexes, syntax
from kmgen.codelinks.enforcement.languages import PROGRAMS, language_of
from kmgen.codelinks.enforcement.rules import NoteRule, files_by_rule, is_named
from kmgen.codelinks.enforcement.syntax import Failure, Query, Source
from kmgen.codelinks.glob_parts import positive
from kmgen.core import patterns
from kmgen.core.paths import extension
from kmgen.core.terminal import join_some
from kmgen.core.text import truncate
from kmgen.git.snapshot import Snapshot
from kmgen.notes.code_rule import (
    LINE_KINDS,
    MUST_BE_NAMED,
    MUST_CONTAIN,
    NO_IMPORT,
    SYNTAX_KINDS,
    CodeRule,
)
from kmgen.workspace.workspace import Workspace

_MAX_FOLDERS = 50
_MATCHED = "matched"


def find_problems(
    workspace: Workspace, snapshot: Snapshot, rules: Mapping[NoteRule, Sequence[str]]
) -> dict[NoteRule, str]:
    """Map each rule that can't work to the cause and the fix.

    Each rule comes with some of its files. If its example fails in their languages, or there are
    none, it is tried in those of all its files.
    """
    with_regexes = [rule for rule in rules if rule.entry.kind in (*LINE_KINDS, MUST_CONTAIN)]
    bad = regexes.find_problems(workspace, (v for rule in with_regexes for v in rule.entry.values))
    problems = {rule: bad[v] for rule in with_regexes for v in rule.entry.values if v in bad}
    plain = [rule for rule in rules if rule not in problems and rule.entry.kind not in SYNTAX_KINDS]
    with_examples = [rule for rule in plain if rule.entry.examples]
    if with_examples:
        tried = workspace.cache("plain-examples").get_many(
            (tuple(rule.entry) for rule in with_examples),
            lambda new: {row: _plain_example_problem(CodeRule._make(row)) for row in new},
        )
        problems |= {rule: tried[tuple(rule.entry)] for rule in with_examples}
    parsed = {rule: files for rule, files in rules.items() if rule.entry.kind in SYNTAX_KINDS}
    if parsed and syntax.has_parser():
        near = {rule: files for rule, files in parsed.items() if files and rule.entry.examples}
        passed = {rule for rule, why in _try_examples(workspace, near).items() if not why}
        if rest := [rule for rule in parsed if rule.entry.examples and rule not in passed]:
            everywhere = files_by_rule(workspace, rest, snapshot.all_paths)
            problems |= _try_examples(workspace, everywhere)
    for rule in parsed:
        for module in rule.entry.values if rule.entry.kind == NO_IMPORT else ():
            if not syntax.queries(rule.entry) or re.search(r"^!?\.|[\s,;(){}'\"]", module.strip()):
                problems[rule] = (
                    f"'{module}' is not a module. Give its full name, such as shop.infra, or its "
                    "path from the repository's root. Put several in a list"
                )
    return {rule: why for rule, why in problems.items() if why}


def _plain_example_problem(entry: CodeRule) -> str:
    for example in entry.examples:
        try:
            if entry.kind == MUST_BE_NAMED:
                matches = is_named(entry, example)
            elif entry.kind in (*LINE_KINDS, MUST_CONTAIN):
                texts = [example] if entry.kind == MUST_CONTAIN else example.split("\n")
                matches = any(patterns.spans(v, text) for v in entry.values for text in texts)
            else:
                continue
        except patterns.PatternError as error:
            return str(error)
        if not matches:
            return f"it does not match its example {_quoted(example)}. Correct one of them"
    return ""


def _try_examples(
    workspace: Workspace, rules: Mapping[NoteRule, Sequence[str]]
) -> dict[NoteRule, str]:
    """Return each rule's problem, or '' if it has none. A rule that can't be tried is left out."""
    trials = {
        rule: [
            (path, language, example, query)
            for path, language in _places(rule, files)
            for example in rule.entry.examples
            for query in syntax.queries(rule.entry)
        ]
        for rule, files in rules.items()
    }
    keys = [trial for each in trials.values() for trial in each]
    results = workspace.cache("syntax-examples").get_many(keys, _run_trials) if keys else {}
    return {
        rule: _verdict(rule.entry, {trial: results[trial] for trial in own})
        for rule, own in trials.items()
        if own and all(trial in results for trial in own)
    }


def _places(rule: NoteRule, files: Sequence[str]) -> list[tuple[str, str]]:
    """Return a made-up path, and its language, for each kind of place in which to try a rule."""
    if not files:
        globs = positive(rule.entry.within) or positive(rule.governs)
        files = [glob for glob in globs if language_of(rule, glob) is not None]
        files = files or [f"example.{each}" for each in PROGRAMS]
    places: dict[tuple[str, str], str] = {}
    for path in files:
        if language := language_of(rule, path):
            # What a relative import means depends on the folder.
            folder = posixpath.dirname(path) if rule.entry.kind == NO_IMPORT else ""
            if len(places) < _MAX_FOLDERS or all(language != known for _, known in places):
                name = posixpath.join(folder, f"example.{extension(path)}")
                places.setdefault((folder, language), name)
    return [(path, language) for (_, language), path in places.items()]


_Trial = tuple[str, str, str, Query]


def _run_trials(trials: Iterable[_Trial]) -> dict[_Trial, str]:
    wanted: dict[Source, list[Query]] = {}
    for path, language, example, query in trials:
        wanted.setdefault(Source(path, language, example), []).append(query)
    results = {}
    for (source, query), answer in syntax.search(wanted).items():
        if not isinstance(answer, Failure):
            results[(*source, query)] = _MATCHED if answer else ""
        elif answer.is_invalid:
            results[(*source, query)] = answer.reason
    return results


def _verdict(entry: CodeRule, results: Mapping[_Trial, str]) -> str:
    for query in syntax.queries(entry):
        own = [result for trial, result in results.items() if trial[3] == query]
        if all(result not in ("", _MATCHED) for result in own):
            return f"ast-grep rejects it: {own[0]}. Correct the pattern"
    matched = [trial for trial, result in results.items() if result == _MATCHED]
    languages = join_some(sorted({trial[1] for trial in results}))
    for example in entry.examples:
        if all(trial[2] != example for trial in matched):
            return (
                f"it does not match its example {_quoted(example)}, read as {languages}. "
                "Correct one of them"
            )
    for query in syntax.queries(entry) if entry.kind != NO_IMPORT else ():
        if all(trial[3] != query for trial in matched):
            return f"no example matches {_quoted(query[1])}. Add one, or correct the pattern"
    return ""


def _quoted(text: str) -> str:
    return f"`{truncate(' '.join(text.split()), 60)}`"
