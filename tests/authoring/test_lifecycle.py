import pytest

OLD, NEW = "adr/0001-old.md", "adr/0002-new.md"
LINK = "[ADR-0002: New](0002-new.md)"


def kmgen(project, *arguments, **options):
    return project.kmgen(*arguments, "--dir", "adr", **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("---\nstatus: proposed # keep\n---\n# A\n", "---\nstatus: accepted # keep\n---\n# A\n"),
        ('+++\nstatus = "Draft"\n+++\n', '+++\nstatus = "Accepted"\n+++\n'),
        ("---\nstatut: proposé\n---\n", "---\nstatut: accepté\n---\n"),
        ("---\ntitle: A\n---\n", "---\ntitle: A\nstatus: Accepted\n---\n"),
        (
            "# A\n\n## Status\n\n**PROPOSED** - ask Ops\n",
            "# A\n\n## Status\n\n**ACCEPTED** - ask Ops\n",
        ),
        ("# A\r\n\r\n* Status: in review\r\n", "# A\r\n\r\n* Status: accepted\r\n"),
        ("# A\n\n| | |\n|-|-|\n| Status | TBD |\n", "# A\n\n| | |\n|-|-|\n| Status | Accepted |\n"),
        ("# A\n\n## Status\n\nVorgeschlagen\n", "# A\n\n## Status\n\nAkzeptiert\n"),
        ("# A\n\n## ステータス\n\n提案中\n", "# A\n\n## ステータス\n\n承認\n"),
        ("# A\n\n## Status\n\n{Proposed|Rejected}\n", "# A\n\n## Status\n\nAccepted\n"),
        ("# A\n\n## Status\n\n## Context\n", "# A\n\n## Status\n\nAccepted\n\n## Context\n"),
        ("# A\n\nStatus: ~~Rejected~~ Draft\n", "# A\n\nStatus: ~~Rejected~~ Accepted\n"),
        ("# A\n\nText.\n", "# A\n\nStatus: Accepted\n\nText.\n"),
        (
            "---\nstatus: Draft\n---\n## Status\n\nDraft\n",
            "---\nstatus: Accepted\n---\n## Status\n\nAccepted\n",
        ),
    ],
)
def test_mark_changes_the_word_alone_in_the_records_dialect(folder, before, after):
    folder.write(OLD, before)
    kmgen(folder, "mark", "ADR-1", "accepted")
    assert folder.files() == {OLD: after.encode()}
    assert "Nothing" in kmgen(folder, "mark", "ADR-1", "accepted").out


@pytest.mark.parametrize(
    ("record", "in_old", "in_new"),
    [
        (
            "# {}\n\n## Status\n\nAccepted\n\n## Context\n",
            f"Superseded by {LINK}\n\n## Context",
            "Accepted\n\nSupersedes [ADR-0001",
        ),
        (
            "# {}\n\n* Status: accepted\n* Date: 2024-01-31\n\nText\n",
            f"* Status: superseded by {LINK}",
            "2024-01-31\n* Supersedes [",
        ),
        (
            "---\ntitle: {}\nstatus: accepted\n---\n",
            'superseded\nsuperseded_by: ["[[0002-new|ADR-0002]]"]',
            'supersedes: ["[[0001-old|',
        ),
        (
            "# {}\n\n| | |\n|-|-|\n| Status | Approved |\n| Supersedes | N/A |\n"
            "| Superseded by: | N/A |\n",
            f"| Superseded by: | {LINK} |",
            "| Supersedes | [ADR-0001",
        ),
        ("# {}\n\n## Statut\n\nAccepté\n", f"Remplacé par {LINK}", "Remplace [ADR-0001"),
        ("# {}\n\n## Status\n\nAkzeptiert\n", f"Ersetzt durch {LINK}", "Löst ab: [ADR-0001"),
        ("# {}\n\n## 状态\n\n已接受\n", f"已被取代: {LINK}", "取代: [ADR-0001"),
        ("# {}\n", f"Status: Superseded by {LINK}", "Supersedes [ADR-0001"),
    ],
)
def test_supersede_updates_both_records(folder, record, in_old, in_new):
    folder.write(OLD, record.format("Old"))
    folder.write(NEW, record.format("New"))
    kmgen(folder, "supersede", "ADR-1", "ADR-2")
    assert in_old in folder.read(OLD)
    assert in_new in folder.read(NEW)
    notes = folder.notes("--dir", "adr")
    assert (notes[OLD]["status"], notes[OLD]["superseded_by"]) == ("superseded", [NEW])
    assert notes[NEW]["status"] in ("accepted", None)
    assert folder.findings("--dir", "adr") == []
    assert "Nothing" in kmgen(folder, "supersede", "ADR-1", "ADR-2").out
    assert "swap" in kmgen(folder, "supersede", "ADR-2", "ADR-1", code=2).err


@pytest.mark.parametrize("text", ["---\ntitle: Old\n---\n", "# Old\n\nText\n"])
def test_link_adds_a_typed_relation_once(folder, text):
    folder.write(OLD, text)
    folder.write(NEW, "# New")
    for _ in range(2):
        kmgen(folder, "link", "ADR-1", "0002-new", "--as", "Caused by")
    assert folder.read(OLD).lower().replace("-", " ").count("caused by") == 1
    assert folder.notes("--dir", "adr")[NEW]["backlinks"] == [OLD]


def test_fix_adds_the_missing_side_of_a_supersede(folder):
    folder.write(OLD, "# Old\n\nStatus: Accepted\n")
    folder.write(NEW, "---\ntitle: New\nstatus: accepted\nsupersedes: 1\n---\n")
    assert folder.findings("--dir", "adr")[0]["rule"] == "one-sided-supersede"
    assert folder.findings("--dir", "adr", "--fix") == []
    assert folder.read(OLD) == f"# Old\n\nStatus: Superseded by {LINK}\n"


def test_fix_follows_renames_and_guesses_nothing(repo):
    repo.write(OLD, "[a](0002-new.md#new) [[0002-new]] [b](../src/util.py) [c](0002-now.md)\n")
    repo.write(NEW, "# New\n\nEnough text to be known again.\n")
    repo.write("src/util.py", "one\n")
    repo.write("lib/util.py", "two\n")
    repo.commit()
    repo.git("mv", NEW, "adr/0002-newer.md")
    repo.git("rm", "-q", "src/util.py")
    repo.commit()
    assert len(repo.findings("--dir", "adr", "--fix")) == 2
    assert (
        repo.read(OLD)
        == "[a](0002-newer.md#new) [[0002-newer]] [b](../src/util.py) [c](0002-now.md)\n"
    )


def test_mv_repairs_links_to_and_from_the_note(repo):
    repo.write("README.md", f"[new]({NEW})\n")
    repo.write("adr/img/d.png", "x")
    repo.write(NEW, "# New\r\n\r\n![d](./img/d.png) [o][1] [s](#new)\r\n\r\n[1]: 0001-old.md\r\n")
    repo.write(
        OLD,
        "---\nrelated_adrs: [0002-new]\n---\n"
        "[0002-new](0002-new.md#new) [[0002-new|it]] `0002-new.md`\n",
    )
    repo.commit()
    kmgen(repo, "mv", "ADR-2", "adr/db/0002-née x.md")
    assert (
        repo.read("adr/db/0002-née x.md")
        == "# New\r\n\r\n![d](../img/d.png) [o][1] [s](#new)\r\n\r\n[1]: ../0001-old.md\r\n"
    )
    assert repo.read(OLD) == (
        "---\nrelated_adrs: [0002-née x]\n---\n"
        "[0002-née x](db/0002-n%C3%A9e%20x.md#new) [[0002-née x|it]] `0002-new.md`\n"
    )
    assert repo.read("README.md") == "[new](adr/db/0002-n%C3%A9e%20x.md)\n"
    assert "?" not in repo.git("status", "--short")


@pytest.mark.parametrize("destination", [OLD, "../out.md", "adr/README.md", "adr/0001-copy.md"])
def test_a_refused_mv_changes_nothing(folder, destination):
    folder.write(OLD, "[n](0002-new.md)")
    folder.write(NEW, "# New")
    before = folder.files()
    kmgen(folder, "mv", NEW, destination, code=2)
    assert folder.files() == before


def test_mv_is_all_or_nothing(folder):
    folder.write(OLD, "---\nsupersedes: 0002-new\n---\n")
    folder.write(NEW, "# New")
    before = folder.files()
    assert "break front matter" in kmgen(folder, "mv", NEW, "adr/0002-a: b.md", code=2).err
    assert folder.files() == before


def test_renumber_repairs_what_names_the_note_and_lists_the_rest(repo):
    repo.write(OLD, "---\nrelated_adrs: [2]\n---\nADR-002, [ADR-2: New](0002-new.md), ADR-20\n")
    repo.write(NEW, '---\ntitle: "ADR-0002: New in 2"\nnumber: 2\n---\n# 2. New in 2\n')
    repo.write("src/a.py", "# See ADR-2\n")
    out = kmgen(repo, "renumber", "ADR-2", "11").out
    assert (
        repo.read("adr/0011-new.md")
        == '---\ntitle: "ADR-0011: New in 2"\nnumber: 11\n---\n# 11. New in 2\n'
    )
    assert (
        repo.read(OLD)
        == "---\nrelated_adrs: [11]\n---\nADR-011, [ADR-11: New](0011-new.md), ADR-20\n"
    )
    assert "not updated: src/a.py:1" in out
    assert "has the number 1" in kmgen(repo, "renumber", "ADR-11", "1", code=2).err


def test_renumbering_a_duplicate_leaves_bare_numbers_alone(folder):
    folder.write(OLD, "ADR-2 and [it](0002-copy.md)\n")
    folder.write(NEW, "# New")
    folder.write("adr/0002-copy.md", "# Copy")
    assert NEW in kmgen(folder, "renumber", "ADR-2", code=2).err
    assert f"not updated: {OLD}:1: `ADR-2`" in kmgen(folder, "renumber", "0002-copy").out
    assert folder.read(OLD) == "ADR-2 and [it](0003-copy.md)\n"


def test_a_record_with_its_own_folder_takes_it_along(folder):
    folder.write(OLD, "[n](0002-new/README.md) ![d](0002-new/d.png)\n")
    folder.write("adr/0002-new/README.md", "# 2. New\n\nStatus: Accepted\n\n![d](d.png)\n")
    folder.write("adr/0002-new/d.png", b"\x89PNG\0")
    kmgen(folder, "renumber", "ADR-2", "3")
    assert sorted(folder.files()) == [OLD, "adr/0003-new/README.md", "adr/0003-new/d.png"]
    assert folder.files()["adr/0003-new/d.png"] == b"\x89PNG\0"
    assert folder.read("adr/0003-new/README.md").startswith("# 3. New")
    assert not (folder.root / "adr/0002-new").exists()
    assert folder.findings("--dir", "adr") == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Status: **Accepted** - 2024-01-31", "Status: Deprecated; was **Accepted** - 2024-01-31"),
        ("Status: Draft, 2024-01-31", "Status: Deprecated; was Draft, 2024-01-31"),
        ("Estado: Aceptada\nFecha: 2024-01-31", "Estado: Obsoleta\nFecha: 2024-01-31"),
        ("Tila: Hyväksytty\nPvm: 31.1.2024", "Tila: Vanhentunut\nPvm: 31.1.2024"),
        ("状態: 提案中（第2案）\n日付: 2024-01-31", "状態: 非推奨（第2案）\n日付: 2024-01-31"),
    ],
)
def test_retiring_a_record_keeps_its_date_and_its_words(folder, before, after):
    folder.write(OLD, f"# A\n\n{before}\n")
    kmgen(folder, "mark", "ADR-1", "deprecated")
    assert folder.read(OLD) == f"# A\n\n{after}\n"
    assert folder.notes("--dir", "adr")[OLD]["date"] == "2024-01-31"


def test_a_second_successor_joins_the_first(folder):
    folder.write(OLD, "# Old\n\nStatus: Superseded by ADR-3 in May\n")
    folder.write(NEW, "# New")
    folder.write("adr/0003-other.md", "# Other")
    kmgen(folder, "supersede", "ADR-1", "ADR-2")
    assert folder.read(OLD) == f"# Old\n\nStatus: Superseded by ADR-3, {LINK} in May\n"


def test_mark_does_not_reword_a_notice(folder):
    folder.write(OLD, "# Old\n\n> This record is deprecated.\n")
    assert "notice on line 3" in kmgen(folder, "mark", "ADR-1", "accepted", code=2).err


@pytest.mark.parametrize(
    ("name", "record", "new_name", "opening"),
    [
        (
            "0001-a.md",
            "# ADR 0001：甲\n\n| 項目 | 値 |\n|-|-|\n"
            "| 状態 | 採用（仮） |\n| 日付 | 2024-01-31 |\n",
            "0002-queue.md",
            "# ADR 0002：Queue\n\n| 項目 | 値 |\n|---|---|\n| 状態 | 提案中 |\n| 日付 | DAY |\n\n"
            "## 背景\n",
        ),
        (
            "DEC-01-a.md",
            "# DEC-01 – A\n\n**Stato:** accettata · **Data:** 2024-01-31\n",
            "DEC-02-queue.md",
            "# DEC-02 – Queue\n\n**Stato:** proposta\n\n**Data:** DAY\n\n## Contesto\n",
        ),
        (
            "0001-a/README.md",
            "# A\n\n## Estado\n\nAceptada\n\n## Fecha\n\n2024-01-31\n",
            "0002-queue/README.md",
            "# Queue\n\n## Estado\n\nPropuesta\n\n## Fecha\n\nDAY\n\n## Contexto\n",
        ),
        (
            "0001-a.md",
            "---\nstatut: accepté\ndate: 2024-01-31\n---\n# A\n",
            "0002-queue.md",
            "---\nstatut: proposé\ndate: DAY\n---\n\n# Queue\n\n## Contexte\n",
        ),
        (
            "0001-a.md",
            '+++\ntitle = "A"\nstatus = "accepted"\ndate = 2024-01-31\n+++\n',
            "0002-queue.md",
            '+++\ntitle = "Queue"\nstatus = "proposed"\ndate = ',
        ),
    ],
)
def test_new_takes_the_layout_and_language_of_the_latest_record(
    folder, name, record, new_name, opening
):
    folder.write(f"adr/{name}", record)
    assert kmgen(folder, "new", "adr", "Queue").out == f"adr/{new_name}\n"
    note = folder.notes("--dir", "adr")[f"adr/{new_name}"]
    assert note["status"] == "proposed"
    assert folder.read(f"adr/{new_name}").startswith(opening.replace("DAY", note["date"]))
    assert folder.findings("--dir", "adr") == []


def test_renumber_follows_a_prefix_other_than_adr(folder):
    folder.write("adr/DEC-12-a.md", "# DEC-12: A\n")
    kmgen(folder, "renumber", "DEC-12-a", "13")
    assert folder.read("adr/DEC-13-a.md") == "# DEC-13: A\n"


def test_addenda_and_translations_are_not_duplicate_numbers(folder):
    for name in ("ADR-007-a", "ADR-007-a-zh-CN", "ADR-007a-b", "ADR-007.1-c"):
        folder.write(f"adr/{name}.md", "# A\n")
    assert folder.findings("--dir", "adr") == []
    folder.write("adr/ADR-007a-d.md", "# D\n")
    assert [each["rule"] for each in folder.findings("--dir", "adr")] == ["duplicate-number"] * 2


def test_an_amendment_is_a_plain_number_where_the_folder_writes_those(folder):
    folder.write(OLD, "---\nstatus: Accepted\n---\n# ADR-0001: Old\n")
    folder.write(NEW, "---\nstatus: Accepted\n---\n# ADR-0002: New\n")
    folder.write("adr/0003-other.md", "---\nstatus: Superseded\nsuperseded_by: ADR-1\n---\n")
    kmgen(folder, "link", NEW, OLD, "--as", "amends")
    assert "amends: [ADR-0001]" in folder.read(NEW)
    assert folder.notes("--dir", "adr")[NEW]["amends"] == [OLD]
