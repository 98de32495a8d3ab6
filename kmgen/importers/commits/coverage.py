"""Tell which commits the notes already cover."""

import re
from collections.abc import Sequence

from kmgen.core.text import text_or_empty
from kmgen.git.commits import Commit
from kmgen.git.name_status import FileChange
from kmgen.graph.graph import Graph
from kmgen.importers.commits.message import Message
from kmgen.search.similar import near_duplicates

_SHORTEST_ID = 7
# A stamp names the commit that a note was written on top of, which may be about anything.
_STAMP = re.compile(r"(?m)^git:.*(?:\n[ \t].*)*")
_COMMIT_FIELD = re.compile(r"commit\w*: *\S+")
_PULL_REQUEST = re.compile(r"(?:(?<![\w/])[#!]|/pull/|/merge_requests/|\bpr: ['\"]?)(\d+)\b")


class Coverage:
    """What the notes mention. Drafts count, so that nothing is drafted twice."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._ids: dict[str, set[str]] = {}
        self._pull_requests: set[str] = set()
        # A session's summary lists commits without explaining them.
        self._notes = {path for path, note in graph.notes.items() if note.kind != "session"}
        for data in graph.snapshot.contents(self._notes).values():
            text = _STAMP.sub(lambda stamp: _COMMIT_FIELD.sub("", stamp[0]), text_or_empty(data))
            self._pull_requests.update(_PULL_REQUEST.findall(text))
            for each in re.findall(r"\b[0-9a-f]{7,64}\b", text):
                self._ids.setdefault(each[:_SHORTEST_ID], set()).add(each)

    def covers(self, commit: Commit, message: Message, changes: Sequence[FileChange]) -> bool:
        """Return whether a note names the commit, came with it, or says much the same."""
        return (
            any(map(commit.id.startswith, self._ids.get(commit.id[:_SHORTEST_ID], ())))
            or message.pull_request[1:] in self._pull_requests
            or any(each.status == "A" and each.new in self._notes for each in changes)
            or bool(
                self._notes
                and near_duplicates(self._graph.workspace, message.title, message.explanation)
            )
        )
