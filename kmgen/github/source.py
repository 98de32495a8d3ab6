"""Finds where CI can get kmgen: `init --source`, or where this copy was installed from."""

import ipaddress
import json
import os
import re
from importlib import metadata
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.git import code_files, refs
from kmgen.git.remotes import host_at, remote_with_commit
from kmgen.git.repo import find_repo
from kmgen.workspace.workspace import Workspace

EXAMPLE = "https://HOST/OWNER/REPO@COMMIT"
# Deliberately strict: the match goes into a workflow, where `${{` would be evaluated.
_REMOTE = re.compile(
    r"(?P<scheme>https?|ssh|git)://(?:(?P<user>[^/:@]*)[^/]*@)?"
    r"(?P<host>\w[\w.-]*)(?P<port>:\d+)?/(?P<path>[\w.~%+/-]+?)/?"
    r"(?:@(?P<ref>\w[\w.+/-]*))?(?:#egg=kmgen\S*)?",
    re.ASCII,
)
_SCP_LIKE = re.compile(r"((?:[^/:@]+@)?[\w.-]{2,}):(?!//)/?")
_PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
_MAX_CLONE_DEPTH = 4


class Source(NamedTuple):
    url: str
    """Without credentials; or `./FOLDER`, for a copy inside the project."""
    ref: str = ""

    @property
    def uses(self) -> str | None:
        """The value for `uses:`, or None if GitHub can't fetch the Action directly."""
        if self.url.startswith("./"):
            return self.url
        parts = urlsplit(self.url)
        name = parts.path.strip("/").removesuffix(".git")
        abbreviated = re.fullmatch("[0-9a-f]{7,39}", self.ref)
        if parts.hostname == "github.com" and name.count("/") == 1 and self.ref and not abbreviated:
            return f"{name}@{self.ref}"
        return None


class UnreachableError(Exception):
    """CI can't get kmgen from this source. The message gives the reason."""


def find_source(workspace: Workspace, spec: str | None) -> Source:
    if spec is None:
        return _installed_source()
    spec = re.sub(r"^(?:kmgen\s*@\s*)?(?:git\+)?", "", spec.strip())
    if os.path.exists(spec):
        return _in_project(workspace, spec) or _reachable(os.path.abspath(spec), None)
    if spec.startswith("file:"):
        url, _, ref = spec.partition("@")
        return _reachable(url, ref or None)
    if source := parse_remote(spec):
        return source
    # Don't echo the value, because it may contain a password.
    raise KmgenError(f"--source is neither a git URL nor a folder. Write it as {EXAMPLE}.")


def parse_remote(spec: str) -> Source | None:
    if scp := _SCP_LIKE.match(spec):
        spec = f"ssh://{scp[1]}/{spec[scp.end() :]}"
    found = _REMOTE.fullmatch(spec)
    if not found or found["path"].endswith((".whl", ".tar.gz", ".zip")):
        return None
    scheme, user, host, port, path, ref = found.groups("")
    hosted = host_at(f"{scheme}://{host}/{path}", "")
    if hosted and urlsplit(hosted.url).hostname == "github.com":
        return Source(f"https://github.com/{path}", ref)
    login = f"{user}@" if scheme == "ssh" and re.fullmatch(r"\w[\w.-]*", user) else ""
    return Source(f"{scheme}://{login}{host}{port}/{path}", ref)


def _in_project(workspace: Workspace, folder: str) -> Source | None:
    path = workspace.path_of(os.path.realpath(folder))
    action = paths.join(path, "action.yml")
    plain_name = re.fullmatch(r"[\w./-]*", path) and paths.is_within(path, "")
    if plain_name and code_files.tracked_files(workspace.require_repo("--source"), action):
        return Source(f"./{path}")
    return None


def _installed_source() -> Source:
    """Return the source that the installer recorded in direct_url.json (PEP 610)."""
    try:
        record = json.loads(metadata.distribution("kmgen").read_text("direct_url.json") or "")
        url, commit = str(record["url"]), record.get("vcs_info", {}).get("commit_id")
    except (metadata.PackageNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        raise UnreachableError("this copy has no record of where it came from") from None
    return _reachable(url, commit)


def _reachable(url: str, commit: str | None) -> Source:
    for _ in range(_MAX_CLONE_DEPTH):
        if url.startswith("file:"):
            url = url2pathname(urlsplit(url).path)
        if os.path.isabs(url):
            url, commit = _upstream_of_clone(url, commit)
    source = parse_remote(f"{url}@{commit}") if commit else None
    if source is None:
        raise UnreachableError("it was not installed from a git URL")
    host = urlsplit(source.url).hostname or ""
    if source.url.startswith("ssh:"):
        raise UnreachableError(f"it came from {host} over SSH, for which CI has no key")
    if _is_private(host):
        raise UnreachableError(f"it came from {host}, which is on a private network")
    return source


def _upstream_of_clone(path: str, ref: str | None) -> tuple[str, str]:
    """Return the remote and commit of the kmgen clone that contains this folder or wheel."""
    repo = find_repo(os.path.dirname(path) if os.path.isfile(path) else path)
    commit = repo and refs.commit_of(repo, ref or "HEAD")
    if not (repo and commit and code_files.is_in_commit(repo, commit, "kmgen/github")):
        raise UnreachableError(f"{path} is on this machine only")
    url = remote_with_commit(repo, commit)
    if url is None:
        raise UnreachableError(f"commit {commit[:8]} of {repo.root} has not been pushed")
    return url, commit


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_PRIVATE_SUFFIXES)
