"""Reading and writing KMGraph's `kg-config.json`, with every field that kmgen does not know."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from kmgen.core.errors import KmgenError
from kmgen.core.files import locked, read_if_present, write_atomically
from kmgen.workspace import places

Table = dict[str, Any]


class UnreadableRegistryError(KmgenError):
    pass


def location() -> str:
    given = os.environ.get("KG_CONFIG_PATH")
    path = given or os.path.join(places.kmgraph_folder(), places.REGISTRY_NAME)
    return os.path.realpath(os.path.expanduser(path))


def load() -> Table:
    """The whole registry. Its `graphs` is always a table."""
    return _parse(*_stored())


@contextlib.contextmanager
def updating() -> Iterator[Table]:
    """The registry, to change in place. It is saved unless the block raises or changes nothing."""
    path = location()
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    with locked(f"{path}.lock"):
        source, old = _stored()
        table = _parse(source, old)
        unchanged = _serialise(table)
        yield table
        if (new := _serialise(table)) != unchanged:
            # It can hold webhook addresses, so it is for its owner alone.
            if old is not None:
                write_atomically(f"{path}.prev", old, mode=0o600)
            write_atomically(path, new, mode=0o600)


def _stored() -> tuple[str, bytes | None]:
    """Before 0.7 KMGraph kept it elsewhere. The first change carries that one forward."""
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
    import json

    from kmgen.core.text import decode

    try:
        table = json.loads(decode(data, strict=True).content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise _unreadable(path, error) from None
    if not isinstance(table, dict) or not isinstance(table.setdefault("graphs", {}), dict):
        raise _unreadable(path, 'it must be an object, with an object under "graphs"')
    return table


def _without_repeats(pairs: list[tuple[str, Any]]) -> Table:
    """Saving would drop one of the two."""
    table: Table = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f'the key "{key}" is repeated')
        table[key] = value
    return table


def _serialise(table: Table) -> bytes:
    import json

    text = json.dumps(table, indent=2, ensure_ascii=False) + "\n"
    return text.encode("utf-8", "backslashreplace")


def _unreadable(path: str, cause: object) -> UnreadableRegistryError:
    previous = f", or go back to {path}.prev" if os.path.isfile(f"{path}.prev") else ""
    return UnreadableRegistryError(
        f"The registry {path} can't be read: {cause}. It was left as it is. Correct it{previous}."
    )
