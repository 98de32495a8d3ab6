"""Turn a set of files into the narrowest globs that a person would write for them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from kmgen.codelinks.file_kinds import is_source_file, is_test_file
from kmgen.codelinks.glob_parts import for_path
from kmgen.core import paths

_MIN_FILES_FOR_SUFFIX = 3
_SMALL_FOLDER = 8
"""A glob over so few files is not wide, even in a tiny repository."""


def narrowest_globs(files: Iterable[str], present: Iterable[str]) -> dict[str, list[str]]:
    """Map globs to the `files` that each covers. `present` is every file of the repository."""
    return CodeTree(present).globs_for(files)


def folder_glob(folder: str) -> str:
    return for_path(f"{folder}/") + "**"


class CodeTree:
    """A repository's source files, by folder. Tests don't count towards a folder's size."""

    def __init__(self, present: Iterable[str]) -> None:
        self.files = sorted(p for p in present if is_source_file(p) and not is_test_file(p))
        self._below: dict[str, list[str]] = defaultdict(list)
        for path in self.files:
            for folder in paths.folders_above(path):
                self._below[folder].append(path)

    def below(self, folder: str) -> list[str]:
        return self._below.get(folder, [])

    def is_wide(self, count: int) -> bool:
        """Return whether so many files are more than a tenth of the code."""
        return count > max(len(self.files) / 10, _SMALL_FOLDER)

    def globs_for(self, files: Iterable[str]) -> dict[str, list[str]]:
        """Map globs to the files that each covers, in the order of their first files.

        A folder or a name pattern replaces several files if they are half of what it matches, or
        four fifths if it is wide or has them only in subfolders.
        """
        wanted = list(dict.fromkeys(files))
        groups: dict[str, tuple[list[str], list[str]]] = {}
        for file in wanted:
            for glob, matched in self._candidates(file):
                groups.setdefault(glob, ([], matched))[0].append(file)
        fitting = [
            (glob, own) for glob, (own, all_) in groups.items() if self._fits(glob, own, all_)
        ]
        glob_of: dict[str, str] = {}
        # Of the globs that cover the same files, a folder is plainest, and the innermost narrowest.
        for glob, own in sorted(fitting, key=lambda x: (-len(x[1]), x[0][-2:] != "**", -len(x[0]))):
            if glob_of.keys().isdisjoint(own):
                glob_of |= dict.fromkeys(own, glob)
        globs: dict[str, list[str]] = {}
        for file in wanted:
            globs.setdefault(glob_of.get(file) or for_path(file), []).append(file)
        return globs

    def _candidates(self, file: str) -> Iterator[tuple[str, list[str]]]:
        suffix = _role_suffix(file)
        for folder in paths.folders_above(file):
            yield folder_glob(folder), self.below(folder)
            if suffix:
                yield f"{folder_glob(folder)}/*{suffix}", self._by_suffix.get((folder, suffix), [])

    @cached_property
    def _by_suffix(self) -> dict[tuple[str, str], list[str]]:
        found = defaultdict(list)
        for path in self.files:
            if suffix := _role_suffix(path):
                for folder in paths.folders_above(path):
                    found[folder, suffix].append(path)
        return found

    def _fits(self, glob: str, own: list[str], matched: list[str]) -> bool:
        # A folder of tests has no size to compare with.
        if len(own) < (2 if glob.endswith("**") else _MIN_FILES_FOR_SUFFIX) or not matched:
            return False
        share = sum(not is_test_file(file) for file in own) / len(matched)
        is_outer = glob.endswith("**") and all(glob != folder_glob(paths.folder_of(f)) for f in own)
        return share >= (0.8 if is_outer or self.is_wide(len(matched)) else 0.5)


def _role_suffix(path: str) -> str:
    """Return the last word of a compound name with its extension, as in `Controller.java`."""
    found = re.search(r"(?<=[a-z0-9])(?:[A-Z][a-z]+|[._-][a-z]+)\.\w+$", paths.name_of(path))
    return found[0] if found else ""
