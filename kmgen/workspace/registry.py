"""The knowledge bases that a user has registered by name."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from kmgen.core.errors import KmgenError, did_you_mean
from kmgen.core.files import read_if_present
from kmgen.workspace import places, registry_file
from kmgen.workspace.collection import PERSONAL, PROJECT
from kmgen.workspace.registry_file import Table

ID_FILE = ".kmgraph-id"


class Category(NamedTuple):
    name: str
    prefix: str | None = None
    git: str = "commit"


class Entry(NamedTuple):
    name: str
    path: str
    """The notes folder: absolute, with its symlinks as registered."""
    type: str
    """`project-local`, `personal` or `custom`."""
    status: str
    """`pending`, `active`, `archived` or `deleted`."""
    categories: tuple[Category, ...]
    merged_into: str
    graph_id: str

    @property
    def folder(self) -> str:
        return os.path.realpath(self.path)

    @property
    def is_live(self) -> bool:
        return self.status not in ("archived", "deleted")


class UnknownNameError(KmgenError):
    def __init__(self, name: str, names: Sequence[str]) -> None:
        self.candidates = [each for each in names if name and name.casefold() in each.casefold()]
        """The names that contain this one, ignoring case."""
        partial = " or ".join(f"'{each}'" for each in self.candidates)
        hint = f" Did you mean {partial}?" if partial else did_you_mean(name.lower(), names)
        super().__init__(
            f"No knowledge base is registered as '{name}'.{hint} "
            "`kmgen graphs list` shows them, and `kmgen graphs add` registers one."
        )


class RetiredEntryError(KmgenError):
    def __init__(self, entry: Entry) -> None:
        super().__init__(
            f"Knowledge base '{entry.name}' is {entry.status}. "
            f'To use it again, run: kmgen graphs add "{entry.name}" "{entry.path}"'
        )
        self.entry = entry


class AncestorError(KmgenError):
    """The folder contains other knowledge bases, so registering it needs confirmation."""

    def __init__(self, folder: str, names: list[str]) -> None:
        super().__init__(f"{folder} contains other knowledge bases: {', '.join(names)}.")
        self.names = names


def entries() -> list[Entry]:
    return _entries(registry_file.load())


def find(name: str, notify: Callable[[str], None]) -> Entry:
    """Return the live entry with this exact name, or the entry that it was merged into."""
    known = {entry.name: entry for entry in entries()}
    if name not in known:
        raise UnknownNameError(name, [n for n, each in known.items() if each.status != "deleted"])
    entry = known.pop(name)
    while not entry.is_live:
        if entry.merged_into not in known:
            raise RetiredEntryError(entry)
        entry = known.pop(entry.merged_into)
    if entry.name != name:
        notify(f"'{name}' was merged into '{entry.name}', which is used instead.")
    return entry


def holding(folder: str) -> list[Entry]:
    """Return the entries of the innermost project that contains a folder; there may be several.

    Archived entries are returned only if no live one matches.
    """
    folder = os.path.realpath(folder)
    ranked = [
        ((len(project), entry.is_live), entry)
        for entry in entries()
        if entry.type != PERSONAL and entry.status != "deleted"
        if places.holds(project := _project_of(entry), folder)
    ]
    best = max((rank for rank, _ in ranked), default=None)
    return [entry for rank, entry in ranked if rank == best]


def register(
    name: str,
    path: str,
    *,
    type: str = "project-local",
    categories: Iterable[Category] = (),
    status: str = "active",
    confirmed: bool = False,
) -> Entry:
    """Add an entry. The folder need not exist yet, and nothing is written in it."""
    folder = os.path.realpath(registry_file.from_home(path))
    _validate(name, folder, type)
    with registry_file.updating() as table:
        _check_conflicts(table, name, folder, confirmed=confirmed or type == PERSONAL)
        table["graphs"][name] = {
            "name": name,
            "path": folder,
            "type": type,
            "categories": [each._asdict() for each in categories],
            "createdAt": _now(),
            "status": status,
            "statusChangedAt": _now(),
            "graphId": _graph_id(folder),
        }
    return _entry(name, table["graphs"][name])


def activate(name: str, confirmed_by: str | None = None) -> None:
    """Make a pending, archived or deleted entry active."""
    with registry_file.updating() as table:
        fields = _fields(table, name)
        if fields.get("status", "active") != "active":
            fields.update(status="active", statusChangedAt=_now())
            fields.pop("mergedInto", None)
            if confirmed_by:
                fields["confirmedBy"] = confirmed_by


def add_category(name: str, category: Category) -> bool:
    """Add a category to an entry. Return False if it already has one of that name."""
    with registry_file.updating() as table:
        fields = _fields(table, name)
        if any(each.name == category.name for each in _entry(name, fields).categories):
            return False
        fields["categories"] = [*_as_list(fields.get("categories")), category._asdict()]
    return True


def _validate(name: str, folder: str, type: str) -> None:
    if places.is_home_or_root(folder):
        raise KmgenError(
            f"{folder} is your home folder or the root, which cannot be a notes folder. "
            "Give the folder that has the notes."
        )
    if not name or name != name.strip() or not name.isprintable():
        raise KmgenError(f"{name!r} is not a valid name. Use a plain name, such as `billing`.")
    if name == PROJECT or (name == PERSONAL and type != PERSONAL):
        raise KmgenError(f"The name '{name}' is reserved. Choose another.")
    if type != PERSONAL and places.holds(places.kmgraph_folder(), folder):
        raise KmgenError(f"{folder} is in your personal knowledge base. Use --user.")


def _check_conflicts(table: Table, name: str, folder: str, *, confirmed: bool) -> None:
    if name in table["graphs"]:
        raise KmgenError(
            f"The name '{name}' is already registered. "
            f"Choose another name, or change its entry in {registry_file.location()}."
        )
    others = {entry.name: entry.folder for entry in _entries(table) if entry.is_live}
    for other, place in others.items():
        if place == folder:
            raise KmgenError(f"{folder} is already registered. Use its name, '{other}'.")
    inside = [other for other, place in others.items() if places.holds(folder, place)]
    if not inside and places.holds(folder, places.kmgraph_folder()):
        inside = [PERSONAL]
    if inside and not confirmed:
        raise AncestorError(folder, inside)


def _project_of(entry: Entry) -> str:
    """Return the entry's parent folder, unless that is the home folder or the root."""
    parent = os.path.dirname(entry.folder)
    return entry.folder if places.is_home_or_root(parent) else parent


def _entries(table: Table) -> list[Entry]:
    """Parse the entries. Those without a path are skipped, but stay in the file."""
    return [
        _entry(name, fields)
        for name, fields in table["graphs"].items()
        if isinstance(fields, dict) and _text(fields, "path") and "\0" not in fields["path"]
    ]


def _fields(table: Table, name: str) -> Table:
    names = [entry.name for entry in _entries(table)]
    if name not in names:
        raise UnknownNameError(name, names)
    fields: Table = table["graphs"][name]
    return fields


def _entry(name: str, fields: Table) -> Entry:
    listed = [
        each if isinstance(each, dict) else {"name": each}
        for each in _as_list(fields.get("categories"))
    ]
    categories = tuple(
        Category(each["name"], _text(each, "prefix") or None, _text(each, "git") or "commit")
        for each in listed
        if _text(each, "name")
    )
    return Entry(
        name,
        registry_file.from_home(fields["path"]),
        _text(fields, "type") or "project-local",
        _text(fields, "status") or "active",
        categories,
        _text(fields, "mergedInto"),
        _text(fields, "graphId"),
    )


def _text(fields: Table, key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _graph_id(folder: str) -> str:
    import uuid

    marker = read_if_present(os.path.join(folder, ID_FILE)) or b""
    try:
        return str(uuid.UUID(marker.decode().strip()))
    except ValueError:
        return str(uuid.uuid4())


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime())
