"""Which notes a brief contains, in what order, and for which files."""

import shutil
import time

import pytest

from kmgen.brief import briefing
from kmgen.core.text import count_tokens
from kmgen.workspace.project import project_workspace
from tests.codelinks.notes import QUEUE, WORKER, adr, brief, code, lesson, reasons
from tests.tokens import github_token


@pytest.fixture
def queue(repo):
    repo.write(WORKER, code("work"))
    repo.write("src/web/app.py", code("serve"))
    note = adr(repo, 1, governs=QUEUE, acceptance="No job runs twice", contract="Jobs are JSON")
    repo.commit()
    return note


def test_a_decision_comes_with_its_terms_and_its_reason(repo, queue):
    before = repo.files()
    [note] = brief(repo, WORKER)["notes"]
    assert [note[key] for key in ("path", "title", "kind", "status", "reason")] == [
        *(queue, "Use a queue", "adr", "accepted", "governs src/queue/**")
    ]
    text = repo.kmgen("brief", WORKER).out
    assert "Acceptance: No job runs twice" in text and "Contract: Jobs are JSON" in text
    assert repo.kmgen("brief", "src/web/app.py").out == "No notes apply to these files.\n"
    assert repo.files() == before


@pytest.mark.parametrize(
    ("given", "cwd"),
    [
        ("worker.py", "src/queue"),
        ("../queue/./worker.py", "src/web"),
        ("src", "."),
        (".", "."),
        ("src/queue/größe 日本.py", "."),
        ("src/queue/[id].py", "."),
    ],
)
def test_a_path_is_any_file_or_folder_from_here(repo, queue, given, cwd):
    assert list(reasons(repo, given, cwd=cwd)) == [queue]


def test_a_folder_need_not_exist(repo):
    note = adr(repo, 1, governs=QUEUE)
    assert list(reasons(repo, "src/queue/")) == [note]


@pytest.mark.parametrize(
    ("fields", "governs"),
    [
        ({"governs": "src/queue"}, True),
        ({"governs": ["*.py"]}, True),
        ({"governs": ["./src/**/work*.py"]}, True),
        ({"governs": ["src/**", "!src/queue/**"]}, False),
        ({"governs": ["/queue/**"]}, False),
        ({"affects": [{"type": "path", "pattern": "src/queue/**"}]}, True),
        ({"scope": QUEUE}, True),
        ({"scope": "backend"}, False),
        ({"governs": QUEUE, "draft": True}, False),
        ({"governs": QUEUE, "status": "Proposed"}, False),
        ({"governs": QUEUE, "status": "Rejected"}, False),
    ],
)
def test_what_governs_a_file(folder, fields, governs):
    adr(folder, 1, **fields)
    assert bool(reasons(folder, WORKER)) == governs


@pytest.mark.parametrize(
    ("line", "cites"),
    [
        ("# See ADR-7.", True),
        ("// adr-007", True),
        (" * @adr 7", True),
        ("# @adr: ADR-0003, ADR-0007", True),
        ("# knowledge/decisions/ADR-007-record.md", True),
        ("# ADR-70 and ADR-7.1", False),
        ("quadr-7 = LOADR-7", False),
    ],
)
def test_code_that_cites_a_decision(folder, line, cites):
    note = adr(folder, 7, governs=[])
    folder.write(WORKER, f"first()\r\n{line}\r\n")
    assert reasons(folder, WORKER) == ({note: f"is cited in {WORKER}:2"} if cites else {})


@pytest.mark.parametrize(
    "command",
    [
        f"echo more >> {WORKER}",
        "echo new > src/queue/new.py",
        f"rm {WORKER}",
        f"git mv {WORKER} src/web/worker.py",
        f"mv {WORKER} src/web/worker.py",
        "git mv src/web/app.py src/queue/app.py",
    ],
)
def test_a_change_committed_or_not(repo, queue, command):
    repo.git("switch", "-qc", "work")
    assert reasons(repo) == {}
    repo.run("sh", "-c", command)
    assert list(reasons(repo)) == [queue]
    repo.commit()
    assert list(reasons(repo, "--since", "main")) == [queue]


def test_since_leaves_out_what_the_base_did_and_paths_narrow_it(repo, queue):
    repo.git("branch", "work")
    repo.write(WORKER, "theirs()\n")
    repo.commit()
    repo.git("switch", "-q", "work")
    repo.write("src/web/app.py", "ours()\n")
    assert reasons(repo, "--since", "main") == {}
    repo.write(WORKER, "ours()\n")
    assert reasons(repo, "--since", "main", "src/web") == {}


def test_a_citation_that_the_change_removes_still_counts(repo, queue):
    repo.write("tool.py", "# ADR-1\n")
    repo.commit()
    (repo.root / "tool.py").unlink()
    assert reasons(repo) == {queue: "is cited in tool.py:1"}


def test_a_superseded_record_is_replaced_by_its_current_successor(folder):
    adr(folder, 1, "Poll", governs=QUEUE, status="Superseded", superseded_by=["ADR-2"])
    adr(folder, 2, "Push", status="Superseded", superseded_by=["ADR-3"])
    live = adr(folder, 3, "Stream")
    assert reasons(folder, WORKER) == {live: "replaces ADR-001: Poll, which governs src/queue/**"}


def test_a_note_has_the_status_and_title_that_list_shows(folder):
    adr(folder, 1, "ADR-1: Poll", governs=QUEUE, status="On hold")
    adr(folder, 2, "Push: always", governs=QUEUE)
    lesson(folder, "a", "Retries: cap them", governs=QUEUE)

    def described(notes):
        return {note["path"]: (note["status"], note["title"]) for note in notes}

    listed = folder.kmgen("list", "--json").json["notes"]
    assert described(brief(folder, WORKER)["notes"]) == described(listed)


def test_every_collection_is_used(repo):
    repo.write("shop/adr/0001-queue.md", "---\ngoverns: [src/**]\n---\n# Use a queue\n")
    repo.write("billing/adr/0002-jobs.md", "# Keep jobs small\n")
    repo.write("billing/adr/example.py", "# ADR-2\n")
    repo.write(WORKER, "# See billing:ADR-2.\n")
    workspace = project_workspace(start=str(repo.root)).with_dirs("shop/adr", "billing/adr")
    notes = briefing.brief(workspace, paths=[WORKER, "billing/adr/example.py"]).notes
    assert {note.path: note.reason for note in notes} == {
        "shop/adr/0001-queue.md": "governs src/**",
        "billing/adr/0002-jobs.md": f"is cited in {WORKER}:1",
    }


def test_decisions_come_first_and_the_closest_first(folder):
    far_lesson = lesson(folder, "a", governs=["src/**"])
    near_lesson = lesson(folder, "b", governs=[WORKER])
    far, near = adr(folder, 1, governs=["**"]), adr(folder, 2, governs=QUEUE)
    assert list(reasons(folder, WORKER)) == [near, far, near_lesson, far_lesson]


@pytest.mark.parametrize("budget", [40, 100, 500, None])
def test_the_budget_holds_and_what_is_left_out_is_counted(folder, budget):
    decision = adr(folder, 1, governs=QUEUE)
    for number in range(80):
        lesson(folder, f"l{number}", body="Retry with care. " * 5, governs=QUEUE)
    options = ["--budget", budget] if budget else []
    text, found = folder.kmgen("brief", WORKER, *options).out, brief(folder, WORKER, *options)
    assert count_tokens(text) <= (budget or 2000)
    assert len(found["notes"]) + sum(found["left_out"].values()) == 81
    assert f"{found['left_out']['lesson']} lessons" in text
    assert (decision in text) == (budget != 40)


def test_a_note_whose_globs_cannot_be_read_is_named(folder):
    folder.write("knowledge/other.md", "---\ntitle: [a\n---\n")
    assert brief(folder, WORKER)["unknown"] == []
    folder.write("knowledge/queue.md", '---\ngoverns: ["src/**"\n---\n')
    assert "governed by knowledge/queue.md" in folder.kmgen("brief", WORKER).out


def test_a_secret_in_a_note_is_masked(folder):
    secret = github_token()
    adr(folder, 1, secret, f"Use {secret} now.", governs=[*QUEUE], contract=f"Send {secret}")
    assert secret not in folder.kmgen("brief", WORKER).out + str(brief(folder, WORKER))


@pytest.mark.parametrize("later", [0, 60])
def test_no_cache_outlives_a_change_to_a_note(repo, queue, monkeypatch, later):
    now = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: now() + later * 10**9)
    assert list(reasons(repo, WORKER)) == [queue]
    adr(repo, 1, governs=["src/web/**"])
    assert reasons(repo, WORKER) == {}
    added = lesson(repo, "new one", governs=QUEUE)
    assert list(reasons(repo, WORKER)) == [added]
    lesson(repo, "new one", governs=["lib/other/**"])
    assert reasons(repo, WORKER) == {}
    repo.commit()
    assert reasons(repo, WORKER) == {}
    repo.git("checkout", "-q", "HEAD~")
    assert list(reasons(repo, WORKER)) == [queue]


def test_a_lost_or_damaged_cache_changes_nothing(repo, queue):
    expected = brief(repo, WORKER)
    for file in list((repo.root / ".git/kmgen").glob("*/*")):
        file.write_bytes(b"junk")
        assert brief(repo, WORKER) == expected
    shutil.rmtree(repo.root / ".git/kmgen")
    assert brief(repo, WORKER) == expected


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (["../elsewhere.py"], "outside the project"),
        (["--since", "nowhere"], "names no commit"),
        (["--about", " "], "--about is empty"),
        (["--budget", "0"], "--budget"),
    ],
)
def test_bad_input_is_named(repo, queue, arguments, output):
    assert output in repo.kmgen("brief", *arguments, code=2).err


def test_a_change_needs_a_repo_but_no_commit(folder):
    note = adr(folder, 1, governs=QUEUE)
    folder.write(WORKER, "work()\n")
    assert "git init" in folder.kmgen("brief", code=2).err
    folder.git("init", "-q")
    assert list(reasons(folder)) == list(reasons(folder, WORKER)) == [note]
