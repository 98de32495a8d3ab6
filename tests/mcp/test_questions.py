import pytest

from tests.mcp.client import PROTOCOLS, Person, note

both_protocols = pytest.mark.parametrize("mode", PROTOCOLS)


@pytest.mark.parametrize("given", ["name", "scope"])
def test_fuzzy_match(assistant, register, given):
    api, _ = register("shop-api"), register("shop-web")
    assert assistant.question("kg_resolve", **{given: "SHOP"}) == (
        "fuzzy_match",
        "name",
        ["shop-api", "shop-web"],
    )
    reply = assistant.ok("kg_resolve", **{given: "SHOP"} | {"name": "shop-api"})
    assert reply.json == {"name": "shop-api", "path": str(api)}


def test_a_categorys_name_is_not_the_graphs(assistant, register):
    api, call = register("shop-api"), {"name": "ops", "scope": "shop"}
    _, param, [name] = assistant.question("kg_config_add_category", **call)
    assistant.ok("kg_config_add_category", **call | {param: name})
    assert (api / "lessons-learned/ops").is_dir()


def test_ambiguous_path_tie(assistant, project, register):
    project.write("docs/a.md", "# A\n")
    register("old", project.root / "docs")
    register("new", project.root / "knowledge")
    assert assistant.question("kg_capture", **note("Tie")) == (
        "ambiguous_path_tie",
        "name",
        ["old", "new"],
    )
    assert assistant.ok("kg_capture", **note("Tie"), name="old").json["path"].startswith("docs/")


def test_the_config_wins_over_a_lone_entry_for_another_folder(assistant, project, register):
    project.write("kmgen.toml", "")
    project.write("docs/a.md", "# A\n")
    register("old", project.root / "docs")
    assert assistant.ok("kg_resolve").json["path"] == str(project.root / "knowledge")


@pytest.mark.parametrize(
    ("answer", "written", "status"),
    [("skip", False, "archived"), ("ignore", True, "archived"), ("restore", True, "active")],
)
def test_archived_entry(assistant, project, register, answer, written, status):
    register("shop", project.root / "knowledge", status="archived")
    assert assistant.question("kg_capture", **note("Late")) == (
        "archived_entry",
        "confirmProceed",
        ["skip", "ignore", "restore"],
    )
    assistant.ok("kg_capture", **note("Late"), confirmProceed=answer)
    assert (len(project.notes()) == 2, register.status("shop")) == (written, status)


def test_a_merged_entry_is_followed_with_a_notice(assistant, register):
    register("old", status="archived", mergedInto="new")
    register("new")
    reply = assistant.ok("kg_resolve", name="old").json
    assert reply["name"] == "new" and "merged" in reply["notice"]


def test_home_or_root_cwd(connect, home, project, register, personal):
    register("shop", project.root / "knowledge")
    assistant = connect(cwd=home)
    assert assistant.question("kg_search", query="queue") == (
        "home_or_root_cwd",
        "scope",
        ["personal", "shop"],
    )
    assert "Use a queue" in assistant.ok("kg_search", query="queue", scope="shop").text
    assert assistant.ok("kg_brief", paths=["src/queue/worker.py"], scope="shop").json["notes"]
    mine = assistant.ok("kg_search", query="queue", scope="personal", confirmPersonalScope=True)
    assert "Prefer flags" in mine.text


def test_the_folder_that_codex_names_is_the_project(connect, home, project):
    assistant, meta = connect(cwd=home), {"sandboxCwd": (project.root / "src").as_uri()}
    result = assistant.portal.call(lambda: assistant.client.call_tool("kg_resolve", {}, meta=meta))
    assert result.structured_content["path"] == str(project.root / "knowledge")


def test_first_time_repo_is_for_the_first_write_to_a_pending_entry(assistant, project, register):
    assistant.ok("kg_capture", **note("Unregistered"))
    register("shop", project.root / "knowledge", status="pending")
    assistant.ok("kg_search", query="queue")
    assistant.ok("kg_progress", task_id="t")
    assert assistant.question("kg_capture", **note("One")) == (
        "first_time_repo",
        "confirmFirstUse",
        None,
    )
    assistant.ok("kg_capture", **note("One"), confirmFirstUse=True)
    assistant.ok("kg_capture", **note("Two"))
    assert register.status("shop") == "active"


def test_broad_ancestor_registration(assistant, register):
    call = {"name": "all", "kgPath": str(register("shop").parent)}
    assert assistant.question("kg_config_init", **call) == (
        "broad_ancestor_registration",
        "confirmBroadRegistration",
        ["yes", "no"],
    )
    assert assistant.refused("kg_config_init", **call).json["detail"] == {"ancestorOf": ["shop"]}
    assistant.refused("kg_config_init", **call, confirmBroadRegistration="no")
    assert "all (" not in assistant.ok("kg_config_list").text
    assistant.ok("kg_config_init", **call, confirmBroadRegistration="yes")
    assert "all (pending)" in assistant.ok("kg_config_list").text


def test_home_is_never_registered(assistant, home):
    reply = assistant.refused(
        "kg_config_init", name="x", kgPath="~", confirmBroadRegistration="yes"
    )
    assert "home folder" in reply.text and not (home / "decisions").exists()


@pytest.mark.parametrize("param", ["scope", "searchScope"])
def test_cross_kg_search_confirmation_holds_for_one_call(assistant, register, personal, param):
    register("web")
    call = {"query": "queue", param: "all"}
    expected = ("cross_kg_search_confirmation", "confirmCrossKgSearch", ["true"])
    assert assistant.question("kg_search", **call) == expected
    text = assistant.ok("kg_search", **call, confirmCrossKgSearch="true", sticky=True).text
    for label in ("[project: web]", "[project: project]", "[personal: personal]"):
        assert label in text
    fewer = assistant.ok("kg_search", **call, confirmCrossKgSearch=True, excludeKgs=["personal"])
    assert "Prefer flags" not in fewer.text and "Notes of web" in fewer.text
    assert assistant.question("kg_search", **call) == expected


def test_personal_scope_unseen_repo_guards_every_way_in(assistant, connect, personal):
    calls = [
        ("kg_search", {"query": "queue", "scope": "user"}),
        ("kg_search", {"query": "queue", "searchScope": "personal-only"}),
        ("kg_capture", {**note("Mine"), "scope": "user"}),
        ("kg_read", {"level": "user"}),
        ("kg_put_node", {"level": "user", "id": "habit", "gist": "Tabs"}),
        ("kg_check_sensitive", {"kgPath": str(personal)}),
        ("kg_compare_graphs", {"a": "knowledge", "b": str(personal / "lessons-learned")}),
        ("kg_scaffold", {"template": "lesson", "outputPath": str(personal / "new.md")}),
    ]
    expected = ("personal_scope_unseen_repo", "confirmPersonalScope", None)
    assert [assistant.question(tool, **call) for tool, call in calls] == [expected] * len(calls)
    assistant.ok("kg_resolve", scope="user", confirmPersonalScope=True)
    for tool, call in calls:
        assistant.ok(tool, **call)
    assert connect().question("kg_resolve", scope="user") == expected


@both_protocols
def test_a_person_is_asked_each_question_in_turn(connect, register, mode):
    api, _ = register("shop-api", status="pending"), register("shop-web")
    person = Person("shop-api", "yes")
    reply = connect(person=person, mode=mode).ok("kg_capture", **note("Asked"), targetKg="shop")
    assert reply.json["filePath"].startswith(str(api)) and len(person.questions) == 2


@both_protocols
@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("no", "The user said no"),
        ("decline", "The user said no"),
        ("cancel", "personal_scope_unseen_repo_timeout"),
        ("maybe", "personal_scope_unseen_repo_invalid_answer"),
    ],
)
def test_only_a_yes_counts_as_consent(connect, personal, mode, answer, expected):
    assistant = connect(person=Person(answer), mode=mode)
    assert expected in assistant.refused("kg_search", query="queue", scope="user").text


@both_protocols
@pytest.mark.parametrize(("lasting", "questions"), [("sticky", 2), ("one-shot", 4)])
def test_a_person_can_make_a_search_across_graphs_last(
    connect, register, personal, mode, lasting, questions
):
    register("web")
    person = Person(*["exclude:personal", lasting] * 2)
    assistant = connect(person=person, mode=mode)
    for _ in range(2):
        text = assistant.ok("kg_search", query="queue", scope="all").text
        assert "Notes of web" in text and "Prefer flags" not in text
    assert len(person.questions) == questions and "web" in person.questions[0]


@pytest.mark.parametrize(
    ("environment", "arguments", "asks"),
    [
        ({"CI": "true"}, {}, False),
        ({"CI": "false"}, {}, True),
        ({"KMG_INTERACTION": "automated"}, {}, False),
        ({"KMG_INTERACTION": "interactive", "CI": "1"}, {}, True),
        ({"KMG_INTERACTION": "interactive"}, {"interaction": "automated"}, False),
    ],
)
def test_interactive_mode_is_detected(connect, personal, monkeypatch, environment, arguments, asks):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    reply = connect(person=Person("yes")).call("kg_resolve", scope="user", **arguments)
    assert reply.failed != asks


def test_markers_count_for_one_call_and_only_with_a_person(connect, project, personal):
    scripted, attended = connect(), connect(person=Person("yes"))
    assert "Prefer flags" in attended.ok("kg_search", query="[personal] queue").text
    for query in ("queue", "[project] queue", "[Personal] queue", "queue [personal]"):
        assert "Prefer flags" not in attended.ok("kg_search", query=query).text
    assert "Prefer flags" not in scripted.ok("kg_search", query="[personal] queue").text
    attended.ok("kg_capture", **note("[personal] By title"))
    attended.ok("kg_capture", **note("By content", "[personal] Tabs."))
    scripted.ok("kg_capture", **note("[personal] Scripted"))
    titles = [{n["title"] for n in project.notes(*flag).values()} for flag in ([], ["--user"])]
    assert titles == [{"Use a queue", "Scripted"}, {"Prefer flags", "By title", "By content"}]
    assert "[personal]" not in next(personal.rglob("by-content.md")).read_text()
