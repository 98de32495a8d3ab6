"""Which lines kmgen generated, so that an outdated entry can be told from a hand-written one.

A generated line is either in a parent commit's block, or in the journal: a file with a checksum of
each line that kmgen has generated in this clone. Unlike a cache, the journal can't be rebuilt.
"""

import contextlib
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cache, cached_property

from kmgen.core import paths
from kmgen.core.files import read_if_present
from kmgen.core.text import UNDECODED, NotTextError, decode, text_or_empty
from kmgen.generate.entries import missing_words, quoted_words
from kmgen.git import refs
from kmgen.git.code_files import lines_added
from kmgen.git.filters import Filters
from kmgen.git.parents import parents_of_commit
from kmgen.git.repo import GitError
from kmgen.notes import markup
from kmgen.notes.blocks import find_blocks
from kmgen.notes.links.finder import percent_decode
from kmgen.workspace.workspace import Workspace

_JOURNAL = "kmgen-generated"


class Provenance:
    """The origin of the lines in the blocks of one workspace. Nothing is read until it is asked."""

    def __init__(self, workspace: Workspace, commit: str | None = None) -> None:
        self._workspace, self._commit = workspace, commit
        self._stored = cache(workspace.stored)
        self._expected: set[str] = set()
        self._committed: dict[str, set[str]] = {}

    def expect(self, path: str) -> None:
        """Announce a file that may be asked about, so that git reads them all at once."""
        self._expected.add(path)

    def is_recorded(self, line: str) -> bool:
        return _checksum(line) in self._journal

    def is_new(self, path: str, line: str) -> bool:
        """Whether a line is in no parent's block. False if the file has no known history."""
        if path not in self._committed:
            self._read_committed({path, *self._expected} - self._committed.keys())
        committed = self._committed[path]
        if _checksum(line) in committed or not (committed or self.has_recorded(path)):
            return False
        return _checksum(line) not in self._moved

    def in_own_words(self, path: str, lines: Iterable[str]) -> set[str]:
        """Return the committed entries with a word that no version of their note ever had.

        Someone typed those without the hook. History is read only if a block was committed stale.
        """
        repo, folder = self._workspace.repo, paths.folder_of(path)
        quoted = {line: quoted_words(line) for line in lines if not self.is_recorded(line)}
        notes = {line: paths.join(folder, at) for line, (at, words) in quoted.items() if words}
        notes = {line: note for line, note in notes.items() if self._workspace.holds(note)}
        if not (notes and repo and self._parents):
            return set()
        if repo.fetched_packs or refs.shallow_boundary(repo):
            return set()
        for commit in self._parents:
            stored = self._stored(commit).contents(notes.values())
            notes = {
                line: note
                for line, note in notes.items()
                if missing_words(f"{note} {text_or_empty(stored.get(note))}", quoted[line][1])
            }
        # The history of a filtered or UTF-16 file is not its text.
        filtered = Filters(repo).of(notes.values())
        notes = {line: note for line, note in notes.items() if note not in filtered}
        commits = lines_added(repo, self._parents, {path, *notes.values()}) if notes else []
        return _typed_in(commits, path, notes)

    def has_recorded(self, path: str) -> bool:
        return _path_checksum(path) in self._journal

    def record(self, lines: Iterable[str], path: str | None = None) -> None:
        """Add generated lines to the journal. With `path`, they complete that file's history."""
        new = {*map(_checksum, lines), *([_path_checksum(path)] if path else [])} - self._journal
        self._journal.update(new)
        if new and self._file:
            # `check` also works in a read-only clone.
            with contextlib.suppress(OSError), open(self._file, "ab") as file:
                file.write("".join(f"\n{each}" for each in new).encode())

    @cached_property
    def _file(self) -> str | None:
        repo = self._workspace.repo
        folder = repo.common_dir if repo else self._workspace.cache_folder()
        return folder and os.path.join(folder, _JOURNAL)

    @cached_property
    def _journal(self) -> set[str]:
        data = read_if_present(self._file) if self._file else None
        return set((data or b"").decode("ascii", "replace").split())

    def _read_committed(self, wanted: set[str]) -> None:
        self._committed.update((path, set()) for path in wanted)
        for commit in self._parents:
            with contextlib.suppress(GitError):  # A partial clone may lack the blobs.
                for path, data in self._stored(commit).contents(wanted).items():
                    self._committed[path].update(map(_checksum, _block_lines(data)))

    @cached_property
    def _moved(self) -> set[str]:
        """The block lines of the files that are gone from the disk or from another parent.

        A rename, or a merge that follows one, can put such a block in a file of another name.
        """
        repo, absolute = self._workspace.repo, self._workspace.absolute
        parents = [self._stored(each) for each in parents_of_commit(repo)] if repo else []
        lines: list[str] = []
        for parent in parents:
            with contextlib.suppress(GitError):
                common = set.intersection(*(set(each.listing.versions) for each in parents))
                files = filter(paths.is_markdown, parent.listing.versions)
                gone = [p for p in files if p not in common or not os.path.lexists(absolute(p))]
                for data in parent.contents(gone).values():
                    lines += _block_lines(data)
        return set(map(_checksum, lines))

    @cached_property
    def _parents(self) -> list[str]:
        repo = self._workspace.repo
        if repo is None:
            return []
        # After `git reset`, the work tree holds the blocks of the commit that was undone.
        commits = (self._commit, *parents_of_commit(repo), refs.commit_of(repo, "ORIG_HEAD"))
        return list(dict.fromkeys(filter(None, commits)))


def _typed_in(commits: list[dict[str, list[str]]], path: str, notes: dict[str, str]) -> set[str]:
    """Return the entries that were added without their note, in words that it never had."""
    texts: dict[str, list[str]] = defaultdict(list)
    additions: dict[str, list[Container[str]]] = defaultdict(list)
    for added in commits:
        for file, lines in added.items():
            texts[file] += lines
        for line in added.get(path, ()):
            additions[_checksum(line)].append(added)
    typed = set()
    for line, note in notes.items():
        # With its note, an entry may quote a version that was edited again before the commit.
        origins, text = additions[_checksum(line)], "\n".join([note, *texts[note]])
        is_alone = origins and not any(note in files for files in origins)
        is_readable = not re.search(f"\0|{UNDECODED}", text)
        if is_alone and is_readable and missing_words(text, quoted_words(line)[1]):
            typed.add(line)
    return typed


def _block_lines(data: bytes) -> list[str]:
    """Return the lines of a file's blocks, both as they are and with any wrapping undone."""
    try:
        text = decode(data).content
    except NotTextError:
        return []
    inner = "".join(text[each.inner_start : each.inner_end] for each in find_blocks(text)[0])
    return [*{*inner.splitlines(), *re.sub(markup.WRAP, " ", inner).splitlines()}]


def _checksum(line: str) -> str:
    """Return a checksum of a line's letters and digits, which no formatter changes."""
    text = re.sub(r"&#(\d{1,6});", lambda found: chr(int(found[1])), percent_decode(line))
    letters = re.sub(r"[\W_]+", "", text)
    return f"{zlib.crc32(letters.encode()):x}"


def _path_checksum(path: str) -> str:
    return f"/{zlib.crc32(os.fsencode(path)):x}"
