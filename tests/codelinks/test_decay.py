"""Rules for outdated notes: cites-retired, dead-path, review-due and drift."""

import pytest

from kmgen.codelinks.stated import CITES, GOVERNS, adrs_without_governs, code_map
from tests.codelinks.notes import QUEUE, WORKER, adr, code, lesson
from tests.project import Project


def places(project, rule, *options):
    found = project.findings(*options, rule=rule)
    assert all(each["severity"] == "warning" for each in found)
    return [(each["path"], each["line"]) for each in found]


@pytest.fixture
def retired(repo):
    adr(repo, 1, "Poll", status="Superseded", superseded_by=["ADR-2"])
    adr(repo, 2, "Push", supersedes=["ADR-1"])
    return repo


def test_code_that_cites_a_retired_record_is_pointed_to_the_successor(retired):
    retired.write(WORKER, "poll()\n# As ADR-1 says.\n")
    retired.commit()
    [found] = retired.findings(rule="cites-retired")
    assert (found["path"], found["line"]) == (WORKER, 2) and "ADR-002: Push" in found["message"]
    retired.write(WORKER, "more()\npoll()\n# As ADR-1 says.\n")
    retired.write("new.py", "# @adr 1\n")
    assert places(retired, "cites-retired", "--since", "main") == [("new.py", 1)]


def test_citations_that_are_no_problem(retired):
    harmless = {
        "live.py": "# ADR-2, ADR-99",
        "acknowledged.py": "# Unlike the superseded ADR-1",
        "beside.py": "# ADR-1\n# and now ADR-2",
        "allowed.py": "# kmgen: allow cites-retired history\n# ADR-1",
        "CHANGELOG.md": "ADR-1",
        "vendor/lib.py": "# ADR-1",
        "db/migrations/0001.sql": "-- ADR-1",
        "reports/audit.json": '{"read": "ADR-1"}',
        "made.py": "# ADR-1",
        ".gitattributes": "made.py linguist-generated",
        "ignored.py": "# ADR-1",
        ".gitignore": "ignored.py",
    }
    for path, text in harmless.items():
        retired.write(path, f"{text}\n")
    assert places(retired, "cites-retired") == []


def test_a_large_repo_gives_the_same_result_through_git_grep(retired):
    for number in range(320):
        retired.write(f"lib/f{number}.py", "plain()\n")
    retired.write("lib/a.py", "# ADR-1\n")
    retired.commit()
    retired.write("lib/f1.py", "# ADR-1\n")
    retired.write("new.py", "# ADR-1\n")
    assert places(retired, "cites-retired") == [("lib/a.py", 1), ("lib/f1.py", 1), ("new.py", 1)]


def test_a_glob_is_dead_once_its_last_file_is_gone(repo):
    note = adr(repo, 1, governs=[*QUEUE, "*.py", "!gone/**", "build/**"])
    adr(repo, 2, governs=["later/**"], status="Proposed")
    adr(repo, 3, governs=["former/**"], status="Deprecated")
    repo.write(".gitignore", "build/\n")
    repo.write(WORKER, "work()\n")
    repo.commit()
    assert places(repo, "dead-path") == []
    (repo.root / "src/queue").rename(repo.root / "src/jobs")
    assert places(repo, "dead-path") == places(repo, "dead-path", "--since", "main") == [(note, 4)]
    assert "src/queue/**" in repo.findings(rule="dead-path")[0]["message"]


def test_a_review_is_due_once_its_date_has_passed(repo):
    due = adr(repo, 1, review_by="2020-01-01")
    adr(repo, 2, review_by="2999-01-01")
    adr(repo, 3, review_by="2020-01-01", status="Deprecated")
    adr(repo, 4, review_by="2020-01-01", draft=True)
    repo.commit()
    assert places(repo, "review-due") == [(due, 4)]
    assert places(repo, "review-due", "--since", "main") == []


@pytest.fixture
def note(repo):
    repo.write(WORKER, code("old"))
    path = adr(repo, 1, governs=QUEUE)
    repo.commit(date="2024-03-01")
    return path


def rewritten(lines):
    return code("new", lines) + code("old").split("\n", lines)[-1]


@pytest.mark.parametrize(
    ("files", "drifts"),
    [
        ({WORKER: rewritten(11)}, True),
        ({WORKER: None, "src/queue/runner.py": code("different")}, True),
        ({WORKER: rewritten(10)}, False),
        ({WORKER: code("old", 200), "src/queue/new.py": code("new", 200)}, False),
        ({WORKER: code("old").replace("old_", "    old_").replace("\n", "\r\n")}, False),
        ({WORKER: None, "src/queue/runner.py": code("old")}, False),
        ({WORKER: None, "lib/worker.py": code("old"), "src/queue/a.py": "a()\n"}, False),
        ({WORKER: None}, False),
    ],
)
def test_drift_is_most_of_the_lines_rewritten(repo, note, files, drifts):
    assert places(repo, "drift") == []
    for path, content in files.items():
        repo.write(path, content) if content else repo.git("rm", "-q", path)
    repo.commit()
    assert places(repo, "drift") == [(note, 4)] * drifts


def test_drift_adds_up_and_only_a_persons_edit_resets_it(repo, note):
    for lines in (6, 15):
        repo.write(WORKER, rewritten(lines))
        repo.commit()
        assert bool(places(repo, "drift")) == (lines == 15)
    assert places(repo, "drift", "--since", "HEAD~") == [(note, 4)]
    assert places(repo, "drift", "--since", "HEAD") == []

    lesson(repo, "a", body="See [it](../decisions/ADR-001-record.md).")
    repo.kmgen("sync", "--backfill")
    assert "kmgen:backlinks" in repo.read(note)
    repo.commit()
    [found] = repo.findings(rule="drift")
    assert "75%" in found["message"] and "2024-03-01" in found["message"]

    repo.write(note, repo.read(note).replace("We decided.", "It still holds."))
    assert places(repo, "drift") == []
    repo.commit()
    assert places(repo, "drift") == []


@pytest.mark.parametrize("option", ["--depth=2", "--filter=blob:none"])
def test_a_clone_that_lacks_the_history_claims_no_drift(repo, note, tmp_path, option):
    for word in ("newer", "newest"):
        repo.write(WORKER, code(word))
        repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = Project(tmp_path / "clone")
    clone.git("clone", "-q", option, repo.root.as_uri(), ".")
    assert repo.findings(rule="drift")
    assert clone.findings(rule="drift") == []


def test_the_map_of_code_and_the_decisions_that_are_not_on_it(repo, note):
    silent = adr(repo, 2)
    adr(repo, 3, governs=[])
    adr(repo, 4, status="Proposed")
    adr(repo, 5, governs=["secret/**"], draft=True)
    lesson(repo, "a")
    repo.write("tool.py", "# ADR-1, ADR-5\n")
    assert code_map(repo.graph()) == [(note, QUEUE[0], GOVERNS), (note, "tool.py", CITES)]
    assert [each.path for each in adrs_without_governs(repo.graph())] == [silent]
