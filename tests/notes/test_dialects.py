"""Sample records in common dialects, with the expected values."""

import pytest

from kmgen.notes.reader import read_note


def read(text, path="adr/0007-use-x.md"):
    return read_note(path, text.encode(), "adr")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("---\nstatus: Accepted\n---\n# X", "accepted"),
        ("---\nSTATUS: [draft]\n---\n# X", "proposed"),
        ('+++\nstatus = "rejected"\n+++\n# X', "rejected"),
        ("---\nstatut: acceptée\n---\n# X", "accepted"),
        ("# X\n\n## Status\n\nAccepted.", "accepted"),
        ("# X\n\n# Status\n\nApproved", "accepted"),
        ("# X\n\n## ✅ Status\n\n🟢 **ACCEPTED**", "accepted"),
        ("# X\n\n## 1. Status\n\n- Proposed", "proposed"),
        ("X\n=\n\nStatus\n------\n\nDeclined", "rejected"),
        ("# X\n\n## Status: Accepted\n\n## Context", "accepted"),
        ("# X\n\n## Context\n\ntext\n\n### Status\n\nAccepted\n", "accepted"),
        ("# X\n\n* Status: accepted\n* Date: 2024-01-31", "accepted"),
        ("# X\n\n> Updated in May.\n\n- Status: deprecated", "deprecated"),
        ("# X\n\n**Status**: Pending", "proposed"),
        ("# X\n\n- **Status:** In review", "proposed"),
        ("# X\n\n**Date:** 2024-01-31 | **Status:** Rejected | **By:** us", "rejected"),
        ("# X\n\n**Date:** 2024-01-31 **Status:** Rejected", "rejected"),
        ("# X\n\n**Status** Accepted", "accepted"),
        ("# X\n\n**Status**\n\nAccepted", "accepted"),
        ("# X\n\nStatus:\nAccepted", "accepted"),
        ("# X\n\n| | |\n|-|-|\n| **Status:** | Approved\n", "accepted"),
        ("# X\n\n| Status | Accepted |\n|-|-|\n| Date | 2024-01-31 |\n", "accepted"),
        ("# X\n\n| Status | Date |\n|-|-|\n| Rejected | 2024-01-31 |\n", "rejected"),
        (
            "# X\n\n## Status\n\n| Date | Status |\n|-|-|\n| 2024-01-01 | Proposed |\n"
            "| 2024-02-01 | Accepted |\n",
            "accepted",
        ),
        ("# X\n\n![s](https://img.example.com/badge/status-accepted-green)", "accepted"),
        ("# X\n\n## Status\n\n![](https://img.example.com/badge/accepted-green)", "accepted"),
        ("---\ntitle: 'ADR007: [superseded] Use X'\n---\n", "superseded"),
        ("# X\n\n## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "accepted"),
        ("# X\n\n## Status\n\n2024-01-01 proposed\n\n2024-02-01 accepted", "accepted"),
        ("# X\n\n## Status\n\nProposed → Accepted", "accepted"),
        ("# X\n\n## Status\n\nAccepted\n\nSuperceded by [9. Y](0009-y.md)", "superseded"),
        ("# X\n\n## Status\n\nAccepted\n\nSupersedes [2. Y](0002-y.md)", "accepted"),
        ("# X\n\n## Status\n\nAccepted\n\nAmended by [9. Y](0009-y.md)", "accepted"),
        ("# X\n\n## Status\n\nAccepted\n\nSuperseded by: N/A", "accepted"),
        ("# X\n\n- Status: accepted\n\n## Links\n\n- Superseded by [Y](0009-y.md)", "superseded"),
        ("---\nstatus: accepted\n---\n# X\n\n## Status\n\nDeprecated", "deprecated"),
        ("# X\n\nStatus: Accepted, shipped in v3", "accepted"),
        ("# X\n\nStatus: Deprecated (nothing supersedes it)", "deprecated"),
        ("# X\n\nStatus: Accepted (the draft was rejected)", "accepted"),
        ("# X\n\nStatus: ~~Accepted~~ Rejected", "rejected"),
        ("# X\n\n## Status\n\n**~~Accepted~~ → SUPERSEDED**", "superseded"),
        ("# X\n\n## Status\n\n~~Accepted~ Deprecated", "deprecated"),
        ("# X\n\n## Status\n\n~~Accepted~~\n\nRejected", "rejected"),
        ("# X\n\n## Status\n\nThis decision has been accepted by the team.", "accepted"),
        ("# X\n\nStatus: Not accepted", "rejected"),
        ("# X\n\nStatus: on hold", "other"),
        ("# X\n\nStatus: Partly superseded by [Y](0009-y.md)", "other"),
        ("# X\n\nStatus: Will be deprecated in spring", "other"),
        ("# X\n\n## Statut\n\n*Accepté*", "accepted"),
        ("# X\n\n## Statut\n\nAccepté\n\nRemplace [Y](0002-y.md)", "accepted"),
        ("# X\n\n- **Statut** : Remplacé par [Y](0009-y.md)", "superseded"),
        ("# X\n\n## Status\n\nAkzeptiert\n\nErsetzt ADR-0002", "accepted"),
        ("# X\n\n## Status\n\nErsetzt durch ADR-0009", "superseded"),
        ("# X\n\n## Estado\n\nAceptada", "accepted"),
        ("# X\n\n**Status:** Substituído", "superseded"),
        ("# X\n\n## Stato\n\nProposto", "proposed"),
        ("# X\n\n## Status\n\nGeaccepteerd", "accepted"),
        ("# X\n\n## Статус\n\nПринято", "accepted"),
        ("# X\n\n## ステータス\n\n承認済み", "accepted"),
        ("# X\n\n- ステータス：提案中", "proposed"),
        ("# X\n\n## ステータス\n\n未承認", "proposed"),
        ("# X\n\n## ステータス\n\n不採用", "rejected"),
        ("# X\n\n## 状态 (Status)\n\n已接受", "accepted"),
        ("# X\n\n**状态**：已被 ADR-0009 取代", "superseded"),
        ("# X\n\n## 상태\n\n승인됨", "accepted"),
        ("# X\n\n## Status\n\n{Proposed|Accepted}", None),
        ("# X\n\n## Status\n\n[Vorgeschlagen | Ersetzt]\n\nFalls sie ersetzt wird, so.", None),
        (
            "# X\n\n## Status\n\n> A record may be proposed, or accepted once all agree on it.\n",
            None,
        ),
        ("# X\n\n```yaml\nstatus: accepted\n```\n", None),
        ("# X\n\n<!--\nStatus: accepted\n-->\n- [Status](#status)", None),
        ("# X\n\n## Status of the rollout\n\nAccepted by two teams", None),
        ("# X\n\n**Implementation Status:** Implemented", None),
        ("# X\n\n## Options\n\n| Option | Status |\n|-|-|\n| A | Rejected |", None),
        ("# X\n\n## A\n\nStatus: Rejected\n\n## B\n\nStatus: Accepted", None),
    ],
)
def test_status(text, status):
    assert read(text).status == status


@pytest.mark.parametrize(
    "written",
    [
        *("2024-01-31", "2024-1-31", "2024/01/31", "2024.01.31", "2024-01-31T23:30:00-05:00"),
        *("31.01.2024", "31.01.24", "31. 1. 2024", "31-01-2024", "31/01/2024", "01/31/2024"),
        *("31-Jan-2024", "31 January 2024", "31st of January, 2024", "Jan 31st, 2024"),
        *("January 31 2024", "2024 Jan 31", "Wednesday, Jan. 31, 2024", "20240131"),
        *("31 janvier 2024", "31. Jänner 2024", "31 de enero de 2024", "31 января 2024"),
        *(
            "2024年1月31日",
            "2024년 1월 31일",
            "~~2023-05-05~~ 2024-01-31",
            "2024-01-31 (rev. 2025-02-02)",
        ),
    ],
)
def test_forms_of_a_date(written):
    assert read(f"# X\n\nDate: {written}\n").date == "2024-01-31"


@pytest.mark.parametrize(
    "written",
    [
        "January, 2024",
        "2024-01-??",
        "May 2024 (revised 2025-01-31)",
        "2024-31-01",
        "12024-01-31",
        "YYYY-MM-DD",
        "soon",
        "04/05/2024",
    ],
)
def test_no_date_is_guessed(written):
    assert read(f"# X\n\nDate: {written}\n").date is None


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("# X\n\n_31 janvier 2024_\n", "2024-01-31"),
        ("# X\n\nDate 2024-01-31\n", "2024-01-31"),
        ("# X\n\n## Date\n\n2024-01-31\n", "2024-01-31"),
        ("# X\n\n日付：2024-01-31\n", "2024-01-31"),
        ("# X\n\n## Status\n\n**Accepted** - 2024-01-31", "2024-01-31"),
        ("---\ncreated: 2023-01-01\n---\n# X\n\n**Approval Date:** 2024-01-31", "2024-01-31"),
        ("# X\n\nDate: 2024-01-31\n\nStatus: Superseded 2025-05-05", "2024-01-31"),
        ("# X\n\n## Changelog\n\n- 2024-03-01: Edits\n- 2024-01-31: Draft", "2024-01-31"),
        ("# X\n\n## Changelog\n\n- 05-04-2024: Draft\n- 25-04-2024: Edits", "2024-04-05"),
        ("# X\n\n日付：令和6年1月31日\n", "2024-01-31"),
        ("# X\n\n!!! info\n\n    **Date**: 2024-01-31\n", "2024-01-31"),
        ("# X\n\nStatus: Accepted by the whole team on 2024-01-31", "2024-01-31"),
        ("# X\n\nStatus: Superseded 2025-05-05; was accepted on 2024-01-31", "2024-01-31"),
        ("# X\n\nDate: 2024-01-31\n\nStatus: Accepted (amended 2025-05-05)", "2024-01-31"),
        ("# X\n\n更新: 2024-01-31\n", None),
        ("# X\n\nLast Updated: 2024-01-31\n\nReview: 2030-01-01", None),
        ("# X\n\nWe met on 2024-01-31 to talk it over.", None),
    ],
)
def test_which_date(text, date):
    assert read(text).date == date


@pytest.mark.parametrize(
    ("name", "number", "prefix", "date"),
    [
        ("0007-use-x.md", 7, "", None),
        ("7-use-x.md", 7, "", None),
        ("ADR-007-x.MD", 7, "", None),
        ("adr007-x.md", 7, "", None),
        ("ADR_7 Use X.md", 7, "", None),
        ("adr-006-02-client.md", 6, "", None),
        ("ACME-ADR-Billing-0007-x.md", 7, "ACME-BILLING", None),
        ("ACME-ADR-PAY-007.md", 7, "ACME-PAY", None),
        ("0007-x/0007-x.md", 7, "", None),
        ("0007-x/README.md", 7, "", None),
        ("0000-first.md", 0, "", None),
        ("0007-日本語.md", 7, "", None),
        ("20240131-use-http2.md", None, "", "2024-01-31"),
        ("2024-01-31.x.md", None, "", "2024-01-31"),
        ("2024-01-31_0007.md", None, "", "2024-01-31"),
        ("2024-01-31-x/README.md", None, "", "2024-01-31"),
        ("decision-7 - Use X.md", 7, "DECISION", None),
        ("dr-007-x.md", 7, "DR", None),
        ("ADR-2024-007-x.md", None, "", None),
        ("ADR - Use Java 17.md", None, "", None),
        ("why-we-dropped-adr-7.md", None, "", None),
    ],
)
def test_file_names(name, number, prefix, date):
    note = read("# X\n\nStatus: Accepted\n", f"adr/{name}")
    assert (note.role, note.number, note.prefix, note.date) == ("note", number, prefix, date)


@pytest.mark.parametrize(
    ("name", "role"),
    [
        *[
            (n, "index")
            for n in (
                "README.md",
                "readme.md",
                "index.md",
                "SUMMARY.md",
                "README.de.md",
                "_index.md",
            )
        ],
        *[(n, "template") for n in ("template.md", "adr.template.md", "0000-adr-template-de.md")],
        *[(n, "template") for n in ("0000-plantilla.md", "templates/x.md", "ADR-XXX-template.md")],
        *[(n, "guide") for n in ("AGENTS.md", "CONTRIBUTING.md", "rules.md", "MEMORY.md")],
        *[
            (n, "note")
            for n in ("0009-email-templates.md", "0005-adr-template.md", "0003-license.md")
        ],
    ],
)
def test_what_is_a_note(name, role):
    assert read("# Some words\n\nStatus: Accepted\n", f"adr/{name}").role == role


@pytest.mark.parametrize(
    ("name", "text", "role"),
    [
        ("adr-index.md", "# Records", "index"),
        ("0000-decision-log.md", "# Records", "index"),
        ("0004-log.md", "# Log", "note"),
        ("DR_Template.md", "# X\n\nStatus: Draft", "template"),
        ("use-x/index.md", "# X\n\nStatus: Accepted\n\nDate: 2024-01-31", "note"),
        ("storage/README.md", "# Storage\n\n## Status\n\nAccepted\n\n## Decision", "index"),
    ],
)
def test_an_index_or_a_record(name, text, role):
    assert read(text, f"adr/{name}").role == role


def test_gitlabs_table_of_contents_is_not_a_link():
    assert read("# X\n\n[[_TOC_]]\n").links == ()


@pytest.mark.parametrize(
    "text",
    [
        *(
            "# 7. Use X",
            "# ADR-007: Use X",
            "# ADR 7 - Use X",
            "# ADR-007 — Use X",
            "# 007 - Use X",
        ),
        *(
            "# **Use X**",
            "# 📘 ADR-7: Use X",
            "<!-- c -->\n# Use X",
            "# Acme - ACME-ADR-0007 - Use X",
        ),
        *("# 3. Use X", "---\ntitle: 'ADR-007: Use X'\n---\n# Other", "```\n# no\n```\n# Use X"),
    ],
)
def test_titles_lose_their_number(text):
    assert (read(text).title, read(text).label) == ("Use X", "ADR-0007: Use X")


@pytest.mark.parametrize("text", ["", "# {short title}", "# Acme - Architecture Decision Record"])
def test_a_generic_title_is_replaced_by_the_file_name(text):
    assert read(text).title == "Use x"


def test_titles_that_look_like_other_things_stay_as_typed():
    for title in ("2024", "no", "1.10", "013", "3 ways to fail"):
        assert read(f"---\ntitle: {title}\n---\n").title == title


@pytest.mark.parametrize(
    ("text", "authors"),
    [
        (
            "# X\n\n| | |\n|-|-|\n| Authors | [Ops](@ops), [Data](data@example.org) |",
            ("Ops", "Data"),
        ),
        ("# X\n\n## Contributeurs\n\nOps, Data\n\n## Statut", ("Ops", "Data")),
        ("---\nauthor: Ops <ops@example.org>\n---\n", ("Ops",)),
    ],
)
def test_authors(text, authors):
    assert read(text).authors == authors


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("---\ndecision-makers: Ops, Data\n---\n", "deciders"),
        ('---\ndeciders: ["[[Ops]]", Data]\nconsulted: Legal\n---\n', "deciders"),
        ("# X\n\n## Approvers\n\n* Ops\n* Data\n", "approvers"),
    ],
)
def test_other_roles_are_not_authors(text, role):
    note = read(text)
    assert (note.authors, note.roles) == ((), ((role, ("Ops", "Data")),))
    assert note.states("author")


@pytest.mark.parametrize(
    ("text", "relations"),
    [
        ("---\nsupersedes: 0012\n---\n", {"supersedes 0012"}),
        (
            "---\nSuperseded-By: [ADR-1, ADR-2]\n---\n",
            {"superseded-by ADR-1", "superseded-by ADR-2"},
        ),
        ("---\nstatus: superseded by ADR-0012\n---\n", {"superseded-by ADR-0012"}),
        ("---\nsupersedes: [[Old]]\n---\n", {"supersedes Old"}),
        ("---\nrelations:\n- type: Replaced by\n  target: y\n---\n", {"superseded-by y"}),
        (
            "---\nrelations: [{type: partially-superseded-by, target: y}]\n---\n",
            {"partially-superseded-by y"},
        ),
        ("---\nsupersedes: []\nsuperseded_by: null\n---\n", set()),
        ("# X\n\n| | |\n|-|-|\n| Supersedes | N/A |\n| Superseded by: | - |", set()),
        ("# X\n\n**Superseded By:** [ADR-3](0009-y.md)", {"superseded-by 0009-y.md"}),
        (
            "# X\n\nSupersedes:\n\n- [A](a.md)\n- [B](b.md)\n\nSee [C](c.md)",
            {"supersedes a.md", "supersedes b.md"},
        ),
        ("# X\n\n## Status\n\nSuperseded by\n[Y](y.md)", {"superseded-by y.md"}),
        ("# X\n\nSupersedes ADR-1 and ADR-2.", {"supersedes ADR-1", "supersedes ADR-2"}),
        ("# X\n\n## Why\n\nThis decision has been replaced by [Y](y.md).", set()),
        ("# X\n\nStatus: Deprecated in favor of ADR-9", {"superseded-by ADR-9"}),
        (
            "# X\n\nStatus: Superseded by https://example.com/adr/0009-y.md",
            {"superseded-by 0009-y.md"},
        ),
        ("# X\n\nStatus: Accepted (supersedes ADR-2)", {"supersedes ADR-2"}),
        ("# X\n\nStatus: Ersetzt durch ADR-9", {"superseded-by ADR-9"}),
        ("# X\n\n## Statut\n\nRemplacé par [Y](y.md)", {"superseded-by y.md"}),
        ("# X\n\n## Why\n\nThis ADR in part supersedes [Y](y.md).", set()),
        ("# X\n\n## Why\n\nThis ADR supersedes ADR 2's naming rule.", set()),
        ("# X\n\n## Why\n\nThese ranges have been superseded by [Y](y.md).", set()),
        ("# X\n\n## Status\n\nAmends [Y](y.md)", set()),
    ],
)
def test_supersedes(text, relations):
    assert {f"{k.relation} {k.target}" for k in read(text).links if k.relation} == relations


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("k/lessons-learned/a/x.md", "", "lesson"),
        ("k/01_Decisions/x.md", "", "adr"),
        ("k/decisions/x.md", "---\nkind: lesson\n---\n", "lesson"),
        ("k/0007-x.md", "", "adr"),
        ("k/x.md", "# X\n## Context\n## Decision\n", "adr"),
        ("k/10-tips.md", "# Ten tips", "note"),
        ("k/knowledge/patterns.md", "# Patterns\n## Retry", "concept"),
    ],
)
def test_kind(path, text, kind):
    assert read_note(path, text.encode(), "k").kind == kind


def test_a_summary_is_the_decision_and_never_a_sensitive_line():
    text = "# X\n\nDate: 2024-01-31\n\n## Context\n\nIt is slow today.\n\n"
    text += "## Decision\n\nWe use `x` *now*.\n"
    assert read(text).summary == "We use x now."
    home = "/".join(["", "home", "mfalk", "app"])
    assert read(text.replace("*now*", f"in {home}")).summary == ""


@pytest.mark.parametrize(
    ("text", "status", "date"),
    [
        ("## Timeline\n\n- Proposed: 2024-01-02\n- Accepted: 2024-03-04", "accepted", "2024-03-04"),
        ("Accepted: 2024-03-04\nRejected: 2024-05-06; see RFC 8", "rejected", "2024-03-04"),
        ("## Timeline\n\n- Accepted: TBD", None, None),
        ("## Cron\n\n- Rejected: 2024-05-06", None, None),
        ("- RFC Status: approved", "accepted", None),
        ("## Fields\n\n- **`status`**: The outcome.", None, None),
    ],
)
def test_the_statuses_of_proposals(text, status, date):
    note = read(f"# X\n\n{text}\n")
    assert (note.status or None, note.date or None) == (status, date)


def test_an_rfc_of_sections_alone_takes_its_title_from_its_name():
    assert read("- Type: feature\n\n# Summary\n\nx\n\n# Motivation\n\ny\n").title == "Use x"


@pytest.mark.parametrize(
    ("value", "status"),
    [
        ("[accepted]", "accepted"),
        ("[undecided]", "proposed"),
        ("[Accepted 2024-03-01]", "accepted"),
        ("[Simmering]", "other"),
        ("[status]", None),
        ("[your status here]", None),
    ],
)
def test_a_word_in_the_templates_brackets_is_a_status(value, status):
    note = read_note("adr/0001-a.md", f"# A\n\n* Status: {value}\n".encode())
    assert note.status == status
    assert any(each.rule == "placeholder" for each in note.findings) == (status is None)


@pytest.mark.parametrize("ending", ["state.", "status`.", "status?)"])
def test_the_last_word_of_a_wrapped_sentence_is_no_label(ending):
    assert not read(f"# X\n\nIt shows in the\n{ending}\n\nRejected calls are logged.\n").status
