"""Names that differ only in case, which Windows and macOS take for one."""

import sys

import pytest

LESSONS = "knowledge/lessons-learned"


def test_a_category_reuses_a_folder_in_another_case(repo):
    repo.write(f"{LESSONS}/Queue/a.md", "# A\n")
    assert f"{LESSONS}/Queue/b.md" in repo.kmgen("new", "lesson", "B", "--category", "queue").out


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a case-sensitive file system")
def test_check_warns_once_for_each_pair(repo):
    for path in ("Queue/a.md", "queue/a.md", "queue/b.md", "c.md", "C.md"):
        repo.write(f"{LESSONS}/{path}", "# A\n")
    found = repo.findings(rule="unreadable-file")
    assert [(each["path"], each["severity"]) for each in found] == [
        (f"{LESSONS}/c.md", "warning"),
        (f"{LESSONS}/queue/a.md", "warning"),
    ]


def test_a_note_can_be_renamed_in_case_alone(repo):
    repo.write(f"{LESSONS}/queue.md", "# Queue\n")
    repo.write(f"{LESSONS}/b.md", "# B\n\nSee [it](queue.md).\n")
    repo.commit()
    repo.kmgen("mv", f"{LESSONS}/queue.md", "Queue.md")
    assert repo.files()[f"{LESSONS}/Queue.md"].startswith(b"# Queue\n")
    assert "See [it](Queue.md)." in repo.read(f"{LESSONS}/b.md")
    assert f"{LESSONS}/queue.md" not in repo.git("ls-files")
