"""The output folder. It holds only kmgen's files, and is replaced whole or not at all."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present, rename, write_atomically
from kmgen.core.terminal import join_some
from kmgen.site.compose import File

_MANIFEST, _BUILD_DIR, _IGNORE = ".kmgen-files", ".kmgen-build", ".gitignore"
_SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")


def write_files(folder: Path, files: Mapping[str, File]) -> None:
    for site_path, content in files.items():
        target = folder / site_path
        target.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            target.write_bytes(content)
        else:
            shutil.copyfile(content, target)


def refuse_unknown_files(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise KmgenError(f"{folder} is a file. Choose a folder with --out.")
    if unknown := sorted(_contents(folder) - _recorded(folder)):
        raise KmgenError(
            f"{folder} contains files that kmgen did not write ({join_some(unknown, 1)}), and a "
            "build replaces the whole folder. Move them, or choose another folder with --out."
        )


def claim(folder: Path) -> None:
    """Record every file in the folder as kmgen's, and hide the folder from git."""
    (folder / _IGNORE).write_bytes(b"*\n")
    _record(folder, _contents(folder))


@contextlib.contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield a build directory. On success, its `site` subfolder replaces the content of `folder`.

    It is inside `folder`, which may be a mount point or the only writable location.
    """
    refuse_unknown_files(folder)
    is_new, build_dir = not folder.exists(), folder / _BUILD_DIR
    shutil.rmtree(build_dir, ignore_errors=True)
    (build_dir / "site").mkdir(parents=True)
    (build_dir / _IGNORE).write_bytes(b"*\n")
    try:
        yield build_dir
        refuse_unknown_files(folder)
        _swap(folder, build_dir)
    finally:
        shutil.rmtree(build_dir, ignore_errors=True)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _swap(folder: Path, build_dir: Path) -> None:
    new, old = build_dir / "site", build_dir / "old"
    (new / _IGNORE).write_bytes(b"*\n")
    files = _contents(new)
    # If the swap is interrupted, the next build must recognise the files of both sites.
    _record(folder, files | _recorded(folder))
    old.mkdir()
    with contextlib.ExitStack() as undo:
        for source, target in ((folder, old), (new, folder)):
            for name in set(os.listdir(source)) - {_MANIFEST, _BUILD_DIR}:
                rename(source / name, target / name)
                undo.callback(rename, target / name, source / name)
        undo.pop_all()
    _record(folder, files)


def _contents(folder: Path) -> set[str]:
    found: set[str] = set()
    for parent, folders, names in os.walk(folder):
        inner = Path(parent).relative_to(folder).as_posix()
        prefix = "" if inner == "." else f"{inner}/"
        folders[:] = [name for name in folders if prefix + name != _BUILD_DIR]
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        found.update(prefix + name for name in names + links if name not in _SYSTEM_FILES)
    return found - {_MANIFEST}


def _recorded(folder: Path) -> set[str]:
    try:
        return set(json.loads(read_if_present(str(folder / _MANIFEST)) or b"[]"))
    except (ValueError, TypeError):
        return set()


def _record(folder: Path, files: set[str]) -> None:
    write_atomically(str(folder / _MANIFEST), json.dumps(sorted(files)).encode(), durable=False)
