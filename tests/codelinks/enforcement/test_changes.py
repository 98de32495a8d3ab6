"""What each kind of rule blocks, and what it lets pass."""

import pytest

from tests.codelinks.notes import adr, code

ALLOW = "# kmgen: allow violated-decision"
BAD = "from shop.infra import db\n"
NO_INFRA = {"no_import": "shop.infra", "message": "Go through a port"}
NO_PRINT = {"no_code": "print($$$)", "example": "print(1)"}
SCHEMA = {"must_also_change": "db/**", "in": "src/entities/**"}


def blamed(repo, rule="violated-decision"):
    found = repo.findings("--since", "main", rule=rule)
    return {(each["path"].removeprefix("src/"), each["line"]) for each in found}


def test_only_what_a_change_brings_is_blamed(repo):
    block = {"no_code": {"kind": "class_definition"}, "example": "class A: pass"}
    # The file before, the file after, and the line that is blamed.
    cases = {
        "new": (None, BAD, 1),
        "kept": (BAD, f"import os\n{BAD}", None),
        "wrapped": (
            BAD + "print(1, 2)\n",
            "from shop.infra import (\n db,\n)\nprint(\n1,\n2,\n)",
            None,
        ),
        "relocated": (BAD, "from shop.infra.sql import db\n", None),
        "swapped": (BAD, "from shop.infra import mail\n", 1),
        "repeated": ("a = 1\nprint(1)\n", "print(1)\nb = 2\na = 1\nprint(1)\n", 1),
        "edited_block": ("class A:\n a = 1\n", "class A:\n a = 2\n", None),
        "second_block": ("class A:\n a = 1\n", "class B:\n a = 1\nclass A:\n a = 2\n", 1),
        "quoted": (None, f"# {BAD}a = 'print(1)'\n", None),
        "excepted": (None, f"{ALLOW} until the port exists\n{BAD}print(1)  {ALLOW} a CLI\n", None),
        "no_reason": (None, f"{ALLOW}\n{BAD}", 2),
        "placeholder": (None, f"print(1)  {ALLOW} REASON\n", 1),
        "other_rule": (None, "print(1)  # kmgen: allow forbidden-code why\n", 1),
        "todo": ("# TODO(a)\n", "  # TODO(a)\n# TODO(b)\n", 2),
        "crlf": (None, b"\xef\xbb\xbfa = 1\r\nprint(1)\r\n", 2),
        "utf16": (None, "a = 1\nprint(1)\n".encode("utf-16"), 2),
        "utf16_todo": (None, "a = 1\n# TODO(a)\n".encode("utf-16"), 2),
    }
    adr(repo, 1, governs=["src/**"], enforce=[NO_INFRA, NO_PRINT, block, {"no_text": r"TODO\("}])
    adr(repo, 2, governs=["src/**"], forbid=["FIXME"])
    for name, (before, _, _) in cases.items():
        if before:
            repo.write(f"src/{name}.py", before + code(name))
    for path in ("src/old_name.py", "lib/outside.py"):
        repo.write(path, f"{BAD}# TODO(a)\n# FIXME\n" + code(path[:3]))
    repo.commit()
    for name, (before, after, _) in cases.items():
        repo.write(f"src/{name}.py", f"{after}\n{code(name)}" if before else after)
    repo.write("src/data.json", '{"a": "print(1)"}')
    repo.git("mv", "src/old_name.py", "src/new_name.py")
    repo.git("mv", "lib/outside.py", "src/moved_in.py")
    expected = {(f"{name}.py", line) for name, (_, _, line) in cases.items() if line}
    assert blamed(repo) == expected | {("moved_in.py", 1), ("moved_in.py", 2)}
    assert blamed(repo, "forbidden-code") == {("moved_in.py", 3)}
    assert blamed(repo, "unchecked") == set()


def test_rules_on_whole_files(repo):
    rules = [
        {"must_contain": "SPDX-License", "in": "src/app/**"},
        {"must_be_named": ["*UseCase.java"], "in": ["src/uses/**"]},
        {"frozen": True, "in": ["src/db/**", "!README.md"]},
    ]
    adr(repo, 1, governs=["src/**"], enforce=rules)
    old = "app/bare.py uses/Old.java uses/Moved.java uses/AUseCase.java db/README.md"
    for name in [*old.split(), *(f"db/{n}.sql" for n in range(6))]:
        repo.write(f"src/{name}", code(name))
    repo.write("src/app/lost.py", "# SPDX-License\na = 1\n")
    repo.write("src/db/6.sql", f"{ALLOW} an earlier fix\n")
    repo.commit()
    for name in ("app/bare.py", "uses/Old.java", "db/0.sql", "db/6.sql", "db/README.md"):
        repo.write(f"src/{name}", repo.read(f"src/{name}") + "more\n")
    repo.write("src/db/1.sql", repo.read("src/db/1.sql") + f"{ALLOW} never deployed\n")
    repo.git("rm", "-q", "src/db/2.sql")
    repo.git("mv", "src/db/3.sql", "src/db/30.sql")
    (repo.root / "src/db/4.sql").chmod(0o755)
    repo.write("src/uses/sub/.keep", f"{ALLOW} keeps the folder\n")
    repo.git("mv", "src/uses/Moved.java", "src/uses/sub")
    repo.git("mv", "src/uses/AUseCase.java", "src/uses/A.java")
    new = {"app/lost.py": "a = 1\n", "app/new.py": "a\n", "app/__init__.py": "", "db/7.sql": "a"}
    for name, text in (new | {"uses/BUseCase.java": "b", "app/logo.png": "\0"}).items():
        repo.write(f"src/{name}", text)
    expected = "app/lost.py app/new.py uses/A.java db/0.sql db/2.sql db/3.sql db/6.sql"
    assert blamed(repo) == {(name, 1) for name in expected.split()}


@pytest.fixture
def hooked(repo):
    rules = [NO_INFRA, SCHEMA, {"no_text": "TODO", "severity": "warning"}]
    adr(repo, 1, "Keep the domain pure", governs=["src/**"], enforce=rules)
    adr(repo, 2, status="Proposed", governs=["src/**"], enforce=[{"no_text": "import"}])
    repo.write("src/entities/user.py", "name = 1\n")
    repo.commit()
    repo.kmgen("install")
    repo.git("switch", "-qc", "work")
    return repo


def test_the_hook_refuses_an_error_and_passes_a_warning(hooked):
    hooked.write("src/a.py", f"import os\n{BAD}")
    said = hooked.commit(code=1).text
    wanted = ["src/a.py:2: error", "ADR-001: Keep the domain pure", "Go through a port", ALLOW[2:]]
    assert [text for text in wanted if text not in said] == []
    hooked.write("src/a.py", "import os  # TODO\n")
    assert "src/a.py:1: warning [violated-decision]" in hooked.commit().text


def test_must_also_change_is_judged_over_the_branch(hooked):
    hooked.write("src/entities/user.py", "name = 2\n")
    assert "warning [violated-decision]" in hooked.commit().text
    hooked.kmgen("check", "--since", "main", code=1)
    hooked.write("db/2.sql", "alter\n")
    hooked.commit()
    hooked.write("src/entities/user.py", "name = 3\n")
    assert hooked.commit().text == ""
    assert blamed(hooked) == set()


def test_a_merge_is_not_blamed_for_what_either_side_had(repo):
    frozen = {"frozen": True, "in": "*.sql"}
    adr(repo, 1, governs=["src/**"], enforce=[NO_INFRA, frozen])
    repo.write("src/a.py", code("a"))
    repo.write("src/1.sql", "a\n")
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("src/a.py", BAD + code("a"))
    repo.write("src/1.sql", "b\n")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write("src/a.py", code("a") + "from shop.infra import mail\n")
    repo.commit()
    repo.kmgen("install")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "work")
    assert repo.git("log", "-1", "--format=%s") == "Merge"


def test_a_frozen_file_may_be_corrected_by_amending_the_commit_that_added_it(repo):
    adr(repo, 1, governs=["db/**"], enforce=[{"frozen": True}])
    repo.write("db/1.sql", "a\n")
    repo.commit()
    repo.write("db/2.sql", "b\n")
    repo.commit()
    repo.kmgen("install")
    repo.write("db/1.sql", "c\n")
    repo.write("db/2.sql", "d\n")
    said = repo.run("git", "commit", "-qa", "--amend", "--no-edit", code=1).text
    assert "db/1.sql" in said and "db/2.sql" not in said


def test_a_brief_gives_the_rules_and_what_breaks_them(repo):
    adr(repo, 1, governs=["src/**"], enforce=[NO_INFRA])
    repo.commit()
    rule = "Rule: Do not import `shop.infra` (Go through a port)"
    assert rule in repo.kmgen("brief", "src/a.py").out
    repo.write("src/a.py", BAD)
    assert "[contradicts-decision] src/a.py:1: Do not import" in repo.kmgen("brief").out
    repo.kmgen("setup", "copilot")
    assert any(rule.encode() in data for data in repo.files().values())
