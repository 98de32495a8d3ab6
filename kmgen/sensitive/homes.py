"""Finds home folder paths, which disclose a user name."""

from collections.abc import Iterator

from kmgen.sensitive.text import Hit, Text, compiled, words

_HOME = r"(?:home/|[Uu]sers(?:/|\\{1,2}))(?P<name>(?u:[^\W\d][\w.-]{0,40}(?: \w+(?=\\))?))"
# Matches only at the filesystem root, not as part of a longer path or a URL.
_ROOT = (
    r"(?:(?<![A-Za-z0-9])(?P<drive>[A-Za-z]:|(?:/mnt|/cygdrive)?/[c-e])(?:/|\\{1,2})"
    r"|(?:(?<![\w./~}>)\]*%$@-])|(?<=file://)|(?<=\\n)|(?<= -[A-Za-z]))(?:/var|/usr|/export)?/)$"
)
_GENERIC_NAMES = words(
    "user username user_name user-name users name me you someone somebody myuser myname foo "
    "bar example test demo dev developer admin administrator root guest public shared default "
    "all runner runneradmin ubuntu debian centos ec2-user vagrant node app appuser git "
    "jenkins circleci travis gitlab-runner vscode codespace gitpod coder linuxbrew jovyan "
    "docker deploy pi www web site postgres nonroot build builder ci worker agent sandbox "
    "login account whoami xxx index home dashboard settings profile about page search feed"
)
_GENERIC_SUFFIXES = ("user", "name", "_modules", ".html", ".md", ".js", ".tsx", ".php", ".txt")


def find_home_paths(text: Text) -> Iterator[Hit]:
    for match in text.matches(("home/", "users"), _HOME):
        before = text.before(match.start(), 24)
        root = compiled(_ROOT).search(before)
        if not root or (match[0].startswith("users") and not root["drive"]):
            continue
        name = match["name"].rstrip(".-")
        is_route = compiled(r"(?:GET|POST|PUT|PATCH|DELETE) $").search(before[: root.start()])
        if not is_route and not _is_generic(name.lower()):
            start = match.start() - len(root[0])
            yield Hit(start, match.start("name") + len(name), "home path")


def _is_generic(name: str) -> bool:
    return (
        len(name) < 2
        or name.endswith(_GENERIC_SUFFIXES)
        or name.rstrip("0123456789") in _GENERIC_NAMES
        or name.startswith(("your", "my_", "my-", "some", "all users", "default "))
    )
