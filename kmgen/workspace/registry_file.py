"""Read and write KMGraph's `kg-config.json`, preserving unknown fields."""

import contextlib
import json
import os
from collections.abc import Iterator
from typing import Any

from kmgen.core.errors import KmgenError
from kmgen.core.files import locked, read_if_present, write_atomically
from kmgen.core.text import decode
from kmgen.workspace import places

Table = dict[str, Any]


class UnreadableRegistryError(KmgenError):
    pass


def location() -> str:
    given = os.environ.get("KG_CONFIG_PATH")
    path = given or os.path.join(places.kmgraph_folder(), places.REGISTRY_NAME)
    return os.path.realpath(from_home(path))


def from_home(path: str) -> str:
    """Make a path absolute. A relative one must not change its meaning with the current folder."""
    return os.path.normpath(os.path.join(places.home(), os.path.expanduser(path)))


def load() -> Table:
    """Return the registry. Its `graphs` is always a dict."""
    return _parse(*_stored())


@contextlib.contextmanager
def updating() -> Iterator[Table]:
    """Yield the registry under a lock, and save it if the block changes it without raising."""
    path = location()
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    with locked(f"{path}.lock"):
        source, old = _stored()
        table = _parse(source, old)
        unchanged = _serialise(table)
        yield table
        if (new := _serialise(table)) != unchanged:
            # It can contain webhook URLs, so only its owner may read it.
            if old is not None:
                write_atomically(f"{path}.prev", old, mode=0o600)
            write_atomically(path, new, mode=0o600)


def _stored() -> tuple[str, bytes | None]:
    """Return the registry's path and bytes, falling back to where KMGraph kept it before 0.7."""
    path = location()
    if not os.path.exists(path) and not os.environ.get("KG_CONFIG_PATH"):
        path = os.path.join(places.home(), ".claude", places.REGISTRY_NAME)
    try:
        return path, read_if_present(path)
    except OSError as error:
        raise _unreadable(path, error.strerror) from None


def _parse(path: str, data: bytes | None) -> Table:
    if data is None:
        return {"version": "1.0.0", "graphs": {}}
    try:
        table = json.loads(decode(data, strict=True).content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise _unreadable(path, error) from None
    if not isinstance(table, dict) or not isinstance(table.setdefault("graphs", {}), dict):
        raise _unreadable(path, 'it must be an object, with an object under "graphs"')
    return table


def _without_repeats(pairs: list[tuple[str, Any]]) -> Table:
    """Reject duplicate keys, because saving would drop one of them."""
    table: Table = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f'the key "{key}" is repeated')
        table[key] = value
    return table


def _serialise(table: Table) -> bytes:
    text = json.dumps(table, indent=2, ensure_ascii=False) + "\n"
    return text.encode("utf-8", "backslashreplace")


def _unreadable(path: str, cause: object) -> UnreadableRegistryError:
    previous = f", or restore {path}.prev" if os.path.isfile(f"{path}.prev") else ""
    return UnreadableRegistryError(
        f"The registry {path} can't be read: {cause}. It was left as it is. Correct it{previous}."
    )
