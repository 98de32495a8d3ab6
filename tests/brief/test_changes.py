"""What a change does to the notes, in the brief and in a pull request's comment."""

import pyromark

from kmgen.brief.briefing import brief as make_brief
from kmgen.github.summary import Writer, of_brief
from tests.codelinks.notes import adr, brief, code, lesson


def body(name, decision="We will use a queue.", more=""):
    return f"## Context\n\n{code(name)}\n## Decision\n\n{decision}\n{more}"


def test_the_brief_and_the_comment_lead_with_the_changes(repo):
    block = "\n<!-- kmgen:backlinks -->\nA link\n<!-- /kmgen:backlinks -->\n"
    # The fields before and after, and the change with its detail.
    cases = {
        "accepted": (
            {"status": "Proposed"},
            {},
            ("status", "Now accepted (was proposed). We will use a queue."),
        ),
        "built": ({}, {"status": "Implemented"}, ("status", "Now Implemented (was accepted).")),
        "superseded": (
            {},
            {"status": "Superseded by ADR-20"},
            ("status", "Now superseded by ADR-020 (was accepted)."),
        ),
        "redecided": (
            {},
            {"body": body("redecided", "We will poll the database.")},
            ("edited", "Its decision was edited. We will poll the database."),
        ),
        "amended": (
            {},
            {"body": body("amended", more="\n## Amendment\n\nText.\n")},
            ("edited", "Adds “Amendment”."),
        ),
        "tagged": ({}, {"tags": ["a"]}, ("edited", "Edits its metadata or layout.")),
        "hidden": ({}, {"draft": True, "title": "Zebra"}, ("removed", "No longer a shared note.")),
        "deleted": ({}, {}, ("removed", "Deleted.")),
        "stamped": ({}, {"created": "2024-01-02", "body": body("stamped", more=block)}, None),
        "draft": ({"draft": True}, {"draft": True, "title": "Zebra"}, None),
    }

    def write(step):
        return {
            name: adr(repo, number, **{"title": name, "body": body(name), **case[step]})
            for number, (name, case) in enumerate(cases.items(), 1)
        }

    write(0)
    for number in range(30, 38):
        adr(repo, number, f"Rule {number}", body(f"n{number}"), governs=["src/**"])
    repo.commit()
    paths = write(1)
    (repo.root / paths["deleted"]).unlink()
    new = adr(repo, 20, "Stream", body("new", "We will stream."), supersedes=["ADR-3"])
    learned = lesson(repo, "retries")
    expected = {paths[name]: case[2] for name, case in cases.items() if case[2]}
    expected[new] = ("added", "New decision, accepted, supersedes ADR-003. We will stream.")

    found = {each["path"]: (each["change"], each["detail"]) for each in brief(repo)["changes"]}
    assert found.pop(learned)[0] == "added"
    assert found == expected
    assert [each["path"] for each in brief(repo, "--since", "main", new)["changes"]] == [new]
    assert brief(repo, "src/a.py")["changes"] == []
    assert repo.kmgen("brief").out.startswith("Changes:\n- [added] ADR-020: Stream")

    repo.write("src/a.py", "a = 1\n")
    short = repo.kmgen("brief", "--budget", "300").out
    assert "Decisions:" in short and " changes, " in short and len(short.encode()) <= 900
    lines = of_brief(make_brief(repo.graph().workspace, since="main"), Writer("https://h", ()))
    page = pyromark.html("\n".join(lines))
    assert page.index("What this change decides") < page.index("Notes that apply")
    assert "<summary>3 more notes</summary>" in page and page.count("governs src/") == 8
    assert "Zebra" not in page and paths["deleted"] not in page


def test_a_removed_rule_is_one_change_even_if_its_warning_is_off(repo):
    path = adr(repo, 1, governs=["src/**"], enforce=[{"no_text": "TODO"}])
    repo.write("src/a.py", "a = 1\n")
    repo.commit()
    adr(repo, 1, governs=["src/**"])
    repo.write("kmgen.toml", '[rules]\nweakened-decision = "off"\n')
    assert [(c["path"], c["change"]) for c in brief(repo)["changes"]] == [(path, "weakened")]
