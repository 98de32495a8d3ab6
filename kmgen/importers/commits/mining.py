"""Find the commits that deserve a note, best first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kmgen.codelinks.file_kinds import in_notes_folder, is_own_code, is_source_file, is_test_file
from kmgen.core.progress import Progress
from kmgen.git import commits
from kmgen.git.authors import is_bot
from kmgen.git.commits import Commit
from kmgen.git.name_status import FileChange
from kmgen.git.repo import Repo
from kmgen.graph.graph import Graph
from kmgen.importers.commits import signals
from kmgen.importers.commits.coverage import Coverage
from kmgen.importers.commits.message import Message, masked, parse
from kmgen.importers.commits.signals import Signal
from kmgen.search.words import keyword_stems

_SOON = 14 * 24 * 3600
_SMALL_FIX, _LARGE_CHANGE = 5, 20
_FIX_OF_A_FIX = 1.5
_BLAMES = re.compile(
    r"(?i)(?:\bfixes:|(?:introduced|regress\w+|broken?|caused|missed|fix(?:ed)?) (?:in|by|from)"
    r"|follow[- ]?up (?:to|of|on|for))\s+(?:commit |pr )?(#\d+|[0-9a-f]{7})"
)


class Candidate(NamedTuple):
    commit: str
    date: str
    title: str
    reason: str


class Mined(NamedTuple):
    candidates: list[Candidate]
    covered: int
    """How many better candidates were left out, because a note covers them."""


class _Entry(NamedTuple):
    commit: Commit
    message: Message
    signal: Signal | None


Changes = Mapping[str, Sequence[FileChange]]


def mine(graph: Graph, repo: Repo, ids: Sequence[str], limit: int, progress: Progress) -> Mined:
    """Return the best of the commits, which come newest first."""
    entries = []
    for done, commit in enumerate(commits.read_commits(repo, ids), 1):
        progress("Reading commits", done, len(ids))
        if not (is_bot(commit.author) or signals.is_routine(message := parse(commit.message))):
            signal = signals.signal_of(message)
            if signal or signals.is_fix(message):
                entries.append(_Entry(commit, message, signal))
    # Comparing trees is the slow part, so it is done only for these.
    changes = commits.changed_files(repo, [each.commit.id for each in entries])
    coverage, found, covered, seen = Coverage(graph), list[Candidate](), 0, set[str]()
    for (commit, message, _), reason in _ranked(graph, entries, changes):
        if len(found) == limit:
            break
        # A backport, or the merge of a commit, repeats its words.
        said = {message.title.lower(), message.explanation[:300]} - {""}
        if seen.isdisjoint(said):
            if coverage.covers(commit, message, changes.get(commit.id, ())):
                covered += 1
            else:
                title = parse(masked(commit.message, graph.config.patterns)).title
                found.append(Candidate(commit.id, commit.date, title, reason))
        seen |= said
    return Mined(found, covered)


def _ranked(graph: Graph, entries: list[_Entry], changes: Changes) -> list[tuple[_Entry, str]]:
    """Return the entries that deserve a note, best first, each with the reason."""
    pairs = list(_fixes_of_fixes(entries[::-1], changes))
    reasons = {new.id: f"{how} {old.short}" for new, how, old in pairs}
    # A run of attempts is one story, which its last commit stands for.
    fixed_again = {old.id for _, _, old in pairs}
    ranked = []
    for entry in entries:
        signal, fixed = entry.signal, reasons.get(entry.commit.id)
        if fixed and signal:
            signal = Signal(signal.score + _FIX_OF_A_FIX, f"{signal.reason}; {fixed}")
        elif fixed and entry.commit.id not in fixed_again:
            signal = Signal(_FIX_OF_A_FIX, fixed)
        if signal and (weight := _weight(graph, changes.get(entry.commit.id))):
            ranked.append((signal.score * weight, entry, signal.reason))
    ranked.sort(key=lambda each: -each[0])
    return [(entry, reason) for _, entry, reason in ranked]


def _weight(graph: Graph, changes: Sequence[FileChange] | None) -> float:
    """Return less for a wide change or one to tests alone, and 0 for one to notes alone."""
    if not changes:
        return 1
    files = [each.new for each in changes if not in_notes_folder(graph.workspace, each.new)]
    code = [path for path in files if is_own_code(path)]
    if not code:
        return 0.3 if files else 0
    main = [path for path in code if not (is_test_file(path) or path.startswith("."))]
    return min(1, _LARGE_CHANGE / len(main)) ** 0.3 if main else 0.7


def _fixes_of_fixes(
    oldest_first: list[_Entry], changes: Changes
) -> Iterator[tuple[Commit, str, Commit]]:
    """Yield each fix that names an earlier one, or returns to its file and subject soon after."""
    by_name: dict[str, Commit] = {}
    by_file: dict[str, tuple[Commit, set[str]]] = {}
    for commit, message, _ in oldest_first:
        if commit.is_merge or not signals.is_fix(message) or signals.is_revert(message):
            continue
        files = [each.new for each in changes.get(commit.id, ())]
        files = [path for path in files if is_source_file(path) and not is_test_file(path)]
        files = files if len(files) <= _SMALL_FIX else []
        words = keyword_stems(message.title[:200]) - {"fix"}
        blamed = [by_name[x] for x in _BLAMES.findall(commit.message) if x in by_name]
        if blamed:
            yield commit, "a fix of the fix", blamed[0]
        for path in () if blamed else filter(by_file.__contains__, files):
            last, its_words = by_file[path]
            is_alike = len(words & its_words) > (0 if signals.says_again(message) else 1)
            if is_alike and commit.time - last.time <= _SOON and last.message != commit.message:
                yield commit, "a second fix to the same file, soon after", last
                break
        by_name |= dict.fromkeys((commit.id[:7], message.pull_request), commit)
        by_file |= dict.fromkeys(files, (commit, words))
