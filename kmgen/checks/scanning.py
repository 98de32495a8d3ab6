"""Scan files for sensitive data, caching the results for unchanged files."""

from collections.abc import Iterable, Iterator
from typing import Any

from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.core.finding import Finding, finding, unchecked
from kmgen.core.parallel import map_on_all_cores
from kmgen.core.text import NotTextError, decode, text_or_empty
from kmgen.git.code_files import last_commit
from kmgen.git.content import SKIPPED, TOO_LARGE, Unreadable
from kmgen.git.snapshot import Snapshot
from kmgen.notes.allow import allowed_lines
from kmgen.sensitive.scanner import Match, Patterns, find_sensitive
from kmgen.workspace.workspace import Workspace

BASELINE = ".secrets.baseline"
_BINARY = """png jpg jpeg gif webp avif ico bmp tif tiff heic psd pdf zip gz tgz xz 7z mp3 mp4 mov
    webm wav woff woff2 ttf otf doc docx xls xlsx ppt pptx odt ods odp vsdx sketch fig"""
_File = tuple[str, bytes | Unreadable]
_BATCH_BYTES = 4_000_000
_ADVICE = {"secret": "Remove it and revoke it.", "personal-data": "Replace it with a placeholder."}


def is_binary(path: str) -> bool:
    """Return whether a file is named as an image, an archive or another binary type."""
    return not path.endswith(".md") and path.rpartition(".")[2].lower() in _BINARY.split()


def is_text(data: bytes | Unreadable) -> bool:
    """Return whether content is plain text, which is scanned whatever the file is called."""
    if isinstance(data, Unreadable):
        return False
    try:
        decode(data, strict=True)
    except NotTextError:
        return False
    return True


def scan_files(workspace: Workspace, snapshot: Snapshot, wanted: Iterable[str]) -> list[Finding]:
    """Return the `secret`, `personal-data`, `unreadable-file` and `unchecked` findings."""
    wanted = list(wanted)
    if not wanted:
        return []
    versions, cache = snapshot.listing.versions, workspace.cache("scans", workspace.config.patterns)
    known: dict[tuple[str, bool, bool], list[tuple[Any, ...]]] = cache.rows
    # Markdown must be text, while the same bytes under another name are scanned as they are.
    keys = {p: (versions[p], paths.is_markdown(p), is_binary(p)) for p in wanted if p in versions}
    rows = {path: known[key] for path, key in keys.items() if key in known}
    findings = []
    new: dict[tuple[str, bool, bool], list[tuple[Any, ...]]] = {}
    for batch in _batches(snapshot.read([path for path in wanted if path not in rows])):
        files = []
        for path, data in batch:
            if is_binary(path) and not is_text(data):
                if path in keys and (isinstance(data, bytes) or data == TOO_LARGE):
                    new[keys[path]] = []
            elif isinstance(data, Unreadable) and data.skipped:
                findings.append(unchecked(path, data.reason, subject=SKIPPED))
            else:
                files.append((path, data))
        results = map_on_all_cores(lambda file: _scan(*file, workspace.config.patterns), files)
        for (path, _), result in zip(files, results, strict=True):
            if isinstance(result, str):
                findings.append(finding("unreadable-file", path, 1, result))
                continue
            rows[path] = result
            if path in keys:
                new[keys[path]] = result
    if new:
        in_use = set(versions.values())
        cache.update(new, lambda key: key[0] in in_use)
    hits = {path: [Match(*row) for row in found] for path, found in rows.items() if found}
    hits.update(_apply_baseline(workspace, snapshot, hits))
    return findings + [describe(path, match) for path, found in hits.items() for match in found]


def scan_text(path: str, text: str, patterns: Patterns) -> list[Finding]:
    """Scan text that is not in a file yet."""
    try:
        return [describe(path, match) for match in _not_allowed(text, patterns)]
    except NotTextError as error:
        return [finding("unreadable-file", path, 1, str(error))]


def describe(path: str, match: Match) -> Finding:
    label = match.label[:1].upper() + match.label[1:]
    allow = f"kmgen: allow {match.rule} REASON"
    comment = {
        None: f"add to its line: <!-- {allow} -->",
        paths.RST: f"add this comment above it: .. {allow}",
        paths.ASCIIDOC: f"add this line above it: // {allow}",
    }[paths.other_format(path)]
    message = f"{label} ({match.preview}). {_ADVICE[match.rule]} If it is harmless, {comment}"
    return finding(match.rule, path, match.line, message, match.fingerprint)


def _batches(files: Iterable[_File]) -> Iterator[list[_File]]:
    """Group files, so that many attachments are never in memory together."""
    batch, size = [], 0
    for path, data in files:
        batch.append((path, data))
        size += len(data) if isinstance(data, bytes) else 0
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _scan(path: str, data: bytes | Unreadable, patterns: Patterns) -> list[tuple[Any, ...]] | str:
    """Return a file's matches as plain values, or why it can't be scanned."""
    try:
        return [tuple(match) for match in _matches(path, data, patterns)]
    except NotTextError as error:
        return str(error)


def _matches(path: str, data: bytes | Unreadable, patterns: Patterns) -> list[Match]:
    if isinstance(data, Unreadable):
        raise NotTextError(data.reason)
    try:
        text = decode(data).content
    except NotTextError as error:
        if paths.is_markdown(path):
            raise NotTextError(f"It can't be read: {error}. Save it as UTF-8.") from None
        # A file of an unknown binary type can still carry a token in plain text.
        text = data.replace(b"\0", b" ").decode("latin-1")
        return [match for match in _not_allowed(text, patterns) if match.rule == "secret"]
    matches = _not_allowed(text, patterns)
    return [match for match in matches if match.rule == "secret"] if is_binary(path) else matches


def _not_allowed(text: str, patterns: Patterns) -> list[Match]:
    try:
        matches = find_sensitive(text, patterns)
    except ValueError as error:
        raise NotTextError(f"It could not be scanned: {error}. Fix kmgen.toml.") from None
    allowed = allowed_lines(text) if matches else ()
    return [m for m in matches if not m.allowed and (m.line, m.rule) not in allowed]


def _apply_baseline(
    workspace: Workspace, snapshot: Snapshot, hits: dict[str, list[Match]]
) -> dict[str, list[Match]]:
    with_secrets = [path for path, found in hits.items() if any(m.rule == "secret" for m in found)]
    data = snapshot.content(BASELINE) if with_secrets else None
    if data is None:
        return {}
    from kmgen.sensitive.baseline import Baseline

    try:
        baseline = Baseline(data, lambda path: _text_when_recorded(workspace, data, path))
    except ValueError as error:
        raise KmgenError(f"{BASELINE} can't be read: {error}. Fix it or delete it.") from None
    texts = {
        path: text_or_empty(content) for path, content in snapshot.contents(with_secrets).items()
    }
    return {
        path: [match for match in hits[path] if not baseline.covers(path, text, match)]
        for path, text in texts.items()
        if text
    }


def _text_when_recorded(workspace: Workspace, baseline: bytes, path: str) -> str | None:
    """Return a file's text at the commit that recorded this baseline, if it is committed."""
    commit = workspace.repo and last_commit(workspace.repo, BASELINE)
    then = workspace.stored(commit).contents([BASELINE, path]) if commit else {}
    if text_or_empty(then.get(BASELINE, b"")) != text_or_empty(baseline):
        return None
    return text_or_empty(then.get(path, b""))
