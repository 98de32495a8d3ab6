import frontmatter
import pytest

from tests.mcp.client import ADR, note
from tests.tokens import github_token

CONSENT = {"scope", "confirmPersonalScope"}
KMGRAPH = {
    "kg_config_init": {"name", "kgPath", "type", "categories", "interaction", "confirmMerge"},
    "kg_config_list": set(),
    "kg_config_add_category": {"name", "prefix", "git", *CONSENT},
    "kg_resolve": CONSENT,
    "kg_search": {"query", "format", "searchScope", "sticky", "excludeKgs", *CONSENT},
    "kg_capture": {"content", "type", "metadata", "targetKg", "sticky", "workspaceRoot", *CONSENT},
    "kg_compare_graphs": {"a", "b", "confirmPersonalScope"},
    "kg_scaffold": {"template", "outputPath", "variables"},
    "kg_check_sensitive": {"kgPath", "patterns", *CONSENT},
}


def test_the_tools_have_kmgraphs_parameters_in_plain_schemas(assistant):
    tools = {tool.name: tool for tool in assistant.portal.call(assistant.client.list_tools).tools}
    for name, parameters in KMGRAPH.items():
        assert parameters <= tools[name].input_schema["properties"].keys()
    for tool in tools.values():
        assert tool.description
        assert "$ref" not in str(tool.input_schema) and "anyOf" not in str(tool.input_schema)


def test_an_adr_is_captured_as_kmgraphs_callers_send_it(assistant, project):
    git = {
        "branch": "main",
        "commit": "0123456",
        "author": "Kim",
        "email": "kim@fastmail.com",
        "pr": 7,
    }
    call = note(
        "ADR-009: Cache: the sequel",
        "---\ntitle: Other\n---\n## Context\n\nAsk m.whitlock@fastmail.com",
        "adr",
        status="Accepted",
        category="architecture",
        tags=["db"],
        related={"adrs": [1]},
        git=git,
        number=9,
        implements=None,
    )
    reply = assistant.ok("kg_capture", **call).json
    assert (reply["status"], reply["relativePath"]) == (
        "created",
        "decisions/ADR-002-cache-the-sequel.md",
    )
    saved = frontmatter.load(reply["filePath"])
    assert (saved["status"], saved["tags"], saved["git"]["commit"]) == (
        "Accepted",
        ["db"],
        "0123456",
    )
    assert "fastmail" not in project.read(reply["path"])
    assert project.notes()[ADR]["backlinks"] == [reply["path"]]
    assert project.findings() == []


def test_a_governed_file_is_stored_from_the_root(assistant, project):
    reply = assistant.ok("kg_capture", **note("A", governs=[str(project.root / "src/queue")]))
    assert frontmatter.load(reply.json["filePath"])["governs"] == ["src/queue/**"]


def test_a_second_note_of_one_name_is_a_conflict(assistant, project):
    first = assistant.ok("kg_capture", **note("Pool size", "Ten.")).json
    before = project.files()
    reply = assistant.refused("kg_capture", **note("pool-size", "Twenty.")).json
    assert (reply["error"], reply["filePath"]) == ("CONFLICT", first["filePath"])
    assert project.files() == before


def test_an_existing_file_loses_text_only_on_request(assistant, project):
    old = "---\r\n# mine\r\ntitle: Day\r\n---\r\n\r\n# Day\r\n\r\nBy hand.\r\n"
    path = project.write("knowledge/sessions/day.md", old)

    def update(content, **more):
        call = note("Day", content, "session", existingFile=str(project.root / path))
        assert assistant.ok("kg_capture", **call, **more).json["status"] == "updated"
        return project.read(path)

    grown = update("By hand.\n\nThen more.")
    assert grown == old + "\r\nThen more.\r\n"
    added = update("Other.")
    assert added.startswith(grown) and added.endswith("Other.\r\n") and update("Other.") == added
    assert update("Fresh.", overwrite=True) == old.replace("By hand.", "Fresh.")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (note("Empty", " "), "`content` is empty"),
        (note(" "), "title"),
        (note("Kind", type="poem"), "type"),
        (note("Link", "See [it](gone.md)."), "broken-link"),
        (note("Link", related_adrs=["ADR-40"]), "ADR-40"),
        (note("Status", type="adr", status="Soon"), "proposed"),
        (note("Escape", category="../../src"), "category"),
        ({"content": "Text", "type": "lesson"}, "metadata"),
    ],
)
def test_a_bad_capture_says_why_and_writes_nothing(assistant, project, call, cause):
    before, reply = project.files(), assistant.refused("kg_capture", **call).json
    assert reply["error"] == "VALIDATION_ERROR" and cause in reply["message"]
    assert project.files() == before


def test_search_in_each_format(assistant):
    def found(style):
        return assistant.ok("kg_search", query="jobs", format=style).text.splitlines()

    assert found("paths") == ["Found 1 note.", ADR]
    assert found("summary")[1] == f"{ADR} — Use a queue (accepted)"
    assert found("detailed")[1].startswith(f"[adr] {ADR}:")
    assert "Found 0 notes" in assistant.ok("kg_search", query='"zeppelin* (').text


def test_a_graph_is_made_listed_and_given_categories(connect, project):
    (project.root / ADR).unlink()
    assistant, secret = connect(), {"name": "private", "git": "ignore"}
    assistant.ok("kg_config_init", name="shop", kgPath="./knowledge", categories=[secret])
    assert "already" in assistant.refused("kg_config_init", name="shop", kgPath="other").text
    assert "holds files" in assistant.refused("kg_config_init", name="code", kgPath="src").text
    assert (
        "now has" in assistant.ok("kg_config_add_category", name="ops", confirmFirstUse=True).text
    )
    assert "already has" in assistant.ok("kg_config_add_category", name="ops").text
    assert assistant.ok("kg_config_list").text == (
        f"shop (active) — {project.root / 'knowledge'}\n  Categories: private, ops"
    )
    path = assistant.ok("kg_capture", **note("Quiet", category="private")).json["path"]
    assert project.git("check-ignore", path) == path
    assert project.findings() == []


def test_scaffold_fills_a_template_and_never_overwrites(assistant, project):
    project.write("knowledge/templates/run.md", "---\ntitle: {{title}}\n---\n\n{who} and WHO\n")
    values = {"title": "A: b", "who": "{{title}}"}
    call = {"template": "run.md", "outputPath": "knowledge/run.md", "variables": values}
    assistant.ok("kg_scaffold", **call)
    expected = '---\ntitle: "A: b"\n---\n\n{{title}} and {{title}}\n'
    assert project.read("knowledge/run.md") == expected
    assert "already exists" in assistant.refused("kg_scaffold", **call | {"variables": {}}).text
    assert project.read("knowledge/run.md") == expected


def test_scaffold_knows_kmgraphs_template_names(assistant, project):
    call = {"template": "decisions/ADR-template.md", "variables": {"title": "Use a cache"}}
    assistant.ok("kg_scaffold", **call, outputPath="decisions/ADR-002-cache.md")
    made = project.notes()["knowledge/decisions/ADR-002-cache.md"]
    assert "Use a cache" in made["title"] and made["status"] == "proposed"
    duplicate = assistant.refused("kg_scaffold", **call, outputPath="decisions/ADR-001-again.md")
    assert "duplicate-number" in duplicate.text


def test_check_sensitive_names_places_and_hides_values(assistant, project):
    project.write("knowledge/leak.md", f"# Leak\n\n{github_token()}\n\nCUST-123456\n")
    text = assistant.ok("kg_check_sensitive", patterns=[r"CUST-\d+"]).text
    assert "- knowledge/leak.md:3 — [secret]" in text and "- knowledge/leak.md:5 — " in text
    assert github_token() not in text and "123456" not in text
    assert "0 findings" in assistant.ok("kg_check_sensitive", kgPath="knowledge/decisions").text
    assert "`patterns`" in assistant.refused("kg_check_sensitive", patterns=["("]).text


def test_two_graphs_are_compared(assistant, project, register):
    call = {"a": str(project.root / "knowledge"), "b": str(register("web"))}
    text = assistant.ok("kg_compare_graphs", **call).text
    assert "ADR-001-use-a-queue.md" in text and "web.md" in text


def test_brief_tells_what_governs_a_file(assistant, project):
    for path in ("src/queue/worker.py", str(project.root / "src/queue/new.py")):
        assert assistant.ok("kg_brief", paths=[path]).json["notes"][0]["path"] == ADR
    assert "no commit" in assistant.refused("kg_brief", since="--all").text


def test_malformed_arguments_are_coerced_or_reported(assistant):
    reply = assistant.ok(
        "kg_capture", content="Text", type="lesson", metadata='{"title": "Json"}', tag="x"
    )
    assert "no such parameter: tag" in reply.json["notice"]


def test_an_update_sets_the_status_fields_and_links(assistant, project):
    project.write("knowledge/lessons-learned/pool.md", "# Pool\n")
    project.write(ADR, project.read(ADR).replace("title:", "version: v1\nimplements: Mine\ntitle:"))
    fields = {"status": "Deprecated", "version": "v2", "implements": "Theirs"}
    update = note("Queue", "Jobs wait", "adr", existingFile=ADR, related_lessons=["pool"], **fields)
    assistant.ok("kg_capture", **update)
    saved = frontmatter.loads(project.read(ADR))
    assert [saved[key] for key in fields] == ["Deprecated", "v2", "Mine"]
    assert saved["related_lessons"] == ["[[pool]]"]
    assert saved.content == "# Use a queue\n\nJobs wait their turn."


def test_only_notes_are_updated_or_scaffolded(assistant, project):
    project.write("knowledge/data.txt", "Mine")
    before = project.files()
    update = note("Data", existingFile="knowledge/data.txt")
    assert "is not a note" in assistant.refused("kg_capture", **update).text
    refused = assistant.refused("kg_scaffold", template="lesson", outputPath="knowledge/new.txt")
    assert "would not be a note" in refused.text
    assert project.files() == before
