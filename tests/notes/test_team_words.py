"""Status words, badges, keys and numbers as teams write them."""

import pytest

from kmgen.notes.reader import read_note

ADR, CONFIG = "knowledge/decisions/0001-a.md", "kmgen.toml"
SHIELDS = "https://img.shields.io"


def read(text, path="adr/0004-x.md"):
    return read_note(path, text.encode(), "adr")


@pytest.mark.parametrize(
    ("stated", "status", "word"),
    [
        ("Living", "accepted", "Living"),
        ("implementable", "accepted", "implementable"),
        ("implementing", "accepted", "implementing"),
        ("Stable since 2024", "accepted", "Stable"),
        ("amended-in-part by ADR-9", "accepted", "amended in part"),
        ("Last Call (ends 2024-01-31)", "proposed", "Last Call"),
        ("provisional", "proposed", "provisional"),
        ("Deferred", "proposed", "Deferred"),
        ("Retracted", "rejected", "Retracted"),
        ("Approved by Ops", "accepted", "Approved"),
        ("ACCEPTED", "accepted", "accepted"),
        ("Removed the cache from scope", "other", ""),
        ("Not done", "other", "Not done"),
    ],
)
def test_the_words_of_proposal_processes(stated, status, word):
    note = read(f"---\nstatus: {stated}\n---\n# X")
    assert (note.status, note.status_word) == (status, word)


def test_a_lesson_is_not_retired_by_an_everyday_word():
    assert read("---\nstatus: Removed\n---\n# X", "adr/lessons/x.md").status == "other"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"## Status\n\n![Accepted]({SHIELDS}/badge/adr-accepted-green)", "accepted"),
        (f"## Status\n\n[![]({SHIELDS}/badge/Under%20Review-blue.svg)](x)", "proposed"),
        (f"## Status\n\n![Proposed]({SHIELDS}/badge/adr-rejected-red?style=flat)", "rejected"),
        (f"## Status\n\n![x][s]\n\n## Context\n\n[s]: {SHIELDS}/badge/a-living-green", "accepted"),
        ("## Context\n\nText.\n\n## Status\n\n![Accepted](ok.png) 2024-01-31", "accepted"),
        ("## Status\n\n![](img/status-deprecated.svg)", "deprecated"),
        ("## Status\n\n![tick](tick.png) Accepted", "accepted"),
        ('## Status\n\n<img src="ok.png" alt="Accepted">', "accepted"),
        ('## Status\n\n<Badge type="tip" text="Accepted" />', "accepted"),
        ("Status: ![Accepted](ok.png)", "accepted"),
        ("| Status | ![Accepted](ok.png) |\n|---|---|", "accepted"),
        ("![Status: Accepted](ok.png)", "accepted"),
        ("![](https://badgen.net/badge/status/accepted/green)", "accepted"),
        (f"![]({SHIELDS}/static/v1?label=Status&message=Accepted&color=green)", "accepted"),
        (f"![]({SHIELDS}/badge/ADR--4-accepted-green)", "accepted"),
        (f"![build]({SHIELDS}/badge/build-pending-yellow)", None),
        ("![Rejected](rejected.png)", None),
        ("## Status\n\n![diagram](flow.png)", None),
    ],
)
def test_badges(text, status):
    assert read(f"# X\n\n{text}\n").status == status


@pytest.mark.parametrize("separator", ["·", "•", "｜", "―", "»"])
def test_a_separator_after_the_number_is_not_part_of_the_title(separator):
    assert read(f"# ADR-0004 {separator} Use a queue").title == "Use a queue"


def test_a_wikilink_of_digits_is_a_link_only_if_there_is_such_a_note(folder):
    folder.write("knowledge/000412.md", "# Zettel\n")
    folder.write("knowledge/a.md", "# A\n\nSee [[000412]], [[1999]] and [[1]].\n")
    notes = folder.kmgen("list", "--json").json["notes"]
    assert notes[1]["links"] == ["knowledge/000412.md"]
    assert folder.findings(rule="broken-link") == []


@pytest.mark.parametrize(("name", "found"), [("XEP-0107", True), ("JIRA-107", False)])
def test_a_number_may_have_the_prefix_of_the_titles(folder, name, found):
    successor = "knowledge/decisions/0107-x.md"
    folder.write(ADR, f"---\nsuperseded-by: [{name}]\n---\n# XEP-0001: A\n")
    folder.write(successor, "---\nstatus: Stable\n---\n# XEP-0107: X\n")
    assert folder.kmgen("list", "--json").json["notes"][0]["superseded_by"] == [successor] * found


def test_an_unknown_word_is_reported_once_with_a_line_that_fixes_it(folder):
    for number, word in enumerate(["Ready to go", "ready-to-go", "Parked", "Partly superseded"], 1):
        folder.write(f"knowledge/decisions/000{number}-a.md", f"# A\n\nStatus: {word}\n")
    found = folder.kmgen("check", "--json").json["findings"]
    assert [each["severity"] for each in found] == ["warning"] * 2
    assert "`Ready to go` in 2 records" in found[0]["message"]
    lines = [each["message"].split("`")[3] for each in found]
    folder.write(CONFIG, "\n".join(["[statuses]", *lines]))
    assert folder.findings(rule="invalid-field") == []


def test_a_change_of_words_reaches_cached_notes(repo):
    repo.write(ADR, "---\nstage: Parked\ntopics: [db]\ntags: [old]\n---\n# A\n")
    assert repo.kmgen("list", "--json").json["notes"][0]["status"] is None
    for meaning in ("proposed", "deprecated"):
        fields = '[fields]\nstage = "status"\ntopics = "tags"\n'
        repo.write(CONFIG, f'{fields}[statuses]\nparked = "{meaning}"\n')
        [note] = repo.kmgen("list", "--json").json["notes"]
        assert (note["status"], note["tags"]) == (meaning, ["db", "old"])
    assert "parked" in repo.kmgen("list").text


def test_the_status_column_fits_the_widest_status(folder):
    for number, word in enumerate(("Accepted", "In consideration", "承認済み"), 1):
        text = f"---\nstatus: {word}\ndate: 2024-03-01\n---\n# A\n"
        folder.write(f"knowledge/decisions/000{number}-a.md", text)
    folder.write(CONFIG, '[statuses]\n"In consideration" = "proposed"\n"承認済み" = "accepted"\n')
    assert [row.partition("2024")[0] for row in folder.kmgen("list").out.splitlines()] == [
        "adr      accepted          ",
        "adr      In consideration  ",
        "adr      承認済み          ",
    ]


def test_a_key_must_stand_for_a_real_field(folder):
    folder.write(ADR, "# A\n")
    folder.write(CONFIG, '[fields]\ntopics = "tag"\n')
    assert '"tags"' in folder.kmgen("list", code=2).text


@pytest.mark.parametrize(
    ("template", "old", "status", "new"),
    [
        ("---\nstatus: {}\n---\n# A\n", "Draft", "accepted", "Good to go"),
        ("---\nstage: {}\n---\n# A\n", "draft", "accepted", "good to go"),
        ("# A\n\nStatus: {} (May)\n", "Peer review open", "rejected", "Rejected"),
        ("# A\n\nStatus: {}\n", "Living", "accepted", "Living"),
        (
            f"# A\n\n![Status: {{0}}]({SHIELDS}/badge/adr-{{0}}-red)\n",
            "Draft",
            "rejected",
            "Rejected",
        ),
        (f"# A\n\n![]({SHIELDS}/badge/adr-{{}}-red)\n", "Draft", "accepted", "Good%20to%20go"),
    ],
)
def test_mark_writes_the_teams_word_in_the_teams_place(folder, template, old, status, new):
    statuses = '[statuses]\n"Good to go" = "accepted"\n"Peer review open" = "proposed"\n'
    folder.write(CONFIG, f'{statuses}[fields]\nstage = "status"\n')
    folder.write(ADR, template.format(old))
    folder.kmgen("mark", "ADR-1", status)
    assert folder.read(ADR) == template.format(new)


def test_moves_update_the_teams_own_keys(folder):
    later = "knowledge/decisions/0002-b.md"
    folder.write(CONFIG, '[fields]\nchanges = "amends"\nsee = "related"\nserial = "number"\n')
    folder.write(ADR, "---\nserial: 1\n---\n# A\n")
    folder.write(later, "---\nchanges: 0001-a.md\nsee: [ADR-1]\n---\n# B\n")
    folder.kmgen("renumber", "ADR-1", "7")
    assert folder.read(later).startswith("---\nchanges: 0007-a.md\nsee: [ADR-7]\n---\n")
    assert folder.read("knowledge/decisions/0007-a.md").startswith("---\nserial: 7\n")


def test_new_and_govern_add_no_second_key_for_a_field(folder):
    folder.write(CONFIG, '[fields]\nstage = "status"\ncode = "governs"\n')
    folder.write("knowledge/templates/adr.md", "---\nstage: Accepted\n---\n# Title\n\n## Why\n")
    folder.write(ADR, "---\ncode: [src]\n---\n# A\n")
    folder.kmgen("govern", "ADR-1", "lib")
    assert folder.read(ADR) == "---\ncode: [src, lib]\n---\n# A\n"
    folder.kmgen("new", "adr", "B")
    new = folder.read("knowledge/decisions/0002-b.md")
    assert "stage: Proposed\n" in new
    assert "status" not in new


def test_a_no_break_space_that_spoils_a_heading_is_named(folder):
    folder.write(ADR, "# A\n\n##\u00a0Status\n\nAccepted\n\n```sh\n#\u00a0a comment\n```\n")
    [found] = folder.findings(rule="invalid-field")
    assert (found["line"], found["severity"]) == (3, "warning")
    assert "no-break space" in found["message"]
