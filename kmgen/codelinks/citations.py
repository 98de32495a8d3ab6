"""Find where code cites an ADR: as `ADR-7`, as `@adr 7`, or by its file name."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from kmgen.codelinks.file_kinds import in_notes_folder, is_own_code
from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.core.text import NotTextError, decode
from kmgen.git.code_history import tracked_files_with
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
_RETIREMENT_WORDS = (
    r"(?i)supersed|deprecat|reject|retired|obsolet|formerly|no longer|replac(?:es|ed) (?:by )?adr"
)
_MAX_LINE_LENGTH = 2000  # Anything longer is minified, or data.
_MIN_FILES_FOR_GREP = 300


class Citation(NamedTuple):
    key: str
    """A key of `citation_keys`."""
    line: int
    acknowledges_retirement: bool
    """The line says that the ADR is retired, or has an allow comment."""


def citation_keys(graph: "Graph") -> dict[str, str]:
    """Map each way to cite an ADR to its path, leaving out those that are ambiguous."""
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
        if len(line) <= _MAX_LINE_LENGTH and "adr" in line.lower():
            for key in dict.fromkeys(_keys_in(line)):
                marked = (number, "cites-retired") in allowed or re.search(_RETIREMENT_WORDS, line)
                found.append(Citation(key, number, bool(marked)))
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


def may_cite(workspace: Workspace, candidates: list[str]) -> list[str]:
    """Return the paths that are the project's own code, and not excluded."""
    excluded = Globs(workspace.config.exclude)
    return [
        path
        for path in candidates
        if is_own_code(path) and not in_notes_folder(workspace, path) and not excluded.matches(path)
    ]


def all_citations(workspace: Workspace, snapshot: Snapshot) -> dict[str, list[Citation]]:
    """Return the citations in each file of the repository, reading only uncached files."""
    if workspace.repo is None:
        return {}
    commit = stored_commit(snapshot)
    whole = (
        StoredSnapshot(workspace.repo, [""], commit)
        if commit
        else WorkTree(workspace.root, [""], workspace.repo)
    )
    files = {version + path: path for path, version in whole.listing.versions.items()}

    def read(missing: list[str]) -> dict[str, list[Any]]:
        wanted = _files_to_read(workspace, whole, may_cite(workspace, [files[k] for k in missing]))
        found = {
            p: find_citations(data) for p, data in whole.read(wanted) if isinstance(data, bytes)
        }
        return {key: list(map(tuple, found.get(files[key], ()))) for key in missing}

    cache = workspace.cache("citations", workspace.config.exclude)
    cached = cache.get_many(files, read, files.__contains__)
    return {files[key]: list(map(Citation._make, rows)) for key, rows in cached.items() if rows}


def _files_to_read(workspace: Workspace, whole: Snapshot, wanted: list[str]) -> list[str]:
    """Narrow a long list to the files that may contain "adr", using `git grep`."""
    if workspace.repo is None or len(wanted) < _MIN_FILES_FOR_GREP:
        return wanted
    hits = tracked_files_with(workspace.repo, "adr", stored_commit(whole))
    untracked = whole.listing.untracked
    return [path for path in wanted if hits is None or path in hits or path in untracked]


def stored_commit(snapshot: Snapshot) -> str | None:
    """Return the commit of a snapshot, or None for the index and the work tree."""
    return snapshot._commit if isinstance(snapshot, StoredSnapshot) else None
