import shutil

from tests.sources.conftest import record, use

OURS, QUEUE = "knowledge/decisions/ADR-002-ours.md", "platform:ADR/0002-quokka-queue.md"
WEB = "https://example.com/acme/architecture/blob/main/ADR"


def forget(repo):
    shutil.rmtree(repo.root / ".git/kmgen")


def test_links_citations_and_answers(service):
    body = f"See platform:ADR-9, platform:ADR-4, {WEB}/0003-rust.md and {WEB}/0008-none.md."
    service.write(OURS, record("Ours", fields="amends: [platform:ADR-2]\n", body=body))
    service.write("lib/a.py", f"# platform:ADR-1\n\n\n\n# {WEB}/0001-poll.md\n\n\n\n# ADR-1\n")
    service.write("lib/b.py", "# platform:ADR-2\n")
    assert service.findings(rule="broken-link") == []
    service.kmgen("fetch")

    assert list(service.notes()) == [OURS]
    notes = service.notes("--all")
    assert notes[OURS]["amends"] == [QUEUE] and notes[QUEUE]["amended_by"] == [OURS]
    assert notes[OURS]["links"] == [QUEUE, "platform:ADR/0003-rust.md"]
    broken = [
        (f["severity"], f["message"].split("`")[1]) for f in service.findings(rule="broken-link")
    ]
    assert sorted(broken) == [
        ("error", "platform:ADR-4"),
        ("error", "platform:ADR-9"),
        ("warning", f"{WEB}/0008-none.md"),
    ]
    retired = service.findings(rule="cites-retired")
    assert [each["line"] for each in retired] == [1, 5]
    assert "cite platform:ADR-0002: Use the quokka queue" in retired[0]["message"]

    def brief(path):
        return [note["path"] for note in service.kmgen("brief", path, "--json").json["notes"]]

    assert brief("lib/b.py") == brief("src/new.py") == [QUEUE]
    assert "marsupial" in service.kmgen("show", "platform:ADR-2").out
    assert "marsupial" not in service.kmgen("show", "ADR-2").out
    assert service.kmgen("recall", "marsupial").out.startswith("[platform] Use the quokka queue")
    assert "marsupial broker" in service.kmgen("prompt", "Which broker?").out
    assert "never changes" in service.kmgen("mark", "platform:ADR-2", "rejected", code=2).err


def test_a_rule_applies_where_repos_matches_and_from_its_pin(service, upstream):
    use(service, upstream.root, top="")
    service.git("remote", "add", "origin", "git@example.com:acme/shop.git")
    service.kmgen("fetch")
    service.write("src/a.py", "print(eval(x))\n")
    service.commit()
    service.kmgen("install")
    upstream.write(
        "ADR/0005-eval.md",
        record("No eval", fields='governs: ["src/**"]\nrepos: ["acme/*"]\nforbid: [eval]\n'),
    )
    upstream.commit()
    service.kmgen("fetch", "--update")
    audited = service.findings("--audit", rule="forbidden-code")
    assert [(each["path"], each["severity"]) for each in audited] == [("src/a.py", "warning")]
    service.write("src/b.py", "print(eval(y))\n")
    service.git("add", "-A")
    refused = service.run("git", "commit", "-m", "Add", code=1).text
    assert "platform:ADR-0005" in refused and "Rust" not in refused

    forget(service)
    passed = service.run("git", "commit", "-m", "Add").text
    assert "[unchecked]" in passed and "kmgen fetch" in passed


def test_no_text_is_committed_and_an_unfetched_clone_changes_nothing(service, upstream):
    service.write(OURS, record("Ours", fields="amends: [platform:ADR-2]\n"))
    service.kmgen("init")
    service.kmgen("fetch")
    service.kmgen("setup", "cursor")
    service.kmgen("sync")
    files = service.files()
    assert not [path for path, data in files.items() if b"quokka" in data or b"marsupial" in data]
    [rule] = [path for path in files if "kmgen-platform--" in str(path)]
    assert b"kmgen show platform:ADR-2" in files[rule]

    forget(service)
    service.kmgen("sync")
    assert service.files() == files
    assert service.findings(rule="stale-generated") == []

    use(service, upstream.root, "publish = true\n")
    service.kmgen("fetch")
    service.kmgen("sync")
    assert "marsupial" in service.read(rule)
    # A fork, whose remote has another name, keeps the file.
    use(service, upstream.root, "publish = true\n", top="")
    service.kmgen("sync")
    assert "marsupial" in service.read(rule)
