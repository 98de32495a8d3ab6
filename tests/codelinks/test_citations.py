"""Which record a citation in code means."""

import pytest

from kmgen.codelinks.stated import code_map

QUEUE, RETRIES = "docs/adr/0001-queue.md", "docs/adr/0002-retries.md"
LEDGER, IDEA = "services/billing/docs/adr/0001-ledger.md", "rfcs/0001-idea.md"
OWN_RETRIES, DATED = "services/mail/adr/0002-retries.md", "docs/decisions/20240301-use-postgres.md"
OTHER = "https://example.org/other/blob/main/docs"
CASES = [
    ("src", "ADR-1", QUEUE),
    ("services/billing", "ADR-1", LEDGER),
    ("services/billing", "@adr 2", RETRIES),
    ("services/web", "ADR-1", QUEUE),
    ("src", "billing ADR-1", LEDGER),
    ("src", "(billing's ADR-1)", LEDGER),
    ("src", "billing:ADR-1", LEDGER),
    ("src", "billing:ADR-2", None),
    ("src", "services:ADR-2", OWN_RETRIES),
    ("src", "TODO:ADR-1", QUEUE),
    ("services/billing", "see the docs ADR-1", LEDGER),
    ("src", f"as in OtherProject ADR 001\n// {OTHER}/adr-001-addresses.md#top", None),
    ("src", f"ADR-1 ({OTHER}/adr/0001-queue.md)", QUEUE),
    ("src", f"ADR-1, and {OTHER}/issues/1", QUEUE),
    ("src", f"see {DATED}", DATED),
    ("src", "see 20240301-use-postgres.md in blog/20240301-use-postgres.md", None),
    ("services/mail", "see ../../docs/adr/0002-retries.md", RETRIES),
    ("services/mail", "see adr/0002-retries.md", OWN_RETRIES),
    ("src", f"see {IDEA}", IDEA),
]


@pytest.fixture
def records(repo):
    for path in (QUEUE, RETRIES, LEDGER, OWN_RETRIES, DATED, IDEA):
        repo.write(path, "# A record\n\nStatus: Accepted\n")
    repo.write("kmgen.toml", 'dir = ["docs/*", "services/**/adr", "rfcs"]\n')
    return repo


def test_a_citation_binds_to_the_nearest_record_or_the_named_one(records):
    wanted = {}
    for index, (folder, comment, meant) in enumerate(CASES):
        wanted[records.write(f"{folder}/f{index}.go", f"// {comment}\n")] = meant
    found = {link.code: link.note for link in code_map(records.graph())}
    assert found == {path: meant for path, meant in wanted.items() if meant}


def test_briefs_and_checks_follow_the_same_citations(records):
    records.write(DATED, "# Use Postgres\n\nStatus: Deprecated\n")
    code = records.write("services/billing/a.go", f"// ADR-1\n\n\n\n// see {DATED}\n")
    records.commit()
    brief = records.kmgen("brief", code).out
    assert LEDGER in brief and QUEUE not in brief
    assert [(f["path"], f["line"]) for f in records.findings(rule="cites-retired")] == [(code, 5)]
