"""Findings with one cause, and the end of the text output."""

import pytest


def write_records(project, numbers, listed=()):
    for number in numbers:
        project.write(f"knowledge/{number:04}-x.md", "# X\n\nStatus: Accepted\n")
    if listed:
        rows = "".join(f"| [X]({number:04}-x.md) | Accepted |\n" for number in listed)
        project.write("knowledge/README.md", f"| Record | Status |\n|-|-|\n{rows}")


def messages(project, *options):
    return [each["message"] for each in project.findings(*options, rule="stale-index")]


def test_a_table_of_old_records_is_one_warning_and_a_new_record_adds_none(repo):
    write_records(repo, range(1, 26), listed=range(1, 16))
    [message] = messages(repo)
    assert message.startswith("This list ends at 0015-x.md, and omits 10 later records.")
    repo.commit()
    write_records(repo, [26])
    assert messages(repo, "--since", "HEAD") == []


def test_gaps_in_a_list_are_one_warning_but_a_new_gap_is_new(repo):
    write_records(repo, range(1, 8), listed=(1, 3, 5, 6, 7))
    [message] = messages(repo)
    assert "is missing 0002-x.md and 0004-x.md." in message
    repo.commit()
    write_records(repo, [8])
    [message] = messages(repo, "--since", "HEAD")
    assert "is missing 0008-x.md." in message


def test_wrong_statuses_in_a_list_are_one_warning(folder):
    write_records(folder, range(1, 9), listed=range(1, 9))
    folder.write(
        "knowledge/README.md", folder.read("knowledge/README.md").replace("Accepted", "Proposed")
    )
    [message] = messages(folder)
    assert "0005-x.md (accepted) and 3 more." in message


def test_a_recurring_error_is_printed_once_and_json_keeps_each_place(folder):
    folder.write("knowledge/a.md", "# A\n\n[x](gone.md)\n")
    folder.write("knowledge/b.md", "# B\n\n[x](gone.md)\n[y](gone.md)\n[z](other.md)\n")
    first, also, other, *_ = folder.kmgen("check", code=1).out.splitlines()
    assert first.startswith("knowledge/a.md:3: error [broken-link]")
    assert also == "  also at knowledge/b.md:3, 4"
    assert other.startswith("knowledge/b.md:5: error [broken-link]")
    assert len(folder.findings()) == 4


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("", ["Checked 1 note: 0 errors, 0 warnings."]),
        (
            "[a](#no) [b](#none) [x](gone.md)",
            [
                "Checked 1 note: 1 error, 2 warnings.",
                "  broken-link    1 error",
                "  broken-anchor  2 warnings",
                "Next: fix the errors, starting with `broken-link`.",
            ],
        ),
    ],
)
def test_the_output_ends_with_counts_by_rule_and_the_next_step(folder, text, ending):
    folder.write("knowledge/a.md", f"# A\n\n{text}\n")
    assert folder.kmgen("check", code=None).out.splitlines()[-len(ending) :] == ending
