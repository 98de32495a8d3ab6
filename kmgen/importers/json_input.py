"""Read other tools' JSON, in which any value may be missing or of the wrong type."""

import json
import sys
from collections.abc import Iterator
from typing import Any

from kmgen.core.errors import KmgenError
from kmgen.core.text import NotTextError, decode
from kmgen.importers.report import Report

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Record = dict[str, Any]
_DISTINCTIVE_KEYS = {"knowledge-graph": "gist", "kg-workflow": "summary"}


def read_graph_file(path: str, origin: str) -> Record:
    with open(path, "rb") as file:
        data = file.read()
    try:
        loaded = json.loads(decode(data, strict=True).content)
    except (NotTextError, ValueError, RecursionError) as error:
        raise KmgenError(f"{path} is not valid JSON: {error}. Fix it and try again.") from None
    if not isinstance(loaded, dict) or not isinstance(loaded.get("nodes"), dict | list):
        raise KmgenError(f"{path} has no `nodes`, so it is not a graph. Give a graph's JSON file.")
    nodes = loaded["nodes"].values() if isinstance(loaded["nodes"], dict) else loaded["nodes"]
    fits = [name for name, key in _DISTINCTIVE_KEYS.items() if any(key in record(n) for n in nodes)]
    if fits and origin not in fits:
        raise KmgenError(f"{path} is a graph of {fits[0]}. Run `kmgen import {fits[0]}` on it.")
    return loaded


def records(graph: Record, key: str, report: Report, *required: str) -> Iterator[Record]:
    """Yield the entries of a list, or of a mapping by id, that have the required keys."""
    entries = graph.get(key) or []
    if not isinstance(entries, dict | list):
        report.skipped.append(f"`{key}` is neither a list nor an object.")
        return
    for place, entry in entries.items() if isinstance(entries, dict) else enumerate(entries):
        if not isinstance(entry, dict):
            report.skipped.append(f"{key}[{place!r}] is not an object.")
            continue
        entry = {**entry, "id": text(entry.get("id")) or place} if isinstance(place, str) else entry
        if missing := [name for name in required if not text(entry.get(name))]:
            report.skipped.append(f"{key}[{place!r}] has no `{missing[0]}`.")
        else:
            yield entry


def text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(texts(value))
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)


def texts(value: object) -> list[str]:
    """Return a value as a list of non-empty strings. A single value counts as a list of one."""
    return list(filter(None, map(text, value if isinstance(value, list) else [value])))


def record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def read_lines(path: str, report: Report) -> Iterator[tuple[int, Record]]:
    """Yield the line number and the object of each line in a JSON Lines file."""
    bad = []
    for number, line in enumerate(_raw_lines(path, report), 1):
        try:
            loaded = json.loads(line.decode("utf-8", "replace").lstrip("\ufeff"))
        except (ValueError, RecursionError):
            loaded = None
        if isinstance(loaded, dict):
            yield number, loaded
        # A last line with no end is still being written, unless it is the whole file.
        elif line.strip() and (line.endswith(b"\n") or number == 1):
            bad.append(number)
    if bad:
        more = f", nor are {len(bad) - 1:,} later lines" if len(bad) > 1 else ""
        report.skipped.append(f"{path}:{bad[0]} is not one JSON object in UTF-8{more}.")


def _raw_lines(path: str, report: Report) -> Iterator[bytes]:
    try:
        with zstd.open(path) if path.endswith(".zst") else open(path, "rb") as file:
            yield from file
    except (zstd.ZstdError, EOFError) as error:
        report.skipped.append(f"{path} can't be decompressed: {error}.")
