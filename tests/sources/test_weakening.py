"""A source's rules lapse when its pin moves, or when it is dropped."""

import shutil

from kmgen.git.change import Change
from kmgen.sources.fetch import fetch_earlier
from kmgen.workspace.earlier import workspace_before
from tests.codelinks.notes import brief

QUEUE = "ADR/0002-quokka-queue.md"


def test_a_moved_pin_and_a_dropped_source(service, upstream):
    def weakened():
        found = service.findings("--since", "main", rule="weakened-decision")
        return [(each["path"], "platform:ADR-0002" in each["message"]) for each in found]

    service.kmgen("fetch")
    service.commit()
    upstream.write(QUEUE, upstream.read(QUEUE).replace("acme/*", "other/*"))
    upstream.commit()
    service.kmgen("fetch", "--update")
    assert weakened() == [("kmgen.lock", True)]

    shutil.rmtree(service.root / ".git/kmgen/sources")
    service.kmgen("fetch")
    assert "not compared" in brief(service)["unknown"][0]
    workspace = service.graph().workspace
    fetch_earlier(workspace_before(workspace, Change.since(workspace.repo, "main"), 0))
    assert weakened() == [("kmgen.lock", True)]

    service.write("kmgen.toml", "format = 2\n")
    assert weakened() == [("kmgen.toml", True)]
