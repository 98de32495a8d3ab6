import os
import re

import pytest

from tests import tokens
from tests.hooks.notes import (
    ADR,
    NEW,
    OLD,
    README,
    adr,
    append,
    assert_clean,
    assert_stamped_and_indexed,
    commit,
    committed,
    configure,
    lesson,
    needs_proc,
    stage,
)

DUPLICATE = "knowledge/decisions/ADR-002-{}.md"


def branch(repo, name, files):
    """A branch off main, updated by `sync`, which is quicker than the hook."""
    repo.git("switch", "-qc", name, "main")
    for path, text in files.items():
        repo.write(path, text)
    repo.kmgen("sync")
    repo.git("add", "-A")
    commit(repo, "--no-verify")


def merge(repo, name, *options, code=0, env=None):
    return repo.run("git", "merge", "--no-edit", *options, name, code=code, env=env)


def add_lessons(repo, count):
    names = [f"b{number * 7 % count}" for number in range(count)]
    for name in names:
        branch(repo, name, {f"knowledge/lessons/queue/{name}.md": lesson(name)})
    repo.git("switch", "-q", "main")
    return names


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_twenty_branches_that_cite_one_adr(hooked, how):
    for name in add_lessons(hooked, 20):
        if how == "rebase":
            hooked.git("rebase", "-q", "main", name)
            hooked.git("switch", "-q", "main")
        merge(hooked, name)
    hooked.kmgen("sync", "--check")
    assert committed(hooked, ADR).count("/queue/b") == 20
    assert_clean(hooked)


def test_default_branch_rebuilds_need_no_driver(unhooked):
    configure(unhooked, 'rebuild = "default-branch"')
    unhooked.commit()
    names = add_lessons(unhooked, 19)
    unhooked.kmgen("install")
    unhooked.git("switch", "-qc", "hooked")
    stage(unhooked)
    commit(unhooked)
    assert unhooked.git("show", "--name-only", "--format=") == NEW
    unhooked.git("switch", "-q", "main")
    unhooked.kmgen("uninstall")
    for name in [*names, "hooked"]:
        merge(unhooked, name)
    unhooked.kmgen("sync")
    unhooked.kmgen("sync", "--check")
    assert unhooked.read(ADR).count("../lessons/") == 20


def test_both_sides_edit_one_note_and_its_last_line(hooked):
    note = hooked.read(OLD)
    branch(hooked, "a", {OLD: note.replace("title: Old", "title: Older"), NEW: lesson("New")})
    edits = {OLD: note.replace("Nothing", "Little"), ADR: hooked.read(ADR) + "\nThe end.\n"}
    branch(hooked, "b", edits)
    merge(hooked, "a")
    hooked.kmgen("sync", "--check")
    assert "The end." in hooked.read(ADR)


def test_a_criss_cross_merge_of_a_readme_that_both_sides_added(hooked):
    for name in "ab":
        branch(hooked, name, {f"knowledge/lessons/queue/{name}.md": lesson(name)})
    for name, other in (("b", "a"), ("a", hooked.git("rev-parse", "b"))):
        hooked.git("switch", "-q", name)
        merge(hooked, other)
        stage(hooked, f"knowledge/lessons/queue/{name}2.md", lesson(name))
        commit(hooked)
    assert len(hooked.git("merge-base", "--all", "a", "b").split()) == 2
    merge(hooked, "b")
    hooked.kmgen("sync", "--check")


def test_a_folder_that_one_side_renamed(hooked):
    branch(hooked, "a", {OLD: hooked.read(OLD).replace("Nothing", "Little")})
    hooked.git("switch", "-q", "main")
    hooked.git("mv", "knowledge/lessons", "knowledge/lessons-learned")
    commit(hooked)
    merge(hooked, "a")
    hooked.kmgen("sync", "--check")
    assert "Little" in hooked.read("knowledge/lessons-learned/old.md")


def test_a_folder_that_one_side_emptied_needs_no_hand_edit(hooked):
    branch(hooked, "a", {NEW: lesson("New")})
    hooked.git("switch", "-q", "main")
    hooked.git("rm", "-q", OLD)
    commit(hooked)
    assert "modify/delete" in merge(hooked, "a", code=1).text
    hooked.commit()
    hooked.kmgen("sync", "--check")
    assert_stamped_and_indexed(hooked)


def test_a_real_conflict_is_left_to_git_and_blocks_are_still_merged(hooked):
    for name in "ab":
        text = hooked.git("show", f"main:{ADR}").replace("this", name) + "\n"
        branch(hooked, name, {ADR: text, f"knowledge/lessons/{name}.md": lesson(name)})
    merge(hooked, "a", code=1)
    prose, _, block = hooked.read(ADR).partition("<!-- kmgen:backlinks -->")
    assert all(part in prose for part in ("<<<<<<<", "We chose a.", "We chose b."))
    assert "a.md" in block and "b.md" in block and "<<<<<<<" not in block


@pytest.fixture
def rivals(hooked):
    """Branches `a` and `b`, which reword one line of the ADR and each add a lesson. On `b`."""
    for name in "ab":
        text = hooked.git("show", f"main:{ADR}").replace("this", name) + "\n"
        branch(hooked, name, {ADR: text, f"knowledge/lessons/{name}.md": lesson(name)})
    return hooked


def chosen(repo):
    return re.findall(r"(?m)^We chose (\w)|^<{7}", repo.read(ADR))


@pytest.mark.parametrize(
    ("file", "attribute", "code", "expected"),
    [
        (".gitattributes", "ADR-* merge=union", 0, ["b", "a"]),
        ("knowledge/decisions/.gitattributes", "/ADR-* merge=union", 0, ["b", "a"]),
        (".gitattributes", "ADR-* merge=take", 0, ["a"]),
        (".gitattributes", "ADR-* merge=fail", 1, ["b"]),
        (".gitattributes", "ADR-* binary", 1, ["b"]),
        (".gitattributes", "ADR-* merge=undefined", 1, ["", "b", "a"]),
    ],
)
def test_the_projects_merge_attribute_wins(rivals, file, attribute, code, expected):
    rivals.git("config", "merge.take.driver", "cp %B %A")
    rivals.git("config", "merge.fail.driver", "false")
    rivals.write(file, f"{attribute}\n")
    merge(rivals, "a", code=code)
    assert chosen(rivals) == expected
    assert "<<<<<<<" not in rivals.read(README)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        pytest.param("merge -X theirs a", "a", marks=needs_proc),
        pytest.param("merge --strategy-option=ours a", "b", marks=needs_proc),
        pytest.param("pull --no-rebase -Xtheirs . a", "a", marks=needs_proc),
        pytest.param("cherry-pick -X theirs a", "a", marks=needs_proc),
        ("rebase -X theirs a", "b"),
    ],
)
def test_a_strategy_option_settles_the_prose_and_blocks_are_still_merged(rivals, command, expected):
    rivals.git(*command.split())
    assert chosen(rivals) == [expected]
    assert "(a.md)" in rivals.read(README) and "(b.md)" in rivals.read(README)
    assert_clean(rivals)


def test_the_documented_way_to_favor_a_side_without_proc(rivals):
    driver = "merge.kmgen.driver=git merge-file --theirs %A %O %B"
    rivals.git("-c", driver, "merge", "-X", "theirs", "a")
    assert chosen(rivals) == ["a"]


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_an_entry_typed_without_the_hook_survives_a_merge(hooked, command):
    typed = "- [Start here](old.md) — read this first"
    branch(hooked, "a", {NEW: lesson("New")})
    hooked.git("switch", "-q", "main")
    stage(hooked, README, hooked.read(README).replace("- [", f"{typed}\n- ["))
    commit(hooked, "--no-verify")
    hooked.git(command, "a")
    assert committed(hooked, README).endswith(f"<!-- /kmgen:index -->\n\n{typed}\n")
    hooked.kmgen("sync", "--check")


def test_without_kmgen_git_merges_and_the_next_commit_repairs_the_blocks(hooked):
    for name in "ab":
        branch(hooked, name, {f"knowledge/lessons/{name}.md": lesson(name)})
    os.unlink(hooked.root / ".git/kmgen-hook")
    merge(hooked, "a", code=1)
    assert all(part in hooked.read(ADR) for part in ("<<<<<<<", "a.md", "b.md"))
    hooked.kmgen("install")
    hooked.commit()
    assert "<<<<<<<" not in committed(hooked, ADR) + committed(hooked, README)
    assert hooked.read(ADR).count("kmgen:backlinks") == 2
    hooked.kmgen("sync", "--check")
    assert_clean(hooked)


def test_duplicate_numbers_stop_a_merge_and_name_the_fix(hooked):
    for name in ("queue", "cache"):
        branch(hooked, name, {DUPLICATE.format(name): adr(name)})
    output = hooked.kmgen("check", "--since", "queue", code=1).out
    assert all(part in output for part in (*map(DUPLICATE.format, ("queue", "cache")), "renumber"))
    assert "kmgen renumber knowledge/decisions/ADR-002-" in merge(hooked, "queue", code=1).text
    commit(hooked, code=1)
    hooked.kmgen("renumber", DUPLICATE.format("queue"))
    hooked.commit()
    assert len(hooked.git("show", "-s", "--format=%P").split()) == 2


@pytest.mark.parametrize("how", ["merge", "no-commit", "squash", "conflict", "pick", "rebase"])
def test_a_problem_that_the_other_side_had_stops_nothing(hooked, how):
    problemy = lesson("Faulty", f"[gone](gone.md) {tokens.github_token()}")
    hooked.git("switch", "-qc", "side")
    stage(hooked, "knowledge/lessons/faulty.md", problemy)
    stage(hooked, "src/app.py", "side\n")
    commit(hooked, "--no-verify")
    hooked.git("switch", "-q", "main")
    clean = how in ("merge", "no-commit", "squash")
    stage(hooked, "src/other.py" if clean else "src/app.py", "main\n")
    commit(hooked, "--no-verify")
    if how == "merge":
        assert "error" not in merge(hooked, "side").text
        return
    start = {
        "no-commit": ("merge", "--no-commit", "side"),
        "squash": ("merge", "--squash", "side"),
        "conflict": ("merge", "side"),
        "pick": ("cherry-pick", "side"),
        "rebase": ("rebase", "main", "side"),
    }
    hooked.git(*start[how], code=0 if clean else 1)
    stage(hooked, "src/app.py", "both\n")
    stage(hooked)
    commit(hooked)
    assert_clean(hooked)
    assert_stamped_and_indexed(hooked)
    assert committed(hooked, "knowledge/lessons/faulty.md") == problemy
    assert f"branch: {'side' if how == 'rebase' else 'main'}" in hooked.read(NEW)


def test_a_secret_added_while_resolving_a_merge_is_new(hooked):
    branch(hooked, "side", {NEW: lesson("New")})
    hooked.git("switch", "-q", "main")
    merge(hooked, "side", "--no-ff", "--no-commit")
    append(hooked, NEW, f"\n{tokens.github_token()}\n")
    assert "[secret]" in commit(hooked, "-a", code=1).text
