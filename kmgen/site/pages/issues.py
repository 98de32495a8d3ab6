"""The issues that a note's front matter names."""

import re
from typing import NamedTuple

from kmgen.core.text import text_or_empty
from kmgen.git.remotes import Host
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter import read_front_matter
from kmgen.sensitive.scanner import find_sensitive

_NUMBER = r"(?:(?P<repository>\w[\w.-]*(?:/\w[\w.-]*)+)#|#|GH-)?(?P<number>[1-9][0-9]{0,9})"
_URL = r"https?://(?P<shown>[\w.-]+(?::\d+)?/\S+)"
_TRACKER_KEY = r"[A-Z][A-Z0-9]+-\d+"


class Issue(NamedTuple):
    label: str
    url: str
    """Empty if its tracker is not known."""


def issues_of(graph: Graph, path: str, host: Host | None) -> list[Issue]:
    text = text_or_empty(graph.snapshot.content(path))
    if "issue" not in text.lower():
        return []
    root = read_front_matter(text).renamed(graph.config.words.fields).root
    # KMGraph writes `github_issue`, and `issue` under `git`.
    stamp = root.get("git")
    nodes = [*map(root.get, ("issue", "issues", "github_issue")), stamp and stamp.get("issue")]
    values = (item.text for node in nodes if node for item in node.items)
    safe = (each for each in values if not find_sensitive(each, graph.config.patterns))
    return list(dict.fromkeys(filter(None, (_issue(each, host) for each in safe))))


def _issue(value: str, host: Host | None) -> Issue | None:
    """Read a reference. Anything else, such as a description of the problem, is none."""
    if found := re.fullmatch(_NUMBER, value):
        repository, number = found["repository"] or "", int(found["number"])
        if host and repository:
            host = host._replace(url="/".join([*host.url.split("/")[:3], repository]))
        return Issue(f"{repository}#{number}", host.issue(number) if host else "")
    if found := re.fullmatch(_URL, value):
        return Issue(found["shown"], value)
    return Issue(value, "") if re.fullmatch(_TRACKER_KEY, value) else None
