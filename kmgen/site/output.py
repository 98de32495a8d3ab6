"""The site's folder: it holds only what kmgen put there, and is replaced whole or not at all."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present, write_atomically
from kmgen.site.compose import File

_LEDGER, _WORKSHOP, _IGNORE = ".kmgen-files", ".kmgen-build", ".gitignore"
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def write_files(folder: Path, files: Mapping[str, File]) -> None:
    for place, content in files.items():
        target = folder / place
        target.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            target.write_bytes(content)
        else:
            shutil.copyfile(content, target)


def refuse_foreign(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise KmgenError(f"{folder} is a file. Name a folder with --out.")
    if foreign := sorted(_contents(folder) - _recorded(folder)):
        more = f" and {len(foreign) - 1:,} more" if len(foreign) > 1 else ""
        raise KmgenError(
            f"{folder} holds files that kmgen did not put there ({foreign[0]}{more}), and a build "
            "replaces all that is in it. Move them, or name another folder with --out."
        )


def claim(folder: Path) -> None:
    """Record all that is in the folder as kmgen's, and hide it from git."""
    (folder / _IGNORE).write_bytes(b"*\n")
    _record(folder, _contents(folder))


@contextlib.contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, whose `site` then takes the place of what `folder` holds.

    It lies inside `folder`, which may be a mount, or the only place that can be written.
    """
    refuse_foreign(folder)
    is_new, build_dir = not folder.exists(), folder / _WORKSHOP
    shutil.rmtree(build_dir, ignore_errors=True)
    (build_dir / "site").mkdir(parents=True)
    (build_dir / _IGNORE).write_bytes(b"*\n")
    try:
        yield build_dir
        refuse_foreign(folder)
        _swap(folder, build_dir)
    finally:
        shutil.rmtree(build_dir, ignore_errors=True)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _swap(folder: Path, build_dir: Path) -> None:
    new, old = build_dir / "site", build_dir / "old"
    (new / _IGNORE).write_bytes(b"*\n")
    files = _contents(new)
    # Should the swap be cut short, the next build knows the files of both sites as its own.
    _record(folder, files | _recorded(folder))
    old.mkdir()
    for name in set(os.listdir(folder)) - {_LEDGER, _WORKSHOP}:
        os.rename(folder / name, old / name)
    for name in set(os.listdir(new)) - {_LEDGER}:
        os.rename(new / name, folder / name)
    _record(folder, files)


def _contents(folder: Path) -> set[str]:
    found: set[str] = set()
    for parent, folders, names in os.walk(folder):
        inner = Path(parent).relative_to(folder).as_posix()
        prefix = "" if inner == "." else f"{inner}/"
        folders[:] = [name for name in folders if prefix + name != _WORKSHOP]
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        found.update(prefix + name for name in names + links if name not in _LITTER)
    return found - {_LEDGER}


def _recorded(folder: Path) -> set[str]:
    try:
        return set(json.loads(read_if_present(str(folder / _LEDGER)) or b"[]"))
    except (ValueError, TypeError):
        return set()


def _record(folder: Path, files: set[str]) -> None:
    write_atomically(str(folder / _LEDGER), json.dumps(sorted(files)).encode(), durable=False)
