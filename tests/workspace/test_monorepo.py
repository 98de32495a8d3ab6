"""Commands, the hook and the site in a repository with a folder of decisions in each package."""

import re

import pytest

SHOP, BILLING, MAIL = "docs/adr", "services/billing/docs/adr", "services/mail/docs/adr"
QUEUE, LEDGER, SMTP = f"{SHOP}/0001-queue.md", f"{BILLING}/001-ledger.md", f"{MAIL}/0001-smtp.md"
RETRIES = f"{SHOP}/0002-retries.md"


@pytest.fixture
def mono(repo):
    repo.write("kmgen.toml", f'dir = ["knowledge", "{SHOP}", "services/*/docs/adr", "rfcs"]\n')
    repo.write("knowledge/lessons/wait.md", "# Wait\n\nBe patient.\n")
    repo.write(QUEUE, "# 1. Use a queue\n\nStatus: Accepted\n")
    repo.write(RETRIES, "# 2. Cap retries\n\nStatus: Accepted\n")
    repo.write(LEDGER, "# ADR-001: Keep a ledger\n\n## Status\n\nAccepted\n\n![Flow](flow.svg)\n")
    repo.write(f"{BILLING}/flow.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    repo.write(SMTP, "# Send by SMTP\n\nStatus: Accepted\n")
    repo.write("rfcs/0001-idea.md", "# An idea\n\nStatus: Proposed\n")
    repo.commit()
    return repo


def changed(repo):
    return [path for path in repo.git("diff", "--name-only").split() if path[-9:] != "README.md"]


@pytest.mark.parametrize(
    ("cwd", "name", "meant"),
    [
        (".", "ADR-1", QUEUE),
        ("services/billing", "ADR-1", LEDGER),
        ("services/billing", "ADR-2", RETRIES),
        ("services/billing", "mail:ADR-1", SMTP),
        ("services/billing", "docs/adr:1", QUEUE),
    ],
)
def test_a_command_takes_the_nearest_record_or_the_named_one(mono, cwd, name, meant):
    mono.kmgen("mark", name, "deprecated", cwd=cwd)
    assert changed(mono) == [meant]


def test_an_ambiguous_number_is_reported_with_its_choices(mono):
    error = mono.kmgen("show", "ADR-1", "--dir", "services/*/docs/adr", code=2).err
    assert f"{LEDGER} (billing:ADR-001)" in error and f"{SMTP} (mail:ADR-0001)" in error


@pytest.mark.parametrize(
    ("cwd", "path", "start"),
    [
        (".", f"{SHOP}/0003-x.md", "# 3. X\n"),
        ("services/billing", f"{BILLING}/002-x.md", "# ADR-002: X\n"),
        ("services/mail/docs", f"{MAIL}/0002-x.md", "# X\n\nStatus: Proposed\n\n## Mail's own"),
        ("rfcs", "rfcs/0002-x.md", "# X\n"),
    ],
)
def test_a_new_decision_follows_the_nearest_collection(mono, cwd, path, start):
    mono.write(f"{MAIL}/template.md", "# Title\n\n## Mail's own\n")
    assert mono.kmgen("new", "adr", "X", cwd=cwd).out == f"{path}\n"
    assert mono.read(path).startswith(start)
    assert ("Mail's own" in mono.read(path)) == path.startswith(MAIL)


def test_a_new_decision_is_not_put_in_an_arbitrary_package(mono):
    error = mono.kmgen("new", "adr", "X", "--dir", BILLING, "--dir", MAIL, code=2).err
    assert BILLING in error and MAIL in error


def test_a_record_moves_within_its_collection_and_to_another(mono):
    mono.kmgen("mv", "billing:1", "001-books.md")
    mono.kmgen("mv", RETRIES, f"{MAIL}/")
    assert {f"{BILLING}/001-books.md", f"{MAIL}/0002-retries.md"} <= mono.notes().keys()


def test_the_hook_and_the_merge_driver_cover_a_later_package(mono):
    mono.kmgen("install")
    added = mono.write("services/web/docs/adr/0001-a.md", "# A\n\n[gone](gone.md)\n")
    assert "broken-link" in mono.commit(code=1).text
    for path in (added, QUEUE):
        assert mono.git("check-attr", "merge", path).endswith("kmgen")
    assert mono.git("check-attr", "merge", "services/web/README.md").endswith("unspecified")


def test_memory_and_recall_cover_every_collection(mono):
    mono.kmgen("memory", "init")
    assert f"(../{LEDGER})" in mono.read("knowledge/MEMORY.md")
    assert SMTP in mono.kmgen("recall", "smtp").out


def test_the_site_has_a_section_for_each_collection(mono):
    mono.write("knowledge/lessons/a.md", "# A\n\nSee billing ADR-1, ADR-1 and _also_ ADR-2.\n")
    mono.kmgen("build")
    page = mono.read("site/knowledge/lessons/a/index.html")
    linked = re.findall(r'<a href="[./]*([^"]*)/"[^>]*>ADR-\d</a>', page)
    assert linked == [path.removesuffix(".md") for path in (LEDGER, QUEUE, RETRIES)]
    home = mono.read("site/index.html")
    for folder in ("knowledge", SHOP, BILLING, MAIL):
        assert f'href="./{folder}/"' in home
    assert "Billing" in mono.read(f"site/{BILLING}/001-ledger/index.html")
    assert f"site/{BILLING}/flow.svg" in mono.files()


@pytest.mark.parametrize(
    ("source", "text", "meant"),
    [
        ("knowledge/lessons/a.md", "See ADR-1.", [QUEUE]),
        ("knowledge/lessons/a.md", "See billing:ADR-1, and the mail ADR-1.", [LEDGER, SMTP]),
        (f"{MAIL}/0002-a.md", "See ADR-1 and [[billing:ADR-1]].", [LEDGER, SMTP]),
        (f"{MAIL}/0003-a.md", "See ADR-2.", []),
        (f"{MAIL}/0002-a.md", "---\nsupersedes: billing:ADR-1\n---\n", [LEDGER]),
    ],
)
def test_a_number_in_a_note_means_its_own_collection_or_the_named_one(mono, source, text, meant):
    mono.write(source, text if text.startswith("---") else f"# A\n\n{text}\n")
    assert sorted(edge.target for edge in mono.graph().edges if edge.source == source) == meant


def test_an_ambiguous_number_in_a_note_is_a_warning_with_its_choices(mono):
    mono.write("kmgen.toml", 'dir = ["knowledge", "services/*/docs/adr"]\n')
    mono.write("knowledge/lessons/a.md", "# A\n\nSee ADR-1.\n")
    [found] = mono.findings(rule="broken-link")
    assert found["severity"] == "warning" and "`billing:ADR-1` or `mail:ADR-1`" in found["message"]
