"""Which changes to a rule are reported as weakening it, and which are not."""

import shutil

import pytest

from kmgen.codelinks.enforcement.strictness import Comparison
from kmgen.git.change import Difference
from kmgen.git.worktree import WorkTree
from kmgen.notes.code_rule import CodeRule
from tests.codelinks.notes import adr, brief, code, lesson
from tests.tokens import github_token

RULE = "weakened-decision"
ALLOW = "# kmgen: allow violated-decision"
TODO = {"no_text": "TODO"}


def weakened(repo):
    found = {}
    for each in repo.findings("--since", "main", rule=RULE):
        found[each["path"]] = found.get(each["path"], "") + each["message"]
    return found


def entry(**fields):
    return {"enforce": [fields]}


def test_each_way_to_weaken_a_rule_and_each_harmless_edit(repo):
    # Each note governs its own folder, `@`. Its fields before and after, and what is reported.
    cases = {
        "removed": ({}, {"enforce": []}, "`TODO`” is no longer enforced."),
        "one_of_two": (entry(no_text=["TODO", "XXX"]), {}, "`XXX`"),
        "in": ({}, entry(**TODO, **{"in": "@/a/**"}), "enforced on in/b/two.py"),
        "governs": ({}, {"governs": ["@/a/**"]}, "enforced on governs/b/two.py"),
        "negated": ({}, {"governs": ["@/**", "!@/c/**"]}, "new files in `negated/c/**`"),
        "future": ({}, {"governs": ["@/**/*.py"]}, "new files in `future/**`"),
        "ungoverned": ({}, {"governs": []}, "governs nothing"),
        "severity": ({}, entry(**TODO, severity="warning"), "to a warning"),
        "pattern": ({}, entry(no_text="TODOS"), "replaced by"),
        "repos": ({"repos": ["acme/*"]}, {"repos": ["acme/shop"]}, "`repos` went from"),
        "elsewhere": (
            {"repos": ["a/*"], "governs": ["no/**"]},
            {"repos": ["a/*"], "governs": ["no/a/**"]},
            "`no/**`",
        ),
        "draft": ({}, {"draft": True, "title": "Zebra"}, "a draft"),
        "deprecated": ({}, {"status": "Deprecated"}, "now deprecated"),
        "proposed": ({}, {"status": "Proposed"}, "now proposed"),
        "superseded": ({}, {"status": "Superseded by ADR-91"}, "superseded by ADR-091"),
        "deleted": ({}, {}, "deleted"),
        "excluded": ({}, {}, "excluded"),
        "handed_on": ({}, {"status": "Superseded by ADR-90"}, None),
        "renamed": ({}, {}, None),
        "reordered": (
            {"governs": ["@/a/**", "@/b/**"], **entry(no_text=["TODO", "XXX"])},
            {"governs": ["@/b", "/@/a/"], "enforce": [{"no_text": "XXX"}, TODO]},
            None,
        ),
        "respelled": ({"governs": ["@"]}, {"governs": ["**/@/**"]}, None),
        "widened": ({"governs": ["@/a/*.py"]}, {}, None),
        "reworded": ({}, entry(**TODO, message="File an issue"), None),
        "from_forbid": ({"enforce": [], "forbid": ["TODO"]}, {}, None),
        "stricter": (entry(**TODO, severity="warning"), {}, None),
        "moved": ({}, {"governs": ["lib/@/**"]}, None),
        "nested": ({}, {"governs": ["@/pkg/**"]}, None),
        "dead_glob": ({"governs": ["@/**", "gone/**"]}, {}, None),
        "module": (entry(no_import="module.a"), entry(no_import="module.ports"), None),
        "target": (entry(must_also_change="@/a/**"), entry(must_also_change="@/db/**"), None),
        "never_in_force": ({"status": "Proposed"}, {"status": "Rejected"}, None),
    }

    def write(step):
        paths = {}
        for number, (name, case) in enumerate(cases.items(), 1):
            fields = {"title": name, "governs": ["@/**"], "enforce": [TODO], **case[step]}
            paths[name] = path = adr(repo, number, body=code(name), **fields)
            repo.write(path, repo.read(path).replace("@", name))
        return paths

    paths = write(0)
    for name in cases:
        repo.write(f"{name}/a/one.py", code(f"{name}_one"))
        repo.write(f"{name}/b/two.py", code(f"{name}_two"))
    repo.commit()
    write(1)
    adr(repo, 90, "Keeps it", governs=["handed_on/**"], enforce=[TODO])
    adr(repo, 91, "Drops it", governs=["superseded/**"])
    repo.write("kmgen.toml", f'exclude = ["{paths["excluded"]}"]\n')
    moves = {"moved": "lib/moved", "nested/a": "nested/pkg/a", "nested/b": "nested/pkg/b"}
    moves |= {"module/a": "module/ports", "target/a": "target/db"}
    moves[paths["renamed"]] = "knowledge/decisions/ADR-080-new-name.md"
    for old, new in moves.items():
        (repo.root / new).parent.mkdir(exist_ok=True)
        (repo.root / old).rename(repo.root / new)
    (repo.root / paths["deleted"]).unlink()

    found = weakened(repo)
    names = {path: name for name, path in paths.items()}
    expected = {name: case[2] for name, case in cases.items() if case[2]}
    assert {names.get(path, path) for path in found} == set(expected)
    for name, words in expected.items():
        assert words in found[paths[name]], name
    changes = brief(repo, "--since", "main")["changes"]
    assert {each["path"] for each in changes if each["change"] == "weakened"} == set(found)
    assert "Zebra" not in f"{found}{changes}"


def test_a_lesson_that_loses_its_only_rules_is_reported_once(repo):
    path = lesson(repo, "retries", governs=["src/**"], forbid=["a", "b", "c"])
    repo.commit()
    lesson(repo, "retries", governs=["src/**"])
    [found] = repo.findings("--since", "main", rule=RULE)
    assert found["path"] == path and found["message"].endswith("1 more are no longer enforced.")


@pytest.mark.parametrize(
    ("kind", "old", "new", "is_kept"),
    [
        ("no_text", ["TODO"], ["FIXME|TODO"], True),
        ("no_text", ["TODO|FIXME"], ["TODO"], False),
        ("no_text", [r"\b(a|b)\("], [r"\b(c|b|a)\("], True),
        ("no_text", [r"x(?!a|b)"], [r"x(?!a|b|c)"], False),
        ("no_text", ["[a|b]"], ["[a|b|c]x"], False),
        ("must_contain", ["MIT|BSD"], ["MIT"], True),
        ("must_contain", ["MIT"], ["MIT|BSD"], False),
        ("no_code", ["f($A,$B)"], ["f( $A, $B )"], True),
        ("no_code", ["f($$$)"], ["f($A)"], False),
        ("must_be_named", ["*A.java", "*B.java"], ["*B.java"], True),
        ("must_be_named", ["*A.java"], ["*.java"], False),
        ("must_be_named", ["*.py", "!util.py"], ["*.py"], False),
        ("no_import", ["shop.infra"], ["shop"], True),
        ("no_import", ["shop.infra"], ["shop.*"], True),
        ("no_import", ["shop"], ["shop.infra"], False),
        ("no_import", ["shop.infra"], ["shop.infra", "!shop.infra.log"], False),
        ("no_import", ["shop.infra"], ["shop", "!shop.common"], True),
        ("no_import", ["shop", "!shop.common"], ["shop", "!shop.common.ids"], True),
    ],
)
def test_a_rule_is_kept_only_by_one_that_refuses_as_much(tmp_path, kind, old, new, is_kept):
    comparison = Comparison(
        WorkTree(str(tmp_path), [""], None), Difference(frozenset(), frozenset(), frozenset(), {})
    )
    rules = (CodeRule(kind, tuple(values), 1) for values in (new, old))
    assert comparison.implies(*rules) == is_kept


def test_the_hook_warns_of_settings_and_exceptions(repo):
    note = adr(repo, 1, governs=["src/**"], enforce=[TODO, {"frozen": True, "in": "src/db/**"}])
    old = f"a = 1  # TODO {ALLOW} an old one\n"
    for name in ("kept", "reworded", "split", "moved"):
        repo.write(f"src/{name}.py", old + code(name))
    repo.write("src/db/one.sql", "select 1;\n")
    repo.commit()
    repo.kmgen("install")
    repo.git("switch", "-qc", "work")

    secret = github_token()
    repo.write("src/new.py", f"b = 1\n{ALLOW} see {secret}\n# TODO\n")
    repo.write("src/copy.py", old)
    repo.write("src/db/one.sql", "-- kmgen: allow violated-decision a typo\nselect 2;\n")
    repo.write("src/quoted.py", f'HELP = "{ALLOW} like this"\n')
    repo.write("src/kept.py", f"import os\n{old}{code('kept')}")
    repo.write("src/reworded.py", old.replace("an old one", "for now") + code("reworded"))
    repo.write("src/split.py", code("split"))
    repo.write("src/split_out.py", old)
    repo.git("mv", "src/moved.py", "src/renamed.py")
    said = repo.commit().text
    changes = brief(repo, "--since", "main")["changes"]
    assert said.count(RULE) == len(weakened(repo)) == len(changes) == 3
    assert "src/new.py:2: warning" in said and "a typo" in said
    assert {each["change"] for each in changes} == {"exception"}
    assert secret not in f"{said}{changes}"

    repo.write("kmgen.toml", '[rules]\nviolated-decision = "warning"\n')
    assert "makes a warning of 2 rules" in repo.commit().text
    repo.write(note, repo.read(note).replace("TODO", "XXX"))
    assert "This weakens ADR-001" in repo.commit().text
    repo.write("kmgen.toml", '[rules]\nviolated-decision = "off"\n')
    assert "turns off 2 rules" in repo.commit().text
    repo.git("switch", "-q", "main")
    repo.write("other.txt", "a")
    repo.commit()
    repo.git("merge", "-q", "--no-commit", "work")
    assert RULE not in repo.commit().text


def test_a_folder_that_is_moved_dropped_or_deleted(repo):
    for name in ("moved", "dropped", "services/a"):
        path = adr(repo, 1, name, code(name[0]), governs=[f"{name}-src/**"], enforce=[TODO])
        repo.write(f"{name}/adr/0001-rule.md", repo.read(path))
    repo.write("services/b/adr/0001-other.md", "# Other\n")
    repo.write("kmgen.toml", 'dir = ["moved/adr", "dropped/adr", "services/*/adr"]\n')
    repo.commit()
    repo.git("mv", "moved", "new")
    repo.git("rm", "-rq", "services/a")
    repo.write("kmgen.toml", 'dir = ["new/adr", "services/*/adr"]\n')
    assert set(weakened(repo)) == {"dropped/adr/0001-rule.md", "services/a/adr/0001-rule.md"}


def delete_config_of(repo, folder):
    path = adr(repo, 1, "Finish it", governs=["src/**"], enforce=[TODO])
    repo.write(f"{folder}/0001-finish-it.md", repo.read(path))
    shutil.rmtree(repo.root / "knowledge")
    repo.write("kmgen.toml", f'dir = "{folder}"\n')
    repo.commit()
    repo.git("rm", "-q", "kmgen.toml")


def test_deleting_the_config_weakens_a_folder_that_only_discovery_finds(repo):
    delete_config_of(repo, "docs/adr")
    found = weakened(repo)
    assert list(found) == ["kmgen.toml"]
    assert "the hook no longer enforces 1 rule, of ADR-0001: Finish it" in found["kmgen.toml"]
    changes = brief(repo, "--since", "main")["changes"]
    assert [(each["path"], each["change"]) for each in changes] == [("kmgen.toml", "weakened")]


def test_deleting_the_config_fails_if_no_folder_is_left(repo):
    delete_config_of(repo, "handbook")
    for command in (["check", "--since", "main"], ["brief", "--since", "main"], ["brief"]):
        assert "deletes kmgen.toml, so the notes in handbook" in repo.kmgen(*command, code=2).err
