"""Read the remotes, and build URLs on the repository's host. A `Host` never holds credentials."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from kmgen.git import gitpython, refs
from kmgen.git.repo import Repo


class _Paths(NamedTuple):
    file: str
    line: str
    edit: str
    commit: str
    pull_request: str
    issue: str


_PRODUCTS = {
    "github": _Paths("blob/{}", "L{}", "edit/{}", "commit/{}", "pull/{}", "issues/{}"),
    "gitlab": _Paths(
        "-/blob/{}", "L{}", "-/edit/{}", "-/commit/{}", "-/merge_requests/{}", "-/issues/{}"
    ),
    "bitbucket": _Paths(
        "src/{}", "lines-{}", "src/{}?mode=edit", "commits/{}", "pull-requests/{}", "issues/{}"
    ),
}
# Bitbucket's page for a new file can't be filled in from its address.
_NEW_FILE = {
    "github": ("new/{}", "filename", "value"),
    "gitlab": ("-/new/{}", "file_name", "content"),
}
# A self-hosted server can have any name, but its CI variables identify it.
_SERVER_VARIABLES = {"github": "GITHUB_SERVER_URL", "gitlab": "CI_SERVER_URL"}
_PUBLIC_SERVERS = r"(?:^|\.)(github\.com|gitlab\.com|bitbucket\.org)(?:[-_][\w-]+)?$"


class Host(NamedTuple):
    product: str
    """`github`, `gitlab` or `bitbucket`."""
    url: str
    """The repository's home page, with no trailing slash."""
    branch: str

    def file(self, path: str, line: int = 0) -> str:
        """Return the URL of a file or folder on the default branch."""
        known = _PRODUCTS[self.product]
        address = self._address(known.file, f"{self.branch}/{path}")
        return f"{address}#{known.line.format(line)}" if line else address

    def edit(self, path: str) -> str:
        return self._address(_PRODUCTS[self.product].edit, f"{self.branch}/{path}")

    def new_file(self, path: str, text: str) -> str:
        """Return the URL of the host's editor with a new file in it, or empty if it has none."""
        if self.product not in _NEW_FILE:
            return ""
        page, name, content = _NEW_FILE[self.product]
        query = urlencode({name: path, content: text}, errors="surrogateescape", quote_via=quote)
        return f"{self._address(page, self.branch)}?{query}"

    def commit(self, commit: str) -> str:
        return self._address(_PRODUCTS[self.product].commit, commit)

    def pull_request(self, number: int) -> str:
        return self._address(_PRODUCTS[self.product].pull_request, str(number))

    def issue(self, number: int) -> str:
        return self._address(_PRODUCTS[self.product].issue, str(number))

    def _address(self, pattern: str, value: str) -> str:
        return f"{self.url}/{pattern.format(quote(value, errors='surrogateescape'))}"


def host_of(repo: Repo | None) -> Host | None:
    """Return the GitHub, GitLab or Bitbucket host of the first such remote, `origin` first."""
    if repo is None:
        return None
    with gitpython.client(repo) as git:
        # `remote -v` applies `url.BASE.insteadOf`; reading the config would not.
        urls = dict(re.findall(r"(?m)^(\S+)\t(\S+) \(fetch\)", git.remote(verbose=True)))
    for name in _origin_first(urls):
        if host := host_at(urls[name], ""):
            return host._replace(branch=_published_branch(repo))
    return None


def host_at(remote_url: str, branch: str) -> Host | None:
    """Parse a remote URL. Return None if it is not on a supported host."""
    short = re.fullmatch(r"(?:[^/]*@)?([^/:@]{2,}):(?!//)(.+)", remote_url)
    try:
        parts = urlsplit(f"ssh://{short[1]}/{short[2]}" if short else remote_url)
        server, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    # Normalise SSH hosts, and aliases such as `github.com-work` that select a key.
    if public := re.search(_PUBLIC_SERVERS, server):
        server, port = public[1], None
    path, product = parts.path.strip("/").removesuffix(".git"), _product(server)
    # An unescaped `/` in a password would leave the rest of it, and an `@`, in the path.
    if not product or not re.fullmatch(r"[\w.-]+ [\w.~-]+(/[\w.~-]+)+", f"{server} {path}"):
        return None
    on_the_web = parts.scheme in ("http", "https")
    origin = f"{parts.scheme if on_the_web else 'https'}://{server}"
    return Host(product, f"{origin}{f':{port}' if port and on_the_web else ''}/{path}", branch)


def remote_with_commit(repo: Repo, commit: str) -> str | None:
    """Return the URL of a remote known to have the commit, preferring `origin`.

    The URL is returned as configured, with any credentials.
    """
    with gitpython.client(repo) as git:
        for name in _origin_first(git.remote().split()):
            branches = f"refs/remotes/{name}/"
            # A clone of a single tag or commit has no remote-tracking branch to check.
            if git.for_each_ref(branches, contains=commit) or (
                name == "origin" and not git.for_each_ref(branches)
            ):
                return str(git.config(f"remote.{name}.url", get=True, default="")) or None
    return None


def _origin_first(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: name != "origin")


def _product(server: str) -> str | None:
    for product, variable in _SERVER_VARIABLES.items():
        if product in server or server == urlsplit(os.environ.get(variable, "")).hostname:
            return product
    return "bitbucket" if server == "bitbucket.org" else "github" if ".ghe." in server else None


def _published_branch(repo: Repo) -> str:
    """Return the default branch, or the current one in a CI checkout that lacks it."""
    name = refs.default_branch(repo)
    return name if refs.default_tips(repo) else refs.current_branch(repo) or name
