from kmgen.core.text import count_tokens
from kmgen.memory.merge import merge_memory
from tests.memory.notes import MEMORY, adr, block, entries, lesson, listed, set_budget


def merge(team, theirs, ours):
    team.git("switch", "-q", "-c", "side")
    theirs()
    team.commit("Theirs")
    team.git("switch", "-q", "main")
    ours()
    team.commit("Ours")
    team.git("merge", "-q", "--no-edit", "side")


def test_both_sides_entries_and_remarks_survive_a_merge(team):
    team.write("knowledge/rules.md", "- Old rule\n- Kept rule\n")
    team.commit()

    def theirs():
        lesson(team, "theirs")
        team.write("knowledge/rules.md", "- Kept rule\n- New rule\n")
        team.write(MEMORY, team.read(MEMORY) + "\nTheir remark.\n")

    merge(team, theirs, lambda: lesson(team, "ours"))
    assert [line.split(" — ")[1] for line in entries(team)[:2]] == ["Kept rule", "New rule"]
    assert listed(team)[2:] == ["ours", "theirs"]
    assert team.read(MEMORY).endswith("Their remark.\n")
    team.kmgen("sync", "--check")


def test_a_merge_of_full_blocks_is_within_budget_and_right_after_a_sync(team):
    set_budget(team, 200)
    adr(team, 1)
    team.commit()

    def add(side, year):
        return lambda: [lesson(team, f"{side}-{n}", f"{year}-01-01") for n in range(9)]

    merge(team, add("newer", 2026), add("older", 2020))
    assert count_tokens(block(team.read(MEMORY))) <= 200
    team.kmgen("sync")
    assert {name.split("-")[0] for name in listed(team)} == {"ADR", "newer"}


def test_two_branches_may_each_start_the_memory(repo):
    repo.kmgen("init")
    repo.commit()

    def start(name):
        return lambda: (lesson(repo, name), repo.kmgen("memory", "init"))

    merge(repo, start("theirs"), start("ours"))
    assert listed(repo) == ["ours", "theirs"]


def test_a_note_that_both_sides_reworded_has_one_line():
    base, ours, theirs = ([f"- [{title}](a.md) · lesson"] for title in ("Base", "Ours", "Theirs"))
    assert merge_memory(base, ours, theirs, 2000).count("a.md") == 1
    assert "Theirs" in merge_memory(base, base, theirs, 2000)


def test_a_block_that_one_side_deleted_stays_deleted():
    assert merge_memory([], None, ["- [A](a.md) · lesson"], 2000) is None
