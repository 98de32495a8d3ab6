import os

import pytest

from tests.tokens import aws_key, github_token

NOTE = "knowledge/decisions/0001-a.md"


def summary(findings):
    return [(each["rule"], each["severity"], each["line"]) for each in findings]


@pytest.mark.parametrize(
    ("text", "rule", "severity", "line"),
    [
        ("---\ndate: 2026-02-30\n---\n", "invalid-field", "error", 2),
        ("---\ncreated: yesterday\n---\n", "invalid-field", "error", 2),
        ("---\ntitle: [a, b]\n---\n", "invalid-field", "error", 2),
        ("---\ndraft: maybe\n---\n", "invalid-field", "error", 2),
        ("---\ngoverns: {a: b}\n---\n", "invalid-field", "error", 2),
        ("---\nreview_by: soon\n---\n", "invalid-field", "error", 2),
        ("---\nkind: leson\n---\n", "invalid-field", "error", 2),
        ("# A\n\nDate: 2026-02-30\n", "invalid-field", "warning", 3),
        ("# A\n\ntext\nand [b](b.md)\n", "broken-link", "error", 4),
        ("# é\n\n![d](img/d.png)\n", "broken-link", "error", 3),
        ("# A\n\n[a](0001-A.md)\n", "broken-link", "error", 3),
        ("---\nsupersedes: [ADR-9]\n---\n", "broken-link", "error", 2),
        ("# A\n\n[[not yet]]\n", "broken-link", "warning", 3),
        ("# A\n\n[a](#nowhere)\n", "broken-anchor", "warning", 3),
        ("# A\n\n<!-- kmgen:backlinks -->\n", "invalid-block", "error", 3),
        ("# A\n\n<!-- /kmgen:index -->\n", "invalid-block", "error", 3),
        ("---\nstatus: accepted\n---\n## Status\nRejected\n", "conflicting-metadata", "warning", 5),
        (
            "Status: Accepted\n\n## B\n\ntext\n\n---\n\nStatus: Draft\n",
            "conflicting-metadata",
            "warning",
            9,
        ),
        ("# A\n\n- Status: [proposed | accepted]\n", "placeholder", "warning", 3),
        ("# A\n\nDate: YYYY-MM-DD\n", "placeholder", "warning", 3),
        ("# A\n\n{Describe the context}\n", "placeholder", "warning", 3),
        ("# A\0\0\0 and a great deal more text", "unreadable-file", "error", 1),
    ],
)
def test_one_problem_gives_one_finding_and_the_note_is_still_listed(
    folder, text, rule, severity, line
):
    folder.write(NOTE, text)
    assert summary(folder.findings()) == [(rule, severity, line)]
    assert list(folder.notes()) == [NOTE]
    assert folder.kmgen("check", code=None).code == (severity == "error")
    folder.kmgen("check", "--strict", code=1)


def test_unusual_but_valid_notes_have_no_findings(folder):
    folder.write(
        NOTE,
        f'---\ntags: db\ncommit: "{"1a2b3c4d5e" * 4}"\ndate: 12026-07-01\nkind: Component\n---\n'
        "# A\n\n```\n<!-- kmgen:index -->\n```\n\n## Dup\n\n## Dup\n\n"
        "[a](#dup-1) [b](../decisions/)\n",
    )
    assert (folder.findings(), folder.notes()[NOTE]["tags"]) == ([], ["db"])


def test_required_fields_and_statuses_count_in_any_dialect(folder):
    folder.write(
        "kmgen.toml",
        '[kinds.adr]\nrequire = ["status", "Ticket"]\nstatuses = ["accepted", "On Hold"]',
    )
    for status in ("Approved", "on hold (until May)"):
        folder.write(NOTE, f"# A\n\n- Ticket: 12\n\n## Status\n\n{status}\n")
        assert folder.findings(rule="missing-field") + folder.findings(rule="invalid-field") == []
    folder.write(NOTE, "# A\n\nStatus: Rejected\n")
    found = [f for f in summary(folder.findings()) if f[1] == "error"]
    assert found == [("missing-field", "error", 1), ("invalid-field", "error", 3)]


def test_a_broken_link_suggests_its_likely_target(folder):
    folder.write("knowledge/lessons/pool-size.md", "# Pool")
    folder.write(NOTE, "[a](pool-size.md)\n\n[b](../lessons/pool-sise.md)")
    assert ["`../lessons/pool-size.md`?" in f["message"] for f in folder.findings()] == [True, True]


def test_secrets_are_found_in_any_text_file_and_never_shown_whole(folder):
    folder.write(NOTE, b"caf\xe9 " + aws_key().encode())
    folder.write("knowledge/run.sh", f"TOKEN={github_token()}")
    folder.write("knowledge/a.png", b"\0" * 6_000_000)
    result = folder.kmgen("scan", code=1)
    assert result.out.count("[secret]") == 2
    assert "1 binary file" in result.out
    assert aws_key() not in result.out
    assert github_token() not in result.out


def test_an_allow_comment_covers_one_line_and_one_rule(folder):
    folder.write(
        NOTE,
        f"{github_token(1)} <!-- kmgen: allow secret sample -->\n{github_token(2)}\n\n"
        "<!-- kmgen: allow broken-link later -->\n\n[a](a.md)\n"
        "[b](b.md) <!-- kmgen: allow secret -->\n",
    )
    assert summary(folder.findings()) == [("secret", "error", 2), ("broken-link", "error", 7)]


def test_config_changes_severities_and_adds_patterns(folder):
    folder.write(
        "kmgen.toml",
        "[rules]\nbroken-link = 'off'\nbroken-anchor = 'error'\nstale-generated = 'off'\n"
        "[scan.patterns]\nid = 'CUST-\\d{6}'",
    )
    folder.write(NOTE, "# CUST-123456\n\n[a](a.md) [b](#b)")
    assert summary(folder.findings()) == [("secret", "error", 1), ("broken-anchor", "error", 3)]
    assert folder.notes()[NOTE]["title"] == "[redacted]"


def test_a_file_past_the_limit_is_refused_and_hides_no_other(folder):
    folder.write("knowledge/big.md", "x" * (5 * 1024 * 1024 + 1))
    folder.write(NOTE, "[a](a.md)")
    big, link = folder.findings()
    assert (big["rule"], link["rule"]) == ("unreadable-file", "broken-link")
    assert "5 MB" in big["message"]


@pytest.mark.skipif(os.name == "nt", reason="symlinks need privileges on Windows")
def test_a_symlink_out_of_the_repo_is_refused_and_never_written_through(repo, tmp_path):
    (tmp_path / "outside.md").write_text("# Outside")
    repo.write(NOTE, "# A")
    (repo.root / "knowledge/README.md").symlink_to(tmp_path / "outside.md")
    assert summary(repo.findings()) == [("unreadable-file", "error", 1)]
    repo.kmgen("sync")
    assert (tmp_path / "outside.md").read_text() == "# Outside"


def test_private_files_are_a_problem_once_staged(repo):
    for name in ("me.md", "chat-history/a.md", "inbox/a.md"):
        repo.write(f"knowledge/{name}", "# Mine")
    assert repo.findings() == []
    repo.git("add", "-A")
    assert [each["rule"] for each in repo.findings()] == ["private-file"] * 3


def test_a_hand_written_list_is_checked_but_prose_is_not(folder):
    for number, status in enumerate(("Accepted", "Rejected", "Accepted"), 1):
        folder.write(f"knowledge/000{number}-x.md", f"# X\n\nStatus: {status}\n")
    folder.write("knowledge/README.md", "See [one](0001-x.md) and\nalso [two](0002-x.md).")
    assert folder.findings() == []
    folder.write(
        "knowledge/README.md", "## Accepted\n\n- [Rejected ideas](0001-x.md)\n- [X](0002-x.md)"
    )
    assert [each["message"].split(". ")[0] for each in folder.findings()] == [
        "0002-x.md is listed as accepted, but it is rejected",
        "This list is missing 0003-x.md",
    ]
