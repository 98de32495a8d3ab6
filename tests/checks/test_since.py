import pytest

A = "knowledge/decisions/0001-a.md"
RECORD = (
    "# A\n\nStatus: Accepted\n\n[old](gone.md) [code](../../src/a.py)\n\n## Decision\n\n"
    "We use Postgres.\n"
)


@pytest.fixture
def branch(repo):
    repo.write(A, RECORD)
    repo.write("src/a.py", "print('hello')\n")
    repo.commit()
    repo.git("switch", "-qc", "work")
    return repo


def new(project):
    return [(f["rule"], f["severity"], f["path"]) for f in project.findings("--since", "main")]


def test_an_old_problem_stays_old_through_moved_lines_and_a_rename(branch):
    (branch.root / A).unlink()
    renamed = branch.write(A.replace("-a", "-b"), RECORD.replace("# A\n", "# A\n\nMore.\n"))
    assert new(branch) == []
    branch.write(renamed, RECORD + "\n## More\n\n[new](also-gone.md)\n")
    assert new(branch) == [("broken-link", "error", renamed)]


def test_moving_linked_code_only_warns(branch):
    branch.git("mv", "src/a.py", "src/b.py")
    [moved] = branch.findings("--since", "main")
    assert moved["severity"] == "warning"
    assert "../../src/b.py" in moved["message"]


def test_a_number_already_used_on_the_base_branch_fails(branch):
    branch.git("switch", "-q", "main")
    branch.write("knowledge/decisions/0004-queue.md", "# Queue")
    branch.commit()
    branch.git("switch", "-q", "work")
    ours = branch.write("knowledge/decisions/0004-cache.md", "# Cache")
    branch.commit()
    out = branch.kmgen("check", "--since", "main", code=1).out
    assert "0004-queue.md" in out
    assert f"kmgen renumber {ours}" in out
    assert "0005-cache.md" in branch.kmgen("renumber", ours).out
    assert new(branch) == []


def test_only_the_words_of_an_accepted_decision_count_as_an_edit(branch):
    branch.write(A, RECORD.replace("We use Postgres.", "We use\n*Postgres*!\n\n## Notes\n\nMore."))
    assert new(branch) == []
    branch.write(A, RECORD.replace("Postgres", "MySQL"))
    assert new(branch) == [("edited-decision", "warning", A)]
    assert branch.findings(rule="edited-decision") == []


def test_an_unknown_ref_is_explained(branch):
    assert "names no commit" in branch.kmgen("check", "--since", "--output=x", code=2).err
