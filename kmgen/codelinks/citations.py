"""Where code names an ADR: as `ADR-7`, as `@adr 7`, or by its file."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from kmgen.codelinks.file_kinds import is_own_code
from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.core.text import NotTextError, decode
from kmgen.git.snapshot import Snapshot, StoredSnapshot
from kmgen.git.worktree import WorkTree
from kmgen.notes.allow import allowed_lines
from kmgen.notes.references import MENTION, read_reference
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_NUMBER = r"(?:ADR-?)?#?\d{1,6}(?!\w|[-./]\d)"
_MARKER = rf"(?i)(?<![\w.])@adr[-:( \t]+[\"']?({_NUMBER}(?:[ \t]*,[ \t]*{_NUMBER})*)"
_FILE = r"(?<![\w./:-])[\w./-]{1,300}\.md\b"
_PAST = (
    r"(?i)supersed|deprecat|reject|retired|obsolet|formerly|no longer|replac(?:es|ed) (?:by )?adr"
)
_LONGEST_LINE = 2000  # Anything longer is minified, or data.
_WORTH_A_SEARCH = 300


class Citation(NamedTuple):
    key: str
    """What `citation_keys` resolves."""
    line: int
    acknowledges_retirement: bool
    """The line itself says that the record is past, or carries an allow comment."""


def citation_keys(graph: "Graph") -> dict[str, str]:
    """The ADR that each key means. One that could mean several is plain text."""
    keys = {}
    for number, notes in graph.sequences.by_number.items():
        for note in notes:
            words = note.prefix.split("-")
            for prefix in {"", *("-".join(words[start:]) for start in range(len(words)))}:
                if len(found := graph.sequences.named(prefix, number)) == 1:
                    keys[f"{prefix}:{number}"] = found[0].path
            name = paths.name_of(note.path)
            if graph.resolver.with_name(name) == [note.path] and any(map(str.isdigit, name)):
                keys[name] = note.path
    return {key: path for key, path in keys.items() if path in graph.shared}


def find_citations(data: bytes) -> list[Citation]:
    if b"adr" not in data.replace(b"\0", b"").lower():
        return []
    try:
        text = decode(data).content
    except NotTextError:
        return []
    allowed, found = allowed_lines(text), []
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) <= _LONGEST_LINE and "adr" in line.lower():
            for key in dict.fromkeys(_keys_in(line)):
                acknowledges_retirement = (number, "cites-retired") in allowed or bool(
                    re.search(_PAST, line)
                )
                found.append(Citation(key, number, acknowledges_retirement))
    return found


def _keys_in(line: str) -> Iterator[str]:
    written = re.findall(MENTION, line)
    for listed in re.findall(_MARKER, line) if "@" in line else ():
        written += re.findall(r"\d+", listed)
    for reference in filter(None, map(read_reference, written)):
        yield "{}:{}".format(*reference)
    for path in re.findall(_FILE, line) if ".md" in line else ():
        if "adr" in path.lower():
            yield paths.name_of(path)


def may_cite(workspace: Workspace, candidates: "list[str]") -> list[str]:
    """Those that are the project's own code, outside the graph."""
    excluded = Globs(workspace.config.exclude)
    return [
        path
        for path in candidates
        if is_own_code(path)
        and not (workspace.home.dir and paths.is_within(path, workspace.home.dir))
        and not excluded.matches(path)
    ]


def all_citations(workspace: Workspace, snapshot: Snapshot) -> dict[str, list[Citation]]:
    """For each citing file of the repo, reading only what is new to the cache."""
    if workspace.repo is None:
        return {}
    commit = stored_commit(snapshot)
    whole = (
        StoredSnapshot(workspace.repo, [""], commit)
        if commit
        else WorkTree(workspace.root, [""], workspace.repo)
    )
    versions, cache = whole.listing.versions, workspace.cache("citations", workspace.config.exclude)
    known: dict[str, Any] = cache.rows
    keys = {path: version + path for path, version in versions.items()}
    if missing := [path for path, key in keys.items() if key not in known]:
        new: dict[str, Any] = dict.fromkeys((keys[path] for path in missing), ())
        for path, data in whole.read(
            _worth_reading(workspace, whole, may_cite(workspace, missing))
        ):
            if isinstance(data, bytes):
                new[keys[path]] = [tuple(each) for each in find_citations(data)]
        cache.update(new, set(keys.values()).__contains__)
    return {
        path: [Citation(*row) for row in known[key]] for path, key in keys.items() if known[key]
    }


def _worth_reading(workspace: Workspace, whole: Snapshot, wanted: list[str]) -> list[str]:
    if workspace.repo is None or len(wanted) < _WORTH_A_SEARCH:
        return wanted
    from kmgen.git.code_history import tracked_files_with

    hits = tracked_files_with(workspace.repo, "adr", stored_commit(whole))
    untracked = whole.listing.untracked
    return [path for path in wanted if hits is None or path in hits or path in untracked]


def stored_commit(snapshot: Snapshot) -> str | None:
    return snapshot._commit if isinstance(snapshot, StoredSnapshot) else None
