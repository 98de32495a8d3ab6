"""A repository cannot read the personal notes, and they never reach shared output."""

import os

import pytest

from tests.project import Project

needs_symlinks = pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege on Windows")
COMMANDS = (
    "list",
    "show diary",
    "recall retries",
    "check",
    "scan",
    "brief --about retries",
    "prompt retries",
    "memory init",
    "memory pull",
    "memory pull CLAUDE.md",
    "memory archive diary",
    "new lesson Retries",
    "sync",
)


def assert_out_of_reach(project, personal, commands=COMMANDS):
    before = personal.files()
    for command in commands:
        assert "canary" not in project.kmgen(*command.split(), code=None).text, command
    assert personal.files() == before
    for path, data in project.files().items():
        file = project.root / path
        if not file.resolve().is_relative_to(personal.root):
            assert b"canary" not in data, path


@pytest.mark.parametrize("folder_name", ["~/.kmgraph", "{absolute}", "{relative}"])
def test_dir_cannot_reach_personal_notes(repo, personal, folder_name):
    relative = os.path.relpath(personal.root, repo.root)
    named = folder_name.format(absolute=personal.root, relative=relative)
    repo.write("kmgen.toml", f"dir = '{named}'\n")
    assert_out_of_reach(repo, personal)


@needs_symlinks
@pytest.mark.parametrize(
    "links",
    [
        {"knowledge": "."},
        {"kmgen.toml": "kmgen.toml"},
        {"knowledge/lessons-learned": "lessons-learned", "knowledge/templates": "templates"},
        {
            "knowledge/diary.md": "lessons-learned/diary.md",
            "knowledge/templates/lesson.md": "lessons-learned/diary.md",
            **dict.fromkeys(["knowledge/rules.md", "knowledge/README.md", "CLAUDE.md"], "rules.md"),
        },
        {"knowledge/MEMORY.md": "rules.md", "knowledge/inbox": "concepts"},
    ],
)
def test_symlinks_cannot_reach_personal_notes(repo, personal, links):
    personal.write("kmgen.toml", "canary = 1\n")
    personal.write("templates/lesson.md", "# Title\n\n## The canary\n")
    for path, target in links.items():
        (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / path).symlink_to(personal.root / target)
    if "knowledge" not in links:
        repo.write("knowledge/ours.md", "# Retries\n\nSee [it](lessons-learned/diary.md#x).\n")
    repo.commit()
    assert_out_of_reach(repo, personal, [c for c in COMMANDS if not c.startswith("recall")])


@needs_symlinks
def test_a_site_includes_no_personal_file(repo, personal):
    personal.write("plan.png", "canary")
    links = "![a](mine/plan.png) ![b](plan.png) [c](mine/lessons-learned/diary.md)"
    repo.write("knowledge/ours.md", f"# Ours\n\n{links}\n")
    (repo.root / "knowledge/mine").symlink_to(personal.root)
    (repo.root / "knowledge/plan.png").symlink_to(personal.root / "plan.png")
    repo.commit()
    assert_out_of_reach(repo, personal, ["build"])
    assert "symlink" in repo.kmgen("scan", "knowledge/mine", code=2).err
    assert (repo.root / "site/index.html").exists()


@needs_symlinks
def test_a_registered_folder_that_became_a_symlink_is_refused(repo, personal):
    (repo.root / "knowledge").mkdir()
    repo.kmgen("graphs", "add", "ours")
    (repo.root / "knowledge").rmdir()
    (repo.root / "knowledge").symlink_to(personal.root)
    for command in ("list --named=ours", "graphs compare ours ours", "graphs compare knowledge ."):
        assert "symlink" in repo.kmgen(*command.split(), code=2).err


def test_only_a_flag_or_the_personal_config_adds_personal_results(repo, personal):
    def workspaces(*flags):
        return {
            r["scope"] for r in repo.kmgen("recall", "retries", "--json", *flags).json["results"]
        }

    repo.write("knowledge/ours.md", "# Retries\n")
    repo.write("kmgen.toml", "[recall]\nall = true\n")
    assert workspaces() == {"project"}
    assert workspaces("--all") == {"project", "personal"}
    personal.write("kmgen.toml", "[recall]\nall = true\n")
    assert workspaces() == {"project", "personal"}
    assert workspaces("--project") == {"project"}
    assert_out_of_reach(repo, personal, [c for c in COMMANDS if not c.startswith("recall")])


def test_a_home_folder_that_is_a_repo_keeps_personal_notes_out_of_commits(home):
    dotfiles = Project(home)
    dotfiles.git("init", "-q", "--template=")
    dotfiles.kmgen("init", "--user")
    dotfiles.kmgen("new", "lesson", "Diary", "--user")
    assert ".kmgraph" not in dotfiles.git("status", "--porcelain", "-uall")
    assert len(dotfiles.notes("--user")) == 1
    assert dotfiles.notes("--dir", ".") == {}
    dotfiles.write("kmgen.toml", 'dir = ".kmgraph"\n')
    assert "--user" in dotfiles.kmgen("list", code=2).err


def test_pulled_personal_rules_stay_out_of_commits(repo, personal):
    repo.kmgen("init")
    repo.kmgen("memory", "init")
    assert "inbox/" in repo.kmgen("memory", "pull", personal.root / "rules.md").out
    repo.commit()
    repo.git("grep", "-i", "canary", "HEAD", code=1)
