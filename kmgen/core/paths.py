"""Paths relative to the repository root, with `/` on every system. The root itself is ''."""

import posixpath
from collections.abc import Iterable, Iterator

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
RST, ASCIIDOC = "reStructuredText", "AsciiDoc"
OTHER_FORMATS = {".rst": RST, ".adoc": ASCIIDOC, ".asciidoc": ASCIIDOC}
"""kmgen reads these with the `formats` extra, and never writes them."""
DOCUMENT_SUFFIXES = (*MARKDOWN_SUFFIXES, *OTHER_FORMATS)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders that hold a path, innermost first, without the root."""
    while path := folder_of(path):
        yield path


def stem_of(path: str) -> str:
    name = name_of(path)
    return name.rpartition(".")[0] if is_document(name) else name


def extension(path: str) -> str:
    """Return what follows the last dot in a file's name, in lowercase, or ''."""
    _, dot, ending = name_of(path).rpartition(".")
    return ending.lower() if dot else ""


def is_markdown(path: str) -> bool:
    return path.endswith(".md") or path.lower().endswith(MARKDOWN_SUFFIXES)


def is_document(path: str) -> bool:
    return path.endswith(".md") or path.lower().endswith(DOCUMENT_SUFFIXES)


def other_format(path: str) -> str | None:
    """Return the name of a document's format, unless that is Markdown."""
    return OTHER_FORMATS.get(path[path.rfind(".") :].lower())


def join(folder: str, relative: str) -> str:
    joined = posixpath.normpath(f"{folder}/{relative}" if folder else relative)
    return "" if joined == "." else joined


def is_within(path: str, folder: str) -> bool:
    if not folder:
        return not f"{path}/".startswith("../")
    return path == folder or path.startswith(f"{folder}/")


def is_within_any(path: str, folders: Iterable[str]) -> bool:
    return any(is_within(path, folder) for folder in folders)


def below(path: str, folder: str) -> str:
    """Return the part of `path` under `folder`, which must contain it."""
    return path[len(folder) + 1 :] if folder else path


def relative(path: str, folder: str) -> str:
    """Return `path` relative to `folder`."""
    here, there = folder.split("/") if folder else [], path.split("/")
    shared = 0
    while shared < min(len(here), len(there)) and here[shared] == there[shared]:
        shared += 1
    return "/".join([".."] * (len(here) - shared) + there[shared:]) or "."
