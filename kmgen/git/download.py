"""Read files of another repository's commit, through a scratch repository with no work tree.

Nothing is checked out, so none of its hooks, filters, symlinks or submodules has any effect.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator

from kmgen.core.errors import KmgenError
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.git import settings
from kmgen.git.repo import GitError, Repo, as_lines, as_text

_PROTOCOLS = ("https", "http", "ssh", "git", "file")
_TIMEOUT_SECONDS = 300
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-maintenance")
_NO_BLOBS = "--filter=blob:none"


def access_settings(repo: Repo) -> list[tuple[str, str]]:
    """Return this clone's own settings for reaching servers, which a scratch repository lacks."""
    pattern = r"^(credential\.|url\.|http\.|core\.sshcommand$)"
    found = settings.matching(repo, pattern, "--local", "--includes")
    # CI's checkout stores a token for this repository alone there, which would hide the user's.
    return [(key, value) for key, value in found if not key.endswith(".extraheader")]


class Download:
    def __init__(
        self, repo: Repo, access: Iterable[tuple[str, str]], url: str, folder: str
    ) -> None:
        """`folder` is empty, and the caller deletes it. A relative `url` starts at `repo`."""
        self._root, self._scratch, self._commit = repo.root, folder, ""
        # In the environment, a credential in the address reaches no file.
        fixed = [("remote.origin.url", url), ("core.hooksPath", os.devnull)]
        self._environment = {
            **repo.fetching().with_settings([*access, *fixed]).environment,
            "GIT_ALLOW_PROTOCOL": _allowed_protocols(repo.fetching()),
            # The prompts of parallel fetches would be mixed up.
            "GIT_TERMINAL_PROMPT": "0",
        }
        self._start_empty("sha1")

    def _start_empty(self, hash_name: str) -> None:
        self._folder, self._hash_name = tempfile.mkdtemp(dir=self._scratch), hash_name
        self._environment["GIT_DIR"] = self._folder
        self._git("init", "--quiet", "--bare", "--template=", f"--object-format={hash_name}")

    def resolve(self, rev: str) -> str:
        """Return the commit that a branch or tag names now. An id is returned as it is."""
        if re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", rev):
            return rev
        names = _ref_names(rev)
        rows = as_text(self._git("ls-remote", "origin", *names)).splitlines()
        listed = {name: commit for commit, _, name in (row.partition("\t") for row in rows)}
        if found := next((listed[name] for name in names if name in listed), None):
            return found
        if re.fullmatch(r"[0-9a-f]{7,}", rev):
            self._fetch_history(_NO_BLOBS)
            if commit := self._offline().ask("rev-parse", "-q", "--verify", f"{rev}^{{commit}}"):
                return commit
        what = f"branch, tag or commit '{rev}'" if rev else "default branch"
        raise GitError(f"It has no {what}. Set `rev` to one that it has.")

    def branch(self, rev: str) -> str:
        """Return `rev` if it is a branch, or else the default branch."""
        own = f"refs/heads/{rev}"
        listed = as_text(self._git("ls-remote", "--symref", "origin", "HEAD", own))
        if f"\t{own}\n" in listed:
            return rev
        default = re.search(r"(?m)^ref: refs/heads/(.*)\tHEAD$", listed)
        return default[1] if default else "HEAD"

    def files(self, commit: str) -> dict[str, str]:
        """Fetch a commit, without blobs if the server can. Return each regular file's blob id."""
        if len(commit) == 64:
            self._start_empty("sha256")
        self._commit = commit
        self._fetch_commit(_NO_BLOBS)
        if self._offline().ask("cat-file", "-e", f"{commit}^{{commit}}") is None:
            raise GitError(
                f"It no longer has commit {commit[:12]}. Move the pin with `kmgen fetch --update`."
            )
        rows = (row.split("\t", 1) for row in self._offline().records("ls-tree", "-rz", commit))
        return {
            path: info.rpartition(" ")[2]
            for info, path in rows
            if info.startswith("100") and {"", ".", ".."}.isdisjoint(path.split("/"))
        }

    def blobs(self, ids: list[str]) -> Iterator[bytes | None]:
        """Yield the content of each blob, or None if it is over the size limit."""
        offline = self._offline()
        if offline.fetched_packs and (lacking := offline.not_present(ids)):
            noop = ("-c", "fetch.negotiationAlgorithm=noop")
            try:
                self._git(*noop, *_FETCH, _NO_BLOBS, "--stdin", "origin", stdin=as_lines(lacking))
            except GitError:
                # The server gives out no single blobs, and `--refetch` needs git 2.36.
                self._start_empty(self._hash_name)
                self._fetch_commit()
        for data in self._offline().read_blobs(ids, MAX_FILE_BYTES):
            if data is None:
                raise GitError("Its server did not send every file. Try again.")
            yield data if isinstance(data, bytes) else None

    def _fetch_commit(self, *options: str) -> None:
        try:
            self._git(*_FETCH, "--depth=1", *options, "origin", self._commit)
        except GitError:
            # Some servers give out only the commits that a branch or tag points to.
            self._fetch_history(*options)

    def _fetch_history(self, *options: str) -> None:
        refs = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
        self._git(*_FETCH, *options, "origin", *refs)

    def _offline(self) -> Repo:
        folder = self._folder
        return Repo(folder, folder, folder, self._hash_name, self._environment).offline()

    def _git(self, *args: str, stdin: bytes = b"") -> bytes:
        try:
            done = subprocess.run(
                ["git", *args],
                cwd=self._root,
                env=self._environment,
                input=stdin,
                capture_output=True,
                timeout=_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            # Not a GitError, after which callers would try another way.
            raise KmgenError(f"It did not answer in {_TIMEOUT_SECONDS} s. Try again.") from None
        if done.returncode:
            said = re.sub(r"(?<=://)\S*@|\?[^\s']+", "", as_text(done.stderr)).strip()
            cause = " ".join(said.partition("\n\n")[0].replace("fatal: ", "").split())[:500]
            raise GitError(
                f"git says: {cause.rstrip('.')}. Check its `url`, and that `git ls-remote` can "
                "read it without asking for a password."
            )
        return done.stdout


def _ref_names(rev: str) -> list[str]:
    """Return the refs that a name may stand for, in the order that git prefers."""
    if rev in ("", "HEAD"):
        return ["HEAD"]
    names = [f"refs/tags/{rev}^{{}}", f"refs/tags/{rev}", f"refs/heads/{rev}"]
    return [*names, f"{rev}^{{}}", rev] if rev.startswith("refs/") else names


def _allowed_protocols(repo: Repo) -> str:
    """Return a value for `GIT_ALLOW_PROTOCOL`, which overrides the user's `protocol.allow`."""
    if (chosen := repo.environment.get("GIT_ALLOW_PROTOCOL")) is not None:
        return ":".join(each for each in _PROTOCOLS if each in chosen.split(":"))
    policies = dict(settings.matching(repo, r"^protocol\.(.*\.)?allow$"))
    default = policies.get("protocol.allow", "")
    allowed = (p for p in _PROTOCOLS if policies.get(f"protocol.{p}.allow", default) != "never")
    return ":".join(allowed)
