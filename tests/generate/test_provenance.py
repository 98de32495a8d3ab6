"""A typed line that looks like an entry is kept, and an outdated entry is not."""

import re
import shutil

import pytest

from kmgen.sync.generated import generated_edits, outcome
from tests.project import Project

ADR = "knowledge/decisions/ADR-001-use-a-queue.md"
LESSON = "knowledge/lessons-learned/queue/cap-the-retries.md"
README = "knowledge/decisions/README.md"
MEMORY = "knowledge/MEMORY.md"
START_HERE = "- [Start here](ADR-001-use-a-queue.md) — read this first"


@pytest.fixture
def synced(team):
    team.write(LESSON, team.read(LESSON) + "\nSee ADR-1.\n")
    team.write("knowledge/rules.md", "## Always\n\n- Ack last.\n\n## Never\n\n- Retry for ever.\n")
    team.kmgen("memory", "init")
    team.kmgen("setup", "cursor")
    team.kmgen("sync")
    team.commit()
    return team


@pytest.fixture
def clone(synced, tmp_path):
    """A clone in which kmgen has generated nothing yet."""
    synced.git("clone", "-q", ".", str(tmp_path / "clone"))
    return Project(tmp_path / "clone")


def type_in_block(project, path, text):
    project.write(path, project.read(path).replace("\n<!-- /kmgen:", f"{text}\n\n<!-- /kmgen:"))


def outside_blocks(project):
    texts = (data.decode() for data in project.files().values())
    return "".join(re.sub(r"(?s)<!-- kmgen:\w+ -->.*?<!-- /kmgen", "", text) for text in texts)


def test_a_typed_entry_moves_below_every_kind_of_block(clone):
    [rule] = (path for path in clone.files() if path.endswith(".mdc") and "ADR-001" in path)
    typed = {
        README: f"{START_HERE}\n- [To write](later.md)",
        ADR: "- [My words](../lessons-learned/queue/cap-the-retries.md) · lesson",
        MEMORY: "- [Rules](rules.md) · rule — Ask first.",
        rule: "- Never add: a second queue",
    }
    before = {path: clone.read(path) for path in typed}
    for path, text in typed.items():
        type_in_block(clone, path, text)
    clone.kmgen("sync")
    assert {path: clone.read(path) for path in typed} == {
        path: f"{before[path]}\n{text}\n" for path, text in typed.items()
    }


def test_the_hook_keeps_a_typed_entry_in_the_file_and_the_commit(clone):
    clone.kmgen("install")
    expected = f"{clone.read(README)}\n{START_HERE}\n"
    type_in_block(clone, README, START_HERE)
    clone.commit()
    assert clone.read(README) == clone.run("git", "show", f"HEAD:{README}").out == expected


@pytest.mark.parametrize("in_git", [True, False])
def test_a_reworded_entry_is_kept(synced, in_git):
    if not in_git:
        shutil.rmtree(synced.root / ".git")
        synced.write("knowledge/decisions/other.md", "# Other\n")
        synced.kmgen("sync")
    before = synced.read(README)
    [entry] = re.findall(r"(?m)^- \[ADR.*", before)
    synced.write(README, before.replace(entry, f"{entry} Ask Kim."))
    synced.kmgen("sync")
    assert synced.read(README) == f"{before}\n{entry} Ask Kim.\n"


@pytest.mark.parametrize(
    "line",
    [
        START_HERE,
        "- [Q](ADR-001-use-a-queue.md)",
        "- [ADR-001: Use a queue](ADR-001-use-a-queue.md)",
        "- [Setup](guides/setup.md) — before all else",
        "- [To write](later.md)",
    ],
)
def test_an_entry_that_was_committed_without_the_hook_is_kept(clone, line):
    before = clone.read(README)
    type_in_block(clone, README, line)
    clone.commit()
    clone.kmgen("sync")
    assert clone.read(README) == f"{before}\n{line}\n"


def test_a_committed_block_loses_its_stale_entries_but_not_its_reworded_ones(clone):
    def retitle(old, new):
        text, marker, block = clone.read(ADR).partition("<!-- kmgen:")
        clone.write(ADR, text.replace(old, new) + marker + block)
        clone.commit()

    retitle("Use a queue", "Adopt a log")
    retitle("Adopt a log", "Prefer streams")
    [entry] = re.findall(r"(?m)^- \[Cap.*", clone.read(MEMORY))
    reworded = f"{entry.partition(' — ')[0]} — Ask Kim first."
    clone.write(MEMORY, clone.read(MEMORY).replace(entry, reworded))
    clone.commit()
    clone.kmgen("sync")
    assert re.findall(r"(?m)^- \[.*", outside_blocks(clone)) == [reworded]


def test_typed_paragraphs_keep_their_layout(synced):
    before, text = synced.read(README), "Mine\n=======\n\nOne.\n\n```\na\n\n\nb\n```"
    type_in_block(synced, README, text)
    synced.kmgen("sync")
    assert synced.read(README) == f"{before}\n{text}\n"


def test_outdated_entries_leave_nothing_behind(clone):
    def retitle(old, new):
        for path in filter(re.compile(r"ADR-001.*\.md$|retries\.md$").search, clone.files()):
            text = clone.read(path)
            own, marker, block = text.partition("<!-- kmgen:")
            clone.write(path, own.replace(old, new) + marker + block)
        clone.kmgen("check", code=None)
        clone.kmgen("sync")

    retitle("Use a queue", "Use a log")
    shutil.rmtree(clone.root / ".git/kmgen")
    retitle("Use a log", "Use a stream")
    clone.git("mv", "knowledge/lessons-learned/queue", "knowledge/lessons-learned/jobs")
    retitle("the retries", "the attempts")
    clone.kmgen("mv", ADR, "knowledge/decisions/old/ADR-001-stream.md")
    clone.kmgen("mark", "ADR-1", "deprecated")
    clone.commit()
    clone.git("reset", "-q", "HEAD~")
    (clone.root / "knowledge/decisions/old/ADR-001-stream.md").unlink()
    clone.kmgen("sync")
    assert re.findall(r"(?m)^- (?:\[|Note:|In short:).*", outside_blocks(clone)) == []


def test_both_versions_of_an_entry_after_a_union_merge_are_generated(clone):
    before = clone.read(README)
    [entry] = re.findall(r"(?m)^- \[ADR.*", before)
    type_in_block(clone, README, entry.replace("accepted", "proposed"))
    clone.commit()
    clone.kmgen("sync")
    assert clone.read(README) == before


def test_control_characters_reach_no_generated_text(synced):
    odd = r'"Use\e[2J a\u202e queue\u2066"'
    fields = f"title: {odd}\nsummary: {odd}\ntags: [{odd}]\ncontract: {odd}"
    synced.write(ADR, synced.read(ADR).replace("title: Use a queue", fields))
    synced.kmgen("sync")
    for path in (README, MEMORY, LESSON):
        assert r"Use\[2J a queue" in synced.read(path)
    assert not re.search("[\x1b\u202e\u2066]", b"".join(synced.files().values()).decode())


def test_a_commit_other_than_head_vouches_for_its_own_entries(synced, clone):
    """As in the Action, which rebuilds the tip of the branch without checking it out."""
    synced.write(ADR, synced.read(ADR).replace("title: Use a queue", "title: Use a log"))
    synced.kmgen("sync")
    synced.write(ADR, synced.read(ADR).replace("title: Use a log", "title: Use a stream"))
    synced.commit()
    clone.git("fetch", "-q")
    graph = clone.graph().at(clone.git("rev-parse", "origin/main"))
    rebuilt = outcome(graph, generated_edits(graph))[README]
    assert b"Use a stream" in rebuilt and b"Use a log" not in rebuilt


def test_an_entry_from_before_its_note_had_a_summary_is_generated(clone):
    readme = "knowledge/lessons-learned/db/README.md"
    clone.write("knowledge/lessons-learned/db/vacuum.md", "# Vacuum\n\nRun it every night.\n")
    clone.commit()
    clone.kmgen("sync")
    before = clone.read(readme)
    assert "- [Vacuum](vacuum.md) — Run" in before
    type_in_block(clone, readme, "- [Vacuum](vacuum.md)")
    clone.commit()
    clone.kmgen("sync")
    assert clone.read(readme) == before


def test_a_note_that_two_branches_renamed_leaves_no_entry_behind(synced, clone):
    ours, theirs = (LESSON.replace("cap-the-retries", name) for name in ("ours", "theirs"))
    clone.git("mv", LESSON, ours)
    clone.commit()
    synced.write("knowledge/lessons-learned/queue/other.md", "# Other\n\n[[theirs]]\n")
    synced.kmgen("mv", LESSON, theirs)
    synced.kmgen("sync")
    synced.commit()
    clone.git("pull", "--no-rebase", code=1)
    assert "(other.md)" in clone.read(ours)
    (clone.root / theirs).unlink()
    clone.kmgen("sync")
    assert "(other.md)" not in clone.read(ours)


@pytest.mark.parametrize("note", [ADR, LESSON])
def test_a_short_typed_entry_outlasts_the_longer_one_of_a_note_that_left(clone, note):
    address = note.removeprefix("knowledge/")
    generated = re.search(rf"(?m)^- .*\({address}\) · \w+", clone.read(MEMORY))
    typed = f"- [Go]({generated[0].partition('](')[2]} — now"
    type_in_block(clone, MEMORY, typed)
    clone.write(note, clone.read(note).replace("---\n", "---\ndraft: true\n", 1))
    clone.commit()
    clone.kmgen("sync")
    assert typed in outside_blocks(clone)
    assert note == LESSON or generated[0] not in clone.read(MEMORY)


def test_an_index_that_moves_onto_another_leaves_no_entry_behind(synced, clone):
    folder = "knowledge/lessons-learned"
    synced.write(f"{folder}/db/vacuum.md", "# Vacuum\n")
    synced.kmgen("sync")
    synced.commit()
    clone.git("pull", "-q")
    clone.git("rm", "-q", f"{folder}/db/vacuum.md")
    clone.git("mv", "-f", f"{folder}/db/README.md", f"{folder}/queue/README.md")
    clone.kmgen("sync")
    assert "vacuum" not in clone.read(f"{folder}/queue/README.md")
