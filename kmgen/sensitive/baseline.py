"""Reads the `.secrets.baseline` that detect-secrets writes.

An entry is the hash of what a stock detector captured. Usually that is the secret, and the entry
covers only that secret. For GitHub and GitLab tokens it is just the prefix, and for a private key
the first line. Such an entry means "the first secret of this kind in the file, on line N". It
covers one value, never every secret of the kind.
"""

import json
import posixpath
from collections.abc import Callable
from functools import lru_cache

from kmgen.sensitive.detectors import stock_captures
from kmgen.sensitive.scanner import Match, find_sensitive
from kmgen.sensitive.text import compiled

_KIND = (
    r"(gh[pousr])_|(glpat|gldt|glft|glsoat|glrt)-|-*(BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?)"
    r"|glcbt-((?:[0-9a-fA-F]{2}_)?)"
)
_PUTTY_KINDS = {"Private-Lines": "PuTTY-User-Key-File-2"}
# A stock detector may capture only part of a secret. This length still identifies it.
_MIN_CAPTURE_LENGTH = 24
_CONTEXT = 200


class Baseline:
    def __init__(
        self, data: bytes | None, recorded_text: Callable[[str], str | None] | None = None
    ) -> None:
        """Parse a baseline.

        `recorded_text` returns a file as it was when the baseline was last committed, if known.
        It identifies the value that a prefix-only entry refers to.
        """
        self._lines = _read(data) if data and data.strip() else {}
        self._recorded_text = lru_cache(maxsize=1)(recorded_text or (lambda path: None))

    def covers(self, path: str, text: str, match: Match) -> bool:
        lines = self._lines.get(path)
        if not lines or match.rule != "secret":
            return False
        value = text[match.start : match.end]
        if _hash(value) in lines:
            return True
        kind = _kind(value)
        if kind is None:
            return any(_hash(part) in lines for part in _stock_captures(text, match))
        if _hash(kind) not in lines:
            return False
        recorded = self._recorded_text(path)
        source = text if recorded is None else recorded
        return match.fingerprint == _recorded_value(source, kind, frozenset(lines.items()))


def _read(data: bytes) -> dict[str, dict[str, int]]:
    """Return the line of each hash, by path. A slim baseline has no lines, so they are 0."""
    try:
        baseline = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    try:
        return {
            posixpath.normpath(path.replace("\\", "/")): {
                entry["hashed_secret"]: int(entry.get("line_number", 0)) for entry in entries
            }
            for path, entries in baseline["results"].items()
        }
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise ValueError('it has no "results" in the form that detect-secrets writes') from None


def _hash(value: str) -> str:
    import hashlib

    return hashlib.sha1(value.encode("utf-8", "replace"), usedforsecurity=False).hexdigest()


def _kind(value: str) -> str | None:
    """Return the prefix that detect-secrets records instead of this secret, if any."""
    match = compiled(_KIND).match(value)
    return match[match.lastindex or 0] if match else _PUTTY_KINDS.get(value.partition(":")[0])


@lru_cache(maxsize=16)
def _recorded_value(text: str, kind: str, entries: frozenset[tuple[str, int]]) -> str | None:
    """Return the fingerprint of the value that an entry refers to, or None if ambiguous."""
    matches = [
        match
        for match in find_sensitive(text)
        if not match.allowed and _kind(text[match.start : match.end]) == kind
    ]
    lines = dict(entries)
    line = lines[_hash(kind)]
    # A quoted token also has an entry of its own, on the same line.
    for match in matches:
        if lines.get(_hash(text[match.start : match.end])) == line:
            return match.fingerprint
    if len({match.fingerprint for match in matches}) == 1:
        return matches[0].fingerprint
    return next((match.fingerprint for match in matches if match.line == line), None)


def _stock_captures(text: str, match: Match) -> list[str]:
    """Return the stock detectors' captures that identify this secret."""
    value = text[match.start : match.end]
    if len(value) > 4096:  # Some stock patterns are quadratic.
        return []
    before = text[max(0, match.start - _CONTEXT) : match.start].rpartition("\n")[2]
    after = text[match.end : match.end + _CONTEXT].partition("\n")[0]
    return [
        part
        for part in stock_captures(before + value + after)
        if value in part or (part in value and len(part) >= _MIN_CAPTURE_LENGTH)
    ]
