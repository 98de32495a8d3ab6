import pytest

from tests.mcp.client import ADR, note
from tests.tokens import github_token


@pytest.mark.parametrize(
    "place", ["{outside}", "../outside", "knowledge/../../outside", "knowledge/link", "src", ".git"]
)
def test_no_path_leads_out_of_the_notes_folder(assistant, project, tmp_path, place):
    (outside := tmp_path / "outside").mkdir()
    (outside / "a.md").write_text("# Elsewhere\n")
    (project.root / "knowledge/link").symlink_to(outside)
    place, before = place.format(outside=outside), project.files()
    for tool, call in [
        ("kg_scaffold", {"template": "lesson", "outputPath": f"{place}/new.md"}),
        ("kg_scaffold", {"template": f"{place}/a.md", "outputPath": "knowledge/new.md"}),
        ("kg_capture", note("A", existingFile=f"{place}/a.md")),
        ("kg_check_sensitive", {"kgPath": place}),
        ("kg_compare_graphs", {"a": "knowledge", "b": place}),
        ("kg_read", {"id": f"{place}/a.md"}),
        ("kg_delete_node", {"id": f"{place}/a.md"}),
    ]:
        assert "Elsewhere" not in assistant.refused(tool, **call).text
    assert project.files() == before
    assert {each.name: each.read_text() for each in outside.iterdir()} == {"a.md": "# Elsewhere\n"}


def test_another_workspace_must_be_registered(assistant, register, tmp_path):
    (tmp_path / "stranger").mkdir()
    reply = assistant.refused("kg_capture", **note("A"), workspaceRoot=str(tmp_path / "stranger"))
    assert reply.json["error"] == "KG_MISMATCH"
    web = register("web")
    saved = assistant.ok("kg_capture", **note("A"), workspaceRoot=str(web.parent)).json
    assert saved["filePath"].startswith(str(web))
    assert "outside" in assistant.refused("kg_brief", paths=[str(web)]).text


def test_no_tool_writes_or_repeats_a_secret(assistant, project):
    token = github_token()
    assistant.ok("kg_put_node", id="pool", gist="Ten")
    before = project.files()
    for tool, call in [
        ("kg_capture", note("Deploy", f"Use {token}")),
        ("kg_capture", note(f"Use {token}")),
        ("kg_capture", note("Deploy", category=token)),
        ("kg_capture", note("Deploy", tags=[token])),
        ("kg_capture", note("Deploy", token, existingFile=ADR)),
        (
            "kg_scaffold",
            {"template": "lesson", "outputPath": "knowledge/a.md", "variables": {"title": token}},
        ),
        ("kg_put_node", {"id": "deploy", "gist": f"Use {token}"}),
        ("kg_put_node", {"id": token, "gist": "Use it"}),
        ("kg_put_node", {"id": "pool", "gist": "Ten", "notes": [token]}),
        ("kg_put_edge", {"from": "pool", "to": "ADR-1", "rel": "needs", "notes": [token]}),
        ("kg_put_edge", {"from": "pool", "to": "ADR-1", "rel": token}),
        ("kg_progress", {"task_id": "t", "state": {"key": token}}),
        ("kg_config_add_category", {"name": token}),
    ]:
        assert token[8:].lower() not in assistant.refused(tool, **call).text.lower()
    assert project.files() == before


def test_a_secret_in_a_note_is_masked_in_every_reply(assistant, project):
    token = github_token()
    project.write("kmgen.toml", "[scan.patterns]\ncustomer = 'CUST-\\d{6}'\n")
    assistant.ok("kg_sync")
    text = f"Deploy with {token} for CUST-123456"
    project.write(
        "knowledge/lessons-learned/a.md", f'---\ngoverns: ["src/**"]\n---\n# {text}\n\n{text}\n'
    )
    for tool, call in [
        ("kg_sync", {}),
        ("kg_search", {"query": "deploy"}),
        ("kg_read", {"id": "a"}),
        ("kg_brief", {"paths": ["src/queue/worker.py"]}),
    ]:
        reply = assistant.ok(tool, **call).text
        assert "lessons-learned/a.md" in reply
        assert token[8:20] not in reply and "123456" not in reply


def test_a_shared_server_has_only_what_the_team_shares(connect, project, personal, register):
    web = register("web")
    project.write(".gitignore", "ignored.md\n")
    project.write("knowledge/ignored.md", "# Hidden queue\n")
    project.write("knowledge/draft.md", "---\ndraft: true\n---\n# Hidden queue\n")
    project.write("knowledge/chat-history/day.md", "# Hidden queue\n")
    assistant, consent = connect(shared=True), {"confirmPersonalScope": True}
    for tool, call in [
        ("kg_search", {"query": "queue", "scope": "user"}),
        ("kg_search", {"query": "queue", "searchScope": "personal-only"}),
        ("kg_search", {"query": "queue", "scope": "all", "confirmCrossKgSearch": True}),
        ("kg_search", {"query": "[personal] queue", "interaction": "interactive"}),
        ("kg_capture", {**note("A"), "targetKg": "web"}),
        ("kg_capture", {**note("A"), "workspaceRoot": str(web.parent)}),
        ("kg_read", {"level": "user"}),
        ("kg_read", {"ids": ["ignored", "draft"]}),
        ("kg_check_sensitive", {"kgPath": str(personal)}),
        ("kg_compare_graphs", {"a": "knowledge", "b": str(web)}),
        ("kg_config_init", {"name": "new", "kgPath": "new"}),
    ]:
        assert "Hidden" not in assistant.refused(tool, **call, **consent).text
    assert "Found 1 note." in assistant.ok("kg_search", query="queue", transcripts=True).text
    assert str(web) not in assistant.ok("kg_config_list").text
