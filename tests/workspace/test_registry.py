import json
import os
import subprocess
import sys

import pytest

from kmgen.workspace import registry
from tests.project import Project

CURRENT, LEGACY = ".kmgraph/kg-config.json", ".claude/kg-config.json"


@pytest.fixture
def user(home):
    return Project(home)


def store(user, graphs, path=CURRENT, **more):
    user.write(path, json.dumps({"version": "1.0.0", "graphs": graphs, **more}))
    return user.read(path)


def registered(user):
    return {each["name"]: each for each in user.kmgen("graphs", "list", "--json").json["graphs"]}


def test_a_name_reaches_a_graph_from_anywhere(user, billing, folder):
    billing.kmgen("graphs", "add", "billing")
    note = (billing.root / "docs/kb/invoices.md").as_posix()
    assert list(folder.notes("--named", "billing")) == [note]
    entry = json.loads(user.read(CURRENT))["graphs"]["billing"]
    assert (entry["type"], entry["status"]) == ("project-local", "active")
    assert {"name", "path", "categories", "createdAt", "statusChangedAt", "graphId"} <= entry.keys()


def test_the_root_of_a_project_stands_for_its_graph(user, billing, repo):
    repo.write("knowledge/a.md", "# A\n")
    user.kmgen("graphs", "add", "billing", billing.root)
    user.kmgen("graphs", "add", "plain", repo.root)
    assert [each["path"] for each in registered(user).values()] == [
        (billing.root / "docs/kb").as_posix(),
        (repo.root / "knowledge").as_posix(),
    ]


@pytest.mark.parametrize("name", ["biling", "BILLING", "bill"])
def test_a_wrong_name_gets_a_suggestion(billing, name):
    billing.kmgen("graphs", "add", "billing")
    assert "Did you mean 'billing'?" in billing.kmgen("list", "--named", name, code=2).err


def test_unknown_fields_survive_and_the_previous_copy_is_kept(user, billing):
    graphs = {
        "größe": {"path": "~/a", "fts5": True, "notification": {"webhookUrl": "x"}},
        "odd": ["no", "entry"],
    }
    old = store(user, graphs, sanitization={"enabled": False}, future=[1.5, None])
    billing.kmgen("graphs", "add", "billing")
    new = json.loads(user.read(CURRENT))
    del new["graphs"]["billing"]
    assert new == json.loads(old)
    assert user.read(f"{CURRENT}.prev") == old
    billing.kmgen("graphs", "add", "billing")
    assert user.read(f"{CURRENT}.prev") == old


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_only_the_owner_can_read_the_registry(user, billing):
    billing.kmgen("graphs", "add", "billing")
    assert (user.root / CURRENT).stat().st_mode & 0o077 == 0


def test_the_old_layout_is_read_and_carried_forward_by_a_change(user, billing):
    user.write("notes/a.md", "# A\n")
    entry = {"name": "old", "path": "~/notes", "type": "cowork", "lastUsed": "2026-01-01"}
    old = store(user, {"old": entry}, LEGACY, active="old")
    assert len(user.notes("--named", "old")) == 1
    assert not (user.root / CURRENT).exists()
    billing.kmgen("graphs", "add", "billing")
    new = json.loads(user.read(CURRENT))
    assert (new["active"], new["graphs"]["old"]) == ("old", entry)
    assert user.read(LEGACY) == old


def test_the_environment_may_name_another_file(user, billing, monkeypatch):
    store(user, {"old": {"path": "~/notes"}}, LEGACY)
    monkeypatch.setenv("KG_CONFIG_PATH", "~/elsewhere/registry.json")
    billing.kmgen("graphs", "add", "billing")
    assert list(json.loads(user.read("elsewhere/registry.json"))["graphs"]) == ["billing"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings_are_read(user, encoding):
    user.write(CURRENT, '{"graphs":\r\n{"größe": {"path": "~/a"}}}'.encode(encoding))
    assert list(registered(user)) == ["größe"]


@pytest.mark.parametrize("path", [CURRENT, LEGACY])
@pytest.mark.parametrize(
    "text", ["", '{"graphs": {},}', "[]", '{"graphs": []}', '{"graphs": {"a": {}, "a": {}}}', "\0"]
)
def test_an_invalid_registry_is_never_overwritten(user, billing, path, text):
    user.write(path, text)
    for command in (["graphs", "add", "billing"], ["graphs", "list"], ["init", "--user"]):
        assert "kg-config.json can't be read" in billing.kmgen(*command, code=2).err
    assert user.read(path) == text
    assert (user.root / CURRENT).exists() == (path == CURRENT)


def test_an_invalid_registry_does_not_stop_other_commands(user, personal, billing):
    user.write(CURRENT, "{")
    assert len(billing.notes()) == len(billing.notes("--user")) == 1
    billing.kmgen("recall", "invoices")


def test_concurrent_writers_lose_nothing(user):
    script = (
        "import sys; from kmgen.workspace.registry import register\n"
        "for n in range(8): register(f'{sys.argv[1]}{n}', f'~/{sys.argv[1]}{n}/knowledge')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abcd"]
    assert [each.wait() for each in writers] == [0] * 4
    assert len(registered(user)) == 32


@pytest.mark.parametrize("path", ["~", "~/.", "~/sub/..", os.path.abspath(os.sep)])
def test_the_home_folder_and_the_root_are_refused_outright(user, path):
    user.write("kmgen.toml", 'dir = "sub"\n')
    user.write("sub/a.md", "# A\n")
    assert "home folder or the root" in user.kmgen("graphs", "add", "x", path, "--yes", code=2).err
    assert registered(user) == {}


def test_an_ancestor_of_other_graphs_needs_confirming(user, billing):
    billing.kmgen("graphs", "add", "billing")
    refusal = user.kmgen("graphs", "add", "all", billing.root.parent, code=2).err
    assert "billing" in refusal and "--yes" in refusal
    user.kmgen("graphs", "add", "all", billing.root.parent, "--yes")
    assert list(registered(user)) == ["billing", "all"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["billing", "docs"], "'billing' is already registered"),
        (["again"], "Use its name, 'billing'"),
        (["personal", "docs"], "is reserved"),
        (["", "docs"], "not a valid name"),
        (["x", "missing"], "is not a folder"),
        (["x", "~/.kmgraph"], "--user"),
    ],
)
def test_invalid_registrations_are_refused(user, billing, arguments, cause):
    billing.kmgen("graphs", "add", "billing")
    before = user.read(CURRENT)
    assert cause in billing.kmgen("graphs", "add", *arguments, code=2).err
    assert user.read(CURRENT) == before


def test_archived_merged_and_missing_entries(user):
    user.write("notes/a.md", "# A\n")
    graphs = {
        "live": {"path": "~/notes", "status": "pending"},
        "merged": {"path": "~/gone", "status": "archived", "mergedInto": "live"},
        "loop": {"path": "~/notes", "status": "archived", "mergedInto": "loop"},
        "moved": {"path": "~/gone"},
    }
    store(user, graphs)
    result = user.kmgen("list", "--json", "--named", "merged")
    assert len(result.json["notes"]) == 1 and "merged into 'live'" in result.err
    assert "is not a folder" in user.kmgen("list", "--named", "moved", code=2).err
    assert "(missing)" in user.kmgen("graphs", "list").out
    assert "kmgen graphs add" in user.kmgen("list", "--named", "loop", code=2).err
    user.kmgen("graphs", "add", "loop", "notes")
    assert len(user.notes("--named", "loop")) == 1


def test_the_deepest_project_holds_a_folder(user):
    places = {"outer": "~/src/knowledge", "inner": "~/src/app/knowledge", "loose": "~/notes"}
    store(user, {name: {"path": path} for name, path in places.items()})
    assert [each.name for each in registry.holding(user.root / "src/app/lib")] == ["inner"]
    assert registry.holding(user.root / "elsewhere") == []


def test_a_category_is_added_once_and_existing_ones_are_kept(user):
    store(user, {"a": {"path": "~/a", "categories": "process"}})
    added = [registry.add_category("a", registry.Category(n)) for n in ("process", "db", "db")]
    assert added == [False, True, False]
    stored = json.loads(user.read(CURRENT))["graphs"]["a"]["categories"]
    assert stored == ["process", {"name": "db", "prefix": None, "git": "commit"}]


def test_activating_writes_only_when_the_status_changes(user):
    old = store(user, {"a": {"path": "~/a"}, "b": {"path": "~/b", "status": "pending"}})
    registry.activate("a", "interactive")
    with pytest.raises(registry.UnknownNameError):
        registry.activate("c")
    assert user.read(CURRENT) == old
    registry.activate("b", "interactive")
    entry = json.loads(user.read(CURRENT))["graphs"]["b"]
    assert (entry["status"], entry["confirmedBy"]) == ("active", "interactive")


def test_a_registered_folder_keeps_its_id(user):
    graph_id = "12345678-1234-4234-8234-123456789abc"
    user.write(f"notes/{registry.ID_FILE}", f"{graph_id}\r\n")
    assert registry.register("notes", "~/notes").graph_id == graph_id


def test_a_parent_of_the_personal_folder_needs_confirming(home):
    with pytest.raises(registry.AncestorError, match="personal"):
        registry.register("all", str(home.parent))


def test_a_registry_that_cannot_be_opened_is_reported(user):
    (user.root / CURRENT).mkdir(parents=True)
    assert "kg-config.json can't be read" in user.kmgen("graphs", "list", code=2).err


def test_relative_paths_start_at_home_not_in_the_current_folder(folder, home, monkeypatch):
    monkeypatch.chdir(folder.root)
    monkeypatch.setenv("KG_CONFIG_PATH", "registry.json")
    assert registry.register("notes", "notes").folder == str(home / "notes")
    assert (home / "registry.json").is_file()
    assert not (folder.root / "registry.json").exists()
