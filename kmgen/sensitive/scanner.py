"""Finds and masks the sensitive data in a text."""

from collections.abc import Iterator
from typing import NamedTuple

from kmgen.sensitive.prefilter import PERSONAL_CUES, SECRET_CUES, cued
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
    fingerprint: str  # The same for one value, wherever it stands.
    preview: str  # Safe to show.
    allowed: bool  # By a detect-secrets pragma.


def find_sensitive(text: str, patterns: Patterns = ()) -> list[Match]:
    """The matches in order, none overlapping. Raises PatternError for one of `patterns`."""
    scanned = Text(text)
    hits = _find(scanned, patterns, secrets_only=False)
    if not hits:
        return []
    allowed = set(_allowed_lines(scanned))
    matches = []
    line, pluralize = 1, 0
    for (start, end, label), rule in hits:
        line += text.count("\n", pluralize, start)
        pluralize = start
        value = text[start:end]
        fingerprint, preview = _fingerprint(value), _preview(value, label)
        matches.append(Match(rule, label, line, start, end, fingerprint, preview, line in allowed))
    return matches


def mask(text: str, patterns: Patterns = (), *, secrets_only: bool = False) -> str:
    """Replaces every match, allowed or not."""
    kept = []
    offset = 0
    for hit, _ in _find(Text(text), patterns, secrets_only):
        kept.append(text[offset : hit.start])
        offset = hit.end
    return REDACTED.join([*kept, text[offset:]])


def _find(text: Text, patterns: Patterns, secrets_only: bool) -> list[tuple[Hit, str]]:
    hits = [(hit, "secret") for hit in _secrets(text)]
    if patterns:
        hits += [(hit, "secret") for hit in _custom(text.raw, patterns)]
    if not secrets_only:
        for finder in cued(text, PERSONAL_CUES):
            hits += [(hit, "personal-data") for hit in finder(text)]
    return _join_overlaps(hits) if len(hits) > 1 else hits


def _secrets(text: Text) -> list[Hit]:
    # detect-secrets takes over 100 ms to import, so it waits for a first candidate.
    suspects = [finder for finder in cued(text, SECRET_CUES) if next(finder(text), None)]
    if not suspects:
        return []
    from kmgen.sensitive.detectors import detect

    return detect(text.raw, suspects)


def _custom(text: str, patterns: Patterns) -> Iterator[Hit]:
    from kmgen.core.patterns import PatternError, spans

    for name, pattern in patterns:
        try:
            yield from (Hit(start, end, name) for start, end in spans(pattern, text) if start < end)
        except PatternError as error:
            raise PatternError(f"[scan.patterns] {name}: {error}") from None


def _join_overlaps(ranked: list[tuple[Hit, str]]) -> list[tuple[Hit, str]]:
    """Makes one of the hits that overlap, named by whichever is first in `ranked`."""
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
    line, pluralize = 1, 0
    for match in text.matches(("pragma:",), _PRAGMA):
        line += text.raw.count("\n", pluralize, match.start())
        pluralize = match.start()
        if text.before(pluralize, 40).rstrip().endswith(_COMMENT_OPENERS):
            yield line + bool(match["next"])


def _fingerprint(value: str) -> str:
    import hashlib

    # A key that is indented or quoted anew is still the same key.
    bare = compiled(r"\\[nr]|[\s>]").sub("", value) if "PRIVATE KEY" in value else value
    return hashlib.sha256(bare.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _preview(value: str, label: str) -> str:
    """Enough to find it on its line: a vendor's prefix, but next to nothing of a password."""
    if label == "home path":
        return value[: max(value.rfind("/"), value.rfind("\\")) + 2] + "…"
    shown = value[: min(4, len(value) // 5)]
    return (shown if shown.isprintable() else "") + "…"
