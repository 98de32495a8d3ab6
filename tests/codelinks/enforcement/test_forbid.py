"""Enforcing `forbid` patterns."""

import subprocess
import sys

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from kmgen.codelinks.enforcement.regexes import leading_text
from tests.codelinks.notes import NO_SLEEP, QUEUE, WORKER, adr, code, lesson

OLD = code("work") + "time.sleep(1)\n"


@pytest.fixture
def note(repo):
    repo.write(WORKER, OLD)
    path = adr(repo, 1, governs=QUEUE, forbid=NO_SLEEP)
    repo.commit()
    return path


def violations(repo):
    found = repo.findings("--since", "main", rule="forbidden-code")
    return [(each["path"], each["line"]) for each in found]


@pytest.mark.parametrize("with_a_note", [False, True])
def test_the_hook_refuses_what_is_staged_and_only_that(repo, note, with_a_note):
    repo.kmgen("install")
    if with_a_note:
        lesson(repo, "new")
    repo.write(WORKER, OLD + "time.sleep(2)\n")
    output = repo.commit(code=1).text
    assert f"{WORKER}:22" in output and "Use the scheduler" in output and note in output

    repo.write(WORKER, OLD + "rest()\n")
    repo.git("add", WORKER)
    repo.write(WORKER, OLD + "rest()\ntime.sleep(2)\n")
    repo.git("commit", "-qm", "Rest")


def test_a_merge_is_not_blamed_for_its_parents_lines(repo, note):
    repo.git("switch", "-qc", "work")
    repo.write("src/queue/theirs.py", "time.sleep(3)\n")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.kmgen("install")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "work")
    assert repo.git("log", "-1", "--format=%s") == "Merge"


@pytest.mark.parametrize(
    ("path", "content", "line"),
    [
        (WORKER, OLD + "time.sleep(1)\n", 22),
        ("src/queue/größe 日本.py", b"# caf\xe9\r\ntime.sleep(2)", 2),
        (WORKER, OLD + "++ time.sleep(2)\n", 22),
        (WORKER, OLD + "time.sleep(2)  # kmgen: allow drift no\n", 22),
        (WORKER, OLD + "time.sleep(2)  # kmgen: allow forbidden-code a test\n", None),
        (WORKER, OLD + "// kmgen: allow forbidden-code a test\ntime.sleep(2)\n", None),
        (WORKER, "if slow:\n    time.sleep(1)\n" + code("work"), None),
        (WORKER, OLD.replace("\n", "\r\n"), None),
        ("src/web/app.py", "time.sleep(2)\n", None),
        ("src/queue/blob.bin", b"\0\1time.sleep(2)\n", None),
    ],
)
def test_which_lines_are_new(repo, note, path, content, line):
    repo.write(path, content)
    expected = [(path, line)] if line else []
    assert violations(repo) == expected
    repo.git("add", "-A")
    assert violations(repo) == expected
    assert repo.findings(rule="forbidden-code") == []


def test_importing_the_check_loads_no_parser_or_scanner():
    script = "import sys, kmgen.codelinks.enforcement.findings; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    slow = (
        "yaml",
        "ast_grep_py",
        "markdown_it",
        "detect_secrets",
        "kmgen.notes.reader",
        "kmgen.sensitive.scanner",
    )
    assert set(slow).isdisjoint(loaded)


def test_a_rename_adds_no_line(repo, note):
    repo.git("mv", WORKER, "src/queue/runner.py")
    assert violations(repo) == []


def test_only_notes_in_force_enforce(repo, note):
    repo.write(WORKER, OLD + "time.sleep(2)\n")
    stated = {"governs": QUEUE, "forbid": NO_SLEEP}
    adr(repo, 1, draft=True, **stated)
    for number, status in enumerate(["Proposed", "Rejected", "Deprecated", "Superseded", "Unsure"]):
        adr(repo, number + 2, status=status, **stated)
    assert violations(repo) == []
    lesson(repo, "naps", **stated)
    assert violations(repo) == [(WORKER, 22)]


def test_nothing_salvaged_from_invalid_front_matter_is_enforced(repo, note):
    repo.write(note, '---\ngoverns: [src/**]\nforbid: [{pattern: "time\\.sleep"}]\n---\n')
    repo.write(WORKER, OLD + "rest()\n")
    rules = sorted(each["rule"] for each in repo.findings("--since", "main"))
    assert rules == ["invalid-frontmatter", "weakened-decision"]


def test_a_note_may_quote_what_it_forbids(repo, note):
    adr(repo, 1, body="No time.sleep(5).", governs=["**"], forbid=NO_SLEEP)
    assert violations(repo) == []


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("sleep(", "not a valid regular expression"),
        ("x*", "matches every line"),
        ("(a|aa)+$", "did not finish"),
        (r"call\((\w|\w\w)+\);", "did not finish"),
        ("(a{999}){999}", "too big"),
    ],
)
def test_a_bad_pattern_is_an_error_on_its_note(folder, pattern, cause):
    note = adr(folder, 1, governs=["**"], forbid=[{"pattern": pattern}])
    [found] = folder.findings(rule="invalid-field")
    assert (found["path"], found["line"], found["severity"]) == (note, 5, "error")
    assert cause in found["message"]


def test_everyday_patterns_are_valid(folder):
    patterns = [
        r"(\w+\.)+sleep\(",
        r"^\s*(import|from)\s+(\w+\.)*requests\b",
        r"(?i)select\s.*\+.*from",
        r"console\.(log|debug)\((.*,)*",
        r"^\s*$",
    ]
    adr(folder, 1, governs=["**"], forbid=patterns)
    assert folder.findings(rule="invalid-field") == []


def test_a_forbid_that_governs_nothing_is_a_warning(folder):
    adr(folder, 1, forbid=NO_SLEEP)
    [found] = folder.findings(rule="invalid-field")
    assert found["severity"] == "warning" and "kmgen govern" in found["message"]


def test_a_bad_pattern_blocks_its_author_and_nobody_else(repo, note):
    repo.kmgen("install")
    adr(repo, 1, governs=QUEUE, forbid=["(a|aa)+$", *NO_SLEEP])
    repo.write(WORKER, OLD + "a" * 80 + "!\n")
    assert repo.commit(code=1).text.count("did not finish") == 1
    repo.git("commit", "-q", "--no-verify", "-m", "Force", note)
    [found] = repo.findings("--since", "main", rule="invalid-field")
    assert (found["path"], found["severity"]) == (note, "warning")
    assert note in repo.commit().text
    repo.write(WORKER, OLD + "time.sleep(2)\n")
    assert violations(repo) == [(WORKER, 22)]


def test_a_pattern_that_is_slow_only_on_real_code_times_out(repo, note):
    adr(repo, 1, governs=QUEUE, forbid=[r"\w+\w+\w+\d"])
    repo.commit()
    repo.write(WORKER, OLD + "a" * 20_000 + "\n")
    [found] = repo.findings("--since", "main", rule="invalid-field")
    assert (found["path"], found["severity"]) == (note, "warning")


_PIECES = [*"ab.?*+|^$", r"\.", r"\b", r"\w", "{0}", "{2}", "(a)", "[ab]", "(?i)", "(?:b)"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(_PIECES), max_size=5).map("".join))
def test_no_match_is_skipped_for_lack_of_the_leading_text(pattern):
    try:
        compiled = regex.compile(pattern)
    except regex.error:
        return
    for line in ("", "a", "b", "A", "ab", "aa", "ba", "a.", ".b", "aab", "AB"):
        assert leading_text(pattern) in line or not compiled.search(line)
