"""Finds and masks the sensitive data in a text."""

from collections.abc import Iterator
from typing import NamedTuple

from kmgen.core.patterns import PatternError, spans
from kmgen.sensitive.detectors import is_false_positive
from kmgen.sensitive.prefilter import PERSONAL_FINDERS, SECRET_FINDERS, select_finders
from kmgen.sensitive.text import Hit, Text, compiled

REDACTED = "[redacted]"
_PRAGMA = r"pragma: ?(?:allow|white)list(?P<next>[ -]nextline)?[ -]secret"
_COMMENT_OPENERS = ("#", "//", "/*", "'", "--", ";", "%", "(", '"', "*", "REM")

Patterns = tuple[tuple[str, str], ...]


class Match(NamedTuple):
    rule: str  # "secret" or "personal-data"
    label: str
    line: int
    start: int
    end: int
    fingerprint: str  # The same for equal values, wherever they occur.
    preview: str  # Safe to show.
    allowed: bool  # By a detect-secrets pragma.


def find_sensitive(text: str, patterns: Patterns = ()) -> list[Match]:
    """Return the matches in order, without overlaps. A bad pattern raises PatternError."""
    scanned = Text(text)
    hits = _find(scanned, patterns, secrets_only=False)
    if not hits:
        return []
    allowed = set(_allowed_lines(scanned))
    matches = []
    line, position = 1, 0
    for (start, end, label), rule in hits:
        line += text.count("\n", position, start)
        position = start
        value = text[start:end]
        fingerprint, preview = _fingerprint(value), _preview(value, label)
        matches.append(Match(rule, label, line, start, end, fingerprint, preview, line in allowed))
    return matches


def mask(text: str, patterns: Patterns = (), *, secrets_only: bool = False) -> str:
    """Redact every match, including allowed ones."""
    kept = []
    offset = 0
    for hit, _ in _find(Text(text), patterns, secrets_only):
        kept.append(text[offset : hit.start])
        offset = hit.end
    return REDACTED.join([*kept, text[offset:]])


def _find(text: Text, patterns: Patterns, secrets_only: bool) -> list[tuple[Hit, str]]:
    hits = [(hit, "secret") for hit in _find_secrets(text)]
    if patterns:
        hits += [(hit, "secret") for hit in _find_custom(text.raw, patterns)]
    if not secrets_only:
        for finder in select_finders(text, PERSONAL_FINDERS):
            hits += [(hit, "personal-data") for hit in finder(text)]
    return _join_overlaps(hits) if len(hits) > 1 else hits


def _find_secrets(text: Text) -> list[Hit]:
    hits = (hit for finder in select_finders(text, SECRET_FINDERS) for hit in finder(text))
    return [hit for hit in hits if not is_false_positive(text.raw[hit.start : hit.end])]


def _find_custom(text: str, patterns: Patterns) -> Iterator[Hit]:
    for name, pattern in patterns:
        try:
            yield from (Hit(start, end, name) for start, end in spans(pattern, text) if start < end)
        except PatternError as error:
            raise PatternError(f"[scan.patterns] {name}: {error}") from None


def _join_overlaps(ranked: list[tuple[Hit, str]]) -> list[tuple[Hit, str]]:
    """Merge overlapping hits. The one that is first in `ranked` provides the label."""
    groups: list[tuple[int, int, int]] = []
    for start, end, rank in sorted((h.start, h.end, rank) for rank, (h, _) in enumerate(ranked)):
        if groups and start < groups[-1][1]:
            start, other_end, other_rank = groups.pop()
            end, rank = max(end, other_end), min(rank, other_rank)
        groups.append((start, end, rank))
    return [
        (Hit(start, end, ranked[rank][0].label), ranked[rank][1]) for start, end, rank in groups
    ]


def _allowed_lines(text: Text) -> Iterator[int]:
    line, position = 1, 0
    for match in text.matches(("pragma:",), _PRAGMA):
        line += text.raw.count("\n", position, match.start())
        position = match.start()
        if text.before(position, 40).rstrip().endswith(_COMMENT_OPENERS):
            yield line + bool(match["next"])


def _fingerprint(value: str) -> str:
    import hashlib

    # Reindenting or quoting a key must not change its fingerprint.
    bare = compiled(r"\\[nr]|[\s>]").sub("", value) if "PRIVATE KEY" in value else value
    return hashlib.sha256(bare.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _preview(value: str, label: str) -> str:
    """Return the start of a value: enough to locate it, too little to disclose a password."""
    if label == "home path":
        return value[: max(value.rfind("/"), value.rfind("\\")) + 2] + "…"
    shown = value[: min(4, len(value) // 5)]
    return (shown if shown.isprintable() else "") + "…"
