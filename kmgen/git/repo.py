"""Run git in one repository."""

import contextlib
import os
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present

_OLDEST_GIT = (2, 34)  # For `add --sparse`.
_USAGE_ERROR = 129
_BATCH_SIZE = 20  # Few enough object ids to fit in any pipe buffer.
# Set by git for its hooks. They describe the repository being committed to, and no other.
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
# Older versions of git ignore the first, but can't fetch when no protocol is allowed.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# A user's own values for these would change the output that kmgen parses, or make git refuse.
_FIXED_SETTINGS = (
    ("diff.autoRefreshIndex", "true"),
    ("grep.patternType", "basic"),
    ("i18n.logOutputEncoding", "UTF-8"),
    ("log.showRoot", "true"),
    ("submodule.recurse", "false"),
)
_FIXED_VARIABLES = {
    "GIT_DIFF_OPTS": "",
    "GIT_LITERAL_PATHSPECS": "1",
    **{f"GIT_{mode}_PATHSPECS": "0" for mode in ("GLOB", "NOGLOB", "ICASE")},
}
# The command that git itself runs for a missing object.
_FETCH_OBJECTS = (
    *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags", "--no-write-fetch-head"),
    *("--recurse-submodules=no", "--filter=blob:none", "--stdin"),
)

if os.name == "nt":
    # Otherwise Windows looks in the current folder first, and would run a project's own git.exe.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


class GitError(KmgenError):
    pass


class Repo(NamedTuple):
    root: str
    git_dir: str
    """Specific to this work tree; `common_dir` is shared with linked worktrees."""
    common_dir: str
    hash_name: str
    environment: Mapping[str, str]

    @property
    def fetched_packs(self) -> list[str]:
        """The packs that a partial clone has fetched so far. Empty for any other clone."""
        try:
            names = os.listdir(os.path.join(self.common_dir, "objects", "pack"))
        except OSError:
            return []
        return sorted(name for name in names if name.endswith(".promisor"))

    @property
    def may_fetch(self) -> bool:
        return self.environment.get("GIT_NO_LAZY_FETCH") != "1"

    def fetching(self) -> "Repo":
        """Return this repository with a partial clone allowed to fetch what it lacks."""
        environment = {k: v for k, v in self.environment.items() if k not in _OFFLINE}
        return self._replace(
            environment=environment | {k: os.environ[k] for k in _OFFLINE if k in os.environ}
        )

    def offline(self) -> "Repo":
        """Return this repository with a partial clone kept from fetching what it lacks."""
        return self.with_variables(_OFFLINE)

    def with_variables(self, variables: Mapping[str, str]) -> "Repo":
        return self._replace(environment={**self.environment, **variables})

    def with_settings(self, settings: Sequence[tuple[str, str]]) -> "Repo":
        """Return this repository with more git config, which is in no file or command line."""
        first = int(self.environment.get("GIT_CONFIG_COUNT") or 0)
        variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
        for number, (key, text) in enumerate(settings, first):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": text}
        return self.with_variables(variables)

    def state(self, name: str) -> str:
        """Return the text of a file such as `MERGE_HEAD`, or '' if there is none."""
        return as_text(read_if_present(os.path.join(self.git_dir, name)) or b"")

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        result = _git(self.root, args, stdin, {**self.environment, **(env or {})})
        if result.returncode == _USAGE_ERROR:
            require_supported_git()
        if result.returncode:
            raise GitError(f"git {args[0]} failed: {as_text(result.stderr).strip()}")
        return result.stdout

    def ask(self, *args: str) -> str | None:
        """Return a command's stripped output, or None if it exits with an error."""
        result = _git(self.root, args, b"", self.environment)
        return None if result.returncode else as_text(result.stdout).strip()

    def records(self, *args: str) -> list[str]:
        """Return the NUL-separated output of a command run with `-z`."""
        return as_text(self.run(*args)).split("\0")[:-1]

    def find_renames(self, command: Callable[[str], bytes]) -> bytes:
        """Call `command` with git's option for finding renames.

        Finding a rename with an edit takes both blobs. A partial clone that lacks one still finds
        exact renames.
        """
        try:
            return command("-M")
        except GitError:
            if not self.fetched_packs:
                raise
            return command("-M100%")

    @contextlib.contextmanager
    def run_in_background(self, *args: str, stdin: bytes) -> Iterator[None]:
        """Start git, and wait for it only when the block ends. The exit code is ignored."""
        quiet = subprocess.DEVNULL
        with subprocess.Popen(
            ["git", *args],
            bufsize=0,
            cwd=self.root,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=quiet,
            stderr=quiet,
        ) as git:
            assert git.stdin
            with contextlib.suppress(OSError), git.stdin:
                git.stdin.write(stdin)
            yield

    def blob_id(self, data: bytes) -> str:
        import hashlib

        return hashlib.new(self.hash_name, b"blob %d\0%b" % (len(data), data)).hexdigest()

    def read_blobs(self, ids: Iterable[str], limit: int) -> Iterator[bytes | int | None]:
        """Yield each blob's bytes, its size if that exceeds `limit`, or None if it is missing."""
        ids = list(ids)
        # Git stops at the first object that a partial clone lacks, so it is never asked for one.
        lacking = self._lacking(ids) if ids and self.fetched_packs else set()
        present = self._read_present([each for each in ids if each not in lacking], limit)
        for each in ids:
            yield None if each in lacking else next(present)
        next(present, None)

    def _lacking(self, ids: list[str]) -> set[str]:
        """Return the objects that a partial clone lacks, after fetching them if it may."""
        lacking = self.not_present(ids)
        if lacking and self.may_fetch:
            remote = self.ask("config", "--get-regexp", r"^remote\..*\.promisor$") or ""
            name = remote.partition(".")[2].partition(".promisor")[0] or "origin"
            with contextlib.suppress(GitError):
                self.run(*_FETCH_OBJECTS, "--", name, stdin=as_lines(lacking))
                return self.not_present(ids)
        return lacking

    def not_present(self, ids: list[str]) -> set[str]:
        query = ("--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any")
        present = self.run("rev-list", *query, "--stdin", stdin=as_lines(ids))
        return set(ids).difference(as_text(present).split())

    def _read_present(self, pending: list[str], limit: int) -> Iterator[bytes | int | None]:
        while pending:
            answered = 0
            for answer in self._read_until_too_large(pending, limit):
                answered += 1
                yield answer
            del pending[:answered]

    def _read_until_too_large(self, ids: list[str], limit: int) -> Iterator[bytes | int | None]:
        """Read blobs up to the first oversized one. Closing the pipe is the only way to skip it."""
        with subprocess.Popen(
            ["git", "cat-file", "--batch"],
            cwd=self.root,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as git:
            assert git.stdin and git.stdout
            for start in range(0, len(ids), _BATCH_SIZE):
                batch = ids[start : start + _BATCH_SIZE]
                git.stdin.write(as_lines(batch))
                git.stdin.flush()
                for _ in batch:
                    head = git.stdout.readline().split()
                    size = int(head[-1]) if head and head[-1].isdigit() else None
                    if size is not None and size > limit:
                        yield size
                        return
                    data = b"" if size is None else git.stdout.read(size + 1)
                    if not head or (size is not None and len(data) <= size):
                        raise GitError("git cat-file failed. Run `git fsck` to find the damage.")
                    yield None if size is None else data[:-1]


def find_repo(folder: str, *, inherit: bool = False) -> Repo | None:
    """Return the repository whose work tree contains `folder`.

    Only hooks should `inherit` the variables that tell git which index is being committed.
    """
    dropped = () if inherit else _LOCATING_VARIABLES
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    environment.update(_FIXED_VARIABLES, GIT_OPTIONAL_LOCKS="0", GIT_NO_LAZY_FETCH="1")
    query = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format")
    command = ("rev-parse", "--path-format=absolute", *query)
    try:
        result = _git(folder, command, b"", {**environment, "LC_ALL": "C"})
    except OSError:
        return None
    if b"dubious ownership" in result.stderr:
        raise GitError(as_text(result.stderr).strip())
    if result.returncode:
        return None
    if result.stdout.startswith(b"--"):  # An old git prints the options that it doesn't know.
        require_supported_git()
    root, git_dir, common_dir, hash_name = as_text(result.stdout).splitlines()
    root, git_dir, common_dir = map(os.path.normpath, (root, git_dir, common_dir))
    repo = Repo(root, git_dir, common_dir, hash_name, environment).with_settings(_FIXED_SETTINGS)
    return repo.offline() if repo.fetched_packs else repo


def require_supported_git() -> None:
    """Refuse a git that is too old. It costs a process, so commits ask only after a failure."""
    if (version := git_version())[:2] < _OLDEST_GIT:
        oldest, found = (".".join(map(str, each)) for each in (_OLDEST_GIT, version))
        raise KmgenError(
            f"kmgen needs git {oldest} or later, but this is git version {found}. Upgrade git."
        )


def git_version() -> tuple[int, ...]:
    output = as_text(_git(os.curdir, ("version",), b"", os.environ).stdout)
    return tuple(map(int, re.findall(r"\d+", output)[:3]))


def as_text(output: bytes) -> str:
    """Decode git's output as UTF-8, keeping invalid bytes as surrogates."""
    return output.decode("utf-8", "surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def as_lines(items: Iterable[str]) -> bytes:
    """Encode the input of a command that reads one item from each line."""
    return as_bytes("".join(f"{each}\n" for each in items))


def as_records(items: Iterable[str]) -> bytes:
    """Encode the input of a command run with `-z`."""
    return as_bytes("".join(f"{each}\0" for each in items))


def _git(
    folder: str, args: tuple[str, ...], stdin: bytes, environment: Mapping[str, str]
) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        ["git", *args], cwd=folder, input=stdin, env=environment, capture_output=True
    )
