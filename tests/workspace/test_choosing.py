import json

import click
import pytest

from kmgen.cli.app import app
from tests.project import Project

# They set up a clone, publish the project, or choose among graphs in their own way.
PROJECT_ONLY = {"init", "install", "uninstall", "build", "serve", "setup", "mcp", "graphs", "fetch"}
NO_GRAPH = {"completion", "schema"}


def test_every_command_on_notes_takes_the_three_flags():
    context = click.Context(app)
    names = set(app.list_commands(context)) - PROJECT_ONLY - NO_GRAPH
    commands = [app.get_command(context, name) for name in names]
    leaves = [leaf for c in commands if c for leaf in getattr(c, "commands", {"": c}).values()]
    assert len(leaves) > 15
    for leaf in leaves:
        flags = {flag for each in leaf.params for flag in each.opts}
        assert {"--user", "--project", "--named"} <= flags, leaf.name


def test_init_user_makes_a_graph_and_nothing_else(repo, home):
    repo.kmgen("init", "--user")
    made = Project(home / ".kmgraph").files()
    assert {"rules.md", "me.md"} <= made.keys()
    assert not [path for path in made if path.endswith(".yml")]
    assert json.loads(made["kg-config.json"])["graphs"]["personal"]["type"] == "personal"
    assert repo.files() == {} and not (repo.root / ".git/hooks").exists()
    repo.kmgen("init", "--user")
    assert Project(home / ".kmgraph").files() == made


@pytest.mark.parametrize("flag", ["--user", "--named=personal", "--named=billing"])
def test_commands_work_on_the_chosen_graph_alone(repo, personal, billing, flag):
    billing.kmgen("graphs", "add", "billing")
    repo.write("knowledge/decisions/ADR-001-ours.md", "# Ours\n")
    before, root = repo.files(), (billing if "billing" in flag else personal).root.as_posix()
    for command in (
        "new adr First",
        "new adr Second",
        "new lesson Pools",
        "mark ADR-2 accepted",
        "supersede ADR-1 ADR-2",
        "link pools ADR-2",
        "renumber ADR-2 7",
        "mv pools sizes.md",
        "memory init",
        "memory archive sizes",
        "show sizes",
        "list",
        "recall pools",
    ):
        assert f"{root}/" in repo.kmgen(*command.split(), flag).out, command
    for command in ("sync", "check", "scan", "brief", "memory pull"):
        repo.kmgen(*command.split(), flag)
    assert repo.files() == before


def test_only_one_graph_can_be_chosen(repo, personal):
    assert "Use only one" in repo.kmgen("list", "--user", "--project", code=2).err
    assert "Use only one" in repo.kmgen("list", "--named=personal", "--dir=.", code=2).err


def test_a_registry_alone_is_no_personal_graph(billing):
    billing.kmgen("graphs", "add", "billing")
    assert "kmgen init --user" in billing.kmgen("new", "lesson", "A", "--user", code=2).err


def test_a_personal_graph_that_kmgraph_keeps_elsewhere_is_found(folder, home):
    user = Project(home)
    user.write("brain/a.md", "# A\n")
    user.write(
        ".claude/kg-config.json", '{"graphs": {"me": {"path": "~/brain", "type": "personal"}}}'
    )
    assert list(folder.notes("--user")) == [(user.root / "brain/a.md").as_posix()]


def test_a_linked_worktree_is_its_own_graph(repo, tmp_path):
    repo.write("knowledge/a.md", "# A\n")
    repo.write("src/a.py", "")
    repo.commit()
    repo.kmgen("graphs", "add", "main")
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Project(tmp_path / "linked")
    linked.kmgen("new", "lesson", "Here", "--project", cwd="src")
    assert (len(linked.notes()), len(repo.notes())) == (2, 1)
