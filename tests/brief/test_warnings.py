import json

import pytest

from tests.codelinks.notes import NO_SLEEP, QUEUE, WORKER, adr, brief, code, lesson, warned
from tests.project import Project

CODE_GRAPH = ".understand-anything/knowledge-graph.json"


def test_outside_budget(repo):
    note = adr(repo, 1, governs=QUEUE, touch_budget=[*QUEUE, "tests/**"])
    repo.commit()
    repo.write("src/web/app.py", "serve()\n")
    assert warned(repo) == []
    for path in (WORKER, "tests/test_worker.py", "README.md", "uv.lock"):
        repo.write(path, "work()\n")
    lesson(repo, "written-meanwhile")
    assert warned(repo) == [("outside-budget", note, ["src/web/app.py"])]
    assert warned(repo, WORKER, "tests") == []


def test_a_budget_binds_governed_code_too_and_an_empty_one_allows_only_that(folder):
    note, store = adr(folder, 1, governs=QUEUE, touch_budget=[WORKER]), "src/queue/store.py"
    assert warned(folder, WORKER, store) == [("outside-budget", note, [store])]
    adr(folder, 1, governs=QUEUE, touch_budget=[])
    assert warned(folder, WORKER, store, "a.py") == [("outside-budget", note, ["a.py"])]


def code_graph(edges):
    """Build a code graph with an edge to the worker for each `(file, edge type)`."""
    nodes = [{"id": "worker", "filePath": WORKER}]
    nodes += [{"id": f"f{n}", "filePath": file} for n, (file, _) in enumerate(edges)]
    links = [{"source": f"f{n}", "target": "worker", "type": e[1]} for n, e in enumerate(edges)]
    return json.dumps({"nodes": nodes, "edges": links})


@pytest.mark.parametrize(
    ("fourth", "many"),
    [
        (("d.py", "depends_on"), True),
        (("d.py", "contains"), False),
        (("a.py", "calls"), False),
        ((WORKER, "calls"), False),
    ],
)
def test_many_dependents_are_more_than_three_other_files(folder, fourth, many):
    note = adr(folder, 1, governs=QUEUE)
    edges = [("a.py", "imports"), ("b.py", "calls"), ("c.py", "uses"), fourth]
    folder.write(CODE_GRAPH, "\ufeff" + code_graph(edges))
    assert warned(folder, WORKER) == [("many-dependents", note, [WORKER])] * many
    adr(folder, 1, body=f"See {WORKER}.")
    assert warned(folder, WORKER) == []


@pytest.mark.parametrize("content", ["", "{", "[]", '{"nodes": 1}', b"\xff\0\0", "[" * 100_000])
def test_a_broken_code_graph_is_named_and_the_brief_goes_on(folder, content):
    adr(folder, 1, governs=QUEUE)
    folder.write(CODE_GRAPH, content)
    found = brief(folder, WORKER)
    assert len(found["notes"]) == 1 and CODE_GRAPH in found["unknown"][0]


def test_a_deprecated_note_warns_and_is_not_in_force(folder):
    note = adr(folder, 1, governs=QUEUE, status="Deprecated")
    assert warned(folder, WORKER) == [("retired-or-drifting", note, [WORKER])]
    assert brief(folder, WORKER)["notes"] == []


def test_drift_warns_and_a_shallow_clone_says_that_it_cannot_know(repo, tmp_path):
    note = adr(repo, 1, governs=QUEUE)
    repo.write(WORKER, code("old"))
    repo.commit()
    assert warned(repo, WORKER) == []
    lesson(repo, "late")
    repo.write(WORKER, code("new"))
    repo.commit()
    assert warned(repo, WORKER) == [("retired-or-drifting", note, [WORKER])]
    assert brief(repo, WORKER)["unknown"] == []

    clone = Project(tmp_path / "clone")
    clone.git("clone", "-q", "--depth=1", repo.root.as_uri(), ".")
    found = brief(clone, WORKER)
    assert [each["path"] for each in found["notes"]] == [note] and not found["warnings"]
    assert "git fetch --unshallow" in clone.kmgen("brief", WORKER).out
    clone.git("fetch", "-q", "--unshallow")
    assert brief(clone, WORKER) == brief(repo, WORKER)


@pytest.mark.parametrize("arguments", [[], [WORKER], ["src"], ["--since", "main"]])
def test_an_added_line_contradicts_a_decision(repo, arguments):
    note = adr(repo, 1, governs=QUEUE, forbid=NO_SLEEP)
    repo.write(WORKER, "time.sleep(1)\n")
    repo.commit()
    assert warned(repo, *arguments) == []
    repo.write(WORKER, "time.sleep(1)\ntime.sleep(2)\n")
    assert warned(repo, *arguments) == [("contradicts-decision", note, [WORKER])]
    assert f"{WORKER}:2: Use the scheduler" in repo.kmgen("brief", *arguments).out
