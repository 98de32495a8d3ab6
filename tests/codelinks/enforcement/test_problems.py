"""Rules that can't work, rules that can't be checked, and audits."""

import sys

from kmgen.codelinks.enforcement import syntax
from tests.codelinks.notes import adr

NO_INFRA = {"no_import": "shop.infra"}


def test_a_rule_that_cannot_work_is_an_error_on_its_note(repo):
    broken = {
        "Did you mean `no_import`?": {"no_imports": "a"},
        "needs one of": {"banned": "a"},
        "its own entry": {"no_text": "a", "frozen": True},
        "not a mapping": "no_import a",
        "must be true": {"frozen": ["a"]},
        "error or warning": {"no_text": "a", "severity": "fatal"},
        "some text": {"must_be_named": []},
        "needs an `example`": {"no_code": "f($A)"},
        "example `f(1)`": {"no_code": "f(((", "example": "f(1)"},
        "read as python": {"no_code": "$A?.b", "example": "a?.c"},
        "no example matches `g($A)`": {"no_code": ["f($A)", "g($A)"], "example": "f(1)"},
        "Kind `nope` is invalid": {"no_code": {"kind": "nope"}, "example": "a"},
        "not a valid regular expression": {"must_contain": "("},
        "example `DONE`": {"no_text": "TODO", "example": "DONE"},
        "example `A.py`": {"must_be_named": "*Test.py", "example": "A.py"},
        "example `import shop`": {**NO_INFRA, "example": "import shop"},
        "not a module": {"no_import": "import requests"},
    }
    working = [
        {**NO_INFRA, "example": "from ..infra import db"},
        {"no_code": {"rule": {"kind": "integer", "nthChild": 2}}, "example": "f(a, 1)"},
    ]
    repo.write("src/shop/domain/a.py", "")
    notes = {
        adr(repo, number, governs=["src/**"], enforce=[*working, entry]): cause
        for number, (cause, entry) in enumerate(broken.items(), 1)
    }
    notes[adr(repo, 50, enforce=[NO_INFRA])] = "governs no files"
    adr(repo, 51, enforce="by review")
    found = repo.findings(rule="invalid-field")
    assert [(each["path"], each["severity"]) for each in found] == [(p, "error") for p in notes]
    assert [each["message"] for each in found if notes[each["path"]] not in each["message"]] == []


def test_a_missing_language_or_extra_is_reported(repo, monkeypatch):
    note = adr(repo, 1, governs=["src/**"], enforce=[NO_INFRA])
    repo.commit()
    for name in ("a.rb", "notes.txt", "a.json"):
        repo.write(f"src/{name}", "require 'shop/infra'\n")
    for options in ((), ("--since", "main"), ("--audit",)):
        [found] = repo.findings(*options, rule="unchecked")
        assert found["path"] == note and "can't read .rb files" in found["message"]
    (repo.root / "src/a.rb").rename(repo.root / "src/a.py")
    monkeypatch.setitem(sys.modules, "ast_grep_py", None)
    for options in ((), ("--since", "main")):
        [found] = repo.findings(*options, rule="unchecked")
        assert found["severity"] == "warning" and "`structure` extra" in found["message"]


def test_a_slow_rule_is_stopped_and_the_others_still_run(repo, monkeypatch):
    monkeypatch.setattr(syntax, "SECONDS", 0.7)
    deep = {"kind": "string"}
    for _ in range(5):
        deep = {"kind": "list", "has": {**deep, "stopBy": "end"}}
    slow = {"no_code": deep, "example": "[[[[['a']]]]]"}
    note = adr(repo, 1, governs=["src/**"], enforce=[slow, NO_INFRA])
    repo.commit()
    repo.write("src/a.py", "import shop.infra\na = " + "[" * 300 + "]" * 300)
    found = {each["rule"]: each for each in repo.findings("--since", "main")}
    assert found["unchecked"]["path"] == note and "did not finish" in found["unchecked"]["message"]
    assert found["violated-decision"]["line"] == 1


def test_an_audit_lists_what_is_committed_by_decision(repo):
    adr(repo, 1, "Pure", governs=["src/**"], enforce=[NO_INFRA, {"frozen": True}])
    adr(repo, 2, "Quiet", status="Proposed", governs=["src/**"], enforce=[{"no_text": "print"}])
    adr(repo, 3, "Old", status="Rejected", governs=["src/**"], enforce=[{"no_text": "import"}])
    repo.write("src/a.py", "from shop.infra import a, b\nprint(1)\n")
    repo.write("src/b.py", "import shop.infra  # kmgen: allow violated-decision it wires them\n")
    repo.commit()
    assert repo.findings(rule="violated-decision") == []
    assert repo.kmgen("check", "--audit").out.startswith(
        "ADR-001: Pure (knowledge/decisions/ADR-001-record.md)\n"
        "  Do not import `shop.infra`: 1 violation in 2 files\n"
        "    src/a.py:1\n"
        "    src/b.py:1: exception: it wires them\n"
        "  Files may be added, but never changed or removed: applies to changes of 2 files\n"
        "ADR-002: Quiet (knowledge/decisions/ADR-002-record.md, not in force)\n"
        "  Do not add a line that matches `print`: 1 violation in 2 files\n"
        "    src/a.py:2\n"
        "      print(1)\n"
        "Audited 3 rules: 2 violations, 1 exception.\n"
    )
    found = repo.findings("--audit", rule="violated-decision")
    assert [(each["line"], each["severity"]) for each in found] == [(1, "warning"), (2, "warning")]


def test_an_audit_outside_git_says_that_it_saw_no_code(folder):
    adr(folder, 1, governs=["src/**"], enforce=[{"no_text": "print"}])
    folder.write("src/a.py", "print(1)\n")
    [found] = folder.findings("--audit", rule="unchecked")
    assert "not a git repository" in found["message"]


def test_a_script_is_not_read_as_the_language_that_it_is_named_after(repo):
    adr(repo, 1, governs=["src/**"], enforce=[NO_INFRA])
    repo.write("src/v1.2/c", "#!/bin/sh\n")
    repo.commit()
    assert repo.findings(rule="unchecked") == []
