import json

import frontmatter
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmgen.authoring import prose
from kmgen.notes.document import Document
from tests.tokens import github_token

POOL, RETRY = "knowledge/concepts/pool-size.md", "knowledge/concepts/retry-storm.md"
GRAPH = {
    "nodes": {
        "pool-size": {
            "id": "pool-size",
            "gist": "The pool holds ten `Conn<T>`, see [docs](gone.md)",
            "notes": ["Raised twice"],
            "touches": ["src/db.py:10-40 (the pool)", "app/[id]/page.tsx", "~/.zshrc"],
            "_created_ts": 1767268800.5,
        },
        "retry-storm": {"id": "retry-storm", "gist": "Retries pile up", "_archived": True},
    },
    "edges": {
        "a": {"from": "retry-storm", "to": "pool-size", "rel": "caused_by", "notes": ["In May"]},
        "b": {"from": "retry-storm", "to": "src/retry.py", "rel": "defined-in"},
        "c": {"from": "src/db.py", "to": "src/retry.py", "rel": "must-load-before"},
    },
}


def run(repo, graph, **options):
    file = repo.root.parent / "graph.json"
    file.write_bytes(graph if isinstance(graph, bytes) else json.dumps(graph).encode())
    return repo.kmgen("import", "knowledge-graph", file, **options)


def test_nodes_become_concepts_edges_relations_and_touches_governs(repo):
    for path in ("src/db.py", "src/retry.py", "app/[id]/page.tsx"):
        repo.write(path, "")
    run(repo, GRAPH)
    pool, retry = (frontmatter.loads(repo.read(path)) for path in (POOL, RETRY))
    assert pool["governs"] == ["src/db.py", "app/\\[id]/page.tsx"]
    assert str(pool["created"]) == "2026-01-01"
    for kept in ("`Conn<T>`", "- Raised twice", "src/db.py:10-40 (the pool)", "/.zshrc"):
        assert kept in pool.content
    assert retry["relations"] == [{"type": "caused-by", "target": "[[pool-size]]"}]
    assert (retry["memory"], retry["governs"]) == ("archived", ["src/retry.py"])
    assert "In May" in retry.content
    notes = repo.notes()
    assert notes[POOL]["backlinks"] == [RETRY]
    assert {note["kind"] for note in notes.values()} == {"concept"}
    assert "src/db.py must load before src/retry.py" in [each["title"] for each in notes.values()]
    assert repo.findings() == []


def test_nothing_is_imported_twice_after_a_move_or_an_edit(repo):
    run(repo, GRAPH)
    repo.kmgen("mv", POOL, "knowledge/concepts/db/connections.md")
    repo.write(RETRY, "---\nsource: knowledge-graph:retry-storm\n---\n# All mine now\n")
    before = repo.files()
    assert "3 nodes imported before" in run(repo, GRAPH).out
    assert repo.files() == before


def test_a_new_node_is_linked_from_an_old_one(repo):
    run(repo, GRAPH)
    edge = {"from": "pool-size", "to": "cache", "rel": "needs"}
    run(repo, {"nodes": {**GRAPH["nodes"], "cache": {"gist": "Warm"}}, "edges": [edge]})
    assert repo.notes()[POOL]["links"] == ["knowledge/concepts/cache.md"]


def test_names_that_clash_overwrite_nothing(repo):
    repo.write(POOL, "# Pool size\n\nBy hand.\n")
    run(repo, {"nodes": {key: {"gist": key} for key in ("pool-size", "Pool_Size", "../index")}})
    assert repo.read(POOL) == "# Pool size\n\nBy hand.\n"
    assert len(repo.notes()) == 4


def test_a_bad_node_is_reported_and_stops_no_other(repo):
    repo.write("kmgen.toml", '[rules]\npersonal-data = "error"\n')
    nodes = {
        "odd": 7,
        "home": {"gist": "It is in /home/mwhitlock/work"},
        "good": {"id": None, "notes": "One"},
    }
    edges = [{"from": "good", "to": "home", "rel": "needs"}, {"from": "good"}]
    result = run(repo, {"nodes": nodes, "edges": edges})
    assert list(repo.notes()) == ["knowledge/concepts/good.md"]
    for named in ("nodes['odd']", "'home': [personal-data]", "edges[1] has no `to`"):
        assert named in result.err
    assert repo.findings() == []


def test_secrets_and_addresses_are_masked(repo):
    token = github_token()
    node = {
        "gist": f"Use {token}",
        "notes": ["Ask m.whitlock@fastmail.com"],
        "touches": [f"a/{token}"],
    }
    result = run(repo, {"nodes": {"deploy": node}})
    text = repo.read("knowledge/concepts/deploy.md")
    assert "Use [redacted]" in text and "Ask [redacted]" in text
    assert token not in text + result.text
    assert "deploy.md: a secret" in result.err


def test_a_secret_in_an_id_reaches_no_title_or_file_name(repo):
    token = github_token()
    run(repo, {"nodes": {token: {"gist": "A gist"}}})
    assert len(repo.notes()) == 1 and token[8:].lower() not in str(repo.files()).lower()


def test_the_usual_place_fills_both_graphs(repo, home):
    for name, node in (("projects/project/graph.json", "ours"), ("user.json", "mine")):
        file = home / ".knowledge-graph" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({"nodes": {node: {"gist": "A gist"}}}), "utf-8-sig")
    repo.kmgen("import", "knowledge-graph")
    assert [note["title"] for note in repo.notes().values()] == ["Ours"]
    assert [note["title"] for note in repo.notes("--user").values()] == ["Mine"]


@pytest.mark.parametrize("data", [b"", b'{"nodes": ', b"[]", b'{"nodes": 3}', b"\0\1\2\0\0\0"])
def test_a_file_that_is_not_a_graph_is_named(repo, data):
    assert "graph.json" in run(repo, data, code=2).err
    assert repo.files() == {}


@given(st.lists(st.sampled_from([*"#>-+*=|[]()<!`~ \n1.a", "<!--", "[a](b)", "```"])).map("".join))
def test_text_stays_one_paragraph(text):
    document = Document(f"Intro {prose.paragraph('a' + text)}\n\n## End\n")
    assert [heading.text for heading in document.headings] == ["End"]
    assert len(document.body.paragraphs) == 1 and not document.body.references


def test_a_repeated_id_keeps_the_first_node(repo):
    nodes = [{"id": "pool-size", "gist": "First"}, {"id": "pool-size", "gist": "Second"}]
    assert "same id" in run(repo, {"nodes": nodes}).err
    assert frontmatter.loads(repo.read(POOL)).content == "# Pool size\n\nFirst"


def test_a_relation_that_cannot_be_added_to_an_old_note_is_reported(repo):
    old = '---\nsource: "knowledge-graph:retry-storm"\nrelations:\n  a: b # too\n  c: d\n---\n'
    repo.write(RETRY, old)
    result = run(repo, {**GRAPH, "edges": [GRAPH["edges"]["a"]]})
    assert "The relations of retry-storm.md" in result.err
    assert repo.read(RETRY) == old and "The pool holds" in repo.read(POOL)
