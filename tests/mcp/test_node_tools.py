import frontmatter

from tests.mcp.client import ADR

POOL, STORM = "knowledge/concepts/pool-size.md", "knowledge/concepts/storm.md"


def edge(source, rel, to):
    return {"from": source, "rel": rel, "to": to}


def test_a_node_is_a_concept_that_later_puts_merge_into(assistant, project):
    assistant.ok("kg_put_node", id="pool-size", gist="Ten", notes=["First"], touches=["src/queue/"])
    again = {"id": "pool-size", "gist": "Twenty", "notes": ["First", "Second"]}
    assert assistant.ok("kg_put_node", **again).json == {"status": "updated", "path": POOL}
    assert assistant.ok("kg_put_node", **again).json["status"] == "unchanged"
    saved = frontmatter.loads(project.read(POOL))
    assert saved.content == "# Pool size\n\nTwenty\n\n## Notes\n\n- First\n- Second"
    assert saved["governs"] == ["src/queue/"] and project.findings() == []


def test_a_gist_that_a_person_edited_stays(assistant, project):
    assistant.ok("kg_put_node", id="pool-size", gist="Ten")
    project.write(POOL, project.read(POOL).replace("Ten", "Ten, by my count"))
    assistant.ok("kg_put_node", id="pool-size", gist="Twenty")
    assert project.read(POOL).endswith("Ten, by my count\n\n## Notes\n\n- Twenty\n")


def test_deleting_archives_and_putting_brings_back(assistant, project):
    assistant.ok("kg_put_node", id="pool-size", gist="Ten")
    before = project.read(POOL)
    assistant.ok("kg_delete_node", id="pool-size")
    assert frontmatter.loads(project.read(POOL))["memory"] == "archived"
    assert "Pool size" not in assistant.ok("kg_read").text
    assistant.ok("kg_put_node", id="pool-size", gist="Ten")
    assert project.read(POOL) == before
    assert "pool-size" in assistant.refused("kg_delete_node", id="pool-sise").text


def test_a_users_node_is_found_by_its_id_alone_once_allowed(assistant, connect, personal):
    assistant.ok("kg_put_node", level="user", id="habit", gist="Tabs", confirmPersonalScope=True)
    assert "Tabs" in assistant.ok("kg_read", id="habit").text
    assistant.refused("kg_read", id="habit", level="project")
    connect().refused("kg_read", id="habit")
    assistant.ok("kg_delete_node", id="habit")
    assert frontmatter.load(personal / "concepts/habit.md")["memory"] == "archived"


def test_an_edge_is_a_relation_and_goes_alone(assistant, project):
    assistant.ok("kg_put_node", id="storm", gist="Retries pile up")
    for rel in ("caused_by", "mitigated-by", "caused-by"):
        assistant.ok("kg_put_edge", **edge("storm", rel, "ADR-1"))
    assert project.notes()[ADR]["backlinks"] == [STORM]
    assistant.ok("kg_delete_edge", **edge("storm", "caused_by", "ADR-1"))
    assert [r["type"] for r in frontmatter.loads(project.read(STORM))["relations"]] == [
        "mitigated-by"
    ]
    assistant.ok("kg_delete_edge", **edge("storm", "mitigated-by", "ADR-1"))
    assert project.notes()[ADR]["backlinks"] == [] and project.findings() == []
    assert (
        "does not state" in assistant.refused("kg_delete_edge", **edge("storm", "x", "ADR-1")).text
    )
    assert "ghost" in assistant.refused("kg_put_edge", **edge("storm", "x", "ghost")).text


def test_an_edge_to_a_file_governs_it(assistant, project):
    assistant.ok("kg_put_node", id="storm", gist="Retries pile up")
    to_file = edge("storm", "seen-in", "src/queue/worker.py")
    assistant.ok("kg_put_edge", **to_file)
    assert frontmatter.loads(project.read(STORM))["governs"] == ["src/queue/worker.py"]
    assistant.ok("kg_delete_edge", **to_file)
    assert "worker" not in project.read(STORM)


def test_an_edge_between_two_files_has_a_note_of_its_own(assistant, project):
    between = edge(project.write("src/a.py", ""), "loads-before", "src/queue/worker.py")
    path = assistant.ok("kg_put_edge", **between).json["path"]
    assert frontmatter.loads(project.read(path))["governs"] == ["src/a.py", "src/queue/worker.py"]
    assistant.ok("kg_delete_edge", **between)
    assert frontmatter.loads(project.read(path))["governs"] == []


def test_read_gives_the_memory_or_whole_notes_and_changes_nothing(assistant, project):
    before = project.files()
    assert "Use a queue" in assistant.ok("kg_read", cwd=str(project.root)).text
    text = assistant.ok("kg_read", ids=["ADR-1", "ghost"]).text
    assert project.read(ADR).strip() in text and "ghost" in text
    assert project.files() == before


def test_sync_tells_each_caller_what_changed_since_it_asked(assistant, project):
    def changes(session):
        reply = assistant.ok("kg_sync", session_id=session).json
        return [[each["path"] for each in reply[key]] for key in ("added", "changed", "removed")]

    gone = project.write("knowledge/concepts/gone.md", "# Gone\n")
    for session in "ab":
        assistant.ok("kg_read", session_id=session)
    (project.root / gone).unlink()
    project.write(POOL, "# Pool size\n")
    project.write(ADR, project.read(ADR) + "\nMore.\n")
    assert changes("a") == [[POOL], [ADR], [gone]]
    assert changes("a") == [[], [], []]
    assert changes("b") == [[POOL], [ADR], [gone]]
    assert changes("newcomer") == [[], [POOL, ADR], []]


def test_progress_outlasts_the_server_in_a_note_that_git_ignores(assistant, connect, project):
    assert assistant.ok("kg_progress", task_id="../scout").json["state"] == {}
    assistant.ok("kg_progress", task_id="../scout", state={"line": 1})
    [path] = project.notes().keys() - {ADR}
    project.write(path, project.read(path) + "\nMy remark\n")
    state = {"line": 2, "text": "größe\n```\n<!-- x -->", "done": [None, True]}
    assistant.ok("kg_progress", task_id="../scout", state=state)
    assert connect().ok("kg_progress", task_id="../scout").json["state"] == state
    assert project.read(path).endswith("My remark\n") and project.git("check-ignore", path)
    assert project.findings() == []


def test_a_later_put_adds_what_the_node_touches(assistant, project):
    assistant.ok("kg_put_node", id="pool-size", gist="Ten")
    assistant.ok("kg_put_node", id="pool-size", gist="Ten", touches=["src/queue/worker.py"])
    assert frontmatter.loads(project.read(POOL))["governs"] == ["src/queue/worker.py"]


def test_an_id_that_fits_two_notes_changes_neither(assistant, project):
    project.write(POOL, "# One\n")
    project.write("knowledge/lessons-learned/pool-size.md", "# Two\n")
    before = project.files()
    assert POOL in assistant.refused("kg_put_node", id="pool-size", gist="Ten").text
    assert project.files() == before


def test_an_edge_that_is_stated_in_prose_is_not_deleted(assistant, project):
    text = "# Storm\n\nSupersedes [ADR-001](../decisions/ADR-001-use-a-queue.md)\n"
    project.write(STORM, text)
    assert "by hand" in assistant.refused("kg_delete_edge", **edge("storm", "supersedes", ADR)).text
    assert project.read(STORM) == text


def test_progress_is_added_below_text_that_replaced_its_block(assistant, project):
    assistant.ok("kg_progress", task_id="move", state={"step": 1})
    [path] = [each for each in project.files() if "progress-move" in each]
    edited = project.read(path).partition("```")[0] + "My own words.\n"
    project.write(path, edited)
    assert "Save the state again" in assistant.refused("kg_progress", task_id="move").text
    assistant.ok("kg_progress", task_id="move", state={"step": 2})
    assert project.read(path) == edited + '\n```json\n{\n  "step": 2\n}\n```\n'
