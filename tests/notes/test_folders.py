"""Sample folders: roles, number sequences and stale indexes."""

import pytest

from kmgen.notes.reader import read_note

RECORD = "# Some words\n\nStatus: Accepted\n"
PAGE = "# Some words\n\nPlain text.\n"
LEGEND = "- Proposed: still open\n- Accepted: we do it\n- Rejected: we don't\n"


def read(name, text=RECORD):
    return read_note(f"adr/{name}", text.encode(), "adr")


def write(repo, files):
    for name, text in files.items():
        repo.write(f"adr/{name}", text)


def listed(repo):
    return {path.removeprefix("adr/") for path in repo.notes("--dir", "adr")}


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("DEC-88-x.md", "# DEC-88: Use X", "DEC-88: Use X"),
        ("AgDR-0003-x.md", "# AgDR-0003: Use X", "AGDR-0003: Use X"),
        ("ACME-ADR-PAY-007.md", "# Use X", "ADR-007: Use X"),
        ("nr.-004-x.md", "# Nr. 004: Use X", "ADR-004: Use X"),
        ("0012UseOneQueue.md", "# Title", "ADR-0012: Use One Queue"),
        ("0012b-x.md", "# Architecture Decision Record: Use X", "ADR-0012: Use X"),
        ("202403-x.md", "# Use X", "Use X"),
        ("240131-x.md", "# Use X", "Use X"),
    ],
)
def test_numbers_and_labels(name, text, label):
    assert read(name, text).label == label


@pytest.mark.parametrize(
    ("name", "text", "role"),
    [
        ("decision_records.md", PAGE, "index"),
        ("INDICE.md", PAGE, "index"),
        ("EMPTY-ADR.md", RECORD, "template"),
        ("NNNN-short-title.md", RECORD, "template"),
        ("ADR-nnn_Any_Decision_Template.md", RECORD, "template"),
        ("squad-template.md", "# X\n\nStatus: Proposed | Accepted\n", "template"),
        ("squad-template.md", RECORD, "note"),
        ("ui-skeleton.md", RECORD + "Date: 2024-01-31\n", "note"),
        ("0004-example.md", RECORD, "note"),
        ("ADR-004-cache/measurements.md", PAGE, "guide"),
    ],
)
def test_roles(name, text, role):
    assert read(name, text).role == role


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("> | | |\n> |-|-|\n> | Status | `Draft` |\n", "proposed"),
        ("## Status\n\nProposed | **Rejected** | Accepted\n", "rejected"),
        ("Status: `Draft` `Partly done`, `Retired`\n", None),
        ("Status: Open until DAY, Proposed, Paused, Rejected, Accepted\n", None),
        (f"## Status\n\n{LEGEND}", None),
        (f"## Status\n\nProposed\n\n{LEGEND}", "proposed"),
        ("## Status\n\n- Proposed\n- Accepted\n- Deprecated\n", "deprecated"),
        ("## Changelog\n\n- approved (2024-02-01)\n- pending (2024-01-01)\n", "accepted"),
        ("## Changelog\n\n- 2024-01-01: draft\n- Approved the wording\n", None),
        ("Status: Draft\n\n## Changelog\n\n- approved (2024-02-01)\n", "proposed"),
        ("## 状態\n\n- [次](0008-y.md) により廃止\n", "deprecated"),
        ("## 参考\n\n- [次](0008-y.md) により廃止\n", None),
        ("## 参考\n\n- [次](0008-y.md) を参照\n", None),
    ],
)
def test_statuses(text, status):
    assert read("0007-x.md", f"# X\n\n{text}").status == status


def test_side_pages_around_the_folders_of_records_are_not_notes(repo):
    records = {f"{area}/00{n}-x.md": RECORD for n, area in enumerate("aabbcc", 1)}
    process = f"# How we decide\n\n## Steps\n\n### Status\n\n{LEGEND}"
    write(repo, {**records, "glossary.md": PAGE, "adr-process.md": process, "a/x/y.md": PAGE})
    assert listed(repo) == set(records)


def test_plain_pages_beside_a_folder_of_decisions_stay_notes(repo):
    for number in (1, 2, 3):
        repo.write(f"knowledge/decisions/00{number}-x.md", RECORD)
    repo.write("knowledge/onboarding.md", PAGE)
    assert "knowledge/onboarding.md" in repo.notes()


def test_a_folder_that_lost_its_first_record_keeps_its_own_sequence(repo):
    names = ("a/001-p.md", "b/001-q.md", "c/002-r.md", "d/002-s.md", "d/002-t.md")
    write(repo, dict.fromkeys(names, RECORD))
    duplicates = repo.findings("--dir", "adr", rule="duplicate-number")
    assert {each["path"] for each in duplicates} == {"adr/d/002-s.md", "adr/d/002-t.md"}


@pytest.mark.parametrize(
    ("status", "row", "is_stale"),
    [
        ("Superseded", "- [c](003-c.md): Accepted", True),
        ("Accepted", "", True),
        ("Proposed", "## Accepted\n\n- [c](003-c.md)", True),
        ("Superseded", "- [c](003-c.md): Accepted (replaced by 2)", False),
        ("Accepted", "- [c](003-c.md): Superseded (in part)", False),
        ("Accepted", "| [c](003-c.md) | Pending | Accepted |", False),
        ("Proposed", "## Active\n\n- [c](003-c.md)", False),
        ("Accepted", "- Storage: [b](002-b.md), [c](003-c.md)", False),
    ],
)
def test_an_index_is_stale_only_when_it_misleads(repo, status, row, is_stale):
    index = f"# Log\n\n- [a](001-a.md)\n- [b](002-b.md)\n\n{row}\n"
    third = f"# C\n\nStatus: {status}\n"
    write(repo, {"README.md": index, "001-a.md": RECORD, "002-b.md": RECORD, "003-c.md": third})
    assert bool(repo.findings("--dir", "adr", rule="stale-index")) == is_stale


def test_a_draft_with_no_number_is_not_missed_from_an_index(repo):
    index = "# Log\n\n- [a](001-a.md)\n- [b](002-b.md)\n"
    write(repo, {"README.md": index, "001-a.md": RECORD, "002-b.md": RECORD, "XXX-c.md": RECORD})
    assert not repo.findings("--dir", "adr", rule="stale-index")
