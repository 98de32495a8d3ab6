"""The difference between earlier commits and the index or the work tree."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from kmgen.core.text import NotTextError, decode
from kmgen.git import refs
from kmgen.git.filters import Filters
from kmgen.git.name_status import parse_name_status
from kmgen.git.repo import Repo, as_records, as_text
from kmgen.git.snapshot import StoredSnapshot
from kmgen.git.worktree import WorkTree

_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty")


class Difference(NamedTuple):
    """The paths that differ from one parent."""

    added: frozenset[str]
    modified: frozenset[str]
    deleted: frozenset[str]
    renamed: dict[str, str]
    """Maps each new path to its old one."""

    @property
    def written(self) -> frozenset[str]:
        return self.added.union(self.modified, self.renamed)

    @property
    def gone(self) -> frozenset[str]:
        return self.deleted.union(self.renamed.values())

    @property
    def touched(self) -> frozenset[str]:
        return self.written | self.gone


class AddedLine(NamedTuple):
    path: str
    line: int
    text: str


class Change:
    """A change against its parents. A file or line is new only if no parent has it."""

    def __init__(
        self, repo: Repo, parents: Iterable[str], *, staged: bool, tip: str | None = None
    ) -> None:
        self.repo, self.parents, self.staged = repo, tuple(parents), staged
        self.tip = tip
        """With `--since REF`, the commit of REF itself."""

    @classmethod
    def since(cls, repo: Repo, ref: str) -> "Change":
        return cls(repo, [refs.merge_base(repo, ref)], staged=False, tip=refs.commit_of(repo, ref))

    @classmethod
    def uncommitted(cls, repo: Repo) -> "Change":
        return cls(repo, filter(None, [refs.commit_of(repo)]), staged=False)

    def with_its_branch(self) -> "Change | None":
        """Extend a change back to where its branch began. Return None if that adds nothing."""
        if self.tip or not self.parents:
            return None
        tip = next(iter(refs.default_tips(self.repo)), None)
        base = tip and self.repo.ask("merge-base", tip, "HEAD")
        if not base or base in self.parents:
            return None
        return Change(self.repo, [base], staged=self.staged, tip=tip)

    @cached_property
    def differences(self) -> list[Difference]:
        """The difference from each parent, or from the empty tree for a first commit."""
        return [self._difference(base) for base in self._bases]

    @cached_property
    def touched(self) -> frozenset[str]:
        """Every path that was written or removed, against any parent."""
        return frozenset().union(*(each.touched for each in self.differences))

    @cached_property
    def written(self) -> frozenset[str]:
        """The files that differ from every parent."""
        return frozenset.intersection(*(each.written for each in self.differences))

    @cached_property
    def added(self) -> frozenset[str]:
        """The files that no parent has, under any name."""
        return frozenset.intersection(*(each.added for each in self.differences))

    def added_lines(self, wanted: Iterable[str]) -> list[AddedLine]:
        """Return the lines in these files that no parent has, following renames."""
        wanted = set(wanted) & self.written
        found = [
            set(self._lines_added(base, difference, wanted))
            for base, difference in zip(self._bases, self.differences, strict=True)
        ]
        return sorted(set.intersection(*found))

    @cached_property
    def _bases(self) -> tuple[str, ...]:
        return self.parents or (refs.empty_tree(self.repo),)

    def _diff(
        self,
        base: str,
        *options: str,
        pathspec: Iterable[str] = (),
        env: dict[str, str] | None = None,
    ) -> bytes:
        # Unlike `diff-index`, `diff` does not list a file whose timestamp alone changed.
        command = (
            ("diff-index", "--cached", "--ita-invisible-in-index") if self.staged else ("diff",)
        )
        rest = (*_PLAIN_DIFF, *options, base, "--", *pathspec)
        return self.repo.find_renames(lambda find: self.repo.run(*command, find, *rest, env=env))

    def _difference(self, base: str) -> Difference:
        records = as_text(self._diff(base, "-z", "--name-status")).split("\0")[:-1]
        by_status: dict[str, set[str]] = {"A": set(self._untracked), "M": set(), "D": set()}
        renamed = {}
        for status, path, new_path, _ in parse_name_status(records):
            if status == "R":
                renamed[new_path] = path
            else:
                by_status.get(status, by_status["M"]).add(path)
        # `git rm --cached` leaves a file both deleted and untracked.
        kept = by_status["D"] & self._untracked
        added, deleted = by_status["A"] - kept, by_status["D"] - kept
        if deleted and self._untracked:
            moves = self._unstaged_moves(base, deleted)
            renamed.update(moves)
            added, deleted = added - moves.keys(), deleted - set(moves.values())
        modified = by_status["M"] | kept
        return Difference(frozenset(added), frozenset(modified), frozenset(deleted), renamed)

    def _unstaged_moves(self, base: str, deleted: set[str]) -> dict[str, str]:
        """Find renames to untracked files, by adding those to a temporary index."""
        import shutil
        import tempfile

        with tempfile.TemporaryDirectory() as folder:
            env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
            shutil.copyfile(os.path.join(self.repo.git_dir, "index"), env["GIT_INDEX_FILE"])
            names = as_records(p for p in self._untracked if not p.endswith("/"))
            add = ("add", "-N", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul")
            self.repo.run(*add, stdin=names, env=env)
            moves = self._diff(base, "-z", "--name-status", "--diff-filter=R", env=env)
            records = as_text(moves).split("\0")
        return {each.new: each.old for each in parse_name_status(records) if each.old in deleted}

    @cached_property
    def _untracked(self) -> frozenset[str]:
        if self.staged:
            return frozenset()
        return frozenset(self.repo.records("ls-files", "-z", "-o", "--exclude-standard"))

    def _lines_added(
        self, base: str, difference: Difference, wanted: set[str]
    ) -> Iterator[AddedLine]:
        yield from self._untracked_lines(base, difference, wanted & self._untracked)
        tracked = wanted - self._untracked
        if not tracked:
            return
        old_names = {difference.renamed[path] for path in tracked if path in difference.renamed}
        # Past a few hundred names, the command line may be too long on Windows.
        pathspec = sorted(tracked | old_names) if len(tracked) < 200 else []
        options = ("-p", "-U0", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/")
        patch = self._diff(base, *options, pathspec=pathspec)
        # The patch of an encrypted file, or of one in Git LFS, does not show its lines.
        hidden = re.search(rb"(?m)^(?:Binary files |\+oid sha256:)", patch)
        converted = Filters(self.repo).of(tracked) if hidden else {}
        filtered = {path for path, each in converted.items() if each.driver}
        yield from self._filtered_lines(base, difference, filtered)
        plain = tracked - filtered
        yield from (line for line in _parse_patch(patch) if line.path in plain)

    def _filtered_lines(
        self, base: str, difference: Difference, wanted: set[str]
    ) -> Iterator[AddedLine]:
        if not wanted:
            return
        old_names = {path: difference.renamed.get(path, path) for path in wanted}
        before = StoredSnapshot(self.repo, [""], base).contents(old_names.values())
        now = StoredSnapshot(self.repo, [""]) if self.staged else self._work_tree()
        for path, data in now.contents(wanted).items():
            if path in difference.added or old_names[path] in before:
                yield from _new_lines(path, data, as_text(before.get(old_names[path], b"")))

    def _work_tree(self) -> WorkTree:
        return WorkTree(self.repo.root, [""], self.repo)

    def _untracked_lines(
        self, base: str, difference: Difference, wanted: set[str]
    ) -> Iterator[AddedLine]:
        for path, data in self._work_tree().contents(wanted).items():
            old_name = difference.renamed.get(path, path)
            old = "" if path in difference.added else self.repo.ask("show", f"{base}:{old_name}")
            yield from _new_lines(path, data, old or "")


def _new_lines(path: str, data: bytes, old: str) -> Iterator[AddedLine]:
    """Yield the lines of a text file that `old` has nowhere."""
    known = {line.strip() for line in old.split("\n")}
    try:
        lines = decode(data).content.split("\n")
    except NotTextError:
        return
    for number, text in enumerate(lines, 1):
        if text.strip() not in known:
            yield AddedLine(path, number, text)


def _parse_patch(patch: bytes) -> Iterator[AddedLine]:
    path, number, in_hunk = "", 0, False
    for row in patch.split(b"\n"):
        if row.startswith(b"diff "):
            in_hunk = False
        elif hunk := re.match(rb"@@ -\S+ \+(\d+)", row):
            number, in_hunk = int(hunk[1]), True
        elif in_hunk and row.startswith(b"+"):
            yield AddedLine(path, number, row[1:].rstrip(b"\r").decode("utf-8", "replace"))
            number += 1
        elif row.startswith(b"+++ "):
            name = row[4:].rstrip(b"\t")
            if name.startswith(b'"'):
                name = name[1:-1].decode("unicode_escape").encode("latin-1")
            path = as_text(name[2:])
