"""Find where code cites an ADR: as `ADR-7`, as `@adr 7`, or by its file name."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kmgen.codelinks.file_kinds import in_notes_folder, is_own_code
from kmgen.core import paths
from kmgen.core.globs import Exclusions
from kmgen.core.text import text_or_empty
from kmgen.git.code_history import tracked_files_with
from kmgen.git.snapshot import Snapshot, StoredSnapshot
from kmgen.git.worktree import WorkTree
from kmgen.notes.allow import allowed_lines
from kmgen.notes.names import read_name
from kmgen.notes.references import (
    MENTION,
    number_key,
    qualifier_before,
    read_reference,
    record_urls,
)
from kmgen.workspace.workspace import Workspace

_NUMBER = r"(?:ADR-?)?#?\d{1,6}(?!\w|[-./]\d)"
_MARKER = rf"(?i)(?<![\w.])@adr[-:( \t]+[\"']?({_NUMBER}(?:[ \t]*,[ \t]*{_NUMBER})*)"
_FILE = r"(?<![\w./:-])[\w./-]{1,300}\.md\b"
_RETIREMENT_WORDS = (
    r"(?i)supersed|deprecat|reject|retired|obsolet|formerly|no longer|replac(?:es|ed) (?:by )?adr"
)
_WORDS = ("adr", ".md")  # Every citation has one of these.
_MAX_LINE_LENGTH = 2000  # Anything longer is minified, or data.
_MIN_FILES_FOR_GREP = 300


class Citation(NamedTuple):
    key: str
    """A prefix and number, as `ACME:7`, a file's name, or a web address."""
    line: int
    acknowledges_retirement: bool
    """The line says that the ADR is retired, or has an allow comment."""
    qualifier: str
    """The word before a number, or the folder before a file's name."""


def find_citations(data: bytes) -> list[Citation]:
    lowered = data.replace(b"\0", b"").lower()
    if not any(word.encode() in lowered for word in _WORDS):
        return []
    text = text_or_empty(data)
    allowed, lines, found = allowed_lines(text), text.split("\n"), []
    for number, line in enumerate(lines, 1):
        if len(line) <= _MAX_LINE_LENGTH and ("adr" in line.lower() or ".md" in line):
            following = lines[number][:_MAX_LINE_LENGTH] if number < len(lines) else ""
            for key, qualifier in dict.fromkeys(_keys_in(line, following)):
                marked = (number, "cites-retired") in allowed or re.search(_RETIREMENT_WORDS, line)
                found.append(Citation(key, number, bool(marked), qualifier))
    return found


def _keys_in(line: str, following: str) -> Iterator[tuple[str, str]]:
    written = [(m[0], qualifier_before(line, m.start())) for m in re.finditer(MENTION, line)]
    for listed in re.findall(_MARKER, line) if "@" in line else ():
        written += [(digits, "") for digits in re.findall(r"\d+", listed)]
    for text, qualifier in written:
        if reference := read_reference(text):
            # A URL shows which record is meant, and it may be another project's.
            linked = _linked_file(f"{line} {following}", reference[1])
            linked = "" if qualifier.endswith(":") else linked
            yield (linked, "") if linked else (number_key(*reference), qualifier)
    yield from ((url, "") for url, _ in record_urls(line))
    for path in re.findall(_FILE, line) if ".md" in line else ():
        folder, _, name = path.rpartition("/")
        if any(map(str.isdigit, name)) and (folder or "adr" in name.lower()):
            yield name, folder


def _linked_file(text: str, number: int) -> str:
    """Return the file name of a record with this number that a URL in the text leads to."""
    for url in re.findall(r"https?://[^\s#?\"'<>()\[\]]+", text):
        stem = paths.stem_of(url.rstrip("/.,;")).removesuffix(".html")
        if (name := read_name(stem)).number == number and name.slug:
            return f"{stem}.md"
    return ""


def may_cite(workspace: Workspace, candidates: list[str]) -> list[str]:
    """Return the paths that are the project's own code, and not excluded."""
    excluded = Exclusions(workspace.config.exclude)
    return [
        path
        for path in candidates
        if is_own_code(path) and not in_notes_folder(workspace, path) and not excluded.matches(path)
    ]


def all_citations(workspace: Workspace, snapshot: Snapshot) -> dict[str, list[Citation]]:
    """Return the citations in each file of the repository, reading only uncached files."""
    if workspace.repo is None:
        return {}
    commit = snapshot.commit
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
    """Narrow a long list to the files that may contain a citation, using `git grep`."""
    if workspace.repo is None or len(wanted) < _MIN_FILES_FOR_GREP:
        return wanted
    found = [tracked_files_with(workspace.repo, word, whole.commit) for word in _WORDS]
    hits = None if None in found else set[str]().union(*filter(None, found))
    untracked = whole.listing.untracked
    return [path for path in wanted if hits is None or path in hits or path in untracked]
