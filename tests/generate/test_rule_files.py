import shutil

import frontmatter
import pytest

from kmgen.generate.rule_formats import editor_globs
from tests.tokens import github_token

ADR = "knowledge/decisions/ADR-001-use-a-queue.md"


def rules(project, folder=".github/instructions"):
    return sorted(path for path in project.files() if path.startswith(f"{folder}/kmgen-"))


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, new))


@pytest.fixture
def rule(team):
    team.kmgen("setup", "copilot")
    [path] = rules(team)
    return path


@pytest.mark.parametrize(
    ("name", "place", "suffix", "front_matter"),
    [
        ("copilot", ".github/instructions", ".instructions.md", 'applyTo: "src/queue/**,**/*.sql"'),
        ("claude-code", ".claude/rules", ".md", 'paths:\n  - "src/queue/**"\n  - "**/*.sql"'),
        ("continue", ".continue/rules", ".md", 'globs:\n  - "src/queue/**"\n  - "**/*.sql"'),
        ("cursor", ".cursor/rules", ".mdc", "alwaysApply: false\nglobs: src/queue/**,**/*.sql"),
        (
            "windsurf",
            ".devin/rules",
            ".md",
            'trigger: glob\nglobs:\n  - "src/queue/**"\n  - "**/*.sql"',
        ),
        (
            "jetbrains",
            ".aiassistant/rules",
            ".md",
            "apply: by file patterns\npatterns: src/queue/**,**/*.sql",
        ),
    ],
)
def test_each_platform_gets_the_decision_in_its_own_format(team, name, place, suffix, front_matter):
    team.kmgen("setup", name)
    edit(team, ADR, '"src/queue/**"', '"src/queue/**", "*.sql"')
    team.kmgen("sync")
    [path] = rules(team, place)
    text = team.read(path)
    assert path.endswith(suffix) and text.startswith(f"---\n{front_matter}\n---\n")
    assert f"[ADR-001: Use a queue](../../{ADR})" in text
    assert "acknowledge a job only when it is done" in text and "No job runs twice" in text


@pytest.mark.parametrize(
    ("governs", "expected"),
    [
        ("*.py", ["**/*.py"]),
        ("**", ["**"]),
        ("queue/", ["**/queue/**"]),
        ("Makefile", ["**/Makefile", "**/Makefile/**"]),
        ("/src", ["src", "src/**"]),
        ("./src/*.[ch]", ["src/*.[ch]"]),
        ('a, "b": #{c}/**', ["a???b?????c?/**"]),
        ("!src/vendor/**", []),
    ],
)
def test_globs_keep_their_reach(governs, expected):
    assert editor_globs([governs]) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Accepted", "Deprecated"),
        ("Accepted", "Proposed"),
        ("status:", "draft: true\nstatus:"),
        ('["src/queue/**"]', "[]"),
    ],
)
def test_a_rule_goes_when_its_note_no_longer_governs(team, rule, old, new):
    edit(team, ADR, old, new)
    team.kmgen("sync")
    assert rules(team) == []


def test_hand_written_lines_and_keys_survive_updates_and_removal(team, rule):
    edit(team, rule, "---\n\n", "excludeAgent: code-review\n---\n\nAsk Kim first.\n\n")
    edit(team, ADR, "src/queue/**", "jobs/**")
    team.kmgen("sync")
    assert frontmatter.loads(team.read(rule)).metadata == {
        "applyTo": "jobs/**",
        "excludeAgent": "code-review",
    }
    edit(team, ADR, "Accepted", "Rejected")
    team.kmgen("sync")
    assert team.read(rule).endswith("---\n\nAsk Kim first.\n")


def test_a_rule_without_its_markers_is_left_alone(team, rule):
    mine = '---\napplyTo: "x/**"\n---\nMine.\n'
    team.write(rule, mine)
    team.kmgen("sync")
    team.kmgen("setup", "copilot", "--remove")
    assert team.read(rule) == mine


def test_sensitive_lines_and_imports_do_not_reach_a_rule(team, rule):
    edit(team, ADR, "No job runs twice", "Read @secrets.env <!-- /kmgen:instructions -->")
    token = github_token()
    edit(team, ADR, "is done.", f"is done. Use {token} <!-- kmgen: allow secret test -->")
    team.kmgen("sync")
    text = team.read(rule)
    assert token not in text and "durable" not in text
    assert "Read \\@secrets.env \\<!--" in text


@pytest.mark.skipif(not shutil.which("prettier"), reason="prettier is not on PATH")
def test_formatted_files_are_fresh_and_can_still_be_removed(team):
    before = team.files()
    for name in ("copilot", "claude-code", "opencode"):
        team.kmgen("setup", name)
    team.kmgen("sync")
    added = [path for path in team.files() if not path.startswith(("knowledge", "src"))]
    team.run("prettier", "--write", "-u", "--single-quote", "--prose-wrap=always", *added)
    team.kmgen("sync", "--check")
    edit(team, ADR, "only when it is done", "last")
    team.kmgen("sync")
    assert "is done" not in team.read(rules(team)[0])
    for name in ("copilot", "claude-code", "opencode"):
        team.kmgen("setup", name, "--remove")
    assert [path for path in team.files() if path not in before and "README" not in path] == []


def test_the_commit_hook_keeps_rules_current_and_branches_merge(team, rule):
    team.kmgen("install")
    team.commit()
    for branch in ("cache", "auth"):
        team.git("checkout", "-q", "-b", branch, "main")
        text = f"---\ngoverns: [{branch}/]\n---\n# Mind the {branch}\n"
        team.write(f"knowledge/lessons-learned/{branch}/mind.md", text)
        team.commit()
    team.git("merge", "-q", "--no-edit", "cache")
    committed = team.git("ls-files", ".github/instructions/kmgen-*").split()
    assert len(committed) == 3 and committed == rules(team)
    team.git("rm", "-q", ADR)
    team.commit()
    assert rule not in team.git("ls-files") and team.git("status", "--porcelain") == ""


def test_nothing_is_committed_into_a_folder_that_git_ignores(team):
    team.write(".gitignore", ".cursor/\n")
    team.kmgen("install")
    assert "no path-scoped rules" in team.kmgen("setup", "cursor").err
    edit(team, ADR, "durable", "lasting")
    team.commit()
    assert ".cursor" not in team.git("ls-files")
    assert team.findings(rule="stale-generated") == []


def test_a_binary_file_with_the_name_of_a_rule_is_left_alone(team, rule):
    data = b"\x89PNG\0\0\0\0\1"
    team.write(rule, data)
    team.kmgen("sync")
    assert team.files()[rule] == data
